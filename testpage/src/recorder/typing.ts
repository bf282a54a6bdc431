// Text, values and keys. Each change sends a field's whole text, so nothing is lost however the recording ends.

import { post, type Deed } from "./host";
import { isCharacter, pressOf } from "./keys";
import { keepSecret, secretKind } from "./secrets";
import { isLast, record, recordAgain, subjectOf, type Subject } from "./steps";
import { mappable, targetOf, type Listen } from "./tree";

const typedTypes = new Set(["text", "search", "email", "url", "tel", "password", "number"]);
const notFields = "[type=checkbox], [type=radio], [type=button], [type=submit], [type=reset], [type=image], [type=file]";

/** An edit of one field, from its first change until anything else is done. */
interface Edit {
  field: Element;
  subject: Subject;
  wasEmpty: boolean;
  sent?: string;
}

let edit: Edit | undefined;
// A character outside any field is a shortcut, unless it turns out to type into a closed shadow root.
let shortcut: (() => void) | undefined;

export function isTextField(element: Element): boolean {
  if (element instanceof HTMLInputElement) return !element.matches(notFields);
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLElement && element.isContentEditable);
}

function textOf(field: Element): string {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  return field instanceof HTMLElement ? field.innerText.replace(/\n$/, "") : "";
}

function editOf(field: Element): Edit {
  if (edit?.field !== field) edit = { field, subject: subjectOf(field), wasEmpty: textOf(field) === "" };
  return edit;
}

function deedOf({ field, subject, wasEmpty }: Edit): Deed {
  const text = textOf(field);
  // Keys reach the scripts that listen for them, but only add to a field, and Enter may send it.
  const byKeys = wasEmpty && text !== "" && !/[\n\t]/.test(text) && (!(field instanceof HTMLInputElement) || typedTypes.has(field.type));
  const method = byKeys ? "type" : "fill";
  const secret = secretKind(field);
  if (secret !== undefined) keepSecret(field, text, JSON.stringify(subject.still));
  if (secret !== undefined && text !== "") return { method, secret };
  if (field instanceof HTMLSelectElement) return { method: "select", texts: Array.from(field.selectedOptions, (option) => option.label) };
  return { method, texts: [text] };
}

function report(current: Edit): void {
  const deed = deedOf(current);
  const sent = JSON.stringify(deed);
  if (current.sent === undefined) record(current.subject, deed);
  else if (sent !== current.sent) recordAgain(deed);
  current.sent = sent;
}

function beforeInput(event: InputEvent): void {
  shortcut = undefined;
  const field = targetOf(event);
  // In a line of text, Enter changes nothing.
  if (!field || !isTextField(field) || ["insertLineBreak", "insertParagraph"].includes(event.inputType)) return;
  const current = editOf(field);
  // An editor may refuse the event and make the change itself.
  setTimeout(() => {
    if (event.defaultPrevented && edit === current) report(current);
  });
}

function input(event: Event): void {
  const field = targetOf(event);
  if (field instanceof HTMLInputElement && field.type === "file") {
    record(subjectOf(field), { method: "upload", texts: Array.from(field.files ?? [], (file) => file.name) });
  } else if (field && (isTextField(field) || field instanceof HTMLSelectElement)) {
    // A new line is the work of the Enter that has just been recorded.
    if (edit?.field !== field && event instanceof InputEvent && ["insertLineBreak", "insertParagraph"].includes(event.inputType)) return;
    report(editOf(field));
  }
}

function recordShortcut(): void {
  shortcut?.();
  shortcut = undefined;
}

function keyDown(event: KeyboardEvent): void {
  recordShortcut();
  const target = targetOf(event);
  if (!target) return;
  const field = isTextField(target) || target instanceof HTMLSelectElement ? target : undefined;
  const keys = pressOf(event, field, secretKind(target) !== undefined);
  if (keys === undefined) return;
  const deed: Deed = { method: "press", texts: [keys] };
  const goesOn = edit?.field === target && isLast(target);
  edit = undefined;
  if (goesOn) {
    recordAgain(deed);
    return;
  }
  const onPage = target === document.body || target === document.documentElement || event.key === "Tab";
  const subject = onPage ? undefined : subjectOf(field ?? mappable(target));
  shortcut = () => (subject ? record(subject, deed) : post({ kind: "act", ...deed }));
  if (!isCharacter(event.key)) recordShortcut();
}

/** Has the next change of a field begin a step of its own. */
export function endEdit(): void {
  edit = undefined;
}

export function watchTyping(listen: Listen): void {
  listen("beforeinput", beforeInput);
  listen("input", input);
  listen("keydown", keyDown);
  for (const type of ["keyup", "pagehide"] as const) listen(type, recordShortcut);
  listen("pointerdown", endEdit);
  listen("blur", endEdit);
}
