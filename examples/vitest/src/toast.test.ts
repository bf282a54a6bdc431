import { afterEach, test as base, describe, expect, vi } from "vitest";
import { page } from "vitest/browser";
import { showToast } from "./toast";

const test = base.extend<{ area: HTMLElement }>({
  // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern
  area: async ({}, use) => {
    const area = document.body.appendChild(document.createElement("section"));
    await use(area);
    area.remove();
  },
});

describe("a toast", () => {
  afterEach(() => void vi.useRealTimers());

  test.for([
    ["info", "status"],
    ["error", "alert"],
  ] as const)("of the level %s has the role %s", ([level, role], { area }) => {
    expect(showToast(area, "Saved", level).role).toBe(role);
  });

  test("leaves after five seconds, unless it is an error", ({ area }) => {
    vi.useFakeTimers();
    const toasts = [showToast(area, "Saved", "info"), showToast(area, "No connection", "error")];
    vi.advanceTimersByTime(5000);
    expect(toasts.map((toast) => toast.isConnected)).toEqual([false, true]);
  });

  test("leaves when it is dismissed", async ({ area }) => {
    const onClose = vi.fn();
    showToast(area, "No connection", "error", onClose);
    await page.getByRole("button", { name: "Dismiss" }).click();
    await expect.element(page.getByRole("alert")).not.toBeInTheDocument();
    expect(onClose).toHaveBeenCalledOnce();
  });
});
