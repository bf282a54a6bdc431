// Reading values of unknown shape, and writing them down.

export type Data = Record<string, unknown>;

export function fields(value: unknown): Data {
  return typeof value === "object" && value !== null ? (value as Data) : {};
}

/** The items of a setting that may be one item, or a list with gaps such as `ci && plugin`. */
export function list(value: unknown): unknown[] {
  return [value].flat().filter(Boolean);
}

export function pick(value: unknown, ...keys: string[]): Data {
  return Object.fromEntries(keys.map((key) => [key, fields(value)[key]]));
}

/** Writes a function as {$function: true}, and a regular expression as {$regexp, flags}. */
export function toJSON(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) => {
    if (typeof item === "function") return { $function: true };
    return item instanceof RegExp ? { $regexp: item.source, flags: item.flags } : item;
  });
}
