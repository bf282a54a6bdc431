// What a control holds, by its kind.
import { nameOf } from "./name";
import type { Part } from "./part";
import { consult } from "./proxies";
import { linkOf } from "./sketch";
import { clip, words } from "./text";

const cellRoles = words("cell columnheader gridcell rowheader");
const itemRoles = words("listitem menuitem menuitemcheckbox menuitemradio treeitem article");
const choiceRoles = words("option radio tab");
const rowRoles = words("row");

export function dataOf(part: Part): unknown {
  const { element, proxy } = part;
  if (proxy?.data) return consult(proxy, () => proxy.data?.(element)) ?? null;
  if (part.tag === "select") {
    const { options, selectedOptions } = element as HTMLSelectElement;
    const labels = (list: Iterable<HTMLOptionElement>) => [...list].map(({ label }) => whole(label));
    return { options: labels(options), selected: labels(selectedOptions) };
  }
  if (part.tag === "input" || part.tag === "textarea") return fieldData(part);
  switch (part.role) {
    case "checkbox":
    case "menuitemcheckbox":
    case "menuitemradio":
    case "radio":
    case "switch":
      return part.get("aria-checked") === "mixed" ? "mixed" : part.get("aria-checked") === "true";
    case "listbox":
    case "radiogroup":
    case "tablist": {
      const choices = inside(part, choiceRoles);
      const label = (choice: Part) => textOf(choice) || nameOf(choice);
      return { options: choices.map(label), selected: choices.filter(isChosen).map(label) };
    }
    case "feed":
    case "list":
    case "menu":
    case "menubar":
    case "tree":
      return inside(part, itemRoles).map(textOf);
    case "grid":
    case "rowgroup":
    case "table":
    case "treegrid":
      return inside(part, rowRoles).map(cellsOf);
    case "row":
      return cellsOf(part);
    case "link":
      return { text: textOf(part) || nameOf(part), link: linkOf(part) };
    case "img":
      return { name: nameOf(part), link: linkOf(part) };
    case "meter":
    case "progressbar":
      return progressOf(part);
    case "scrollbar":
    case "slider":
    case "spinbutton":
      return part.get("aria-valuetext") || part.get("aria-valuenow") || textOf(part);
    default:
      return textOf(part);
  }
}

function fieldData(part: Part): unknown {
  const field = part.element as HTMLInputElement;
  switch (part.type) {
    case "checkbox":
    case "radio":
      return field.indeterminate ? "mixed" : field.checked;
    case "file":
      return [...(field.files ?? [])].map(({ name }) => name);
    case "image":
      return nameOf(part);
    default:
      return isPassword(part) ? null : (part.caption ?? field.value);
  }
}

/** A password that its page has been asked to show is still one. */
function isPassword(part: Part): boolean {
  if (part.type === "password" || /password/i.test(part.get("autocomplete"))) return true;
  if (/passw(or)?d/i.test(`${part.get("name")} ${part.get("id")}`)) return true;
  return !["", "none"].includes(getComputedStyle(part.element).getPropertyValue("-webkit-text-security"));
}

function isChosen(part: Part): boolean {
  return part.tag === "input" ? (part.element as HTMLInputElement).checked : part.get("aria-selected") === "true" || part.get("aria-checked") === "true";
}

/** The value is null while it is unknown. */
function progressOf(part: Part): { value: number | null; max: number } {
  if (part.tag === "progress" || part.tag === "meter") {
    const { value, max } = part.element as HTMLProgressElement;
    return { value: part.has("value") ? value : null, max };
  }
  return { value: part.has("aria-valuenow") ? Number(part.get("aria-valuenow")) : null, max: Number(part.get("aria-valuemax") || 100) };
}

function cellsOf(row: Part): string[] {
  return inside(row, cellRoles).map(textOf);
}

/** Gives the outermost visible elements of some roles. */
function inside(part: Part, roles: Set<string>): Part[] {
  return part.content.flatMap((child) => {
    if (typeof child === "string" || child.presence === "absent") return [];
    if (!roles.has(child.role)) return inside(child, roles);
    return child.presence === "shown" ? [child] : [];
  });
}

/** Gives all the visible text, with that of fields. Unlike innerText, it enters shadow roots and ignores text-transform. */
function textOf(part: Part): string {
  return whole(flow(part));
}

function flow(part: Part): string {
  if (part.tag === "br") return " ";
  if (part.presence === "absent") return "";
  const shown = part.presence === "shown";
  if (part.tag === "select" || part.tag === "input" || part.tag === "textarea") {
    const held = part.tag === "select" ? [...(part.element as HTMLSelectElement).selectedOptions].map(({ label }) => label).join(" ") : fieldData(part);
    return shown && typeof held === "string" && part.type !== "checkbox" ? ` ${held} ` : " ";
  }
  const text = part.content.map((child) => (typeof child !== "string" ? flow(child) : shown ? child : "")).join("");
  const { display } = getComputedStyle(part.element);
  return display === "inline" || display === "contents" ? text : ` ${text} `;
}

function whole(text: string): string {
  return clip(text, Infinity);
}
