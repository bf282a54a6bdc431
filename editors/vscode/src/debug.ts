import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Target } from "./protocol";

const type = "pwa-chrome";

interface AdapterMessage {
  type: "request" | "response" | "event";
  command?: string;
  event?: string;
}

/** The debug sessions of one run: one for each page, to which VS Code's JavaScript debugger adds a child. */
export class Debugger implements vscode.Disposable {
  private readonly sessions = new Set<vscode.DebugSession>();
  private readonly trackers: vscode.Disposable[] = [];

  constructor(
    private readonly testRun: vscode.TestRun,
    private readonly onStop: () => void,
  ) {}

  /** Resolves once the breakpoints are set in the page, which is later than its session starts. */
  async attach({ port, origin, root, mounts }: Target): Promise<void> {
    const footlightPage = randomUUID();
    const ready = new Promise<void>((resolve) => {
      const createDebugAdapterTracker = (session: vscode.DebugSession) =>
        (session.parentSession ?? session).configuration["footlightPage"] === footlightPage ? this.track(session, resolve) : undefined;
      this.trackers.push(vscode.debug.registerDebugAdapterTrackerFactory(type, { createDebugAdapterTracker }));
    });
    const configuration = {
      type,
      request: "attach",
      name: "Footlight",
      footlightPage,
      address: "127.0.0.1",
      port,
      urlFilter: `${origin}/*`,
      webRoot: root,
      pathMapping: Object.fromEntries((mounts ?? []).map(({ url, path }) => [url, path])),
      // In a remote window, the debugger would look for the browser on the user's own machine.
      browserAttachLocation: "workspace",
    };
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(root));
    if (!(await vscode.debug.startDebugging(folder, configuration, { testRun: this.testRun }))) {
      throw new Error("VS Code's JavaScript debugger did not start");
    }
    await ready;
  }

  dispose(): void {
    for (const tracker of this.trackers) tracker.dispose();
    for (const session of this.sessions) void vscode.debug.stopDebugging(session);
  }

  private track(session: vscode.DebugSession, ready: () => void): vscode.DebugAdapterTracker {
    const awaited = new Set<string | undefined>(["attach", "configurationDone"]);
    this.sessions.add(session);
    return {
      onDidSendMessage: ({ type, command, event }: AdapterMessage) => {
        if (event === "terminated") this.sessions.delete(session);
        if (type === "response" && awaited.delete(command) && awaited.size === 0 && session.parentSession) ready();
      },
      // A session also ends when the run lets go of its page. Only the user asks to end one that is still alive.
      onWillReceiveMessage: ({ command }: AdapterMessage) => {
        if ((command === "disconnect" || command === "terminate") && this.sessions.delete(session)) this.onStop();
      },
    };
  }
}
