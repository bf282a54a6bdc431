import { expect } from "chai";
import { priceTag } from "./tag";

// Types take lines here and none in the bundle, so only the source map finds a test's line.
interface Price {
  cents: number;
  text: string;
}

const prices: Price[] = [
  { cents: 5, text: "$0.05" },
  { cents: 1999, text: "$19.99" },
];

describe("priceTag", () => {
  it("shows cents", () => {
    const tag: HTMLElement = priceTag(450);
    expect(tag.textContent).to.equal("$4.50");
  });

  for (const { cents, text } of prices) {
    it(`writes ${text}`, () => {
      expect(priceTag(cents).textContent).to.equal(text);
    });
  }
});
