// A Rollup plug-in keeps its options in a closure, so they are noted as they are passed to its factory.

import fs from "node:fs";
import Module from "node:module";
import { babel } from "./babel.ts";
import { type Data, fields, list, pick } from "./plain.ts";

const spied = "rollup[\\\\/-]plugin-(alias|replace|node-resolve|babel|typescript)";
const factories = ["default", "nodeResolve", "babel"];

/** The options of each call, by the name of the plug-in that it made. web-test-runner's wrapper keeps only the name. */
const calls = new Map<unknown, { plugin: unknown; options: unknown }[]>();

/** A module hook, which runs in another thread. It answers an import of a plug-in with a module that wraps its factories. */
const hook = `export async function resolve(name, context, next) {
  const found = await next(name, context);
  if (!/^@?${spied}$/.test(name)) return found;
  const from = JSON.stringify(found.url);
  const wrapped = ${JSON.stringify(factories)}.map((name) => \`const _\${name} = footlightSpy(real.\${name}); export { _\${name} as \${name} };\`);
  const source = \`import * as real from \${from}; export * from \${from}; \${wrapped.join("")}\`;
  return { url: "data:text/javascript," + encodeURIComponent(source) };
}`;

export function spyOnRollupPlugins(config: string) {
  const loadScript = require.extensions[".js"];
  const inPlugin = new RegExp(`${spied}[\\\\/]dist[\\\\/].*(index|cjs)\\.js$`);
  require.extensions[".js"] = (module, file) => {
    loadScript(module, file);
    if (inPlugin.test(file)) module.exports = spy(module.exports);
  };
  // The thread takes time to start, so the hook is there only when it may be needed.
  if (/from\s*["'][^"']*rollup/.test(fs.readFileSync(config, "utf8")) && "register" in Module) {
    Object.assign(globalThis, { footlightSpy: spy });
    Module.register(`data:text/javascript,${encodeURIComponent(hook)}`);
  }
}

/** Wraps a factory, or a module that has some. */
function spy(exported: unknown): unknown {
  // A proxy cannot change what a module's namespace gives, so it is copied.
  if (typeof exported === "object") exported = { __esModule: fields(exported).__esModule, ...exported };
  else if (typeof exported !== "function") return exported;
  return new Proxy(exported as (options: unknown) => unknown, {
    get: (target, key) => (factories.includes(String(key)) ? spy(Reflect.get(target, key)) : (Reflect.get(target, key) as unknown)),
    apply(target, _, [options]) {
      const plugin = target(options);
      const { name } = fields(plugin);
      const others = (calls.get(name) ?? []).filter((call) => call.plugin !== plugin);
      calls.set(name, [...others, { plugin, options: options ?? {} }]);
      return plugin;
    },
  });
}

export function rollupPlugins(plugins: unknown): Promise<Data[]> {
  const taken = new Map<unknown, number>();
  return Promise.all(
    list(list(plugins).flat()).map(async (plugin) => {
      const { name, esbuildConfig } = fields(plugin);
      const index = taken.get(name) ?? 0;
      taken.set(name, index + 1);
      const made = calls.get(name) ?? [];
      const options = (made.find((call) => call.plugin === plugin) ?? made[index])?.options;
      if (name === "typescript") return { name, options: pick(options, "tsconfig") };
      return name === "babel" ? { name, babel: options && (await babel(options)) } : { name, options, esbuild: esbuildConfig };
    }),
  );
}
