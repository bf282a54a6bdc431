/* global Widgets */
describe("tabs", () => {
  let root, tabs;

  const shown = () =>
    Widgets.byRole(root, "tabpanel")
      .filter((panel) => panel.checkVisibility())
      .map((panel) => panel.textContent);

  beforeEach(async () => {
    const fixture = await fetch("/base/spec/fixtures/tabs.html");
    root = document.body.appendChild(document.createElement("div"));
    root.innerHTML = await fixture.text();
    Widgets.tabs(root);
    tabs = Widgets.byRole(root, "tab");
  });

  afterEach(() => root.remove());

  it("starts on the first panel", () => {
    expect(shown()).toEqual(["Stoneware, 300 ml"]);
  });

  it("shows the panel of a clicked tab", () => {
    tabs[1].click();
    expect(shown()).toEqual(["Ships in two days"]);
  });

  it("wraps around with the arrow keys", () => {
    tabs[0].dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
    expect(shown()).toEqual(["No reviews yet"]);
    expect(document.activeElement).toBe(tabs[2]);
  });
});
