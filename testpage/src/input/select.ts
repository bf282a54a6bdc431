// A list box is worked by clicks. A drop-down's menu is outside the page, where no input reaches, so its
// selection is put beside the wanted option in silence, and an arrow key then makes the one, trusted change.
import { handleOf } from "../handles";
import { announce, type Refusal } from "./controls";
import { controlOf, describe } from "./tree";

interface Plan {
  /** What there is to wait for. */
  lacking?: string;
  /** The options of a list box to click. All but a first that replaces the selection are toggled. */
  clicks?: { handle: number; toggle: boolean }[];
  /** The key to press before finishChoice. */
  key?: string;
}

let finish: (() => void) | undefined;

function isChoosable(option: HTMLOptionElement): boolean {
  return !option.matches(":disabled") && getComputedStyle(option).display !== "none";
}

function optionNamed(select: HTMLSelectElement, name: string): HTMLOptionElement | undefined {
  const plain = (text: string) => text.replace(/\s+/g, " ").trim();
  const options = [...select.options];
  return options.find((option) => plain(option.label) === plain(name)) ?? options.find((option) => option.value === name);
}

export function planChoice(element: Element, { names, arrowsStep }: { names: string[]; arrowsStep: boolean }): Refusal | Plan {
  const select = controlOf(element);
  if (!(select instanceof HTMLSelectElement)) return { refusal: `is ${describe(element)}, not a <select>` };
  const wanted = new Set<HTMLOptionElement>();
  for (const name of names) {
    const option = optionNamed(select, name);
    if (!option) return { lacking: `has no option ${JSON.stringify(name)}, only ${listOptions(select)}` };
    if (!isChoosable(option)) return { lacking: `has its option ${JSON.stringify(name)} disabled or hidden` };
    wanted.add(option);
  }
  if (!select.multiple && wanted.size !== 1) return { refusal: "takes exactly one option" };
  const [first] = wanted;
  if (!first) return { clicks: [...select.selectedOptions].map((option) => ({ handle: handleOf(option), toggle: true })) };
  if (select.multiple || select.size > 1) return { clicks: [...wanted].map((option) => ({ handle: handleOf(option), toggle: option !== first })) };
  select.focus({ preventScroll: true });
  return first.selected ? {} : dropDown(select, first, arrowsStep);
}

function listOptions(select: HTMLSelectElement): string {
  const most = 20;
  const labels = [...select.options].slice(0, most).map((option) => JSON.stringify(option.label));
  return (labels.join(", ") || "none") + (select.length > most ? " and more" : "");
}

function dropDown(select: HTMLSelectElement, option: HTMLOptionElement, arrowsStep: boolean): Plan {
  const choosable = [...select.options].filter(isChoosable);
  const at = choosable.indexOf(option);
  const neighbour = choosable[at - 1] ?? choosable[at + 1];
  const chooseByScript = () => {
    option.selected = true;
    announce(select);
  };
  if (!neighbour || !arrowsStep || !select.matches(":focus") || getComputedStyle(select).appearance === "base-select") {
    chooseByScript();
    return {};
  }
  let changed = false;
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const hide = (event: Event) => {
    event.stopImmediatePropagation();
    if (event.type === "keydown") neighbour.selected = true;
  };
  addEventListener("keydown", hide, options);
  addEventListener("keyup", hide, options);
  addEventListener("input", () => (changed = true), options);
  finish = () => {
    listening.abort();
    if (!changed) chooseByScript();
  };
  return { key: at > 0 ? "ArrowDown" : "ArrowUp" };
}

export function finishChoice(): void {
  finish?.();
  finish = undefined;
}
