import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { ErrorCodes, ExecuteCommandRequest, LanguageClient, ResponseError, State, type InitializeParams } from "vscode-languageclient/node";
import * as protocol from "./protocol";

const languages = ["go", "javascript", "javascriptreact", "typescript", "typescriptreact", "html", "rust", "c", "cpp"];
const objectMaps = { scheme: "file", pattern: "**/footlight.objects.json" };

/** Declares that this editor draws its own explorer, so the server sends no lenses or hints that would double it. */
class ExplorerClient extends LanguageClient {
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { footlight: {} };
  }
}

interface TreeListener {
  replace(nodes: protocol.TreeNode[]): void;
  apply(change: protocol.TreeChange): void;
  outdate(ids: string[]): void;
}

interface RunListener {
  show(event: protocol.RunEvent): void;
  attach?(target: protocol.Target): Promise<void>;
}

/** The `footlight lsp` process. The language client starts it again after a crash, and each start reloads the tree. */
export class Server {
  private client?: LanguageClient;
  private restarted = Promise.resolve();
  private loaded = Promise.resolve();
  private readonly runs = new Map<string, RunListener>();

  constructor(
    private readonly extension: vscode.Uri,
    private readonly tree: TreeListener,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Replaces the process, with the settings as they are now. Restarts queue, so that only one process lives. */
  restart(): Promise<void> {
    this.restarted = this.restarted
      .then(async () => {
        await this.stop();
        this.client = this.createClient();
        await this.client.start();
      })
      .catch(this.logError);
    return this.restarted;
  }

  async stop(): Promise<void> {
    if (this.client?.isRunning()) await this.client.dispose().catch(this.logError);
  }

  async refresh(): Promise<void> {
    const { nodes } = await (await this.running()).sendRequest(protocol.discoverRequest, {});
    this.tree.replace(nodes);
  }

  /** Resolves when the run has ended, after its last event. */
  run(params: protocol.Selection & protocol.RunOptions, listener: RunListener, token: vscode.CancellationToken): Promise<protocol.RunReply> {
    return this.follow(listener, (client, run) => client.sendRequest(protocol.runRequest, { run, ...params }, token));
  }

  /** Has the tests rerun after each save that can affect them, until the token is cancelled. */
  watch(params: protocol.Selection & Pick<protocol.RunOptions, "browsers">, listener: RunListener, token: vscode.CancellationToken): Promise<null> {
    return this.follow(listener, (client, run) => client.sendRequest(protocol.watchRequest, { run, ...params }, token));
  }

  /** The names of those that are installed. */
  async browsers(): Promise<string[]> {
    const client = await this.ifRunning();
    return (await client?.sendRequest(protocol.browsersRequest, {}))?.browsers ?? [];
  }

  async history(): Promise<protocol.RunEvent[]> {
    const client = await this.ifRunning();
    return (await client?.sendRequest(protocol.historyRequest, {}))?.events ?? [];
  }

  async changes(): Promise<protocol.Change[]> {
    const client = await this.ifRunning();
    return (await client?.sendRequest(protocol.changesRequest, {}))?.changes ?? [];
  }

  async review(decisions: protocol.Decisions): Promise<protocol.ReviewReply> {
    return (await this.running()).sendRequest(protocol.reviewRequest, decisions);
  }

  /** The testers' documentation, in Markdown. */
  async testers(): Promise<string> {
    return (await (await this.running()).sendRequest(protocol.testersRequest, {})).markdown;
  }

  /** The page that the test at a position opens, or "". It fails where nothing can be recorded. */
  async recordingUrl(uri: string, { line, character }: vscode.Position): Promise<string> {
    const client = await this.running();
    return (await client.sendRequest(protocol.recordingUrlRequest, { textDocument: { uri }, position: { line, character } })).url;
  }

  /** Resolves when the recording has been asked for, not when it ends. */
  async record(uri: string, { line, character }: vscode.Position, url: string): Promise<void> {
    const client = await this.running();
    await client.sendRequest(ExecuteCommandRequest.type, { command: "footlight.record", arguments: [uri, line, character, url] });
  }

  trust(): void {
    this.client?.sendNotification(protocol.trustNotification, {}).catch(this.logError);
  }

  warm(include: string[]): void {
    this.client?.sendNotification(protocol.warmNotification, { include }).catch(this.logError);
  }

  private async follow<Reply>(listener: RunListener, send: (client: LanguageClient, run: string) => Promise<Reply>): Promise<Reply> {
    const run = randomUUID();
    this.runs.set(run, listener);
    try {
      return await send(await this.running(), run);
    } catch (error) {
      if (error instanceof ResponseError && error.code === ErrorCodes.PendingResponseRejected) {
        throw new Error("The Footlight server stopped during the run. Its log is in the Output view.", { cause: error });
      }
      throw error;
    } finally {
      this.runs.delete(run);
    }
  }

  /** Waits for the tree, and leaves a server that is down as it is. */
  private async ifRunning(): Promise<LanguageClient | undefined> {
    await this.restarted;
    await this.loaded;
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** The client gives up on a server that keeps crashing; a request from the user is a reason to try again. */
  private async running(): Promise<LanguageClient> {
    await this.restarted;
    if (!this.client?.needsStop()) await this.restart();
    if (!this.client?.needsStop()) {
      throw new Error(`Could not start ${this.command()}. Check the setting footlight.path.`);
    }
    return this.client;
  }

  private createClient(): LanguageClient {
    const client = new ExplorerClient(
      "footlight",
      "Footlight",
      { command: this.command(), args: ["lsp"] },
      {
        documentSelector: [...languages.map((language) => ({ scheme: "file", language })), objectMaps],
        initializationOptions: () => ({ trusted: vscode.workspace.isTrusted }),
        outputChannel: this.log,
      },
    );
    client.onNotification(protocol.treeNotification, (change) => this.tree.apply(change));
    client.onNotification(protocol.eventsNotification, ({ run, events }) => {
      for (const event of events) this.runs.get(run)?.show(event);
    });
    client.onNotification(protocol.outdatedNotification, ({ ids }) => this.tree.outdate(ids));
    client.onRequest(protocol.attachRequest, async ({ run, ...target }) => {
      await this.runs.get(run)?.attach?.(target);
      return null;
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.loaded = this.refresh().catch(this.logError);
    });
    return client;
  }

  private command(): string {
    const packed = process.platform === "win32" ? "footlight.exe" : "footlight";
    return (
      vscode.workspace.getConfiguration("footlight").get<string>("path") ||
      vscode.Uri.joinPath(this.extension, "bin", packed).fsPath
    );
  }

  readonly logError = (error: unknown): void => this.log.error(String(error));
}
