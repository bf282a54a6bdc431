// Vitest's commands for the keyboard and for form controls.
import { announce, focus, setValue } from "../../input/controls";
import { controlOf } from "../../input/tree";
import { bytesOf } from "./files";
import { perform, press, release } from "./keys";
import { type Finder, handlesOf, selectorOf, type Target, type Timed, Wait } from "./wait";

interface Held {
  unreleased?: string[];
}

type Choice = string | { element: Target };
type Upload = string | { name: string; mimeType: string; base64: string };

/** Unlike instanceof, this holds for an element of a frame too. */
function is<Name extends keyof HTMLElementTagNameMap>(element: Element, name: Name): element is HTMLElementTagNameMap[Name] {
  return element.localName === name;
}

function selectText(element: Element | null): void {
  if (element && (is(element, "input") || is(element, "textarea"))) element.select();
  else if (element) element.ownerDocument.getSelection()?.selectAllChildren(element);
}

export function controlCommands(finder: Finder) {
  const fill = async (name: string, target: Target, text: string, options?: Timed) => {
    const wait = new Wait(finder, name, options);
    if (typeof text !== "string") wait.refuse(`expected a string, and got ${typeof text}`);
    const element = await wait.element(target, { enabled: true, editable: true });
    if (element.ownerDocument !== document) return wait.act(async () => ({ verb: "fill", element: await handlesOf(await wait.element(target)), text }));
    if (element.matches("input[type=number]") && Number.isNaN(Number(text))) wait.refuse("Cannot type text into input[type=number]");
    const focused = focus(element, { replace: true });
    const refused = "refusal" in focused ? focused : focused.picked && setValue(element, text.trim());
    if (refused) wait.refuse(`the element ${refused.refusal}`);
    if ("picked" in focused && !focused.picked) await perform(text === "" ? [{ key: "Delete" }, { key: "Delete", up: true }] : [{ text }]);
  };

  const optionFor = (select: HTMLSelectElement, choice: Choice) => {
    const wanted = typeof choice === "string" ? undefined : finder.query(selectorOf(choice.element));
    return [...select.options].find((option) => option === wanted || option.value === choice || option.label === choice);
  };

  return {
    fill: (target: Target, text: string, options?: Timed) => fill("fill", target, text, options),
    clear: (target: Target, options?: Timed) => fill("clear", target, "", options),

    async keyboard(text: string, { unreleased }: Held) {
      const held = new Set(unreleased);
      await press(text, held, () => selectText(document.querySelector("input:focus, textarea:focus")));
      return { unreleased: [...held] };
    },
    async type(target: Target, text: string, options: Timed & Held & { skipClick?: boolean; skipAutoClose?: boolean }) {
      const held = new Set(options.unreleased);
      if (!options.skipClick) ((await new Wait(finder, "focus", options).element(target)) as HTMLElement).focus();
      await press(text, held, () => selectText(finder.query(selectorOf(target))));
      if (options.skipAutoClose) return { unreleased: [...held] };
      await release(held);
      return { unreleased: [] };
    },
    tab: ({ shift }: { shift?: boolean } = {}) => press(shift ? "{Shift>}{Tab}{/Shift}" : "{Tab}", new Set(), () => undefined),
    cleanup: ({ unreleased = [] }: Held) => release(unreleased),

    /** As in Vitest, the page hears of one change and no click, which no real input could bring about. */
    async selectOptions(target: Target, choices: Choice[], options?: Timed & { force?: boolean }) {
      const wait = new Wait(finder, "selectOption", options);
      for (;;) {
        const select = controlOf(await wait.element(target, options?.force ? undefined : { enabled: true }));
        if (!is(select, "select")) return wait.refuse("Element is not a <select> element");
        const found = choices.map((choice) => optionFor(select, choice));
        const chosen = [...select.options].filter((option) => found.includes(option)).slice(0, select.multiple ? undefined : 1);
        const complete = select.multiple ? !found.includes(undefined) : chosen.length > 0 || choices.length === 0;
        if (complete && !chosen.some((option) => option.matches(":disabled"))) {
          select.selectedIndex = -1;
          for (const option of chosen) option.selected = true;
          return announce(select);
        }
        await wait.pause("the element lacks an option, or has it disabled");
      }
    },

    async upload(target: Target, uploads: Upload[], options?: Timed) {
      const wait = new Wait(finder, "setInputFiles", options);
      const made = uploads.filter((upload) => typeof upload !== "string");
      if (made.length > 0 && made.length < uploads.length) wait.refuse("File paths cannot be mixed with File objects");
      const input = controlOf(await wait.element(target));
      if (!is(input, "input")) return wait.refuse("Node is not an HTMLInputElement");
      if (uploads.length > 1 && !input.multiple) wait.refuse("Non-multiple file input can only accept single file");
      if (made.length < uploads.length) return wait.act(async () => ({ verb: "upload", element: await handlesOf(input), files: uploads.map((path) => [path]) }));
      // The browser's chooser takes only files that are on disk.
      const transfer = new DataTransfer();
      for (const { name, mimeType, base64 } of made) transfer.items.add(new File([bytesOf(base64)], name, { type: mimeType }));
      input.files = transfer.files;
      announce(input);
    },
  };
}
