import * as vscode from "vscode";
import type { Documents } from "./documents";
import { messageOf, showError } from "./errors";
import type { Server } from "./server";

export async function showTesters(server: Server, documents: Documents): Promise<void> {
  try {
    const markdown = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Asking the testers for their actions" },
      () => server.testers(),
    );
    await vscode.commands.executeCommand("markdown.showPreview", documents.hold("/Testers.md", "", markdown));
  } catch (error) {
    showError(messageOf(error));
  }
}
