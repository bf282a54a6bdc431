import { ownAttribute } from "./part";
import { type Look, Tickers } from "./tickers";

const everything = { subtree: true, childList: true, attributeOldValue: true, characterData: true };

/**
 * Tells whether the document has changed since it was last looked at. It stops observing at the first change that is
 * no ticker's, so that it costs a page next to nothing between finds. It uses no timer, since a test may have faked them.
 */
export class Watch {
  /** Grows if the document changes after a look, tickers aside. */
  private changes = 0;
  private unchanged = false;
  private readonly tickers = new Tickers();
  private roots: (Document | ShadowRoot)[] = [];
  private next: { promise: Promise<void>; resolve: () => void } | undefined;
  private readonly observer = new MutationObserver((records) => this.note(records));

  /** Begins anew before a survey, which adds the shadow roots that it finds. */
  restart(): void {
    this.catchUp();
    this.unchanged = true;
    this.roots = [];
    this.add(document);
  }

  add(root: Document | ShadowRoot): void {
    this.roots.push(root);
    this.observer.observe(root, everything);
  }

  /** Whether the document is as it was at the last survey. */
  get isAsSurveyed(): boolean {
    this.catchUp();
    return this.unchanged;
  }

  /** Resolves once there has been a change since the last survey. */
  changed(): Promise<void> | undefined {
    if (!this.isAsSurveyed) return undefined;
    if (!this.next) {
      let resolve = () => {};
      // An async function's promise is the browser's own, whatever has replaced the global.
      const NativePromise = (async () => {})().constructor as PromiseConstructor;
      const promise = new NativePromise<void>((settle) => (resolve = settle));
      this.next = { promise, resolve };
    }
    return this.next.promise;
  }

  /** Gives the count of changes, and what the document is still doing, if anything. */
  pulse(look: Look): { changes: number; doing: string; ticking: boolean } {
    this.catchUp();
    this.tickers.advance(look);
    if (this.roots.length === 0) this.addWithin(document);
    return { changes: this.changes, doing: this.activity(), ticking: this.tickers.any };
  }

  private activity(): string {
    if (document.readyState !== "complete" || document.fonts.status === "loading") return "loading";
    return this.roots.some((root) => root.getAnimations().some(isUnderWay)) ? "animating" : "";
  }

  private addWithin(root: Document | ShadowRoot): void {
    this.add(root);
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot && !element.hasAttribute(ownAttribute)) this.addWithin(element.shadowRoot);
    }
  }

  private catchUp(): void {
    this.note(this.observer.takeRecords());
  }

  private note(records: MutationRecord[]): void {
    const changed = new Set(records.filter(isChange).map(({ target }) => target));
    if (changed.size === 0) return;
    this.unchanged = false;
    this.next?.resolve();
    this.next = undefined;
    if (this.tickers.explain(changed)) return;
    this.changes++;
    this.observer.disconnect();
    this.roots = [];
  }
}

/** Some pages set an attribute to the value that it has, in every frame. */
function isChange({ type, target, attributeNamespace, attributeName, oldValue }: MutationRecord): boolean {
  return type !== "attributes" || (target as Element).getAttributeNS(attributeNamespace, attributeName!) !== oldValue;
}

/** An animation that is endless, or that scrolling drives, will never be over. */
function isUnderWay(animation: Animation): boolean {
  const end = animation.effect?.getComputedTiming().endTime;
  return animation.playState === "running" && typeof end === "number" && end !== Infinity;
}
