/** How much of a text a property keeps. */
export const textLimit = 100;

/** Collapses white space, and cuts a text short. Half of a surrogate pair would not survive the trip to the host. */
export function clip(text: string | null | undefined, limit = textLimit): string {
  if (!text) return "";
  if (text.length <= limit && !/^\s|\s$|\s\s|[^\S ]|[\ud800-\udfff]/.test(text)) return text;
  return collapse(text).trim().slice(0, limit).replace(/\p{Surrogate}/gu, "").trim();
}

export function collapse(text: string): string {
  return text.replace(/\s+/g, " ");
}

export function words(list: string): Set<string> {
  return new Set(list.trim().split(/\s+/));
}
