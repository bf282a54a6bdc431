import * as vscode from "vscode";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function showError(message: string): void {
  // A notification reads `[text](target)` as a link, and the message may quote the user's text.
  void vscode.window.showErrorMessage(message.replaceAll("](", "] ("));
}
