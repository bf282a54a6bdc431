import * as vscode from "vscode";
import { attach } from "./attachments";
import { toMessage, toTerminal } from "./convert";
import type { Result, RunEvent } from "./protocol";
import type { Tree } from "./tree";

/** Draws one run's events. */
export class RunView {
  /** Ids of the tests that are queued or running. */
  private readonly open = new Set<string>();
  private readonly flaky = new Set<string>();
  /** How many times the tests have run to their end. */
  rounds = 0;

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
        return this.print(event.text, this.tree.item(event.id));
      case "notice":
        return this.print(`Warning: ${event.text}\n`);
      case "result":
        return this.finish(event);
      case "end":
        this.rounds++;
    }
  }

  /** The run could not start, or broke off: no test that it left open may keep an earlier verdict. */
  fail(message: string): void {
    for (const id of this.open) this.finish({ id, outcome: "errored", failures: [{ message }] });
    this.print(`${message}\n`);
  }

  print(text: string, item?: vscode.TestItem): void {
    this.run.appendOutput(toTerminal(text), undefined, item);
  }

  private start(id: string): void {
    const item = this.tree.item(id);
    if (!item) return;
    this.open.add(id);
    this.run.started(item);
  }

  private finish({ id, browser, outcome, ms, failures = [], screenshot, attempt, retried, flaky }: Result): void {
    const item = this.tree.item(id);
    if (!retried) this.open.delete(id);
    if (!item) return;
    const where = browser ? `[${browser}] ` : "";
    const name = where + (this.tree.node(item)?.name ?? "");
    // Within a run, VS Code lets no pass replace a failure. So a test that fails in any browser stays failed.
    if (retried) return this.print(`Retrying ${name}, which ended with: ${failures[0]?.message ?? outcome}\n`, item);
    if (flaky) this.print(`Flaky: ${name} passed only on attempt ${String(attempt)}.\n`, item);
    if (flaky) this.flaky.add(id);
    this.tree.markFlaky(item, this.flaky.has(id));

    const messages = failures.map((failure) => {
      const message = toMessage({ ...failure, message: where + failure.message });
      attach(message, { change: failure.change, screenshot });
      return message;
    });
    switch (outcome) {
      case "passed":
        return this.run.passed(item, ms);
      case "failed":
        return this.run.failed(item, messages, ms);
      case "errored":
        return this.run.errored(item, messages, ms);
      case "aborted":
        // A timeout says why it ended the test; a cancellation has nothing to say.
        if (messages.length > 0) return this.run.errored(item, messages, ms);
        // It does not undo the passes of earlier rounds.
        return this.rounds > 0 ? undefined : this.run.skipped(item);
      case "skipped":
      case "notImplemented":
        return this.run.skipped(item);
    }
  }
}
