import * as vscode from "vscode";
import type { Server } from "./server";
import type { Tree } from "./tree";

/** Tells the server that a run is near when a file with tests comes to the front, so that it prepares before the click. */
export function warmActiveFile(tree: Tree, server: Server): vscode.Disposable {
  let warmed: vscode.TextEditor | undefined;

  const warm = () => {
    const editor = vscode.window.activeTextEditor;
    if (editor === warmed || !vscode.workspace.isTrusted) return;
    const ids = editor ? tree.ids(tree.topmostIn(editor.document.uri)) : [];
    warmed = ids.length > 0 ? editor : undefined;
    if (warmed) server.warm(ids);
  };

  // The file may already be in front when its tests are found, or when the workspace is trusted.
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(warm),
    tree.onDidDiscover(warm),
    vscode.workspace.onDidGrantWorkspaceTrust(warm),
  );
}
