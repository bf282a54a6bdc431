import * as vscode from "vscode";
import { toMessage, toTerminal } from "./convert";
import type { Mode, Result, RunEvent } from "./protocol";
import type { Server } from "./server";
import { walk, type Tree } from "./tree";

/** Turns the explorer's requests into runs on the server. */
export class Runner {
  constructor(
    private readonly controller: vscode.TestController,
    private readonly tree: Tree,
    private readonly server: Server,
  ) {}

  async run(request: vscode.TestRunRequest, mode: Mode): Promise<void> {
    const include = request.include?.map(widen);
    const exclude = request.exclude ?? [];
    const run = this.controller.createTestRun(request);
    const view = new RunView(run, this.tree);

    const excluded = new Set(exclude);
    for (const root of include ?? Array.from(this.controller.items, ([, item]) => item)) {
      for (const item of walk(root, excluded)) view.enqueue(item);
    }
    try {
      const params = { include: this.tree.ids(include ?? []), exclude: this.tree.ids(exclude), mode };
      await this.server.run(params, (event) => view.show(event), run.token);
    } catch (error) {
      if (!run.token.isCancellationRequested) view.fail(error instanceof Error ? error.message : String(error));
    } finally {
      run.end();
    }
  }
}

/**
 * Asked to run everything, VS Code names an only child in place of its parent. That would leave out the siblings
 * that appear only at run time, and show the parent green without them.
 */
function widen(item: vscode.TestItem): vscode.TestItem {
  return item.parent?.children.size === 1 ? widen(item.parent) : item;
}

/** Draws one run's events. */
class RunView {
  /** Ids of the tests that are queued or running. */
  private readonly open = new Set<string>();

  constructor(
    private readonly run: vscode.TestRun,
    private readonly tree: Tree,
  ) {}

  enqueue(item: vscode.TestItem): void {
    const node = this.tree.node(item);
    if (node?.kind !== "test") return;
    this.open.add(node.id);
    this.run.enqueued(item);
  }

  show(event: RunEvent): void {
    switch (event.event) {
      case "node":
        return this.tree.upsert(event);
      case "removed":
        return this.tree.remove(event.id);
      case "started":
        return this.start(event.id);
      case "output":
        return this.run.appendOutput(toTerminal(event.text), undefined, this.tree.item(event.id));
      case "notice":
        return this.run.appendOutput(toTerminal(`Warning: ${event.text}\n`));
      case "result":
        return this.finish(event);
      case "end":
        return;
    }
  }

  /** The run could not start, or broke off: no test that it left open may keep an earlier verdict. */
  fail(message: string): void {
    for (const id of this.open) this.finish({ id, outcome: "errored", failures: [{ message }] });
    this.run.appendOutput(toTerminal(`${message}\n`));
    // A notification reads `[text](target)` as a link, and the message may quote the user's text.
    void vscode.window.showErrorMessage(message.replaceAll("](", "] ("));
  }

  private start(id: string): void {
    const item = this.tree.item(id);
    if (!item) return;
    this.open.add(id);
    this.run.started(item);
  }

  private finish({ id, outcome, ms, failures }: Result): void {
    this.open.delete(id);
    const item = this.tree.item(id);
    if (!item) return;
    const messages = (failures ?? []).map(toMessage);
    switch (outcome) {
      case "passed":
        return this.run.passed(item, ms);
      case "failed":
        return this.run.failed(item, messages, ms);
      case "errored":
        return this.run.errored(item, messages, ms);
      case "aborted":
        // A timeout says why it ended the test; a cancellation has nothing to say.
        return messages.length > 0 ? this.run.errored(item, messages, ms) : this.run.skipped(item);
      case "skipped":
      case "notImplemented":
        return this.run.skipped(item);
    }
  }
}
