// The agent in each frame: it describes elements to executor/objectmap/view, which calls these methods.
import { childrenOf, parentOf } from "./agent/candidates";
import { dataOf } from "./agent/data";
import { describe } from "./agent/describe";
import { showMarks } from "./agent/marks";
import { type Part, Reading } from "./agent/part";
import { Patcher } from "./agent/patch";
import { partAt, type Point, pointInside } from "./agent/point";
import type { ControlProxy } from "./agent/proxies";
import { Surroundings } from "./agent/surroundings";
import { survey } from "./agent/survey";
import type { Look } from "./agent/tickers";
import { Watch } from "./agent/watch";
import { elementOf, handleOf, offer } from "./handles";

// The host wraps the script in a function that has these.
declare const agentName: string;
declare const agentProxies: readonly ControlProxy[];

const watch = new Watch();
const patcher = new Patcher(agentName);
/** A survey's shortlist is described from what the survey read, if the document has not changed meanwhile. */
let surveyed: WeakRef<Reading> | undefined;
const read = () => new Reading(agentProxies);
const handlesOf = (parts: Part[]) => parts.map(({ element }) => handleOf(element));

function shown(handle: number, reading: Reading): Part | undefined {
  const element = elementOf(handle);
  const part = element && reading.part(element);
  return part?.presence === "shown" ? part : undefined;
}

/** Makes a method for one element, which answers null if that is hidden or gone. */
function ofShown(answer: (part: Part) => object): (handle: number) => object | null {
  return (handle) => {
    const part = shown(handle, read());
    return part ? answer(part) : null;
  };
}

offer(agentName, {
  survey(edition: string) {
    watch.restart();
    const reading = read();
    surveyed = new WeakRef(reading);
    return patcher.patch(edition, survey(reading, (root) => watch.add(root), patcher.kindNumbers));
  },
  describe({ handles, asSurveyed }: { handles: number[]; asSurveyed: boolean }) {
    const now = read();
    const reading = (asSurveyed && watch.isAsSurveyed && surveyed?.deref()) || now;
    const surroundings = new Surroundings();
    return handles.map((handle) => {
      const part = shown(handle, now);
      return part ? describe(reading.part(part.element), surroundings) : {};
    });
  },
  data: ofShown((part) => ({ data: dataOf(part) })),
  parent: ofShown((part) => {
    const parent = parentOf(part);
    return { parent: parent && handleOf(parent.element) };
  }),
  children: ofShown((part) => ({ children: handlesOf(childrenOf(part)), isFrame: part.isFrame })),
  outermost: () => handlesOf(childrenOf(read().part(document.documentElement))),
  at(point: Point) {
    const part = partAt(point, read());
    if (!part) return null;
    return { handle: handleOf(part.element), inside: part.isFrame ? pointInside(part.element as HTMLElement, point) : null };
  },
  mark(marks: { handle: number; text: string }[]) {
    const reading = read();
    showMarks(marks.flatMap(({ handle, text }) => {
      const part = shown(handle, reading);
      return part ? [{ element: part.element, text }] : [];
    }));
  },
  pulse: (look: Look) => watch.pulse(look),
  changed: () => watch.changed(),
});
