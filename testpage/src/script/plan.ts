import type { Channel } from "../channel";
import { currentStack, type Failure, failureOf } from "./failure";

/** A suite or test, as it was registered, or a file that the bridge loads by itself, by its URL path. */
export interface PlanNode {
  readonly number: number;
  readonly parent?: PlanNode;
  readonly kind: "file" | "suite" | "test";
  readonly name: string;
  readonly stack: string;
  /** Whether the host wants this test or file to run. */
  selected?: boolean;
}

interface Reply {
  run: number[] | null;
  photographs: boolean;
  serial: boolean;
  briefs?: object;
}

export const root: PlanNode = { number: -1, kind: "suite", name: "", stack: "" };

// Frames cost time. A nested node needs only its own line, but one at the top must show which file registered it.
const nestedFrames = 12;
const topLevelFrames = 64;

/** What the tests have registered, and which of it the host wants to run. */
export class Plan {
  readonly nodes: PlanNode[] = [];
  /** Whether the host wants to take a picture of the page at each failure. */
  photographs = false;
  /** Whether the host wants one test at a time. */
  serial = false;
  /** What the host's services have for the page, by their kinds. */
  readonly briefs: Record<string, unknown> = {};
  readonly #channel: Channel;
  readonly #broken: [PlanNode, Failure][] = [];
  #sent = 0;

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  /** Whether there are nodes that the host has not been asked about. */
  get isBehind(): boolean {
    return this.#sent < this.nodes.length;
  }

  /** Notes a node. Without a stack, it must be called while the tests' own call is on that. */
  add(parent: PlanNode, kind: PlanNode["kind"], name: unknown, stack = currentStack(parent === root ? topLevelFrames : nestedFrames)): PlanNode {
    const node = { number: this.nodes.length, parent, kind, name: String(name), stack };
    this.nodes.push(node);
    return node;
  }

  /** Runs a suite's body. A throw errors that suite alone: it would leave the framework nesting the rest inside it. */
  define(suite: PlanNode, body: () => unknown): unknown {
    try {
      return body();
    } catch (error) {
      this.#broken.push([suite, failureOf(error)]);
      return undefined;
    }
  }

  /** Asks the host about the new nodes, and gives those of them that are tests to run. focus has the nodes with a .only. */
  async update(focus: (PlanNode | undefined)[]): Promise<PlanNode[]> {
    const added = this.nodes.slice(this.#sent);
    const broken = this.#broken.splice(0);
    this.#sent = this.nodes.length;
    const nodes = added.map(({ parent, kind, name, stack }) => ({ parent: parent?.number, kind, name, stack }));
    const focused = added.filter((node) => focus.includes(node)).map((node) => node.number);
    const { run, photographs, serial, briefs } = await this.#channel.call<Reply>("plan", { nodes, focused });
    Object.assign(this.briefs, briefs);
    this.serial = serial;
    this.photographs = photographs;
    for (const number of run ?? []) (this.nodes[number] as PlanNode).selected = true;
    for (const [suite, failure] of broken) {
      this.#channel.send("result", { node: suite.number, outcome: "errored", ms: 0, errors: [failure] });
    }
    return added.filter((node) => node.selected);
  }
}

/** Whether a node, or any suite around it, meets a condition. */
export function within(node: PlanNode | undefined, meets: (node: PlanNode) => boolean): boolean {
  return node !== undefined && (meets(node) || within(node.parent, meets));
}
