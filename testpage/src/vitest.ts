// The bridge to Vitest, from version 4.1.
import { bridge } from "./script/bridge";
import { installBrowser } from "./vitest/browser";
import { Clock } from "./vitest/clock";
import { frameworkOf } from "./vitest/framework";
import { installMocker } from "./vitest/mocker";
import { Progress } from "./vitest/progress";
import { runFiles } from "./vitest/runner";
import { createRuntime } from "./vitest/runtime";
import { installSnapshots } from "./vitest/snapshots";
import { watchUnhandled } from "./vitest/unhandled";

bridge((page) => {
  const clock = new Clock(page.debug);
  const runtime = createRuntime(page, clock);
  const progress = new Progress(runtime, clock);
  // Each part of the bridge installs itself here, through runtime.hooks.
  installBrowser(runtime, progress.registry);
  installMocker(runtime);
  installSnapshots(runtime, progress.registry);
  page.framework = frameworkOf(runtime, progress);
  watchUnhandled(runtime, progress);
  void runFiles(runtime, progress, clock);
});
