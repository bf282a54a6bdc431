/**
 * Gives the page the `__karma__` global that Karma's has, and returns what to call once all files have loaded.
 * A module loader replaces `loaded` with a function that does nothing, and calls `start` when it is ready.
 */
export function provideKarma(client: object, files: object, start: () => void): () => void {
  const ignore = () => undefined;
  const karma = {
    config: { args: [], ...client },
    files,
    start: start as (config?: object) => void,
    loaded() {
      karma.start(karma.config);
    },
    info: ignore,
    log: ignore,
    result: ignore,
    complete: ignore,
    error(message: unknown) {
      reportError(message);
    },
  };
  Object.assign(window, { __karma__: karma });
  return () => {
    karma.loaded();
  };
}
