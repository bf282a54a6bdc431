// The server knows the tests and decides their results; the extension only draws them.
import * as vscode from "vscode";
import { Documents } from "./documents";
import { offerProfiles } from "./profiles";
import { recordAtCursor } from "./record";
import { Review } from "./review";
import { Runner } from "./run";
import { openScreenshot } from "./screenshot";
import { Server } from "./server";
import { showTesters } from "./testers";
import { Tree } from "./tree";
import { warmActiveFile } from "./warm";

let activeServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Footlight", { log: true });
  const controller = vscode.tests.createTestController("footlight", "Footlight");
  const tree = new Tree(controller);
  const server = new Server(context.extensionUri, tree, log);
  const runner = new Runner(controller, tree, server);
  const documents = new Documents();
  const review = new Review(tree, server, documents, (tests) => runner.run(new vscode.TestRunRequest(tests), { mode: "run" }));

  controller.refreshHandler = () => server.refresh();
  activeServer = server;
  void server.restart();
  const browsers = server.browsers().catch((error: unknown) => {
    server.logError(error);
    return [];
  });

  context.subscriptions.push(
    log,
    controller,
    offerProfiles(controller, runner, browsers),
    documents.offer(),
    review.offer(),
    runner.onDidEnd(() => review.refresh()),
    vscode.commands.registerCommand("footlight.testers", () => showTesters(server, documents)),
    vscode.commands.registerCommand("footlight.recordAtCursor", () => recordAtCursor(server, context.workspaceState)),
    vscode.commands.registerCommand("footlight.openScreenshot", openScreenshot),
    vscode.commands.registerCommand("footlight.restart", () => server.restart()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.trust()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("footlight.path")) void server.restart();
    }),
    warmActiveFile(tree, server),
  );
  runner.restore().then(() => review.refresh(), server.logError);
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
