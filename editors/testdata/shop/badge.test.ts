import { expect } from "chai";

describe("badge", () => {
  it("starts empty", () => {
    expect(document.createElement("b").textContent).to.equal("");
  });

  it("counts", () => {
    const count: number = 1 + 2;
    expect(count).to.equal(4);
  });
});
