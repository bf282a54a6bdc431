// Roles by HTML-AAM. A generic or presentational element has none. Where HTML-AAM has no ARIA role for a control,
// it gets the one that people would look for it by.
import type { Part } from "./part";
import { words } from "./text";

const ariaRoles = words(`alert alertdialog application article banner blockquote button caption cell checkbox code
  columnheader combobox complementary contentinfo definition deletion dialog document emphasis feed figure form generic
  grid gridcell group heading image img insertion link list listbox listitem log main mark marquee math menu menubar
  menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation progressbar radio
  radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong
  subscript superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`);

/** Reads a table with an entry for each role, and the names that have it. */
function byName(table: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(table).flatMap(([role, names]) => names.split(" ").map((name) => [name, role] as const)));
}

const tagRoles = byName({
  article: "article", blockquote: "blockquote", button: "button summary", caption: "caption", code: "code",
  definition: "dd", deletion: "del s", dialog: "dialog", emphasis: "em", figure: "figure", form: "form",
  frame: "iframe frame", group: "address details fieldset hgroup optgroup", heading: "h1 h2 h3 h4 h5 h6", img: "svg",
  insertion: "ins", list: "menu ol ul", listbox: "datalist", main: "main", mark: "mark", math: "math", meter: "meter",
  navigation: "nav", option: "option", paragraph: "p", progressbar: "progress", search: "search", separator: "hr",
  status: "output", strong: "strong", subscript: "sub", superscript: "sup", table: "table", term: "dfn dt",
  textbox: "textarea", time: "time",
});

const inputRoles = byName({
  button: "button file image reset submit", checkbox: "checkbox", radio: "radio", searchbox: "search", slider: "range",
  spinbutton: "number", textbox: "email password tel text url",
});

const valueRoles = words("textbox searchbox combobox spinbutton slider");
const sectionTags = words("article aside nav section");
const focusableTags = words("button input select textarea summary");

/** Whether its content is a value that a user enters, which must never be written down as a property. */
export function holdsValue(part: Part): boolean {
  return part.tag === "select" || valueRoles.has(part.role) || part.isEditor;
}

export function roleOf(part: Part): string {
  const stated = part.has("role") ? part.get("role").toLowerCase().split(/\s+/).find((role) => ariaRoles.has(role)) : undefined;
  switch (stated) {
    case undefined:
      return implicitRole(part);
    case "generic":
      return "";
    case "image":
      return "img";
    case "none":
    case "presentation":
      return focusableTags.has(part.tag) || part.has("href") || part.has("tabindex") ? implicitRole(part) : "";
    default:
      return stated;
  }
}

function implicitRole(part: Part): string {
  switch (part.tag) {
    case "a":
    case "area":
      return part.has("href") ? "link" : "";
    case "input": {
      const role = inputRoles.get(part.type) ?? "";
      return part.has("list") && (role === "textbox" || role === "searchbox") ? "combobox" : role;
    }
    case "select": {
      const { multiple, size } = part.element as HTMLSelectElement;
      return multiple || size > 1 ? "listbox" : "combobox";
    }
    case "img":
      return part.has("alt") && !part.get("alt") && !isLabelled(part) ? "" : "img";
    case "section":
      return isLabelled(part) ? "region" : "";
    case "aside":
      return isLabelled(part) || !closest(part, ({ tag }) => sectionTags.has(tag)) ? "complementary" : "";
    case "header":
    case "footer":
      if (closest(part, ({ tag, role }) => sectionTags.has(tag) || role === "main" || role === "article" || role === "region")) return "";
      return part.tag === "header" ? "banner" : "contentinfo";
    case "li":
      return part.parent && tagRoles.get(part.parent.tag) === "list" && part.parent.role !== "list" ? "" : "listitem";
    case "thead":
    case "tbody":
    case "tfoot":
    case "tr":
    case "td":
    case "th":
      return roleInTable(part);
    default:
      return tagRoles.get(part.tag) ?? (part.isEditor ? "textbox" : "");
  }
}

function roleInTable(part: Part): string {
  const table = closest(part, ({ tag }) => tag === "table")?.role;
  if (table !== "table" && table !== "grid" && table !== "treegrid") return "";
  switch (part.tag) {
    case "tr":
      return "row";
    case "td":
      return table === "table" ? "cell" : "gridcell";
    case "th": {
      const scope = part.get("scope").toLowerCase();
      if (scope.startsWith("col")) return "columnheader";
      const besideData = part.parent?.content.some((cell) => typeof cell !== "string" && cell.tag === "td" && cell.content.length > 0);
      return scope.startsWith("row") || besideData ? "rowheader" : "columnheader";
    }
    default:
      return "rowgroup";
  }
}

function isLabelled(part: Part): boolean {
  return Boolean(part.get("aria-label").trim() || part.get("aria-labelledby").trim() || part.get("title").trim());
}

/** Gives the nearest ancestor that passes a test. */
export function closest(part: Part, test: (ancestor: Part) => boolean): Part | undefined {
  let ancestor = part.parent;
  while (ancestor && !test(ancestor)) ancestor = ancestor.parent;
  return ancestor;
}
