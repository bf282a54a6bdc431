// The bridge to QUnit, from version 2.0.
import { config, QUnit } from "./qunit/api";
import { framework } from "./qunit/framework";
import { Registry } from "./qunit/registry";
import { Run } from "./qunit/run";
import { type Bridge, bridge } from "./script/bridge";
import { NativePromise } from "./script/natives";

bridge((page) => {
  page.strays.takeOnError();
  Object.assign(config, page.options);
  if (config.seed === true) config.seed = Math.random().toString(36).slice(2);
  if (config.reporters) config.reporters.perf = false;

  const registry = new Registry(page);
  const run = new Run(page, registry);
  page.framework = { ...framework(), inSuiteHook: () => run.phase === "before" };
  const start = QUnit.start.bind(QUnit);
  void (async () => {
    await takeOverStart(page);
    do await registry.release();
    while (page.plan.isBehind);
    registry.onHeld = () => run.releaseLateTests();
    page.strays.startTests((stray) => run.surface(stray));
    if (!page.selfStarting) provideFixture();
    // Some versions throw in place of ending a run without tests.
    if (config.queue.length > 0) start();
    else page.report.finish();
  })();
});

/** Keeps QUnit from starting, and settles when it would have. */
async function takeOverStart({ loaded, underKarma }: Bridge): Promise<void> {
  let autostart = config.autostart !== false;
  Object.defineProperty(config, "autostart", {
    get: () => false,
    set(value) {
      // Karma starts QUnit unless its own config says otherwise.
      if (!underKarma) autostart = Boolean(value);
    },
  });
  const called = new NativePromise<void>((resolve) => (QUnit.start = resolve));
  await loaded;
  if (!autostart) await called;
}

/** QUnit empties this element before each test, but leaves it to the page to have one. */
function provideFixture(): void {
  const id = "qunit-fixture";
  if (!document.getElementById(id)) document.body.append(Object.assign(document.createElement("div"), { id }));
}
