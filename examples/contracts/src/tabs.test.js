import { expect } from "chai";
import { contract, near, scrub, snapshot } from "footlight";
import { describe, it } from "mocha";
import { ScrollTabs } from "./scroll-tabs.js";
import { Tabs } from "./tabs.js";

describe("tabs", () => {
  it("draws a button for each label", async () => {
    const tabs = new Tabs("Home", "Cart");
    tabs.render();
    await snapshot(tabs);
  });

  it("names a visit", async () => {
    const visit = { id: crypto.randomUUID(), at: new Date(), label: new Tabs("Home", "Cart").next() };
    await snapshot(visit, { name: "visit", scrubbers: [scrub.dates, scrub.uuids] });
  });
});

contract("selects a tab", [Tabs, ScrollTabs], async (Class) => {
  const tabs = Class.parse("Home|Cart");
  document.body.append(tabs);
  expect(tabs.select(1)).to.equal("Cart");
  expect(() => tabs.select(5)).to.throw(RangeError);
  await tabs.load(["Help"]);
});

// ScrollTabs differs here on purpose. The difference was accepted, so it has a transcript of its own.
contract("goes past the last tab", [Tabs, ScrollTabs], (Class) => {
  const tabs = new Class("Home", "Cart");
  tabs.next();
  tabs.next();
});

contract(
  "places its marker",
  [Tabs, ScrollTabs],
  (Class) => {
    const tabs = new Class("Home", "Cart", "Help");
    tabs.select(1);
    tabs.position();
  },
  { evaluator: near(0.001) },
);

contract(
  "takes messages in any order",
  [Tabs, ScrollTabs],
  {
    construct: { empty: (Class) => new Class(), two: (Class) => new Class("Home", "Cart") },
    calls: { select: [[0], [1], [2]], load: [[["Help"]]], next: [], position: [], render: [] },
    seed: 1,
    count: 4,
    length: 4,
  },
  { state: (tabs) => ({ selected: tabs.selected, text: tabs.shadowRoot.textContent }) },
);
