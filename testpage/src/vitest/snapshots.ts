import { currentStack } from "../script/failure";
import { NativePromise } from "../script/natives";
import { requireNamesakes, runNamesakes } from "./namesakes";
import type { Registry } from "./registry";
import type { Runtime } from "./runtime";
import type { Comparison, SnapshotClient, SnapshotState } from "./snapshot-api";

const kind = "snapshot";
/** Enough to reach the caller of a matcher. */
const frames = 24;

interface Brief {
  update: "new" | "all" | "none";
  /** The .snap files that exist, by their test files. */
  files: Record<string, { content: string; problem?: string } | undefined>;
}

/** Lets Vitest compare snapshots as ever, and tells the host of those that differ. Only the host writes. */
export function installSnapshots(runtime: Runtime, registry: Registry): void {
  const { page, config, hooks } = runtime;
  hooks.beforeFile.push(async (file) => {
    const testFile = file.filepath;
    const { update, files } = page.plan.briefs[kind] as Brief;
    const stored = files[testFile];
    const snapshotEnvironment = {
      // The host knows where a test file's snapshots are, so this only has to differ from any path of the user's.
      resolvePath: () => "",
      resolveRawPath: (_testFile: string, path: string) => path || ".",
      readSnapshotFile: (path: string) => (path ? page.channel.call(kind, { op: "read", testFile, file: path }) : stored?.content),
    };
    Object.assign(config.snapshotOptions, { updateSnapshot: update, snapshotEnvironment });
    const client = (runtime.runner as unknown as { snapshotClient: SnapshotClient }).snapshotClient;
    await client.setup(testFile, config.snapshotOptions);

    const state = client.getSnapshotState(testFile);
    runNamesakes(file, Object.keys(state._initialData), registry);
    const tell: Tell = (op, testId, details) => {
      const test = registry.taskOf(testId);
      if (test && registry.isPrelude(test)) return;
      page.channel.send(kind, { op, testFile, node: test && registry.nodeOf(test).number, ...details });
    };
    const problem = stored?.problem ?? misplaced(config.snapshotsMovedBy as string | undefined);
    reportDifferences(state, tell, ({ testId, pass }) => {
      if (problem) throw new Error(problem);
      const test = registry.taskOf(testId);
      if (!pass && test?.type === "test") requireNamesakes(test, registry);
    });
    reportCalls(state, tell);
    state.save = () => NativePromise.resolve({ saved: false, deleted: false });
    if (stored && !config.snapshotsMovedBy) reportLeftovers(state, tell);
  });
}

/** A snapshot that is looked for in the wrong place would be taken for a new one, and pass. */
function misplaced(setting: string | undefined): string | undefined {
  return setting && `Footlight does not follow ${setting}, so it cannot find this snapshot. Remove the setting, or use an inline or a file snapshot.`;
}

type Tell = (op: string, testId?: string, details?: object) => void;

/** checkAlbum throws if a comparison with the .snap file cannot be trusted. */
function reportDifferences(state: SnapshotState, tell: Tell, checkAlbum: (comparison: Comparison) => void): void {
  const { probeExpectedSnapshot, _reconcile, clearTest } = state;
  const snapshots = new Map<string, string | undefined>();
  const differing = new Set<string>();
  state.probeExpectedSnapshot = (options) => {
    const found = probeExpectedSnapshot.call(state, options);
    snapshots.set(found.key, found.data);
    return found;
  };
  state._reconcile = (comparison) => {
    const { testId, key, stack, rawSnapshot } = comparison;
    if (!stack && !rawSnapshot) checkAlbum(comparison);
    const verdict = _reconcile.call(state, comparison);
    if (!comparison.pass) {
      differing.add(testId);
      tell("differs", testId, { key, failed: !verdict.pass, stack: stack?.stack ?? currentStack(frames), ...textsOf(comparison, snapshots.get(key)) });
    }
    return verdict;
  };
  state.clearTest = (testId) => {
    if (differing.delete(testId)) tell("retry", testId);
    clearTest.call(state, testId);
  };
}

function textsOf({ addValue: text, rawSnapshot, stack, assertionName }: Comparison, was: string | undefined): object {
  if (rawSnapshot) return { file: rawSnapshot.file, was: rawSnapshot.content, text, old: rawSnapshot.content, new: text };
  const shown = { was, old: was?.trim(), new: text.trim() };
  return stack ? { ...shown, text: shown.new, matcher: assertionName ?? "toMatchInlineSnapshot" } : { ...shown, text };
}

function reportCalls(state: SnapshotState, tell: Tell): void {
  const { _resolveInlineStack } = state;
  state._resolveInlineStack = (call) => {
    const { stack } = call.error;
    try {
      return { ..._resolveInlineStack.call(state, call), stack };
    } catch (error) {
      tell("disputed", call.testId, { matcher: call.assertionName, stack });
      throw error;
    }
  };
}

function reportLeftovers(state: SnapshotState, tell: Tell): void {
  const { pack } = state;
  state.pack = () => {
    tell("left", undefined, { left: Object.fromEntries(state.getUncheckedKeys().map((key) => [key, state._initialData[key]])) });
    return pack.call(state);
  };
}
