export class Tabs extends HTMLElement {
  #labels;
  #selected = 0;

  static parse(text) {
    return new this(...text.split("|"));
  }

  constructor(...labels) {
    super();
    this.#labels = labels;
    this.attachShadow({ mode: "open" });
  }

  connectedCallback() {
    this.render();
  }

  get selected() {
    return this.#selected;
  }

  /** How far along the strip the marker is, from 0 to 1. */
  position() {
    return this.#selected / this.#labels.length;
  }

  select(index) {
    if (!(index in this.#labels)) throw new RangeError(`There is no tab ${index}`);
    this.#selected = index;
    this.render();
    return this.#labels[index];
  }

  next() {
    return this.select((this.#selected + 1) % this.#labels.length);
  }

  async load(labels) {
    this.#labels.push(...(await labels));
    this.render();
    return this.#labels.length;
  }

  render() {
    const buttons = this.#labels.map((label, index) => {
      const button = Object.assign(document.createElement("button"), { role: "tab", textContent: label });
      button.ariaSelected = String(index === this.#selected);
      button.addEventListener("click", () => this.select(index));
      return button;
    });
    this.shadowRoot.replaceChildren(...buttons);
  }
}

customElements.define("tab-strip", Tabs);
