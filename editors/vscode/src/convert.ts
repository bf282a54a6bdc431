// From the server's values to VS Code's. Names and output are the user's text, and must not be read as markup.
import * as vscode from "vscode";
import type { Failure, Place } from "./protocol";

export function toUri({ uri }: Place): vscode.Uri | undefined {
  return uri ? vscode.Uri.parse(uri) : undefined;
}

export function toRange({ range }: Place): vscode.Range | undefined {
  return range && new vscode.Range(range.start.line, range.start.character, range.end.line, range.end.character);
}

export function toMessage(failure: Failure): vscode.TestMessage {
  const { message: text, expected, actual, stack } = failure;
  const message =
    expected === undefined && actual === undefined
      ? new vscode.TestMessage(text)
      : vscode.TestMessage.diff(text, expected ?? "", actual ?? "");
  const uri = toUri(failure);
  const range = toRange(failure);
  if (uri && range) message.location = new vscode.Location(uri, range);
  message.stackTrace = stack?.map(
    (frame) => new vscode.TestMessageStackFrame(frame.name, toUri(frame), toRange(frame)?.start),
  );
  return message;
}

/** VS Code would draw `$(name)` in a label as an icon. */
export function toLabel(name: string): string {
  return name.replace(/\$\([a-z\d-]+(?:~[a-z]+)?\)/gi, "\\$&");
}

// Colours pass. Any other escape or control character could erase or rewrite what the terminal already shows.
// eslint-disable-next-line no-control-regex
const terminalControl = /\x1b(?!\[[\d;]*m)|[^\P{Cc}\x1b\t\r\n]/gu;

export function toTerminal(text: string): string {
  return text
    .replace(terminalControl, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`)
    .replace(/\r?\n/g, "\r\n");
}
