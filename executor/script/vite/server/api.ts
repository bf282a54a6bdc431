// What is used of Vite, from version 6. The project's own copy is loaded, so its types cannot be imported.

export type Handler = (this: HookContext, ...args: unknown[]) => unknown;
export type Pattern = string | RegExp;
export type IdFilter = Pattern | Pattern[] | { include?: Pattern | Pattern[]; exclude?: Pattern | Pattern[] };
export type Hook = Handler | { handler: Handler; order?: string; filter?: { id?: IdFilter } };

export interface HookContext {
  environment?: { name: string };
  addWatchFile?: (file: string) => void;
}

export interface Plugin {
  name: string;
  enforce?: string;
  resolveId?: Hook;
  load?: Hook;
  transform?: Hook;
}

export interface SourceMap {
  mappings: string;
  sources?: (string | null)[];
  sourceRoot?: string;
}

export interface Loaded {
  code: string;
  map?: SourceMap | null;
  moduleType?: string;
}

export interface Environment {
  plugins: Plugin[];
  moduleGraph: { invalidateAll(): void; _ensureEntryFromUrl(url: string, accepting: boolean, resolved: { id: string }): Promise<unknown> };
  pluginContainer: {
    buildStart(): Promise<void>;
    resolveId(id: string, importer?: string): Promise<{ id: string; external?: unknown } | null>;
    load(id: string): Promise<string | Loaded | null | undefined>;
    transform(code: string, id: string, options: { inMap?: SourceMap | null; moduleType?: string }): Promise<Loaded>;
  };
}

export interface TestConfig {
  name?: string | { label: string };
  root?: string;
  projects?: unknown[];
  provide?: Record<string, unknown>;
  browser?: { enabled?: boolean; instances?: { name?: string }[]; commands?: Record<string, ((...args: unknown[]) => unknown) | undefined> };
}

export interface Config {
  root?: string;
  extends?: string | boolean;
  plugins?: unknown;
  test?: TestConfig;
}

export interface Server {
  config: Config & { assetsInclude(file: string): boolean };
  environments: { client: Environment; ssr: Environment };
}

export interface Vite {
  createServer(config: object): Promise<Server>;
  createServerModuleRunner(environment: Environment, options: object): { import(file: string): Promise<Record<string, unknown>>; close(): Promise<void> };
  loadConfigFromFile(env: object, file: string): Promise<{ config: Config; dependencies: string[] } | null>;
  mergeConfig(base: object, overrides: object): Config;
  preprocessCSS(code: string, file: string, config: Config): Promise<unknown>;
}
