import { handleOf } from "../handles";
import { isCandidate, isWhole } from "./candidates";
import type { Part, Reading } from "./part";
import { sketchOf } from "./sketch";

/** The sketches of a document's candidates. executor/objectmap/view/sheet.go says how they are packed. */
export interface Sheet {
  kinds: string;
  elements: string;
}

/** Sketches the visible candidates, in document order, and tells of each shadow root on the way. */
export function survey(reading: Reading, onShadowRoot: (root: ShadowRoot) => void, kindNumbers = new Map<string, number>()): Sheet {
  let elements = "";

  const add = (part: Part, depth: number) => {
    const { tag, role, type, classes, text, link, id, hint, testId, field, custom } = sketchOf(part);
    const kind = `${tag}\t${role}\t${type}\t${classes}\n`;
    let number = kindNumbers.get(kind);
    if (number === undefined) kindNumbers.set(kind, (number = kindNumbers.size));
    const rest = link || id || hint || testId || field || custom
      ? `\t${link}\t${id}\t${hint}\t${testId}\t${field}\t${custom ? JSON.stringify(custom) : ""}`.trimEnd()
      : "";
    elements += `${handleOf(part.element)}\t${depth}\t${number}\t${text}${rest}\n`;
  };

  const visit = (part: Part, depth: number, inWhole: boolean) => {
    if (part.presence === "absent") return;
    if (isCandidate(part, inWhole)) add(part, depth++);
    if (part.element.shadowRoot) onShadowRoot(part.element.shadowRoot);
    if (part.isEditor) return;
    inWhole ||= isWhole(part);
    for (const child of part.content) {
      if (typeof child !== "string") visit(child, depth, inWhole);
    }
  };

  if (document.documentElement) visit(reading.part(document.documentElement), 0, false);
  return { kinds: [...kindNumbers.keys()].join(""), elements };
}
