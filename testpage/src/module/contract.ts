import type { AnyClass, ContractOptions, Evaluator, Generation } from "../../footlight";
import type { Bridge } from "../script/bridge";
import { currentStack } from "../script/failure";
import type { AnyFunction } from "../script/intercept";
import { type Baselines, stackFrames } from "./baselines";
import { calledFrom, performContractSteps } from "./sender";
import { Sequences } from "./sequences";
import { entriesOf, type Entry, propertiesIn, type Subject, textOf, Transcript } from "./transcript";
import { Watch, watchClass } from "./watch";

const key = "transcript";
/** How long the promises that the steps did not await get to settle, in milliseconds. */
const patience = 1000;
/** Generated steps are many tests' worth of work. */
const generatedTimeout = 60_000;

type Steps = AnyFunction | Generation<never>;

/** What the framework gave to a test's body. */
interface Context {
  self: unknown;
  args: unknown[];
}

interface Recording {
  text: string;
  entries: Entry[];
}

export function createContract(page: Bridge, baselines: Baselines) {
  return (name: string, classes: readonly AnyClass[], steps: Steps, options: ContractOptions<never> = {}): void => {
    const given: unknown = classes;
    if (!Array.isArray(given) || given.length === 0 || given.some((Class) => typeof Class !== "function") || !steps) {
      throw new TypeError('A contract takes a name, a list of classes and steps, as in contract("opens", [Base, Sub], (Class) => {}).');
    }
    const contract = new Contract(page, baselines, [...classes], steps, options as ContractOptions<unknown>);
    page.framework?.suite(name, () => contract.defineTests());
  };
}

class Contract {
  readonly #page: Bridge;
  readonly #baselines: Baselines;
  readonly #classes: AnyClass[];
  readonly #steps: AnyFunction | Sequences;
  readonly #options: ContractOptions<unknown>;
  readonly #stack = currentStack(stackFrames);
  /** What the first class does in this page, once that is known. */
  #defined?: Recording;
  #sequences?: string;

  constructor(page: Bridge, baselines: Baselines, classes: AnyClass[], steps: Steps, options: ContractOptions<unknown>) {
    this.#page = page;
    this.#baselines = baselines;
    this.#classes = classes;
    this.#steps = typeof steps === "function" ? steps : new Sequences(steps);
    this.#options = options;
  }

  defineTests(): void {
    const timeout = this.#steps instanceof Sequences ? generatedTimeout : undefined;
    for (const index of this.#classes.keys()) {
      const run = (context: Context) => (index === 0 ? this.#define(context) : this.#replay(index, context));
      const body = function (this: unknown, ...args: unknown[]) {
        return run({ self: this, args });
      };
      this.#page.framework?.test(this.#nameOf(index), body, timeout);
    }
  }

  #nameOf(index: number): string {
    return this.#classes[index]?.name || `class ${index + 1}`;
  }

  async #define(context: Context): Promise<void> {
    const { expected } = await this.#loadDefinition();
    const recording = (this.#defined = await this.#record(0, context));
    if (this.#steps instanceof Sequences) this.#baselines.check({ key: this.#steps.key, text: this.#sequences ?? "", stack: this.#stack });
    this.#baselines.check({ key, text: recording.text, ...this.#judge(recording, expected, "its transcript") });
  }

  async #replay(index: number, context: Context): Promise<void> {
    const first = this.#nameOf(0);
    const { expected: stored, updating } = await this.#loadDefinition(first);
    const { texts, writable } = await this.#baselines.load([key]);
    const own = texts[key];
    if (!writable && (own ?? stored) == null) throw this.#failure(`${first} has no transcript, and CI stores none. Run its test locally, and commit the baseline.`);
    const defined = () => this.#definedNow(context);
    const inherits = stored == null || updating ? await defined() : stored;
    const recording = await this.#record(index, context, propertiesIn(inherits));
    const verdict = this.#judge(recording, own ?? inherits, own == null ? `the contract of ${first}` : "its own transcript");

    // A change that is only inherited must not become this class's own: it is accepted once, for the first class.
    if (own == null && !verdict.matches && this.#judge(recording, await defined().catch(() => undefined), first).matches) {
      throw this.#failure(`${verdict.message}\n${first} has changed in the same way, so review the change there.`, verdict.stack);
    }
    this.#baselines.check({ key, text: recording.text, inherits, ...verdict });
  }

