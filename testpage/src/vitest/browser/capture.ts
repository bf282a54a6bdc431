// Takes a picture, with the options of Playwright's screenshots.
import { ask } from "./host";
import { type Finder, selectorOf, type Target, type Timed, Wait } from "./wait";

export interface CaptureOptions extends Timed {
  element?: Target | undefined;
  /** With "page" and no element, the picture is of the viewport and not of the body. */
  target?: string | undefined;
  type?: string | undefined;
  quality?: number;
  animations?: string;
  caret?: string;
  mask?: Target[];
  maskColor?: string;
  omitBackground?: boolean;
  scale?: string;
  style?: string;
  clip?: { x: number; y: number; width: number; height: number };
}

type Undo = () => void;

function rootsIn(root: Document | ShadowRoot): (Document | ShadowRoot)[] {
  return [root, ...[...root.querySelectorAll("*")].flatMap(({ shadowRoot }) => (shadowRoot ? rootsIn(shadowRoot) : []))];
}

/** An adopted sheet is hidden from the page's observers, and from its content security policy. */
function addStyle(root: Document | ShadowRoot, css: string): Undo {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets.push(sheet);
  return () => (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet));
}

/** Takes an animation to its end, or one that has none back to its start. */
function stop(animation: Animation): Undo[] {
  if (!animation.effect || animation.playbackRate === 0) return [];
  if (Number.isFinite(animation.effect.getComputedTiming().endTime)) {
    animation.finish();
    return [];
  }
  animation.cancel();
  return [() => animation.play()];
}

/** The element's box in the top viewport. */
function boxOf(element: Element): DOMRect {
  const box = element.getBoundingClientRect();
  const frame = element.ownerDocument.defaultView?.frameElement;
  if (!frame) return box;
  const outer = boxOf(frame);
  return new DOMRect(box.x + outer.x + frame.clientLeft, box.y + outer.y + frame.clientTop, box.width, box.height);
}

function cover(element: Element, colour: string): Undo {
  const { x, y, width, height } = boxOf(element);
  const mask = document.createElement("footlight-mask");
  mask.style.cssText = `all: initial; position: fixed; left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px; pointer-events: none`;
  mask.style.background = colour;
  mask.popover = "manual";
  document.documentElement.append(mask);
  mask.showPopover();
  return () => mask.remove();
}

async function areaOf(wait: Wait, { element, target, clip }: CaptureOptions): Promise<DOMRect> {
  if (!element && target === "page") return DOMRect.fromRect(clip ?? { width: innerWidth, height: innerHeight });
  for (let last: DOMRect | undefined; ; ) {
    const found = await wait.element(element ?? "body", {});
    if ("scrollIntoViewIfNeeded" in found) (found.scrollIntoViewIfNeeded as () => void)();
    else found.scrollIntoView({ behavior: "instant", block: "nearest", inline: "nearest" });
    const box = boxOf(found);
    if (last?.x === box.x && last.y === box.y && last.width === box.width && last.height === box.height) return box;
    if (last) await wait.pause("the element keeps moving");
    last = box;
    await ask("paint");
  }
}

/** Gives the picture in base64. Zoom is the scale at which Vitest would show the page. */
export async function capture(finder: Finder, options: CaptureOptions, zoom: number): Promise<string> {
  const css = (options.caret === "initial" ? "" : "* { caret-color: transparent !important }") + (options.style ?? "");
  const roots = rootsIn(document);
  const undo = roots.map((root) => addStyle(root, css));
  try {
    if (options.animations === "disabled") undo.push(...roots.flatMap((root) => root.getAnimations()).flatMap(stop));
    await document.fonts.ready;
    const area = await areaOf(new Wait(finder, "screenshot", options), options);
    for (const masked of options.mask ?? []) {
      undo.push(...finder.queryAll(selectorOf(masked)).map((element) => cover(element, options.maskColor ?? "#f0f")));
    }
    // The picture has each pixel that the area touches, and not one more for a rounding error.
    const slack = 0.001;
    const [left, top] = [Math.floor(area.left * zoom + slack), Math.floor(area.top * zoom + slack)];
    const [right, bottom] = [Math.ceil(area.right * zoom - slack), Math.ceil(area.bottom * zoom - slack)];
    return await ask<string>("capture", {
      x: left / zoom + scrollX,
      y: top / zoom + scrollY,
      width: (right - left) / zoom,
      height: (bottom - top) / zoom,
      scale: options.scale === "css" ? zoom / devicePixelRatio : zoom,
      jpeg: options.type === "jpeg" ? (options.quality ?? 80) : undefined,
      transparent: options.omitBackground,
    });
  } finally {
    for (const step of undo) step();
  }
}
