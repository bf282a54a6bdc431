// The bridge to Jasmine, from version 2.
import { type Env, type Jasmine, majorVersion, type Spec } from "./jasmine/api";
import { boot, configure } from "./jasmine/boot";
import { Failing } from "./jasmine/failing";
import { Registry } from "./jasmine/registry";
import { reporter } from "./jasmine/reporter";
import { type Bridge, bridge } from "./script/bridge";
import { failureOf } from "./script/failure";
import { intercept } from "./script/intercept";
import { afterPendingTasks, longestTimeout } from "./script/natives";

bridge((page) => {
  boot(page, (jasmine, env) => {
    const failing = new Failing(page, env);
    failing.pauseBeforeHooks(jasmine, env, (spec) => registry.brokeOff(spec));
    // The first to be added is the last to run: what a spec leaves behind surfaces while it is still the current one.
    env.afterEach(yieldToPendingTasks, longestTimeout);
    // Version 2 would run its first spec inside execute, from which the handlers for uncaught errors are taken.
    if (majorVersion(jasmine) === 2) env.beforeAll?.(yieldToPendingTasks);

    const registry = new Registry(page, jasmine, env);
    page.framework = {
      suite: (name, define) => env.describe(name, define),
      test: (name, body, timeout) => env.it(name, body, timeout),
      takeTimer: () => registry.takeTimer?.(),
      checked() {
        if (env.configuration?.().failSpecWithNoExpectations) env.expect(undefined).nothing?.();
      },
    };
    intercept(env, "spyOnGlobalErrorsAsync", async (proceed, args) => {
      page.strays.wanted = true;
      try {
        await proceed(...args);
      } finally {
        page.strays.wanted = false;
      }
    });

    let run: Promise<unknown> | undefined;
    const start = async (execute: () => unknown) => {
      await page.loaded;
      await page.plan.update(registry.focused);
      select(jasmine, env, registry);
      // Added only now, since a suite may clear the reporters.
      env.addReporter(reporter(page, jasmine, env, registry));
      forwardStrays(page, failing);
      return page.strays.takeFrom(execute);
    };
    intercept(env, "execute", (proceed, args) => (run ??= start(() => proceed(...args))));

    if (page.selfStarting) return;
    configure(jasmine, env, page.options);
    void env.execute();
  });
});

function yieldToPendingTasks(done: () => void): void {
  afterPendingTasks(done);
}

/** Switches off the specs that are not to run, and keeps any filter of the suite's own. */
function select(jasmine: Jasmine, env: Env, registry: Registry): void {
  const isSelected = (spec: Spec) => Boolean(registry.nodeOf(spec)?.selected);
  const ownFilter = env.configuration?.().specFilter ?? env.specFilter;
  const specFilter = (spec: Spec) => isSelected(spec) && ownFilter(spec);
  if (env.configure) {
    env.configure({ specFilter });
  } else if (majorVersion(jasmine) > 2) {
    env.specFilter = specFilter;
  } else {
    // Version 2 has asked its filter already, as each spec was registered.
    for (const [node, spec] of registry.specs) {
      if (node.selected) continue;
      if (spec.disable) spec.disable();
      else spec.pend?.();
    }
  }
}

/** Lets Jasmine fail the running spec or hook with an uncaught error. Between them, its older versions would lose it. */
function forwardStrays({ strays, report }: Bridge, failing: Failing): void {
  strays.startTests(({ reason, forward }) => {
    failing.note("failed");
    const { frameworkOnError } = strays;
    // Given the browser's own arguments, this handler keeps the text and drops the stack.
    if (report.current && frameworkOnError) frameworkOnError(reason || failureOf(reason));
    else if (report.current && forward) forward();
    else report.stray(failureOf(reason));
  });
}
