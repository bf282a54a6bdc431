// What the bridges of compiled programs share.

export const pageLoaded = new Promise((resolve) => {
  addEventListener("load", resolve);
});

/** Returns a function that compiles each version of a module once. A failure waits for whoever awaits it. */
export function preparing<Result>(compile: (url: string) => Promise<Result>): (url: string, version?: string) => Promise<Result> {
  let last: { version: string; result: Promise<Result> } | undefined;
  return (url, version = url) => {
    if (last?.version !== version) {
      last = { version, result: compile(url) };
      last.result.catch(() => undefined);
    }
    return last.result;
  };
}
