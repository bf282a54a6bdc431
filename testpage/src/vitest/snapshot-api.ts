// The parts of Vitest's snapshot client that the bridge uses.

/** The call of an inline matcher. */
export interface CallFrame {
  /** The bridge adds it, since only the host can trace a position to its source. */
  stack?: string;
}

/** A text that has been held against its snapshot. */
export interface Comparison {
  testId: string;
  key: string;
  pass: boolean;
  /** The text as a .snap file would have it. */
  addValue: string;
  assertionName?: string;
  stack?: CallFrame;
  rawSnapshot?: { file: string; content?: string };
}

export interface InlineCall {
  testId: string;
  assertionName: string;
  error: Error;
}

/** The snapshots of one test file. */
export interface SnapshotState {
  _initialData: Record<string, string>;
  /** Looks a snapshot up, ahead of each comparison. */
  probeExpectedSnapshot: (options: object) => { key: string; data?: string };
  /** Throws if the call has been made with another text. */
  _resolveInlineStack: (call: InlineCall) => CallFrame;
  /** Lets a text pass or not, by the mode of updating. */
  _reconcile: (comparison: Comparison) => { pass: boolean };
  clearTest: (testId: string) => void;
  getUncheckedKeys: () => string[];
  pack: () => Promise<object>;
  save: () => Promise<{ saved: boolean; deleted: boolean }>;
}

export interface SnapshotClient {
  setup(testFile: string, options: object): Promise<void>;
  getSnapshotState(testFile: string): SnapshotState;
}
