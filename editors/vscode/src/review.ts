// The review of changed baselines: beside the failure, on the test, above the line, and in a list.
import * as vscode from "vscode";
import { attached } from "./attachments";
import { toLabel, toRange, toUri } from "./convert";
import type { Documents } from "./documents";
import { messageOf, showError } from "./errors";
import type { Change, Decision } from "./protocol";
import type { Server } from "./server";
import { walk, type Tree } from "./tree";

/** What a command is given: by a lens, a failure's menu, a test's menu, or the title of a diff. */
type Subject = string | { message: vscode.TestMessage } | vscode.TestItem | vscode.Uri;

export class Review implements vscode.CodeLensProvider {
  private waiting: Change[] = [];
  private readonly refreshed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.refreshed.event;

  constructor(
    private readonly tree: Tree,
    private readonly server: Server,
    private readonly documents: Documents,
    private readonly rerun: (tests: vscode.TestItem[]) => Promise<void>,
  ) {}

  offer(): vscode.Disposable {
    const command = (name: string, act: (subjects: Subject[]) => Promise<void>) =>
      vscode.commands.registerCommand(name, (...subjects: Subject[]) => act(subjects).catch((error: unknown) => showError(messageOf(error))));
    return vscode.Disposable.from(
      command("footlight.accept", (subjects) => this.decide("accept", this.idsOf(subjects))),
      command("footlight.reject", (subjects) => this.decide("reject", this.idsOf(subjects))),
      command("footlight.acceptAll", async () => this.decide("accept", idsOf(await this.pending()))),
      command("footlight.review", () => this.pick()),
      vscode.languages.registerCodeLensProvider({ scheme: "file" }, this),
      // `footlight review` may have decided some meanwhile.
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.refresh()),
    );
  }

  /** Brings the menus and lenses up to date. */
  refresh(): void {
    this.load().catch(this.server.logError);
  }

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const inDocument = (change: Change) => toUri(change)?.toString() === document.uri.toString();
    if (!this.waiting.some(inDocument)) return [];
    // The server moves a change with the edits around it.
    const lines = new Map<number, string[]>();
    for (const change of (await this.server.changes()).filter(inDocument)) {
      const line = toRange(change)?.start.line ?? 0;
      lines.set(line, [...(lines.get(line) ?? []), change.id]);
    }
    return [...lines].flatMap(([line, ids]) => {
      const lens = (title: string, command: string) => new vscode.CodeLens(new vscode.Range(line, 0, line, 0), { title, command, arguments: ids });
      const what = ids.length === 1 ? "Change" : `${ids.length} Changes`;
      return [lens(`$(check) Accept ${what}`, "footlight.accept"), lens(`$(discard) Reject ${what}`, "footlight.reject")];
    });
  }

  private async load(): Promise<void> {
    this.waiting = await this.server.changes();
    const tests = new Set<vscode.TestItem>();
    for (const { test } of this.waiting) {
      for (let item = this.tree.item(test); item; item = item.parent) tests.add(item);
    }
    this.refreshed.fire();
    await vscode.commands.executeCommand("setContext", "footlight.changedTests", Array.from(tests, ({ id }) => id));
    // VS Code chooses a row's buttons only when it draws the row, which the mark has it do.
    this.tree.markChanged(tests);
    await vscode.commands.executeCommand("setContext", "footlight.hasChanges", this.waiting.length > 0);
  }

  private async pending(): Promise<Change[]> {
    await this.load();
    if (this.waiting.length === 0) void vscode.window.showInformationMessage("No change waits for review.");
    return this.waiting;
  }

  private idsOf(subjects: Subject[]): string[] {
    const ids = subjects.flatMap((subject) => {
      if (typeof subject === "string") return subject;
      if (subject instanceof vscode.Uri) return subject.query;
      if ("message" in subject) return attached(subject.message).change ?? [];
      if (!("children" in subject)) return [];
      const tests = new Set(this.tree.ids([...walk(subject)]));
      return idsOf(this.waiting.filter(({ test }) => tests.has(test)));
    });
    return [...new Set(ids)];
  }

  private async decide(decision: Decision, ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    // Accepting may rewrite a source file, and the rerun reads the disk.
    if (decision === "accept" && vscode.workspace.isTrusted) await vscode.workspace.saveAll();
    const { rerun, problem } = await this.server.review({ [decision]: ids });
    if (problem) showError(problem);
    await Promise.all([this.load(), closeDiffs(new Set(ids))]);
    const tests = rerun.flatMap((id) => this.tree.item(id) ?? []);
    if (tests.length > 0) await this.rerun(tests);
  }

  private async pick(): Promise<void> {
    const changes = await this.pending();
    if (changes.length === 0) return;
    const picked = await vscode.window.showQuickPick(
      changes.map((change) => ({ label: toLabel(change.title), description: toLabel(`${change.file}:${change.line}`), change })),
      { placeHolder: "Choose a change to see its diff", matchOnDescription: true },
    );
    if (!picked) return;
    const { id, title, old, new: now } = picked.change;
    const sides = [this.documents.hold("/stored.change", id, old), this.documents.hold("/new.change", id, now)];
    await vscode.commands.executeCommand("vscode.diff", ...sides, title);
  }
}

function idsOf(changes: Change[]): string[] {
  return changes.map(({ id }) => id);
}

function closeDiffs(ids: ReadonlySet<string>): Thenable<boolean> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return vscode.window.tabGroups.close(tabs.filter(({ input }) => input instanceof vscode.TabInputTextDiff && ids.has(input.modified.query)));
}
