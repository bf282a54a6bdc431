import { indent } from "./text";

const voidElements = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const lineWidth = 72;

/** Prints DOM as HTML, with sorted attributes, open shadow roots, and what has been entered into controls. */
export function printNode(node: Node, printChild: (child: Node) => string): string {
  if (node.nodeType === Node.COMMENT_NODE) return `<!--${escape(node.nodeValue ?? "")}-->`;
  if (node.nodeType === Node.DOCUMENT_TYPE_NODE) return `<!doctype ${node.nodeName}>`;
  if (node.nodeValue !== null) return printText(node);

  const { shadowRoot, content, localName } = node as Partial<HTMLTemplateElement>;
  const { childNodes } = localName === "template" && content ? content : node;
  // Template libraries keep their markers in comments, and Lit's are random.
  const nodes = [...(shadowRoot ? [shadowRoot] : []), ...childNodes].filter((child) => child.nodeType !== Node.COMMENT_NODE);
  const children = nodes.map(printChild).filter(Boolean);
  if (!localName) return ["host" in node ? "#shadow-root" : node.nodeName, ...children.map(indent)].join("\n");

  const open = `<${[localName, ...attributesOf(node as Element)].join(" ")}>`;
  if (children.length === 0 && voidElements.test(localName)) return open;
  const oneLine = `${open}${children.join("")}</${localName}>`;
  const isPlain = nodes.every((child) => child.nodeType === Node.TEXT_NODE) && children.length < 2 && !oneLine.includes("\n");
  if (children.length === 0 || (isPlain && oneLine.length <= lineWidth)) return oneLine;
  return [open, ...children.map(indent), `</${localName}>`].join("\n");
}

/** Only its words tell of a text, except where the browser would show its spaces too. */
function printText({ nodeValue, parentElement }: Node): string {
  const text = nodeValue ?? "";
  return parentElement?.closest("pre, textarea") ? JSON.stringify(text) : escape(text.replace(/[ \t\n\f\r]+/g, " ").replace(/^ | $/g, ""));
}

function attributesOf(element: Element): string[] {
  const printed = [...element.attributes].map(({ name, value }) => (value ? `${name}="${escape(value).replaceAll('"', "&quot;")}"` : name)).sort();
  if (!/^(?:input|textarea|option)$/.test(element.localName)) return printed;
  const control = element as HTMLInputElement & HTMLOptionElement;
  if (control.checked !== control.defaultChecked) printed.push(`.checked=${control.checked}`);
  if (control.selected !== control.defaultSelected) printed.push(`.selected=${control.selected}`);
  const isTyped = element.localName !== "option" && control.type !== "checkbox" && control.type !== "radio";
  if (isTyped && control.value !== control.defaultValue) printed.push(`.value=${JSON.stringify(control.value)}`);
  return printed;
}

function escape(text: string): string {
  return text.replace(/[&<\u00A0\u2028\u2029\p{Cc}\p{Cs}]/gu, (character) => ({ "&": "&amp;", "<": "&lt;" })[character] ?? `&#${character.charCodeAt(0)};`);
}
