// A failure's message carries the path of its screenshot, so that it lasts as long as VS Code keeps the result.
import { existsSync } from "node:fs";
import * as vscode from "vscode";

/** The menus in package.json look for this. */
const prefix = "footlight.screenshot:";

export function offerScreenshot(message: vscode.TestMessage, path: string): void {
  message.contextValue = prefix + path;
}

export async function openScreenshot({ message }: { message: vscode.TestMessage }): Promise<void> {
  const path = message.contextValue?.slice(prefix.length) ?? "";
  if (existsSync(path)) await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path), vscode.ViewColumn.Beside);
  else void vscode.window.showInformationMessage("This screenshot is no longer kept. Run the test again for a new one.");
}
