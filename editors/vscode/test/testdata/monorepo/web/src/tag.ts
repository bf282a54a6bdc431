export function priceTag(cents: number): HTMLElement {
  const tag = document.createElement("data");
  tag.textContent = `$${(cents / 100).toFixed(2)}`;
  return tag;
}
