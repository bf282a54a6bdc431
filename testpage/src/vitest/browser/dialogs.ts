/** As in Vitest, a dialog is not shown: the call warns, and answers as if it had been dismissed. */
export function dismissDialogs(): void {
  for (const [name, answer] of Object.entries({ alert: undefined, print: undefined, confirm: false, prompt: null })) {
    Reflect.set(globalThis, name, () => {
      console.warn(`${name}() shows nothing in a test, and returned ${String(answer)}. To answer it, use vi.spyOn(window, "${name}").`);
      return answer;
    });
  }
}
