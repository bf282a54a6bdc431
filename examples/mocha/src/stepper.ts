import "./stepper.css";

export interface Stepper {
  element: HTMLElement;
  less: HTMLButtonElement;
  more: HTMLButtonElement;
  output: HTMLOutputElement;
}

/** A quantity from 1 to `stock`, between two buttons. Its element fires "change" at each step. */
export function createStepper(stock: number): Stepper {
  const element = document.createElement("div");
  const output = document.createElement("output");
  const less = button("Less", -1);
  const more = button("More", 1);
  element.className = "stepper";
  element.append(less, output, more);
  show(1);
  return { element, less, more, output };

  function button(label: string, step: number): HTMLButtonElement {
    const created = document.createElement("button");
    created.ariaLabel = label;
    created.textContent = step < 0 ? "−" : "+";
    created.addEventListener("click", () => {
      show(Number(output.value) + step);
      element.dispatchEvent(new Event("change"));
    });
    return created;
  }

  function show(quantity: number): void {
    output.value = String(quantity);
    less.disabled = quantity <= 1;
    more.disabled = quantity >= stock;
  }
}