  /** Gives what the first class does today. Another's test may run alone or before its own, and then performs its steps too. */
  async #definedNow(context: Context): Promise<string> {
    const forgetAssertions = this.#page.framework?.markAssertions?.();
    try {
      return (this.#defined ??= await this.#record(0, context)).text;
    } finally {
      forgetAssertions?.();
    }
  }

  /** Gives the stored transcript of the first class, and makes sure of the sequences if steps are generated. */
  async #loadDefinition(of?: string): Promise<{ expected?: string | null; updating?: boolean }> {
    const steps = this.#steps;
    const { texts, updating } = await this.#baselines.load(steps instanceof Sequences ? [key, steps.key] : [key], of);
    if (steps instanceof Sequences) this.#sequences ??= texts[steps.key] ?? (await steps.generate(this.#subject(0)));
    return { expected: texts[key], updating };
  }

  #failure(message: string, stack = this.#stack): Error {
    return Object.assign(new Error(message), { name: "", stack });
  }

  #subject(index: number, properties?: Set<string>): Subject {
    return { Class: this.#classes[index] as AnyClass, classes: this.#classes, options: this.#options, properties };
  }

  async #record(index: number, context: Context, properties?: Set<string>): Promise<Recording> {
    const subject = this.#subject(index, properties);
    const steps = this.#steps;
    const entries = await (steps instanceof Sequences ? steps.repeat(this.#sequences ?? "", subject) : perform(steps, subject, context));
    if (entries.length === 0) throw new Error("The steps sent no message to the class or to its objects. Use the class that they are given.");
    return { entries, text: textOf(entries, subject) };
  }

  #judge({ text, entries }: Recording, expected: string | null | undefined, source: string): { stack: string; matches?: boolean; message?: string } {
    if (expected == null) return { stack: this.#stack };
    const [now, before] = [entriesOf(text), entriesOf(expected)];
    const at = firstDifference(now, before, this.#options.evaluator);
    if (at === undefined) return { stack: this.#stack, matches: true };
    const show = (entry = "no more messages") => entry.replaceAll("\n", "\n" + " ".repeat(12));
    const headline = (now[at] ?? before[at] ?? "").split("\n", 1)[0];
    const sequence = now.slice(0, at).findLast((entry) => entry.startsWith("sequence "));
    const place = sequence ? `, in ${sequence}` : "";
    const message = `The first message that differs from ${source}${place}: ${headline}\n  expected: ${show(before[at])}\n  actual:   ${show(now[at])}`;
    return { stack: entries[at]?.stack ?? this.#stack, matches: false, message };
  }
}

function firstDifference(actual: string[], expected: string[], evaluator?: Evaluator): number | undefined {
  for (let i = 0; i < Math.max(actual.length, expected.length); i++) {
    const [now, before] = [actual[i], expected[i]];
    if (now === undefined || before === undefined || (now !== before && !evaluator?.(now, before))) return i;
  }
  return undefined;
}

async function perform(steps: AnyFunction, subject: Subject, { self, args }: Context): Promise<Entry[]> {
  const transcript = new Transcript(subject);
  transcript.locate = () => currentStack(stackFrames);
  const watch = new Watch(transcript, calledFrom(steps));
  try {
    // A subclass may answer with objects of the first class.
    for (const Class of new Set([subject.Class, subject.classes[0] as AnyClass])) watch.add(Class);
    await performContractSteps(steps, self, [watchClass(subject.Class, transcript), ...args]);
    await transcript.settle(patience);
    transcript.end();
    return transcript.entries;
  } finally {
    watch.stop();
    transcript.tidy();
  }
}
