// A Rollup plug-in keeps its options in a closure, so they are noted as they are passed to its factory.

import fs from "node:fs";
import Module from "node:module";
import { babel } from "./babel.ts";
import { type Data, fields, list } from "./plain.ts";

const spied = /rollup[\\/-]plugin-(alias|replace|node-resolve|babel|typescript)([\\/]|$)/;

/** The options of each call, by the name of the plug-in that it made. web-test-runner's wrapper keeps only the name. */
const calls = new Map<unknown, { plugin: unknown; options: unknown }[]>();

export function spyOnRollupPlugins(config: string) {
  const loadScript = require.extensions[".js"];
  require.extensions[".js"] = (module, file) => {
    loadScript(module, file);
    if (!spied.test(file)) return;
    if (typeof module.exports === "function") module.exports = spy(module.exports);
    const exported = module.exports as Data;
    for (const name of ["default", "nodeResolve", "babel"]) {
      if (typeof exported[name] === "function") Reflect.set(exported, name, spy(exported[name]));
    }
  };
  // An import must get the CommonJS build too. The hook costs a thread, so it is there only when it may be needed.
  if (/from\s*["'][^"']*rollup/.test(fs.readFileSync(config, "utf8")) && "register" in Module) {
    const hook = `export const resolve = (name, context, next) =>
      next(name, ${String(spied)}.test(name) ? { ...context, conditions: ["node", "require"] } : context)`;
    Module.register(`data:text/javascript,${encodeURIComponent(hook)}`);
  }
}

function spy(factory: unknown): unknown {
  return new Proxy(factory as (options: unknown) => unknown, {
    apply(target, _, [options]) {
      const plugin = target(options);
      const { name } = fields(plugin);
      calls.set(name, [...(calls.get(name) ?? []), { plugin, options: options ?? {} }]);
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
      return name === "babel" ? { name, babel: options && (await babel(options)) } : { name, options, esbuild: esbuildConfig };
    }),
  );
}
