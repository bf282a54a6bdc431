// The keyboard, in the syntax of Testing Library's user-event: "a{Shift>}[KeyB]{/Shift}{Enter}".
import { ask } from "./host";

/** See Step in executor/input. */
export interface Step {
  key?: string;
  text?: string;
  button?: number;
  up?: boolean;
  nth?: number;
  to?: { x: number; y: number };
}

export interface Stroke {
  key: string;
  /** How many times it goes down, which is none for the release of a held key. */
  presses: number;
  released: boolean;
}

/** The names that user-event takes in any letter case. */
const names =
  "Alt AltGraph ArrowDown ArrowLeft ArrowRight ArrowUp Backspace CapsLock ContextMenu Control Delete End Enter Escape Home Meta PageDown PageUp Shift Tab".split(" ");
const codes: Record<string, string | undefined> = { space: " ", bracketleft: "[", bracketright: "]" };

const descriptor = /\{\{|\[\[|\{(\/?)(\\[^]|\w+|[^}>/])(>\d*)?(\/?)\}|\[(\/?)(\w+)(>\d*)?(\/?)\]|[^{[]/uy;

function keyNamed(name: string): string {
  const lower = name.toLowerCase();
  // A letter in braces is a name like any other, and so has no case.
  return names.find((known) => known.toLowerCase() === lower) ?? (/^[a-z]$/.test(lower) ? lower : name);
}

function keyCoded(code: string): string {
  const [, character, modifier] = /^(?:(?:key|digit)(\w)|(alt|control|meta|shift)(?:left|right))$/.exec(code.toLowerCase()) ?? [];
  return character ?? codes[code.toLowerCase()] ?? keyNamed(modifier ?? code);
}

export function parseKeys(text: string): Stroke[] {
  const strokes: Stroke[] = [];
  for (let at = 0; at < text.length; at = descriptor.lastIndex) {
    descriptor.lastIndex = at;
    const match = descriptor.exec(text);
    if (!match) throw new Error(`Expected key descriptor at "${text.slice(at)}" in "${text}". Write {{ or [[ to type a bracket.`);
    const [whole, , name] = match;
    const [rising, code, held, thenReleased] = match.slice(name === undefined ? 5 : 1);
    if (code === undefined) {
      strokes.push({ key: whole === "{{" || whole === "[[" ? whole.slice(1) : whole, presses: 1, released: true });
    } else {
      const key = name === undefined ? keyCoded(code) : keyNamed(name.replace(/^\\(?=[^])/, ""));
      strokes.push({ key, presses: rising ? 0 : Math.max(Number(held?.slice(1) ?? 1), 1), released: !held || Boolean(thenReleased) });
    }
  }
  return strokes;
}

/** Gives a stroke's steps, and notes what it holds or releases. A held key is let go before it is pressed again. */
export function stepsOf({ key, presses, released }: Stroke, held: Set<string>): Step[] {
  const steps: Step[] = held.delete(key) ? [{ key, up: true }] : [];
  for (let count = 0; count < presses; count++) steps.push({ key });
  if (presses > 0 && released) steps.push({ key, up: true });
  else if (presses > 0) held.add(key);
  return steps;
}

export async function perform(steps: Step[]): Promise<void> {
  if (steps.length > 0) await ask("act", { verb: "steps", steps });
}

export function release(keys: Iterable<string>): Promise<void> {
  return perform([...keys].map((key) => ({ key, up: true })));
}

/** Presses the keys on whatever has the focus. It calls selectAll for "{selectall}". */
export async function press(text: string, held: Set<string>, selectAll: () => void): Promise<void> {
  const steps: Step[] = [];
  for (const stroke of parseKeys(text)) {
    if (stroke.key === "selectall") {
      await perform(steps.splice(0));
      selectAll();
    } else {
      steps.push(...stepsOf(stroke, held));
    }
  }
  await perform(steps);
}
