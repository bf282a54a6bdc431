// Generated steps. A sequence is stored as a line of JSON: a way to construct, then calls, as in ["empty",["push",1],["pop"]].
import type { Generation } from "../../footlight";
import { NativePromise, setTimer } from "../script/natives";
import { authoredPrototypes, isPublic } from "./members";
import { printWhole } from "./print";
import { type Entry, type Subject, textOf, Transcript } from "./transcript";
import { watchClass } from "./watch";

type Call = [method: string, ...args: unknown[]];
type Sequence = [construct: string, ...calls: Call[]];

/** How many sequences compete for each place. */
const rivals = 4;
/** After this many rounds in a row that show nothing new, the class is taken to have shown all. */
const barrenRounds = 10;
/** How long a promise gets, in milliseconds. A stored sequence gets far longer than it needed to be kept. */
const patience = { trying: 100, repeating: 1000 };

/** The browser calls these, and a user of an element does not. */
const lifecycle = /^(?:connected|connectedMove|disconnected|adopted|attributeChanged|form[A-Z]\w+)Callback$/;

export class Sequences {
  /** The key of their baseline. Other settings have other sequences. */
  readonly key: string;
  readonly #settings: Required<Generation<never>>;
  /** The examples that JSON cannot hold, by the print that stands for each. */
  readonly #examples = new Map<string, unknown>();

