// The accessible name, by accname and HTML-AAM, but for one step: the value of a field within a label is left out.
import type { Part } from "./part";
import { holdsValue } from "./role";
import { clip, collapse, textLimit, words } from "./text";

const namedByContent = words(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab term tooltip treeitem`);
const labelableTags = words("button input meter output progress select textarea");
const captionTags = new Map([["fieldset", "legend"], ["table", "caption"], ["svg", "title"]]);

interface Walk {
  /** Each element adds to a name once, which also ends loops of labels. */
  visited: Set<Part>;
  /** References are not followed from a reference. */
  referred: boolean;
  /** Whether a hidden element was referred to, so that all of its content counts. */
  hidden: boolean;
}

function walkFrom(part: Part): Walk {
  return { visited: new Set([part]), referred: false, hidden: false };
}

export function nameOf(part: Part): string {
  const fallback = () => part.get("placeholder") || part.get("aria-placeholder");
  return tidy(alternative(part, walkFrom(part), namedByContent.has(part.role))) || tidy(fallback());
}

/** Gives the text of the elements that label one. */
export function labelOf(part: Part): string {
  return tidy(fromReferences(part, walkFrom(part))) || tidy(fromLabels(part, walkFrom(part)));
}

/** An icon font's characters mean nothing without the font. */
function tidy(name: string): string {
  return clip(name.replace(/[\ue000-\uf8ff]/g, ""));
}

function alternative(part: Part, walk: Walk, withContent: boolean): string {
  const stated = fromReferences(part, walk).trim() || part.get("aria-label").trim() || fromLabels(part, walk).trim() || fromMarkup(part, walk).trim();
  if (stated) return ` ${stated} `;
  const content = withContent && !holdsValue(part) ? fromContent(part, walk) : "";
  return content.trim() || !part.has("title") ? content : ` ${part.get("title")} `;
}

function fromReferences(part: Part, walk: Walk): string {
  if (walk.referred || !part.has("aria-labelledby")) return "";
  const root = part.element.getRootNode() as Document | ShadowRoot;
  const texts = part.get("aria-labelledby").split(/\s+/).map((id) => {
    const element = root.getElementById(id);
    if (!element) return "";
    const target = part.reading.part(element);
    walk.visited.add(target);
    return alternative(target, { visited: walk.visited, referred: true, hidden: isHidden(target) }, true);
  });
  return texts.join(" ");
}

function fromLabels(part: Part, walk: Walk): string {
  if (!labelableTags.has(part.tag) && !part.tag.includes("-")) return "";
  return part.reading.labels(part).map((label) => fromChild(label, { ...walk, hidden: isHidden(label) })).join(" ");
}

function fromMarkup(part: Part, walk: Walk): string {
  if (part.tag === "img" || part.tag === "area" || part.type === "image") return part.get("alt");
  const captionTag = captionTags.get(part.tag);
  const caption = captionTag && part.content.find((child): child is Part => typeof child !== "string" && child.tag === captionTag);
  if (!caption) return part.caption ?? "";
  return captionTag === "title" ? caption.element.textContent : fromChild(caption, walk);
}

function fromContent(part: Part, walk: Walk): string {
  let text = generated(part, "::before");
  for (const child of part.content) {
    if (typeof child !== "string") text += fromChild(child, walk);
    else if (walk.hidden || part.presence === "shown") text += child;
    if (text.length > textLimit && (text = collapse(text)).length > textLimit + 1) return text;
  }
  return text + generated(part, "::after");
}

function fromChild(part: Part, walk: Walk): string {
  if (part.tag === "br") return " ";
  if (walk.visited.has(part)) return "";
  walk.visited.add(part);
  if (!walk.hidden && (part.presence === "absent" || part.get("aria-hidden") === "true")) return "";
  if (holdsValue(part)) return " ";
  const text = walk.hidden || part.presence === "shown" ? alternative(part, walk, true) : fromContent(part, walk);
  return spaced(text, getComputedStyle(part.element));
}

function isHidden(part: Part): boolean {
  return part.presence !== "shown" || part.get("aria-hidden") === "true";
}

function spaced(text: string, { display }: CSSStyleDeclaration): string {
  return display === "inline" ? text : ` ${text} `;
}

/** Gives the strings of a pseudo-element's content, or those of its alternative text, which follows a slash. */
function generated(part: Part, pseudo: string): string {
  const style = getComputedStyle(part.element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === "none") return "";
  let text = "";
  for (const [token, string] of content.matchAll(/url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|\//g)) {
    text = token === "/" ? "" : text + (string ?? "").replace(/\\(?:[\da-f]+ ?|(.))/g, (_, literal?: string) => literal ?? " ");
  }
  return spaced(text, style);
}
