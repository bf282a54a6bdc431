import { failureOf } from "../script/failure";
import { NativePromise } from "../script/natives";
import { type PlanNode, root } from "../script/plan";
import type { File, Suite, Test, TestRunner, Try } from "./api";
import type { Clock } from "./clock";
import { plain } from "./failure";
import type { Progress } from "./progress";
import { callHooks, type Runtime } from "./runtime";

/** A test file, with a function that loads it and one for each module that the config names. */
interface Offered {
  path: string;
  url: string;
  loaders: Record<string, (() => unknown) | undefined>;
}

/** The file that is being run. */
interface Turn {
  file: Offered;
  node: PlanNode;
}

/** Runs the files that the bundle offers and the host wants, one after another. */
export async function runFiles(runtime: Runtime, progress: Progress, clock: Clock): Promise<void> {
  const { page, hooks, internals, state, config } = runtime;
  let files: Offered[] = [];
  page.channel.on("files", (offered: Offered[]) => (files = offered));
  const Runner = runnerClass(runtime, progress);
  const runner = (runtime.runner = new Runner(config));
  clock.watch(runner);
  config.sequence.seed ??= Date.now();
  try {
    await NativePromise.all([runtime.ready, page.loaded]);
    await callHooks(hooks.start);
    for (const file of files) {
      const node = page.plan.add(root, "file", file.url, "");
      if (files.length > 1 && (await page.plan.update([])).length === 0) continue;
      runner.turn = { file, node };
      progress.url = file.url;
      state.filepath = file.path;
      await runner.configure();
      for (const ran of await internals.startTests([{ filepath: file.path }], runner)) {
        await callHooks(hooks.afterFile, ran);
        progress.endSuite(ran);
      }
    }
    await callHooks(hooks.end);
  } catch (error) {
    progress.error(failureOf(error));
  }
  progress.releaseErrors();
  page.report.finish(config.sequence.shuffle ? config.sequence.seed : undefined);
}

function runnerClass(runtime: Runtime, progress: Progress) {
  const { page, hooks, vitest, internals, config } = runtime;
  const { registry } = progress;
  return class Runner extends vitest.TestRunner implements TestRunner {
    turn?: Turn;
    #configured = false;

    /** Loads the modules that the config names. */
    async configure(): Promise<void> {
      if (this.#configured) return;
      this.#configured = true;
      const importer = { import: (path: string) => this.importFile(path) };
      // Versions 4 and 5 name it differently.
      config.diffOptions = config._diffOptions = await internals.loadDiffConfig(config, importer);
      await internals.loadSnapshotSerializers(config, importer);
    }

    async importFile(path: string): Promise<unknown> {
      const load = this.turn?.file.loaders[path];
      if (!load) throw new Error(`${path} is not among the page's files.`);
      await callHooks(hooks.beforeImport, path);
      const module = await load();
      await callHooks(hooks.afterImport, path);
      return module;
    }

    async onCollected([file]: [File]): Promise<void> {
      await registry.plan(file, this.turn?.node ?? root);
      progress.releaseErrors();
      await callHooks(hooks.beforeFile, file);
    }

    override onBeforeRunSuite(suite: Suite): Promise<void> {
      progress.startSuite(suite);
      return super.onBeforeRunSuite(suite);
    }

    override async onBeforeTryTask(test: Test, attempt: Try): Promise<void> {
      progress.startTry(test);
      await callHooks(hooks.beforeTry, test, attempt);
      await super.onBeforeTryTask(test, attempt);
    }

    runTask(test: Test): unknown {
      progress.focus(test);
      return vitest.TestRunner.getTestFn(test)?.();
    }

    /** Vitest calls it before the test's hooks tidy the page. */
    async onTaskFinished(test: Test): Promise<void> {
      progress.focus(test);
      if (test.result?.state === "fail" && !test.fails && !registry.isPrelude(test)) await page.report.photograph();
    }

    onTestAnnotate(test: Test, annotation: { type: string; message: string }): Promise<object> {
      progress.focus(test);
      page.channel.send("console", { text: plain(`${annotation.type}: ${annotation.message}\n`) });
      return NativePromise.resolve(annotation);
    }

    onTestArtifactRecord(_test: Test, artifact: object): Promise<object> {
      return NativePromise.resolve(artifact);
    }

    /** Only this sees every end of a task: the other callbacks miss those that skip themselves or fail early. */
    trace = (name: string, attributes: Record<string, unknown> | (() => unknown), step?: () => unknown): unknown => {
      if (typeof attributes === "function") return attributes();
      const task = name === "run.test" || name === "run.suite" ? registry.taskOf(attributes["vitest.test.id"] ?? attributes["vitest.suite.id"]) : undefined;
      if (!task || !step) return step?.();
      return task.type === "test" ? this.#runTest(task, step) : this.#runSuite(task, step);
    };

    async #runSuite(suite: Suite, step: () => unknown): Promise<void> {
      await step();
      progress.endSuite(suite);
    }

    async #runTest(test: Test, step: () => unknown): Promise<void> {
      const runs = registry.nodeOf(test).selected && (test.mode === "run" || test.mode === "queued" || test.result?.state === "fail");
      await step();
      if (!runs) return;
      progress.focus(test);
      await callHooks(hooks.afterTest, test);
      if (registry.isPrelude(test)) progress.leaveTest(test);
      else progress.endTest(test);
    }
  };
}
