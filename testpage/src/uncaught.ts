import type { Channel } from "./channel";

/** Reports each throw and rejection that nothing caught, unless the tests listen for that kind themselves. */
export function onUncaught(channel: Channel, report: (reason: unknown, isRejection: boolean) => void): void {
  channel.harness(() => {
    addEventListener("error", (event) => {
      if (!channel.expects("error") && !onerror) report(event.error ?? event.message, false);
    });
    addEventListener("unhandledrejection", (event) => {
      if (!channel.expects("unhandledrejection") && !onunhandledrejection) report(event.reason, true);
    });
  });
}
