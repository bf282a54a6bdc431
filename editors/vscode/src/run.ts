import * as vscode from "vscode";
import { LineCoverage } from "./coverage";
import { Debugger } from "./debug";
import { messageOf, showError } from "./errors";
import type { RunEvent, RunOptions, Selection } from "./protocol";
import type { Server } from "./server";
import { walk, type Tree } from "./tree";
import { RunView } from "./view";

/** Turns the explorer's requests into runs on the server. */
export class Runner {
  private hasRun = false;
  private readonly ended = new vscode.EventEmitter<void>();

  /** Fires after each run and rerun. */
  readonly onDidEnd = this.ended.event;

  constructor(
    private readonly controller: vscode.TestController,
    private readonly tree: Tree,
    private readonly server: Server,
  ) {}

  async run(request: vscode.TestRunRequest, options: RunOptions): Promise<void> {
    const { run, view } = this.begin(request);
    // Where no window can open, the tests keep their last results.
    if (options.mode !== "show") this.enqueue(request, view);

    const stop = new vscode.CancellationTokenSource();
    run.token.onCancellationRequested(() => stop.cancel());
    const sessions = new Debugger(run, () => stop.cancel());
    try {
      const { coverage } = await this.server.run(
        { ...this.selection(request), ...options },
        { show: (event) => view.show(event), attach: (target) => sessions.attach(target) },
        stop.token,
      );
      for (const file of coverage ?? []) run.addCoverage(new LineCoverage(file));
      if (options.untilFailure) view.print(`Stopped in round ${view.rounds}.\n`);
    } catch (error) {
      if (stop.token.isCancellationRequested) return;
      view.fail(messageOf(error));
      showError(messageOf(error));
    } finally {
      sessions.dispose();
      run.end();
      this.ended.fire();
    }
  }

  /** Draws each rerun as a run of its own, until the token is cancelled. */
  async watch(request: vscode.TestRunRequest, token: vscode.CancellationToken, browsers?: string[]): Promise<void> {
    const stop = new vscode.CancellationTokenSource();
    token.onCancellationRequested(() => stop.cancel());
    let rerun: { run: vscode.TestRun; view: RunView } | undefined;
    const show = (event: RunEvent) => {
      if (!rerun) {
        rerun = this.begin(request);
        rerun.run.token.onCancellationRequested(() => stop.cancel());
      }
      rerun.view.show(event);
      if (event.event !== "end") return;
      rerun.run.end();
      rerun = undefined;
      this.ended.fire();
    };
    try {
      await this.server.watch({ ...this.selection(request), browsers }, { show }, stop.token);
    } catch (error) {
      if (!stop.token.isCancellationRequested) {
        rerun?.view.fail(messageOf(error));
        showError(`The continuous run has ended. Turn it off and on to start it again. ${messageOf(error)}`);
        return;
      }
    } finally {
      rerun?.run.end();
    }
    // Only a rerun was cancelled, which the server can do only by ending the watch.
    if (stop.token.isCancellationRequested && !token.isCancellationRequested) await this.watch(request, token, browsers);
  }

  /** Draws the last results, those of the command line too. They are outdated, since any file may have changed since. */
  async restore(): Promise<void> {
    const events = await this.server.history();
    if (this.hasRun || !events.some(({ event }) => event === "result")) return;
    const run = this.controller.createTestRun(new vscode.TestRunRequest(), "Last results", false);
    const view = new RunView(run, this.tree);
    for (const event of events) view.show(event);
    run.end();
    this.controller.invalidateTestResults();
  }

  private begin(request: vscode.TestRunRequest): { run: vscode.TestRun; view: RunView } {
    this.hasRun = true;
    const run = this.controller.createTestRun(request);
    return { run, view: new RunView(run, this.tree) };
  }

  private enqueue(request: vscode.TestRunRequest, view: RunView): void {
    const excluded = new Set(request.exclude);
    for (const root of request.include?.map(widen) ?? Array.from(this.controller.items, ([, item]) => item)) {
      for (const item of walk(root, excluded)) view.enqueue(item);
    }
  }

  private selection({ include = [], exclude = [] }: vscode.TestRunRequest): Selection {
    return { include: this.tree.ids(include.map(widen)), exclude: this.tree.ids(exclude) };
  }
}

/**
 * Asked to run everything, VS Code names an only child in place of its parent. That would leave out the siblings
 * that appear only at run time, and show the parent green without them.
 */
function widen(item: vscode.TestItem): vscode.TestItem {
  return item.parent?.children.size === 1 ? widen(item.parent) : item;
}
