// Sending a large page's sheet takes as long as making it, so only the lines that the host lacks are sent.
// executor/objectmap/view/patch.go puts them together again.
import type { Sheet } from "./survey";

/** Some lines of the old text, and then some new ones. */
interface Piece {
  from: number;
  count: number;
  added: string;
}

export interface Patch {
  edition: string;
  kinds: Piece[];
  elements: Piece[];
}

/** A page that makes up class names would otherwise add kinds for ever. */
const mostKinds = 10_000;

export class Patcher {
  /** Kinds keep their numbers from one survey to the next, so that lines stay the same. */
  readonly kindNumbers = new Map<string, number>();
  private sent = { edition: "", kinds: [] as string[], elements: [] as string[] };
  private count = 0;

  constructor(private readonly name: string) {}

  /** Gives what turns the edition that the host has into this sheet. */
  patch(held: string, sheet: Sheet): Patch {
    const old = held === this.sent.edition ? this.sent : { kinds: [], elements: [] };
    const now = { edition: `${this.name} ${++this.count}`, kinds: linesOf(sheet.kinds), elements: linesOf(sheet.elements) };
    this.sent = now;
    if (this.kindNumbers.size > mostKinds) this.kindNumbers.clear();
    return { edition: now.edition, kinds: pieces(old.kinds, now.kinds), elements: pieces(old.elements, now.elements) };
  }
}

function linesOf(text: string): string[] {
  return text.split("\n").slice(0, -1);
}

function pieces(old: string[], now: string[]): Piece[] {
  const places = new Map<string, number>();
  old.forEach((line, place) => places.set(line, place));
  let piece = { from: 0, count: 0, added: "" };
  const all = [piece];
  for (const line of now) {
    const from = places.get(line);
    if (from === undefined) piece.added += line + "\n";
    else if (piece.added === "" && from === piece.from + piece.count) piece.count++;
    else all.push((piece = { from, count: 1, added: "" }));
  }
  return all;
}
