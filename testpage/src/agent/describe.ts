import { labelOf, nameOf } from "./name";
import type { Part } from "./part";
import { type Sketch, sketchOf } from "./sketch";
import type { Ancestor, Surroundings } from "./surroundings";

/** recognition.Properties, less what is empty. */
export interface Properties extends Partial<Omit<Sketch, "classes">> {
  classes?: string[];
  neighbours?: string;
  box?: { x: number; y: number; width: number; height: number };
  path?: string;
  ancestors?: Ancestor[];
}

/** Gives all the properties of an element that is shown. */
export function describe(part: Part, surroundings: Surroundings): Properties {
  const sketch = sketchOf(part);
  const { left, top, width, height } = part.element.getBoundingClientRect();
  return {
    tag: sketch.tag,
    role: sketch.role || undefined,
    type: sketch.type || undefined,
    classes: sketch.classes ? sketch.classes.split(" ") : undefined,
    text: sketch.text || undefined,
    link: sketch.link || undefined,
    id: sketch.id || undefined,
    hint: sketch.hint || undefined,
    testId: sketch.testId || undefined,
    field: sketch.field || undefined,
    custom: sketch.custom,
    name: (sketch.name ?? nameOf(part)) || undefined,
    label: (sketch.label ?? labelOf(part)) || undefined,
    neighbours: surroundings.neighbours(part) || undefined,
    box: { x: Math.round(left + scrollX), y: Math.round(top + scrollY), width: Math.round(width), height: Math.round(height) },
    path: surroundings.path(part),
    ancestors: surroundings.ancestors(part),
  };
}
