/** How much of a text a property keeps. */
export const textLimit = 100;

/** Most texts are ASCII words with single spaces, and need no work. */
const plain = /^[!-~]+(?: [!-~]+)*$/;

/** Collapses white space, and cuts a text short. Half of a surrogate pair would not survive the trip to the host. */
export function clip(text: string | null | undefined, limit = textLimit): string {
  if (!text) return "";
  if (text.length <= limit && plain.test(text)) return text;
  return collapse(text).trim().slice(0, limit).replace(/\p{Surrogate}/gu, "").trim();
}

export function collapse(text: string): string {
  return text.replace(/\s+/g, " ");
}

/** The start of a text, built from pieces that are tidied once, however many elements enclose them. */
export class Flow {
  text = "";
  /** Whether a space parts it from the text before it, and from that after. */
  spaceBefore = false;
  spaceAfter = false;
  /** Whether it has been cut short, so that no more pieces are wanted. */
  isFull = false;

  addText(raw: string): void {
    const trimmed = raw.trim();
    if (trimmed === "") {
      if (raw !== "") this.addSpace();
      return;
    }
    const padded = trimmed.length < raw.length;
    if (padded && raw[0] !== trimmed[0]) this.addSpace();
    this.append(clip(trimmed, textLimit + 2));
    if (padded && raw[raw.length - 1] !== trimmed[trimmed.length - 1]) this.addSpace();
  }

  add(other: Flow): void {
    if (other.spaceBefore) this.addSpace();
    if (other.text !== "") this.append(other.text);
    if (other.spaceAfter) this.addSpace();
    this.isFull ||= other.isFull;
  }

  addSpace(): void {
    this.spaceAfter = true;
    if (this.text === "") this.spaceBefore = true;
  }

  private append(tidy: string): void {
    this.text = this.text === "" ? tidy : this.spaceAfter ? `${this.text} ${tidy}` : this.text + tidy;
    this.spaceAfter = false;
    if (this.text.length > textLimit) {
      this.text = clip(this.text.slice(0, textLimit));
      this.isFull = true;
    }
  }
}

export function words(list: string): Set<string> {
  return new Set(list.trim().split(/\s+/));
}
