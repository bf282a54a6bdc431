// A still is a document at one moment. It is taken within the event, since by the time that the host could ask,
// the page has reacted, or has been left. executor/objectmap/view/still.go reads it.

import { describe, type Properties } from "../agent/describe";
import { Reading } from "../agent/part";
import { Surroundings } from "../agent/surroundings";
import { type Sheet, survey } from "../agent/survey";
import { elementOf, handleOf } from "../handles";
import { conceal } from "./secrets";

// A page with more candidates than this has only some described, so that the user's input is not held up.
const mostDescribed = 1000;

export interface Still {
  sheet: Sheet;
  described: Record<number, Properties>;
  /** Those of the elements that it was taken for. */
  tags: string[];
}

function handlesIn({ elements }: Sheet): number[] {
  return elements.split("\n").filter(Boolean).map((line) => parseInt(line));
}

/** Takes a still in which at least the elements with some tags are described. */
export function takeStill(tags: string[], omits?: (element: Element) => boolean): Still {
  const reading = new Reading([], omits);
  const surroundings = new Surroundings();
  const sheet = survey(reading, () => undefined);
  const all = handlesIn(sheet).map((handle) => reading.part(elementOf(handle)!));
  const wanted = all.filter(({ tag, isFrame }) => all.length <= mostDescribed || isFrame || tags.includes(tag));
  const described = Object.fromEntries(wanted.map((part) => [handleOf(part.element), describe(part, surroundings)]));
  return { sheet: { ...sheet, elements: concealLines(sheet.elements) }, described: concealAll(described), tags };
}

/** Leaves each line's leading numbers alone, which a short code may well equal. */
function concealLines(elements: string): string {
  return elements.replace(/^(\d+\t\d+\t\d+\t)(.*)$/gm, (_, numbers: string, texts: string) => numbers + conceal(texts));
}

function concealAll<Value>(value: Value): Value {
  if (typeof value === "string") return conceal(value) as Value;
  if (Array.isArray(value)) return value.map(concealAll) as Value;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, concealAll(member)])) as Value;
}

/** Tells whether an element was a candidate. One that has stayed as it was is described now, if it was not then. */
export function admit(still: Still, element: Element): boolean {
  const handle = handleOf(element);
  if (!handlesIn(still.sheet).includes(handle)) return false;
  still.described[handle] ??= concealAll(describe(new Reading([]).part(element), new Surroundings()));
  return true;
}
