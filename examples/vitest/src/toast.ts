export type Level = "info" | "error";

const lifetime = 5000;

/** Shows a message until it is dismissed. One that is only information also leaves by itself. */
export function showToast(area: HTMLElement, text: string, level: Level, onClose?: () => void): HTMLElement {
  const toast = document.createElement("div");
  const button = document.createElement("button");
  const timer = level === "info" ? setTimeout(close, lifetime) : undefined;
  function close() {
    clearTimeout(timer);
    toast.remove();
    onClose?.();
  }
  toast.role = level === "error" ? "alert" : "status";
  button.textContent = "Dismiss";
  button.addEventListener("click", close);
  toast.append(text, button);
  return area.appendChild(toast);
}
