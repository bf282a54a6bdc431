// Types take lines here and none in the bundle, so only the source map finds a line.
export interface Stock {
  count: number;
}

export function badge({ count }: Stock): HTMLElement {
  const element = document.createElement("h1");
  if (count === 0) {
    element.className = "sold-out";
  }
  element.textContent = `${count} left`;
  return element;
}
