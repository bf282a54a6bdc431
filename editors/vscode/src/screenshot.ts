import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { attached } from "./attachments";

export async function openScreenshot({ message }: { message: vscode.TestMessage }): Promise<void> {
  const path = attached(message).screenshot ?? "";
  if (existsSync(path)) await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path), vscode.ViewColumn.Beside);
  else void vscode.window.showInformationMessage("This screenshot is no longer kept. Run the test again for a new one.");
}
