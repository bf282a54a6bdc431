import * as vscode from "vscode";
import { messageOf, showError } from "./errors";
import type { Server } from "./server";

const lastUrlKey = "recordingUrl";

/** Asks for the page to record. The server opens the window, shows the progress and inserts the statements. */
export async function recordAtCursor(server: Server, state: vscode.Memento): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  try {
    const uri = editor.document.uri.toString();
    const inferred = await server.recordingUrl(uri, editor.selection.active);
    const url = await vscode.window.showInputBox({
      title: "Record at Cursor",
      prompt: "A URL, or the path of a page in the project",
      value: inferred || state.get(lastUrlKey, "http://localhost:3000"),
      ignoreFocusOut: true,
    });
    if (!url?.trim()) return;
    await state.update(lastUrlKey, url.trim());
    await server.record(uri, editor.selection.active, url.trim());
  } catch (error) {
    showError(messageOf(error));
  }
}
