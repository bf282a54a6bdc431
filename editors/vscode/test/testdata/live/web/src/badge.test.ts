import { expect } from "chai";
import { badge } from "./badge";

afterEach(() => document.body.replaceChildren());

it("counts the stock", () => {
  document.body.append(badge({ count: 3 }));
  console.log("drawn");
  expect(document.querySelector("h1")?.textContent).to.equal("3 left");
});
