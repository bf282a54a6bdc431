import { nameOf } from "./name";
import { flowOf, type Part } from "./part";
import { clip, Flow, words } from "./text";

export interface Ancestor {
  role: string;
  name: string;
}

const itemRoles = words("article listitem row treeitem");
const groupRoles = words(`alert alertdialog banner complementary contentinfo dialog feed figure form grid group list
  listbox main menu menubar navigation radiogroup region search table tablist tabpanel toolbar tree treegrid`);
/** These go by their heading if they have no name. */
const headedRoles = words("alertdialog complementary dialog form group tabpanel");

const mostAncestors = 8;
/** How many texts on either side are neighbours, and how much of each. */
const mostBefore = 4, mostAfter = 2, neighbourLimit = 40;
/** How many siblings without text are passed over in search of one with. */
const reach = 12;

/** Reads where elements lie among others. Look-alikes share most of that, so it remembers. */
export class Surroundings {
  private readonly chains = new Map<Part, Ancestor[]>();
  private readonly paths = new Map<Part, string>();
  private readonly places = new Map<Part, { index: number; ordinal: number }>();

  ancestors({ parent }: Part): Ancestor[] {
    if (!parent) return [];
    let chain = this.chains.get(parent);
    if (!chain) {
      const own = asAncestor(parent);
      chain = own ? [own, ...this.ancestors(parent)].slice(0, mostAncestors) : this.ancestors(parent);
      this.chains.set(parent, chain);
    }
    return chain;
  }

  path(part: Part): string {
    let path = this.paths.get(part);
    if (path === undefined) {
      const { parent } = part;
      path = parent ? `${this.path(parent)}/${part.tag}[${this.place(part, parent).ordinal}]` : `/${part.tag}[1]`;
      this.paths.set(part, path);
    }
    return path;
  }

  /** Gives the nearest texts, in their order. It does not look outside an item, whose siblings' texts are not its own. */
  neighbours(part: Part): string {
    const before: string[] = [], after: string[] = [];
    for (let inner = part, outer = part.parent; outer; inner = outer, outer = outer.parent) {
      const { index } = this.place(inner, outer);
      const found = before.length + after.length;
      if (inner !== part && found > 0 && (isItem(inner, outer, index) || groupRoles.has(inner.role))) break;
      gather(before, mostBefore, outer, index, -1);
      gather(after, mostAfter, outer, index, 1);
      if (before.length === mostBefore) break;
    }
    return [...before.reverse(), ...after].join(" ");
  }

  private place(part: Part, parent: Part): { index: number; ordinal: number } {
    if (!this.places.has(part)) {
      const counts = new Map<string, number>();
      parent.content.forEach((child, index) => {
        if (typeof child === "string") return;
        const ordinal = (counts.get(child.tag) ?? 0) + 1;
        counts.set(child.tag, ordinal);
        this.places.set(child, { index, ordinal });
      });
    }
    return this.places.get(part) ?? { index: -1, ordinal: 1 };
  }
}

function gather(texts: string[], most: number, parent: Part, from: number, step: number): void {
  for (let i = from + step, passed = 0; texts.length < most && passed < reach; i += step) {
    const sibling = parent.content[i];
    if (sibling === undefined) return;
    const text = clip(typeof sibling !== "string" ? sibling.text : parent.presence === "shown" ? sibling : "", neighbourLimit);
    if (text) texts.push(text);
    else passed++;
  }
}

/** Whether it is one of a series: by its role, or because it is built like an element beside it, as cards are. */
function isItem(part: Part, parent: Part, index: number): boolean {
  if (itemRoles.has(part.role)) return true;
  if (part.role) return false;
  const build = buildOf(part);
  return parent.content.slice(Math.max(0, index - 3), index + 4).some((other) => typeof other !== "string" && other !== part && buildOf(other) === build);
}

function buildOf(part: Part): string {
  const first = part.content.find((child) => typeof child !== "string");
  return `${styleOf(part)} ${first ? styleOf(first) : ""}`;
}

/** The classes after the first tend to be states, such as "odd" or "completed". */
function styleOf(part: Part): string {
  return `${part.tag}.${/\S+/.exec(part.get("class"))?.[0] ?? ""}`;
}

function asAncestor(part: Part): Ancestor | undefined {
  const { role, proxy } = part;
  if (itemRoles.has(role)) return { role, name: flowOf(part, withoutButtons).text || part.text || nameOf(part) };
  if (!groupRoles.has(role) && !proxy && !part.testId) return undefined;
  return { role: proxy?.name ?? role, name: nameOf(part) || clip(part.testId) || (headedRoles.has(role) ? headingOf(part, 3) : "") };
}

/** An item's buttons come and go with the pointer, and are the same in each item. */
function withoutButtons(part: Part): Flow {
  if (part.role !== "button" || part.tag === "summary") return flowOf(part, withoutButtons);
  const gap = new Flow();
  gap.addSpace();
  return gap;
}

/** Gives the text of a heading that comes first in an element. */
function headingOf(part: Part, depth: number): string {
  const first = part.content.find((child) => typeof child !== "string" && child.text !== "") as Part | undefined;
  if (!first || depth === 0) return "";
  return first.role === "heading" || first.tag === "summary" ? first.text : headingOf(first, depth - 1);
}
