/** One look of a wait for the page to settle. Its times are the host's, in milliseconds. */
export interface Look {
  first: boolean;
  elapsed: number;
  patience: number;
}

/** A node that has changed less often may only have shown a spinner, and then its content. */
const leastChanges = 5;

/** Learns which nodes never rest, as a clock's digits do. */
export class Tickers {
  any = false;
  private readonly known = new WeakSet<Node>();
  private streaks = new WeakMap<Node, { since: number; changes: number }>();
  private look: Look = { first: true, elapsed: 0, patience: Infinity };

  advance(look: Look): void {
    if (look.first) this.streaks = new WeakMap();
    this.look = look;
  }

  /** Notes a change of some nodes, and tells whether all of them are tickers. */
  explain(nodes: Set<Node>): boolean {
    const { elapsed, patience } = this.look;
    const others = [...nodes].filter((node) => !this.known.has(node));
    for (const node of others) {
      const streak = this.streaks.get(node) ?? { since: elapsed, changes: 0 };
      this.streaks.set(node, streak);
      if (++streak.changes < leastChanges || elapsed - streak.since < patience) continue;
      this.known.add(node);
      this.any = true;
    }
    return others.length === 0;
  }
}
