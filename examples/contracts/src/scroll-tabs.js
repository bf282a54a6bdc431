import { Tabs } from "./tabs.js";

/** Tabs that keep the selected one in view, and stop at the last. */
export class ScrollTabs extends Tabs {
  select(index) {
    const label = super.select(index);
    this.shadowRoot.children[index].scrollIntoView({ block: "nearest", inline: "center" });
    return label;
  }

  next() {
    const isLast = this.selected === this.shadowRoot.children.length - 1;
    return isLast ? this.select(this.selected) : super.next();
  }

  /** Scroll offsets are coarse, so the marker moves in thousandths. */
  position() {
    return Math.round(super.position() * 1000) / 1000;
  }
}

customElements.define("scroll-tab-strip", ScrollTabs);
