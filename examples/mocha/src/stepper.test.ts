import { expect } from "chai";
import { createStepper, type Stepper } from "./stepper";

describe("stepper", () => {
  let stepper: Stepper;

  beforeEach(() => {
    stepper = createStepper(3);
    document.body.append(stepper.element);
  });

  afterEach(() => stepper.element.remove());

  it("counts up", () => {
    stepper.more.click();
    expect(stepper.output.value).to.equal("2");
  });

  it("stops at the stock", () => {
    for (let i = 0; i < 5; i++) stepper.more.click();
    expect(stepper.output.value).to.equal("3");
  });

  it("tells of each step", (done) => {
    stepper.element.addEventListener("change", () => done());
    stepper.more.click();
  });

  for (const name of ["less", "more"] as const) {
    it(`has room for a finger on ${name}`, () => {
      expect(stepper[name].getBoundingClientRect()).to.include({ width: 44, height: 44 });
    });
  }
});
