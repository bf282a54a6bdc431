// Describes a webpack config by what its rules and plug-ins do.

import { babel } from "./babel.ts";
import { type Data, fields, list, pick } from "./plain.ts";

const usualExtensions = "js mjs cjs jsx ts tsx json css html htm txt svg png jpg jpeg gif webp woff woff2 ttf eot".split(" ");

export async function webpack(given: unknown): Promise<Data> {
  const config = fields(list(await (typeof given === "function" ? (given as (env: Data, argv: Data) => unknown)({}, {}) : given))[0]);
  const module = fields(config.module);
  return {
    ...pick(config, "mode", "context", "externals", "target", "node"),
    resolve: pick(config.resolve, "alias", "fallback", "extensions", "modules", "mainFields", "conditionNames", "symlinks", "mainFiles"),
    rules: await Promise.all(flatten(module.rules ?? module.loaders).map(describeRule)),
    plugins: [...list(config.plugins), ...list(fields(config.resolve).plugins)].map(describePlugin),
  };
}

function flatten(rules: unknown, inherited: Data = {}): Data[] {
  return list(rules).flatMap((own) => {
    const rule = { ...inherited, ...fields(own) };
    return [rule, ...flatten([...list(rule.oneOf), ...list(rule.rules)], pick(rule, "test", "resourceQuery"))];
  });
}

async function describeRule(rule: Data): Promise<Data> {
  const tests = list(rule.test).filter((test) => test instanceof RegExp);
  const words = tests.flatMap((test) => test.source.match(/\w+/g) ?? []);
  const extensions = [...new Set([...usualExtensions, ...words])].map((word) => `.${word}`);
  const uses = list(rule.use ?? rule.loaders ?? rule.loader).flatMap((use) =>
    typeof use === "string" ? use.split("!").map((loader) => ({ loader, options: rule.options ?? rule.query })) : [fields(use)],
  );
  return {
    type: rule.type,
    byQuery: rule.resourceQuery !== undefined,
    extensions: extensions.filter((extension) => tests.some((test) => `/file${extension}`.search(test) >= 0)),
    loaders: await Promise.all(
      uses.map(async ({ loader, options }) => {
        const name = typeof loader === "string" ? loader : "(inline)";
        return { name, options: pick(options, "configFile", "modules"), babel: name.includes("babel") ? await babel(options) : undefined };
      }),
    ),
  };
}

function describePlugin(plugin: unknown): Data {
  const name = (plugin as object).constructor.name;
  const { definitions, keys, defaultValues } = fields(plugin);
  switch (name) {
    case "ProvidePlugin":
      return { name, provide: definitions };
    case "DefinePlugin":
      return { name, define: Object.fromEntries(expressions(definitions, "")) };
    case "EnvironmentPlugin": {
      const values = (list(keys) as string[]).map((key) => [key, JSON.stringify(process.env[key] ?? fields(defaultValues)[key])]);
      return { name, define: Object.fromEntries(expressions(Object.fromEntries(values), "process.env.")) };
    }
    default:
      return { name };
  }
}

/** An object defines its members as well as itself. */
function expressions(definitions: unknown, prefix: string): [string, string][] {
  return Object.entries(fields(definitions)).flatMap(([key, value]) => [
    [prefix + key, code(value)],
    ...(value?.constructor === Object ? expressions(value, `${prefix}${key}.`) : []),
  ]);
}

/** DefinePlugin takes a string as code. The bundler wants JSON where there is a choice. */
function code(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(code).join()}]`;
  if (value?.constructor !== Object) return String(value).replace(/^'([^'"\\]*)'$/, '"$1"');
  const members = Object.entries(fields(value)).filter(([, member]) => member !== undefined);
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${code(member)}`).join()}}`;
}
