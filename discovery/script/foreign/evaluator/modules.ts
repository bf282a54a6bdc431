// Loading the user's modules.

import { pathToFileURL } from "node:url";
import { fields } from "./plain.ts";

const typescript = /\.[cm]?ts$/i;

export function useCompiled(compiled: Record<string, string>) {
  if (Object.keys(compiled).length === 0) return;
  for (const extension of [".ts", ".cts", ".mts"]) {
    require.extensions[extension] = (module, path) => {
      const code = compiled[path];
      if (code === undefined) throw new Error(`${path} is TypeScript that the config does not import by a relative path`);
      (module as unknown as { _compile(code: string, path: string): void })._compile(code, path);
    };
  }
}

/** Returns a module's default export, whichever module system it uses. */
export async function load(path: string): Promise<unknown> {
  let exported: unknown = typescript.test(path) ? module.require(path) : await import(pathToFileURL(path).href);
  // CommonJS that was compiled from an ES module is wrapped twice.
  for (let i = 0; i < 2; i++) exported = await (fields(exported).default ?? exported);
  return exported;
}
