// Which keys are steps of their own. The others edit a field, whose text is recorded instead.

const modifierKeys = ["Alt", "Control", "Meta", "Shift"] as const;
const notKeys = new Set<string>([...modifierKeys, "AltGraph", "CapsLock", "NumLock", "Dead", "Process", "Unidentified", "F5", "F11", "F12"]);
const editingKeys = new Set(["Backspace", "Delete", "Insert", "Home", "End", "ArrowLeft", "ArrowRight"]);
const verticalKeys = new Set(["ArrowUp", "ArrowDown", "PageUp", "PageDown"]);
const editingChords = new Set("acvxyz");
// The browser takes these for its address bar, its tabs and its history.
const browserChords = /^((Control|Meta)\+(Shift\+)?[lnqrtw]|Alt\+(ArrowLeft|ArrowRight|d|F4))$/i;
const steppedTypes = new Set(["number", "range", "date", "time", "datetime-local", "month", "week"]);

export function isCharacter(key: string): boolean {
  return !/^[A-Z][A-Za-z\d]+$/.test(key);
}

export function modifiersOf(event: KeyboardEvent | MouseEvent): string[] {
  return modifierKeys.filter((key) => event.getModifierState(key));
}

/** Returns the keys to press, as "Control+k", or nothing for a key that is no step. */
export function pressOf(event: KeyboardEvent, field: Element | undefined, secret: boolean): string | undefined {
  const { key } = event;
  if (notKeys.has(key) || event.isComposing) return undefined;
  const isChord = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (secret && !["Enter", "Tab", "Escape"].includes(key)) return undefined;
  if (field && edits(field, key, isChord)) return undefined;
  const modifiers = modifiersOf(event).filter((modifier) => modifier !== "Shift" || !isCharacter(key) || isChord);
  const press = [...modifiers, key === " " ? "Space" : key].join("+");
  return browserChords.test(press) ? undefined : press;
}

function edits(field: Element, key: string, isChord: boolean): boolean {
  if (field instanceof HTMLSelectElement) return key !== "Tab" && !isChord;
  if (isCharacter(key)) return !isChord || editingChords.has(key.toLowerCase());
  // In a line of text these go through suggestions.
  if (verticalKeys.has(key)) return !(field instanceof HTMLInputElement) || steppedTypes.has(field.type);
  return editingKeys.has(key);
}
