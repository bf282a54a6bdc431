// The messages that `footlight lsp` adds to the Language Server Protocol.
import { NotificationType, RequestType, type Range, type TextDocumentPositionParams } from "vscode-languageclient/node";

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
  /** The id of the pending change that the failure stands for. */
  change?: string;
}

export interface Result {
  id: string;
  /** Set in a run in several browsers, each of which gives the node a result. */
  browser?: string;
  outcome: "passed" | "failed" | "errored" | "aborted" | "skipped" | "notImplemented";
  ms?: number;
  failures?: Failure[];
  /** The absolute path of a picture of the page. */
  screenshot?: string;
  attempt?: number;
  /** A later result replaces this one. */
  retried?: boolean;
  flaky?: boolean;
}

export type RunEvent =
  | ({ event: "node" } & TreeNode)
  | ({ event: "result" } & Result)
  | { event: "started" | "removed"; id: string }
  | { event: "output"; id?: string; text: string }
  | { event: "notice"; text: string }
  | { event: "end" };

export interface Selection {
  /** Empty means every test. */
  include: string[];
  exclude: string[];
}

export interface RunOptions {
  mode: "run" | "coverage" | "debug" | "show";
  /** With none, the server picks one. */
  browsers?: string[];
  retries?: number;
  untilFailure?: boolean;
}

export interface CoveredFile {
  uri: string;
  /** Lines count from 1. */
  lines: [line: number, hits: number][];
}

export interface RunReply {
  coverage?: CoveredFile[];
}

/** A page that waits for a debugger. */
export interface Target {
  port: number;
  origin: string;
  root: string;
  mounts?: { url: string; path: string }[];
}

export interface TreeChange {
  upsert?: TreeNode[];
  remove?: string[];
}

/** A difference from a baseline that waits for review. Its place is that of the call. */
export interface Change extends Place {
  id: string;
  title: string;
  test: string;
  file: string;
  line: number;
  old: string;
  new: string;
}

export type Decision = "accept" | "reject";
export type Decisions = Partial<Record<Decision, string[]>>;

export interface ReviewReply {
  /** The tests whose results may now differ. */
  rerun: string[];
  /** Why some of the changes were refused. */
  problem?: string;
}

export const discoverRequest = new RequestType<object, { nodes: TreeNode[] }, void>("footlight/discover");
export const browsersRequest = new RequestType<object, { browsers: string[] }, void>("footlight/browsers");
export const runRequest = new RequestType<Selection & RunOptions & { run: string }, RunReply, void>("footlight/run");
export const watchRequest = new RequestType<Selection & Pick<RunOptions, "browsers"> & { run: string }, null, void>("footlight/watch");
export const historyRequest = new RequestType<object, { events?: RunEvent[] }, void>("footlight/history");
export const changesRequest = new RequestType<object, { changes: Change[] }, void>("footlight/changes");
export const reviewRequest = new RequestType<Decisions, ReviewReply, void>("footlight/review");
export const testersRequest = new RequestType<object, { markdown: string }, void>("footlight/testers");
export const recordingUrlRequest = new RequestType<TextDocumentPositionParams, { url: string }, void>("footlight/recordingUrl");
export const attachRequest = new RequestType<Target & { run: string }, null, void>("footlight/attach");
export const outdatedNotification = new NotificationType<{ ids: string[] }>("footlight/outdated");
export const treeNotification = new NotificationType<TreeChange>("footlight/tree");
export const eventsNotification = new NotificationType<{ run: string; events: RunEvent[] }>("footlight/events");
export const trustNotification = new NotificationType<object>("footlight/trust");
export const warmNotification = new NotificationType<{ include: string[] }>("footlight/warm");
