// The bridge to Mocha, from version 5.
import { Mocha, mocha, type Runner } from "./mocha/api";
import { framework } from "./mocha/framework";
import { Registry } from "./mocha/registry";
import { Run } from "./mocha/run";
import { type Bridge, bridge } from "./script/bridge";
import { intercept } from "./script/intercept";
import { longestTimeout } from "./script/natives";

bridge((page) => {
  const registry = new Registry(page.plan);
  let run: Run | undefined;
  let started = false;
  let released = false;
  page.framework = { ...framework(() => run?.currentTry ?? 0), takeTimer: () => run?.takeTimer() };

  // These set and reset window.onerror.
  Mocha.process.on = Mocha.process.removeListener = () => undefined;
  intercept(mocha, "throwError", (proceed, [error]) => {
    run?.surface(error);
    proceed(error);
  });

  // Version 5 does not take 0 for no timeout here.
  if (page.debug) intercept(Mocha.Runnable.prototype, "timeout", (proceed, args) => (args.length > 0 ? proceed(...args) : longestTimeout));

  // With the delay option, the tests may call run() before Mocha listens for it.
  mocha.suite.on("run", () => (released = true));
  intercept(Mocha.Runner.prototype, "run", (proceed, args, runner) => {
    if (runner.suite !== mocha.suite) return proceed(...args);
    run = new Run(page, registry, runner);
    proceed(...args);
    if (released) mocha.suite.run();
    return runner;
  });

  intercept(mocha, "run", (proceed, [done]) => {
    started = true;
    const runner: Runner = proceed((failures) => {
      // Mocha prints the error of a global fixture, and only counts it.
      if (failures > runner.failures) page.report.error({ message: "Mocha's global setup or teardown failed." });
      run?.end();
      page.report.finish();
      done?.(failures);
    });
    return runner;
  });

  if (page.selfStarting) return;
  setUp(page);
  void page.loaded.then(() => started || mocha.run());
});

function setUp({ channel, options }: Bridge): void {
  // The interface comes last, since it defines run() only if delay is set by then. The others are karma-mocha's own.
  const { ui = "bdd", reporter: _reporter, require: _require, expose: _expose, opts: _opts, ...settings } = options;
  mocha.reporter(function silent() {});
  for (const [name, value] of Object.entries(settings)) {
    if (typeof Reflect.get(mocha, name) !== "function") channel.send("notice", `This version of Mocha has no option "${name}".`);
    // These switch on whatever they are given.
    else if (value !== false || !["delay", "invert", "checkLeaks"].includes(name)) mocha.setup({ [name]: value });
  }
  mocha.setup({ ui });
}
