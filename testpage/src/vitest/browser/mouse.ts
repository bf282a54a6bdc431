// Vitest's commands for the mouse.
import { parseKeys, perform, type Step, type Stroke, stepsOf } from "./keys";
import { type Finder, handlesOf, type Target, type Timed, Wait } from "./wait";

interface Point {
  x: number;
  y: number;
}

interface Options extends Timed {
  button?: string;
  clickCount?: number;
  delay?: number;
  force?: boolean;
  modifiers?: string[];
  position?: Point | undefined;
  /** Asks only whether the action could be made. */
  trial?: boolean;
}

interface DragOptions extends Timed {
  sourcePosition?: Point;
  targetPosition?: Point;
}

interface Place {
  target?: Target | undefined;
  coords?: Point | undefined;
}

const buttons: Record<string, number | undefined> = { left: 1, right: 2, middle: 4 };

/** Takes the same strokes in a row together, since such clicks are one double or triple click. */
function series(strokes: Stroke[]): { stroke: Stroke; times: number }[] {
  const found: { stroke: Stroke; times: number }[] = [];
  for (const stroke of strokes) {
    const last = found.at(-1);
    if (last?.stroke.key === stroke.key && last.stroke.presses > 0 && last.stroke.released && stroke.presses > 0 && stroke.released) last.times++;
    else found.push({ stroke, times: 1 });
  }
  return found;
}

export function mouseCommands(finder: Finder) {
  const point = (name: string, verb: string, target: Target, options: Options, more: object = {}) => {
    const { button = "left", clickCount: count, delay, force, modifiers, position, trial } = options;
    const wait = new Wait(finder, name, options);
    return wait.act(async () => {
      const element = await handlesOf(await wait.element(target, { enabled: verb === "click" && !force }));
      return { verb: trial ? "hover" : verb, element, button: buttons[button], count, delay, force, modifiers, position, ...more };
    });
  };
  const click = (target: Target, options: Options = {}) => point("click", "click", target, options);
  const hover = (target: Target, options: Options = {}) => point("hover", "hover", target, options);

  const move = async ({ target, coords }: Place) => {
    if (target) await hover(target, { position: coords });
    else if (coords) await perform([{ to: coords }]);
  };

  const operate = async (stroke: Stroke, times: number, { target, coords }: Place, held: Set<string>) => {
    const name = /^Mouse(Left|Right|Middle)$/.exec(stroke.key)?.[1]?.toLowerCase();
    const button = buttons[name ?? ""];
    if (!name || !button) return perform(Array.from({ length: times }, () => stepsOf(stroke, held)).flat());
    if (stroke.presses === 0 || !stroke.released) return perform([{ button, up: stroke.presses === 0 }]);
    if (target) return click(target, { button: name, clickCount: times, position: coords });
    const steps: Step[] = [{ to: coords ?? { x: 0, y: 0 } }];
    for (let nth = 1; nth <= times; nth++) steps.push({ button, nth }, { button, nth, up: true });
    return perform(steps);
  };

  return {
    click,
    hover,
    dblClick: (target: Target, options?: Options) => point("dblclick", "click", target, { ...options, clickCount: 2 }),
    tripleClick: (target: Target, options?: Options) => click(target, { ...options, clickCount: 3 }),
    async wheel(target: Target, { delta, times = 1 }: { delta: Partial<Point>; times?: number }) {
      for (let turn = 0; turn < times; turn++) await point("hover", "wheel", target, {}, { delta });
    },
    dragAndDrop(source: Target, target: Target, options: DragOptions = {}) {
      const wait = new Wait(finder, "dragTo", options);
      return wait.act(async () => ({
        verb: "drag",
        element: await handlesOf(await wait.element(source, {})),
        target: await handlesOf(await wait.element(target)),
        position: options.sourcePosition,
        targetPosition: options.targetPosition,
      }));
    },
    async pointer(inputs: (Place & { keys?: string })[], state: Place & { unreleased: string[] }) {
      const held = new Set(state.unreleased);
      let place: Place = state;
      for (const input of inputs) {
        if (input.target ?? input.coords) place = input;
        await move(place);
        for (const { stroke, times } of series(parseKeys(input.keys ?? ""))) await operate(stroke, times, place, held);
      }
      return { target: place.target, coords: place.coords, unreleased: [...held] };
    },
  };
}