  constructor({ construct, args = [], calls = {}, seed = 1, count = 100, length = 20 }: Generation<never>) {
    if (Object.keys(construct ?? {}).length === 0) throw new TypeError("Generated steps need a way to construct, as in construct: { empty: (Class) => new Class() }.");
    if (![seed, count, length].every(Number.isInteger) || count < 1 || length < 1) {
      throw new TypeError("The seed, count and length of generated steps must be whole numbers, and the last two at least 1.");
    }
    const encode = (values: readonly unknown[]) => values.map((value) => this.#encode(value));
    const lists = Object.entries(calls).map(([method, examples]) => [method, examples.map(encode)] as const);
    this.#settings = { construct, args: encode(args), calls: Object.fromEntries(lists), seed, count, length };
    this.key = `sequences (seed ${seed}, count ${count}, length ${length})`;
  }

  /** Tries sequences on a class, and gives the text of those that are worth keeping. */
  async generate(subject: Subject): Promise<string> {
    const random = randomOf(this.#settings.seed);
    const methods = new Map([...methodsOf(subject), ...Object.keys(this.#settings.calls).map((name) => [name, 0] as const)]);
    for (const [name, examples] of Object.entries(this.#settings.calls)) if (examples.length === 0) methods.delete(name);
    const seen = new Set<string>();
    const kept: string[] = [];
    for (let barren = 0; kept.length < this.#settings.count && barren < barrenRounds && methods.size > 0; barren++) {
      let best = { sequence: undefined as Sequence | undefined, novelty: 0 };
      for (let i = 0; i < rivals && methods.size > 0; i++) {
        const sequence = this.#draw(methods, random);
        const { steps, stalled } = await this.#perform(sequence, subject, patience.trying);
        const novelty = behavioursOf(sequence, steps).filter((behaviour) => !seen.has(behaviour)).length;
        if (stalled) methods.delete(stalled);
        else if (novelty > best.novelty) best = { sequence, novelty };
      }
      const steady = best.sequence && (await this.#steadied(best.sequence, subject));
      const before = seen.size;
      for (const behaviour of steady?.behaviours ?? []) seen.add(behaviour);
      if (!steady || seen.size === before) continue;
      kept.push(JSON.stringify(steady.sequence));
      barren = -1;
    }
    if (kept.length === 0) {
      throw new Error(`No sequence of calls on ${subject.Class.name} gave the same answers twice. It needs public methods, and scrubbers for what varies.`);
    }
    return kept.join("\n");
  }

  /** Repeats stored sequences. */
  async repeat(stored: string, subject: Subject): Promise<Entry[]> {
    const entries: Entry[] = [];
    for (const [index, line] of stored.trimEnd().split("\n").entries()) {
      const { steps } = await this.#perform(this.#parse(line), subject, patience.repeating);
      entries.push({ text: `${index > 0 ? "\n" : ""}sequence ${index + 1}` }, ...steps.flat());
    }
    return entries;
  }

  #draw(methods: Map<string, number>, random: (below: number) => number): Sequence {
    const { construct, args, calls, length } = this.#settings;
    const pick = <Item>(items: readonly Item[]) => items[random(items.length)] as Item;
    // Each sequence uses only some of the methods. With all, those that undo each other keep an object near its first state.
    const all = [...methods];
    const some = Array.from({ length: 2 + random(all.length) }, () => pick(all));
    const drawCall = (): Call => {
      const [method, declared] = pick(some);
      if (Object.hasOwn(calls, method)) return [method, ...pick(calls[method] ?? [])];
      // A function's length leaves out its optional and rest parameters.
      const count = args.length === 0 ? 0 : declared + pick([0, 0, 0, 1, 2]);
      return [method, ...Array.from({ length: count }, () => pick(args))];
    };
    return [pick(Object.keys(construct)), ...Array.from({ length }, drawCall)];
  }

  /** Drops calls from a sequence until it gives the same answers twice. */
  async #steadied(sequence: Sequence, subject: Subject): Promise<{ sequence: Sequence; behaviours: string[] } | undefined> {
    while (sequence.length > 1) {
      const first = await this.#perform(sequence, subject, patience.trying);
      // The clock must move, or an answer that depends on it would pass.
      await new NativePromise((resolve) => setTimer(resolve, 2));
      const second = await this.#perform(sequence, subject, patience.trying);
      const unsteady = first.steps.findIndex((entries, i) => textOf(entries, subject) !== textOf(second.steps[i] ?? [], subject));
      if (unsteady < 0) return { sequence, behaviours: behavioursOf(sequence, first.steps) };
      if (unsteady === 0 || unsteady === sequence.length) break;
      sequence = sequence.toSpliced(unsteady, 1) as Sequence;
    }
    return undefined;
  }

  /** Gives the entries of each step, and the method whose promise did not settle, if there is one. */
  async #perform([way, ...calls]: Sequence, subject: Subject, limit: number): Promise<{ steps: Entry[][]; stalled?: string }> {
    const transcript = new Transcript(subject);
    const steps: Entry[][] = [];
    try {
      const object: unknown = await this.#settings.construct[way]?.(watchClass(subject.Class, transcript) as never);
      if (typeof object !== "object" || !object) throw new TypeError(`construct.${way} must return the object that it makes.`);
      steps.push(transcript.entries.splice(0));
      for (const [key, ...encoded] of calls) {
        const args = encoded.map((value) => this.#decode(value));
        const recorded = transcript.entries.length;
        try {
          transcript.send(object, { kind: "call", key, args }, () => callMethod(object, key, args));
        } catch (error) {
          // A throw of the method's is an answer like any other.
          if (transcript.entries.length === recorded) throw error;
        }
        const settled = await transcript.settle(limit);
        steps.push(transcript.entries.splice(0));
        if (!settled) return { steps, stalled: key };
      }
      transcript.end();
      return { steps: [...steps, transcript.entries] };
    } finally {
      transcript.tidy();
    }
  }

  #parse(line: string): Sequence {
    let sequence: unknown;
    try {
      sequence = JSON.parse(line);
    } catch (cause) {
      throw new Error(`This stored sequence is damaged: ${line}`, { cause });
    }
    const [way] = sequence as Sequence;
    if (!Object.hasOwn(this.#settings.construct, way)) throw missing(`construct.${way}`);
    return sequence as Sequence;
  }

  #encode(value: unknown): unknown {
    if (isJSON(value)) return value;
    let example = printWhole(value);
    while (this.#examples.has(example) && !Object.is(this.#examples.get(example), value)) example += "'";
    this.#examples.set(example, value);
    return { $example: example };
  }

  /** Data is copied for each call, so that no method can change an example. */
  #decode(value: unknown): unknown {
    const example = (value as { $example?: string } | null)?.$example;
    if (example === undefined) return structuredClone(value);
    if (!this.#examples.has(example)) throw missing(`the example ${example}`);
    return this.#examples.get(example);
  }
}

function missing(what: string): Error {
  return new Error(`The stored sequences use ${what}, which is no longer given. Put it back, or change the seed to generate new sequences.`);
}

function callMethod(object: object, key: string, args: unknown[]): unknown {
  const method: unknown = Reflect.get(object, key);
  if (typeof method !== "function") throw new TypeError(`${key} is not a method`);
  return Reflect.apply(method, object, args);
}

function isJSON(value: unknown): boolean {
  try {
    return printWhole(JSON.parse(JSON.stringify(value))) === printWhole(value);
  } catch {
    return false;
  }
}

/** Gives the public methods that the class's authors wrote, in order, each with the number of its parameters. */
function methodsOf({ Class }: Subject): (readonly [string, number])[] {
  const prototypes = authoredPrototypes(Class);
  const properties = Object.assign({}, ...prototypes.reverse().map(Object.getOwnPropertyDescriptors)) as Record<string, { value?: unknown }>;
  return Object.keys(properties).sort().flatMap((name) => {
    const method = properties[name]?.value;
    return typeof method === "function" && isPublic(name) && !lifecycle.test(name) ? [[name, method.length] as const] : [];
  });
}

/** A behaviour is the shape of a call with its answer and effect, whatever the numbers and strings, after a given method. */
function behavioursOf(sequence: Sequence, steps: Entry[][]): string[] {
  const shapeOf = ({ text }: Entry) => text.replace(/"(?:[^"\\]|\\.)*"/g, '""').replace(/[1-9]\d*/g, "1");
  const names = sequence.map((step) => (typeof step === "string" ? step : step[0]));
  return [...new Set(steps.slice(1, sequence.length).map((entries, i) => `${names[i]} ${entries.map(shapeOf).join()}`))];
}

/** A Weyl sequence through MurmurHash3's finalizer: the same numbers on every system. */
function randomOf(seed: number): (below: number) => number {
  let state = seed | 0;
  return (below) => {
    let mixed = (state = (state + 0x9e3779b9) | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) % below;
  };
}
