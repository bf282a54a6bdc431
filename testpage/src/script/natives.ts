// Tests replace or fake the globals, so the bridges use these, which were taken before any test loaded.

export const NativeDate = Date;
export const NativeError = Error;
export const NativePromise = Promise;
export const NativeRequest = XMLHttpRequest;
export const now = performance.now.bind(performance);

/** A timer that is set for any longer fires at once. */
export const longestTimeout = 2 ** 31 - 1;

const { scheduler } = window as unknown as { scheduler: { postTask(task: () => void): Promise<void> } };
const postTask = scheduler.postTask.bind(scheduler);
export const setTimer = setTimeout.bind(window);
export const clearTimer = clearTimeout.bind(window);

/**
 * Calls back once the timers that are due have fired and the rejections that nothing handled have been announced.
 * A timer that is set from a posted task is not nested in another, and so escapes the 4 ms that nested ones must wait.
 */
export function afterPendingTasks(callback: () => void): void {
  void postTask(() => void setTimer(callback));
}
