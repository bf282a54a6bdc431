import * as vscode from "vscode";

/** The menus in package.json look for this. */
const scheme = "footlight";

/** Read-only documents that are on no disk. */
export class Documents implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  offer(): vscode.Disposable {
    return vscode.workspace.registerTextDocumentContentProvider(scheme, this);
  }

  hold(path: string, query: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme, path, query });
    this.texts.set(uri.toString(), text);
    this.changed.fire(uri);
    return uri;
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.toString()) ?? "This text is from an earlier window. Run its command again.";
  }
}
