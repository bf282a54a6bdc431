// The messages that `footlight lsp` adds to the Language Server Protocol.
import { NotificationType, RequestType, type Range } from "vscode-languageclient/node";

export interface Place {
  uri?: string;
  range?: Range;
}

export interface TreeNode extends Place {
  id: string;
  parent?: string;
  kind: "project" | "package" | "file" | "suite" | "test";
  name: string;
  /** What is wrong with the node itself, such as a bad config. */
  error?: string;
  /** Its children are known only once the workspace is trusted. */
  unresolved?: boolean;
}

export interface Frame extends Place {
  name: string;
}

export interface Failure extends Place {
  message: string;
  expected?: string;
  actual?: string;
  stack?: Frame[];
}

export interface Result {
  id: string;
  outcome: "passed" | "failed" | "errored" | "aborted" | "skipped" | "notImplemented";
  ms?: number;
  failures?: Failure[];
}

export type RunEvent =
  | ({ event: "node" } & TreeNode)
  | ({ event: "result" } & Result)
  | { event: "started" | "removed"; id: string }
  | { event: "output"; id?: string; text: string }
  | { event: "notice"; text: string }
  | { event: "end" };

export type Mode = "run" | "coverage" | "debug" | "show";

export interface RunParams {
  /** Empty means every test. */
  include: string[];
  exclude: string[];
  mode: Mode;
}

export interface TreeChange {
  upsert?: TreeNode[];
  remove?: string[];
}

export const discoverRequest = new RequestType<object, { nodes: TreeNode[] }, void>("footlight/discover");
export const runRequest = new RequestType<RunParams & { run: string }, unknown, void>("footlight/run");
export const treeNotification = new NotificationType<TreeChange>("footlight/tree");
export const eventsNotification = new NotificationType<{ run: string; events: RunEvent[] }>("footlight/events");
export const trustNotification = new NotificationType<object>("footlight/trust");
export const warmNotification = new NotificationType<{ include: string[] }>("footlight/warm");
