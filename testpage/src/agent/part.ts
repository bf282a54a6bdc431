import { DOCUMENT_FRAGMENT_NODE, ELEMENT_NODE, firstChild, localName, nextSibling, nodeType, parentNode, TEXT_NODE } from "./nodes";
import { type ControlProxy, proxyOf } from "./proxies";
import { holdsValue, roleOf } from "./role";
import { Flow, words } from "./text";

/** Marks Footlight's own elements, which are no part of the page. */
export const ownAttribute = "data-footlight";

const testIdAttributes = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
/** What these hold is not shown as it stands: it is a value, a fallback or code. */
const opaqueTags = words("textarea select iframe frame canvas video audio object progress meter script style noscript template title desc");
const inlineTags = words("a abbr b bdi bdo cite code data del dfn em font i ins kbd mark q s samp slot small span strong sub sup time tspan u var wbr");
const buttonTypes = new Map([["button", ""], ["submit", "Submit"], ["reset", "Reset"]]);

/** One look at a document. It remembers what it reads, and so must not outlive a change to the document. */
export class Reading {
  private readonly parts = new Map<Element, Part>();
  private readonly labelled = new Map<Node, Map<Element | null, Element[]>>();

  /** The elements that `omits` picks are read as if they were not shown. */
  constructor(readonly proxies: readonly ControlProxy[], readonly omits?: (element: Element) => boolean) {}

  part(element: Element): Part {
    let part = this.parts.get(element);
    if (!part) this.parts.set(element, (part = new Part(element, this)));
    return part;
  }

  /** Gives a control's labels. Its own `labels` would search the whole document again for each control. */
  labels({ element }: Part): Part[] {
    const root = element.getRootNode() as Document | ShadowRoot;
    let labels = this.labelled.get(root);
    if (!labels) {
      this.labelled.set(root, (labels = new Map<Element | null, Element[]>()));
      for (const label of root.querySelectorAll("label")) labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
    }
    return (labels.get(element) ?? []).map((label) => this.part(label));
  }
}

/** An invisible element may have visible ones inside it. Nothing inside an absent one is shown. */
export type Presence = "shown" | "invisible" | "absent";

/** An element in the flat tree: the one that is drawn, with shadow roots in place of their hosts' children. */
export class Part {
  readonly tag: string;
  private readonly attributes: string[];
  private knownParent: Part | undefined;
  private knownPresence: Presence | undefined;
  private knownContent: (Part | string)[] | undefined;
  private knownRole: string | undefined;
  private knownFlow: Flow | undefined;
  private knownProxy: ControlProxy | null | undefined;

  constructor(readonly element: Element, readonly reading: Reading) {
    this.tag = localName.call(element);
    this.attributes = element.getAttributeNames();
  }

  has(name: string): boolean {
    return this.attributes.includes(name);
  }

  /** Gives an attribute, or "". */
  get(name: string): string {
    return this.attributes.includes(name) ? this.element.getAttribute(name)! : "";
  }

  get testId(): string {
    for (const name of this.attributes) {
      if (name.startsWith("data-") && testIdAttributes.includes(name)) return this.get(testIdAttributes.find((first) => this.has(first))!);
    }
    return "";
  }

  /** The type of an <input>. */
  get type(): string {
    return this.tag === "input" ? (this.element as HTMLInputElement).type : "";
  }

  get role(): string {
    return (this.knownRole ??= roleOf(this));
  }

  get proxy(): ControlProxy | undefined {
    if (this.knownProxy === undefined) this.knownProxy = proxyOf(this.element, this.reading.proxies) ?? null;
    return this.knownProxy ?? undefined;
  }

  get isFrame(): boolean {
    return this.tag === "iframe" || this.tag === "frame";
  }

  /** Whether it is the outermost element of some editable content. */
  get isEditor(): boolean {
    return (this.has("contenteditable") || this.tag === "body") && (this.element as HTMLElement).isContentEditable;
  }

  get parent(): Part | undefined {
    return (this.knownParent ??= this.readParent());
  }

  private readParent(): Part | undefined {
    let parent: Node | null | undefined = this.element.assignedSlot ?? parentNode.call(this.element);
    if (parent && nodeType.call(parent) === DOCUMENT_FRAGMENT_NODE) parent = (parent as Partial<ShadowRoot>).host;
    return parent && nodeType.call(parent) === ELEMENT_NODE ? this.reading.part(parent as Element) : undefined;
  }

  get presence(): Presence {
    return (this.knownPresence ??= this.readPresence());
  }

  private readPresence(): Presence {
    if (this.has(ownAttribute) || this.reading.omits?.(this.element)) return "absent";
    if (this.element.checkVisibility(withVisibility)) return "shown";
    // Pages hide a file input behind a button of their own, and it still takes files.
    if (this.type === "file") return this.parent?.presence ?? "absent";
    if (this.element.checkVisibility()) return "invisible";
    const { display, visibility } = getComputedStyle(this.element);
    if (display !== "contents" || (this.parent?.presence ?? "absent") === "absent") return "absent";
    return visibility === "visible" ? "shown" : "invisible";
  }

  /** Its children, hidden ones too, with text nodes as strings. */
  get content(): (Part | string)[] {
    return (this.knownContent ??= this.readContent());
  }

  private readContent(): (Part | string)[] {
    const content: (Part | string)[] = [];
    if (opaqueTags.has(this.tag)) return content;
    const assigned = this.tag === "slot" ? (this.element as HTMLSlotElement).assignedNodes() : undefined;
    const holder = this.element.shadowRoot ?? this.element;
    if (assigned?.length) {
      for (const node of assigned) this.addNode(content, node);
    } else if (holder.firstElementChild) {
      for (let node = firstChild.call(holder); node; node = nextSibling.call(node)) this.addNode(content, node);
    } else {
      const text = holder.textContent; // spares the browser an object for each text node
      if (text) content.push(text);
    }
    return this.tag === "details" && !this.has("open") ? content.filter((child) => typeof child !== "string") : content;
  }

  private addNode(content: (Part | string)[], node: Node): void {
    const type = nodeType.call(node);
    if (type === TEXT_NODE) content.push((node as Text).data);
    if (type !== ELEMENT_NODE) return;
    const child = this.reading.part(node as Element);
    child.knownParent = this;
    content.push(child);
  }

  /** The caption of an <input> that is a button. */
  get caption(): string | undefined {
    const fallback = buttonTypes.get(this.type);
    return fallback === undefined ? undefined : this.get("value") || fallback;
  }

  /** The start of its visible text, without the value of any field. */
  get text(): string {
    return this.flow.text;
  }

  get flow(): Flow {
    return (this.knownFlow ??= flowOf(this, wholeFlow));
  }
}

const withVisibility = { visibilityProperty: true };
const wholeFlow = (part: Part) => part.flow;

/** Joins an element's own visible text with what its children give. It reads no more of them than it needs. */
export function flowOf(part: Part, ofChild: (child: Part) => Flow): Flow {
  const flow = new Flow();
  if (part.presence === "absent") {
    if (part.tag === "br") flow.addSpace();
    return flow;
  }
  const isBlock = !inlineTags.has(part.tag);
  if (isBlock) flow.addSpace();
  if (part.tag === "input") {
    if (part.presence === "shown") flow.addText(part.caption ?? "");
  } else if (!holdsValue(part)) {
    for (const child of part.content) {
      if (typeof child !== "string") flow.add(ofChild(child));
      else if (part.presence === "shown") flow.addText(child);
      if (flow.isFull) break;
    }
  }
  if (isBlock) flow.addSpace();
  return flow;
}
