/* global Widgets */

/** Shows one panel at a time. A click or an arrow key chooses its tab. */
Widgets.tabs = function (root) {
  const tabs = Widgets.byRole(root, "tab");
  const panels = Widgets.byRole(root, "tabpanel");

  function select(chosen) {
    tabs.forEach((tab, i) => {
      tab.ariaSelected = String(i === chosen);
      panels[i].hidden = i !== chosen;
    });
  }

  tabs.forEach((tab, i) => {
    tab.addEventListener("click", () => select(i));
    tab.addEventListener("keydown", ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!step) return;
      const next = (i + step + tabs.length) % tabs.length;
      select(next);
      tabs[next].focus();
    });
  });
  select(0);
};
