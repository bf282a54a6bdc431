// What is typed into these fields stays in the page: the host learns only which kind of secret it is.

const kinds: Record<string, string | undefined> = {
  "current-password": "PASSWORD",
  "new-password": "PASSWORD",
  "one-time-code": "ONE_TIME_CODE",
  "cc-number": "CARD_NUMBER",
  "cc-csc": "CARD_CODE",
  "cc-exp": "CARD_EXPIRY",
  "cc-exp-month": "CARD_MONTH",
  "cc-exp-year": "CARD_YEAR",
};
const passwordWords = /pass[-_ ]?(word|wd|code|phrase)|pwd/i;
// Anything shorter would be found all over a page.
const shortestConcealed = 3;

// A "show" toggle changes a field's type, or puts a plain field in its place.
const wereMasked = new Set<HTMLInputElement>();
const maskedNames = new Set<string>();
const typed = new Map<Element, { value: string; pageBefore: string }>();

/** Remembers an element if it is a password field now, for when it no longer looks like one. */
export function noteIfMasked(element: Element, formerType?: string | null): void {
  if (!(element instanceof HTMLInputElement) || ![element.type, formerType?.toLowerCase()].includes("password")) return;
  wereMasked.add(element);
  for (const name of [element.name, element.id, element.placeholder]) if (name) maskedNames.add(name);
}

/** Names the kind of secret that a field takes, if any. */
export function secretKind(field: Element): string | undefined {
  const tokens = (field.getAttribute("autocomplete") ?? "").toLowerCase().split(/\s+/);
  const declared = tokens.map((token) => (Object.hasOwn(kinds, token) ? kinds[token] : undefined)).find(Boolean);
  if (declared !== undefined || !(field instanceof HTMLInputElement)) return declared;
  if (field.type !== "password" && !["text", "tel", "number", "search"].includes(field.type)) return undefined;
  noteIfMasked(field);
  const names = [field.name, field.id, field.placeholder];
  const words = [...names, field.ariaLabel, ...Array.from(field.labels ?? [], (label) => label.textContent)].join(" ");
  const standsIn = field.value !== "" && [...wereMasked].some((masked) => masked.value === field.value && !masked.checkVisibility());
  const masked =
    wereMasked.has(field) ||
    standsIn ||
    names.some((name) => maskedNames.has(name)) ||
    passwordWords.test(words) ||
    !["", "none"].includes(getComputedStyle(field).getPropertyValue("-webkit-text-security"));
  if (!masked) return undefined;
  wereMasked.add(field);
  return "PASSWORD";
}

/** Has a secret kept out of all that is sent from now on, in case the page shows it. */
export function keepSecret(field: Element, value: string, pageBefore: string): void {
  typed.set(field, { value, pageBefore: typed.get(field)?.pageBefore ?? pageBefore });
}

/** Takes secrets out of a text. A word that the page had before it was typed, such as "admin", gives none away. */
export function conceal(text: string): string {
  for (const { value, pageBefore } of typed.values()) {
    if (value.length >= shortestConcealed && text.includes(value) && !pageBefore.includes(value)) text = text.replaceAll(value, "");
  }
  return text;
}

/** Tells whether the data of an element would give a secret away. */
export function holdsSecret(element: Element): boolean {
  const shown = element.textContent;
  const revealed = [...element.querySelectorAll("input:not([type=password])")].some((field) => secretKind(field) !== undefined);
  return secretKind(element) !== undefined || revealed || conceal(shown) !== shown;
}
