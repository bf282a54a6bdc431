import { failureOf } from "../script/failure";
import { plain } from "./failure";
import type { Progress } from "./progress";
import type { Runtime } from "./runtime";

/** In Vitest an error that nothing caught fails the run and no test, unless the tests listen for its kind. */
export function watchUnhandled({ page, config, state }: Runtime, progress: Progress): void {
  const { channel, strays } = page;
  strays.startTests(() => undefined);
  const isJudged = config.browser.trackUnhandledErrors !== false && !page.ignoresUncaught;
  const surface = (type: "error" | "unhandledrejection", label: string, reason: unknown, text?: string) => {
    if (!isJudged || reason == null || channel.expects(type)) {
      console.error(`${label}:`, reason ?? text);
      return;
    }
    const failure = failureOf(reason);
    const during = state.current?.type === "test" ? `\nIt surfaced while "${state.current.name}" ran.` : "";
    progress.error({ ...failure, message: plain(`${label}: ${failure.message}${during}`) });
  };
  channel.harness(() => {
    addEventListener("error", (event) => surface("error", "Unhandled error", event.error, event.message));
    addEventListener("unhandledrejection", (event) => surface("unhandledrejection", "Unhandled rejection", event.reason));
  });
}
