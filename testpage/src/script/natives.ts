// Tests replace or fake the globals, so the bridges use these, which were taken before any test loaded.

export const NativeDate = Date;
export const NativeError = Error;
export const NativePromise = Promise;
export const now = performance.now.bind(performance);

const setTimer = setTimeout.bind(window);
const { port1, port2 } = new MessageChannel();
const post = port2.postMessage.bind(port2);
const waiting: (() => void)[] = [];
port1.onmessage = () => setTimer(waiting.shift() as () => void);

/**
 * Calls back once the timers that are due have fired and the rejections that nothing handled have been announced.
 * A timer that is set from a message is not nested in another, and so escapes the 4 ms that nested ones must wait.
 */
export function afterPendingTasks(callback: () => void): void {
  waiting.push(callback);
  post(null);
}
