// A failure's message carries what its buttons act on, so that they work for as long as VS Code keeps the result.
import type * as vscode from "vscode";

/** The menus in package.json look for these names. */
interface Attachments {
  /** The id of a pending change. */
  change?: string;
  /** The path of a picture of the page. */
  screenshot?: string;
}

const prefix = "footlight:";

export function attach(message: vscode.TestMessage, attachments: Attachments): void {
  message.contextValue = prefix + JSON.stringify(attachments);
}

export function attached({ contextValue }: vscode.TestMessage): Attachments {
  return JSON.parse(contextValue?.slice(prefix.length) ?? "{}") as Attachments;
}
