// What is done to prints once they are text.
import type { Evaluator, Options, Scrubber } from "../../footlight";

export function indent(text: string): string {
  return "  " + hang(text);
}

/** Indents every line but the first. */
export function hang(text: string): string {
  return text.replaceAll("\n", "\n  ");
}

export function scrubbed(text: string, { scrubbers = [] }: Options): string {
  return scrubbers.reduce((rest, scrubber) => scrubber(rest), text);
}

function everywhere(pattern: RegExp): RegExp {
  return new RegExp(pattern, pattern.flags.replace("g", "") + "g");
}

function numbering(pattern: RegExp, label: string): Scrubber {
  return (text) => {
    const numbers = new Map<string, number>();
    return text.replace(everywhere(pattern), (match) => {
      if (!numbers.has(match)) numbers.set(match, numbers.size + 1);
      return `[${label} ${numbers.get(match)}]`;
    });
  };
}

export const scrub = {
  matches: numbering,
  // Dates get no numbers, since it is chance whether two fall in the same millisecond.
  dates: (text: string) => text.replace(/\b\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?/g, "[date]"),
  uuids: numbering(/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/i, "uuid"),
};

/** Matches a string or a name, whose digits are not a quantity, or else captures a number. */
const token = /"(?:[^"\\\n]|\\.)*"|\d{4}-\d\d-\d\dT[\d:.]+|[#A-Za-z_$][\w$]*|(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)/g;

export function near(tolerance: number): Evaluator {
  const split = (text: string) => {
    const numbers: number[] = [];
    const rest = text.replace(token, (match, number?: string) => (number ? (numbers.push(Number(number)), "0") : match));
    // Longer numbers may have put each member on a line of its own.
    return { numbers, rest: rest.replace(/("(?:[^"\\\n]|\\.)*")|\s+/g, "$1") };
  };
  return (actual, expected) => {
    const [a, b] = [split(actual), split(expected)];
    return a.rest === b.rest && a.numbers.every((number, i) => Math.abs(number - (b.numbers[i] ?? NaN)) <= tolerance);
  };
}
