// Resolves and loads modules through the user's plug-ins, and stops short of what the host's bundler does.

import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Environment, Handler, Hook, HookContext, IdFilter, Loaded, Plugin } from "./api.ts";
import { currentUse, doubt, untraced } from "./inputs.ts";
import type { Project } from "./project.ts";

export interface Question {
  id: string;
  importer: string;
  /** Asks for an answer even if no plug-in of the user's had a part in it. */
  needed: boolean;
}

/** Vite's own plug-ins whose work the host does. */
const leftToHost = /^(builtin:vite-|vite:)(import-analysis|css-analysis|define|import-glob|dynamic-import-vars|(asset|worker)-import-meta-url|worker|client-inject)$/;
const styleID = /\.(css|less|sass|scss|styl|stylus|pcss|postcss|sss)($|\?)/;
/** The files that the host takes for code, unless it is told that they are assets. */
const codeID = /\.([cm]?[jt]s|[jt]sx|json|css|wasm)$/i;

export class Modules {
  #isAsset: (id: string) => boolean;
  #client: Environment;
  #users: Plugin[];
  /** Each file's last transform in this process, and the source that it had. */
  #transforms = new Map<string, { source: string; result: Promise<Loaded> }>();

  constructor({ server, listed }: Project) {
    this.#client = server.environments.client;
    this.#isAsset = (id) => codeID.test(id) && server.config.assetsInclude(id);
    this.#users = this.#client.plugins.filter(({ name }) => listed.has(name) || !/^(vite:|builtin:|native:|alias$)/.test(name));
    for (const plugin of this.#client.plugins) {
      for (const hook of ["resolveId", "load", "transform"] as const) observe(plugin, hook, this.#users.includes(plugin));
    }
  }

  /** Says which ids the user's plug-ins may want, so that the host asks about no others. */
  describe(): object {
    const filters = (hooks: (Hook | undefined)[]) => hooks.filter((hook) => hook !== undefined).map((hook) => filterOf(typeof hook === "function" ? undefined : hook.filter?.id));
    const isEarly = ({ enforce, resolveId }: Plugin) => enforce === "pre" || (typeof resolveId === "object" && resolveId.order === "pre");
    return {
      hooks: {
        earlyResolve: filters(this.#users.filter(isEarly).map((plugin) => plugin.resolveId)),
        resolve: filters(this.#users.map((plugin) => plugin.resolveId)),
        load: filters(this.#users.flatMap((plugin) => [plugin.load, plugin.transform])),
      },
    };
  }

  async resolve({ id, importer, needed }: Question): Promise<object> {
    const found = await this.#client.pluginContainer.resolveId(id, importer.replaceAll("__x00__", "\0") || undefined);
    const use = currentUse();
    if (!found || !use || !(use.touched || needed) || found.id.startsWith("__vite-")) return {};
    // Another file of the folder may come to be the one.
    if (path.isAbsolute(found.id)) use.watched.add(path.dirname(fileOf(found.id)));
    return { id: found.id, external: Boolean(found.external) };
  }

  async load({ id, importer, needed }: Question): Promise<object> {
    const use = currentUse();
    // A part of a component, such as its style, comes from what a plug-in has kept of the whole.
    if (/\?(vue|svelte|astro)\b|[?&]type=/.test(id)) {
      for (const whole of new Set([importer, fileOf(id)])) {
        if (!path.isAbsolute(whole) || styleID.test(whole)) continue;
        own(whole);
        const last = this.#transforms.get(whole);
        await (last && last.source === sourceOf(whole) ? last.result : this.#transform(whole));
      }
    }
    if (path.isAbsolute(id)) own(fileOf(id));
    if (use) use.isStyle = styleID.test(id);
    const result = await this.#transform(id);
    if (!needed && !use?.touched && !this.#isAsset(id)) return {};
    if (styleID.test(id)) return { code: result.code.replace(/^import\.meta\.hot\./gm, "import.meta.hot?.") };
    return { code: result.code + mapComment(result, fileOf(id)) };
  }

  #transform(id: string): Promise<Loaded> {
    const { pluginContainer, moduleGraph } = this.#client;
    const source = sourceOf(fileOf(id));
    const result = (async () => {
      await moduleGraph._ensureEntryFromUrl(id, false, { id });
      const loaded = (await pluginContainer.load(id)) ?? source;
      if (loaded === undefined) throw new Error(`No plug-in loads ${id.replace("\0", "")}`);
      const { code, map, moduleType } = typeof loaded === "string" ? ({ code: loaded } as Loaded) : loaded;
      return pluginContainer.transform(code, id, { inMap: map, moduleType });
    })();
    if (source !== undefined) this.#transforms.set(id, { source, result });
    return result;
  }
}

function fileOf(id: string): string {
  return id.replace(/\?.*$/s, "");
}

function sourceOf(file: string): string | undefined {
  return untraced(() => (fs.existsSync(file) && fs.statSync(file).isFile() ? fs.readFileSync(file, "utf8") : undefined));
}

/** Wraps a hook, to learn what it declares and whether it gives anything. */
function observe(plugin: Plugin, name: "resolveId" | "load" | "transform", isUsers: boolean) {
  const hook = plugin[name];
  if (!hook) return;
  const original = typeof hook === "function" ? hook : hook.handler;
  const handler: Handler = async function (this: HookContext, ...args) {
    if (this.environment?.name !== "client") return original.apply(this, args);
    if (!isUsers && leftToHost.test(plugin.name)) return null;
    const declare = this.addWatchFile?.bind(this);
    if (declare && !Object.hasOwn(this, "addWatchFile")) this.addWatchFile = (file) => (watch(file), declare(file));
    const result = (await original.apply(this, args)) as string | { code?: string } | null | undefined;
    const use = currentUse();
    const code = typeof result === "string" ? result : result?.code;
    if (use && isUsers && (name === "transform" ? code !== undefined && code !== args[0] : result !== null && result !== undefined)) use.touched = true;
    return result;
  };
  if (typeof hook === "function") plugin[name] = handler;
  else hook.handler = handler;
}

function watch(file: string) {
  // Which files a pattern will come to match cannot be stamped.
  if (file.includes("*")) return doubt();
  const use = currentUse();
  use?.watched.add(path.resolve(file));
  if (!use?.isStyle) return;
  use.fresh.add(path.resolve(file));
  // Tailwind declares the files that it has scanned, and one may appear beside them.
  if (!styleID.test(file)) use.watched.add(path.dirname(path.resolve(file)));
}

function own(file: string) {
  const use = currentUse();
  use?.watched.add(path.normalize(file));
  use?.fresh.add(path.normalize(file));
}

/** The host reads only regular expressions. Leaving out a glob makes a filter take more, never less. */
function filterOf(filter: IdFilter | undefined) {
  const { include, exclude } = typeof filter === "object" && !(filter instanceof RegExp) && !Array.isArray(filter) ? filter : { include: filter, exclude: [] };
  const [included, excluded] = [[include ?? []].flat(), [exclude ?? []].flat()];
  const isPlain = (pattern: unknown): pattern is RegExp => pattern instanceof RegExp && /^[gi]*$/.test(pattern.flags);
  const written = ({ source, ignoreCase }: RegExp) => ({ source: ignoreCase ? `(?i)${source}` : source });
  return { include: included.every(isPlain) ? included.map(written) : [], exclude: excluded.filter(isPlain).map(written) };
}

function mapComment({ map }: Loaded, file: string): string {
  if (!map?.mappings || !path.isAbsolute(file)) return "";
  const sources = (map.sources?.length ? map.sources : [file]).map((source) =>
    pathToFileURL(source ? path.resolve(path.dirname(file), map.sourceRoot ?? "", fileOf(source)) : file),
  );
  const encoded = Buffer.from(JSON.stringify({ ...map, version: 3, sourceRoot: undefined, sources })).toString("base64");
  return `\n//# sourceMappingURL=data:application/json;base64,${encoded}\n`;
}
