// The script of the HTML report. Rows are made when their parent opens, so that the size of a run costs little.

const outcomes = ["failed", "errored", "aborted", "flaky", "passed", "skipped", "todo"] as const;
type Outcome = (typeof outcomes)[number];
type Counts = Map<Outcome, number>;

interface Run {
  took: string;
  notices?: string[];
  nodes?: TestNode[];
}

interface TestNode {
  kind: string;
  name: string;
  place?: string;
  results?: Result[];
  children?: TestNode[];
}

/** One without an outcome is the output of a node that is no test. */
interface Result {
  outcome?: Outcome;
  browser?: string;
  took?: string;
  failures?: { message: string; source?: string[]; diff?: string[]; stack?: string[] }[];
  output?: string;
  picture?: string;
  earlier?: Result[];
}

/** A node that the filters keep, with the results that they keep at and below it. */
interface Match {
  node: TestNode;
  children: Match[];
  counts: Counts;
}

/** How many rows of one list are made at a time, and about how many open without being asked. */
const batch = 200;
/** About how many rows take as long to lay out as one result in full. */
const sectionRows = 10;

const run = JSON.parse(byId("data").textContent) as Run;
const search = byId("text") as HTMLInputElement;
const chosen = new Set<Outcome>();
let rowsLeft = 0;

function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the report has no #${id}`);
  return found;
}

function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...content: (Node | string)[]) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...content);
  return made;
}

const isBad = (outcome: Outcome) => outcome === "failed" || outcome === "errored" || outcome === "aborted";
const present = (counts: Counts) => outcomes.filter((outcome) => counts.has(outcome));
const sum = (counts: Counts) => [...counts.values()].reduce((a, b) => a + b, 0);
const digits = new Intl.NumberFormat("en");
const number = (n = 0) => digits.format(n);
const add = (counts: Counts, outcome: Outcome, n: number) => counts.set(outcome, (counts.get(outcome) ?? 0) + n);
const filtering = () => chosen.size > 0 || search.value.trim() !== "";

function filter(node: TestNode, above: string, words: string[]): Match {
  const title = `${above} ${node.name}`.toLowerCase();
  const match: Match = { node, children: [], counts: new Map() };
  for (const { outcome, browser = "", failures = [] } of node.results ?? []) {
    const has = (word: string) => title.includes(word) || browser.toLowerCase().includes(word) || failures.some(({ message }) => message.toLowerCase().includes(word));
    if (outcome && (chosen.size === 0 || chosen.has(outcome)) && words.every(has)) add(match.counts, outcome, 1);
  }
  for (const child of node.children ?? []) {
    const below = filter(child, title, words);
    if (below.counts.size > 0 || words.length + chosen.size === 0) match.children.push(below);
    for (const [outcome, n] of below.counts) add(match.counts, outcome, n);
  }
  return match;
}

function list(matches: Match[]): HTMLElement {
  const rows = element("ul", "");
  // Failures do not wait behind a button.
  const worst = (match: Match) => Number(present(match.counts).some(isBad));
  const ordered = matches.length > batch ? [...matches].sort((a, b) => worst(b) - worst(a)) : matches;
  const extend = (from: number) => {
    const next = ordered.slice(from, from + batch);
    rowsLeft -= next.length;
    rows.append(...next.map((match) => element("li", "", row(match, matches.length === 1))));
    const left = ordered.length - from - next.length;
    if (left === 0) return;
    const more = element("button", "", `Show ${Math.min(left, batch)} more of ${number(left)}`);
    const holder = rows.appendChild(element("li", "", more));
    more.addEventListener("click", () => {
      holder.remove();
      extend(from + batch);
      const first = rows.children[from] as HTMLElement;
      first.tabIndex = -1;
      first.focus();
    });
  };
  extend(0);
  return rows;
}

function heading({ node, children, counts }: Match): HTMLElement[] {
  const parts: HTMLElement[] = [element("span", "name", node.name)];
  if (node.place) parts.push(element("span", "aside", node.place));
  if (node.kind !== "test" && children.length > 0) {
    return [...parts, ...present(counts).map((outcome) => element("span", `badge ${outcome}`, `${number(counts.get(outcome))} ${outcome}`))];
  }
  for (const { outcome, browser, took } of node.results ?? []) {
    if (took) parts.push(element("span", "aside", took));
    if (outcome) parts.push(element("span", `badge ${outcome}`, browser ? `${outcome} in ${browser}` : outcome));
  }
  return parts;
}

function row(match: Match, alone: boolean): HTMLElement {
  const { node, children, counts } = match;
  const told = (node.results ?? []).filter((result) => result.failures ?? result.output ?? result.picture ?? result.earlier);
  if (told.length + children.length === 0) return element("div", `row ${node.kind}`, ...heading(match));

  const details = element("details", "", element("summary", `row ${node.kind}`, ...heading(match)));
  const fill = () => {
    if (details.childElementCount > 1) return;
    details.append(...told.map(section));
    if (children.length > 0) details.append(list(children));
  };
  details.addEventListener("toggle", fill);
  const wanted = present(counts).some(isBad) || (children.length > 0 && (alone || filtering() || node.kind === "project"));
  if (wanted && (rowsLeft > 0 || alone)) {
    rowsLeft -= told.length * sectionRows;
    details.open = true;
    fill();
  }
  return details;
}

function section(result: Result): HTMLElement {
  const parts = element("section", result.outcome ?? "");
  if (result.browser) parts.append(element("h2", "", `In ${result.browser}`));
  for (const { message, source, diff, stack } of result.failures ?? []) {
    parts.append(block("message", [message]));
    if (diff) parts.append(block("diff", diff.slice(1), { "-": "expected", "+": "actual" }, diff[0]));
    if (source) parts.append(block("source", source, { ">": "blamed" }));
    if (stack) parts.append(block("stack", stack));
  }
  if (result.output) parts.append(element("h2", "", "Output"), block("output", [result.output]));
  if (result.picture) {
    const picture = element("img", "");
    picture.src = `data:image/png;base64,${result.picture}`;
    picture.alt = "The page when the test failed";
    const zoom = toggle("zoom", picture);
    zoom.title = "Full size";
    parts.append(element("h2", "", "Screenshot"), zoom);
  }
  result.earlier?.forEach((earlier, i) => {
    parts.append(element("details", "", element("summary", "row aside", `Try ${i + 1} ${earlier.outcome}`), section(earlier)));
  });
  return parts;
}

function toggle(className: string, content: Node | string): HTMLElement {
  const button = element("button", className, content);
  button.setAttribute("aria-pressed", "false");
  button.addEventListener("click", () => button.setAttribute("aria-pressed", String(button.getAttribute("aria-pressed") === "false")));
  return button;
}

/** A line gets the class of its first character. */
function block(className: string, lines: string[], marks: Record<string, string> = {}, legend?: string): HTMLElement {
  const made = element("pre", className, ...lines.map((line) => element("span", marks[line.charAt(0)] ?? "", line)));
  if (legend) made.prepend(element("span", "aside", legend));
  return made;
}

function draw(): Counts {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const { children, counts } = filter({ kind: "", name: "", children: run.nodes }, "", words);
  rowsLeft = 2 * batch;
  byId("tree").replaceChildren(children.length > 0 ? list(children) : element("p", "row", "Nothing to show."));
  byId("shown").textContent = filtering() ? `Matching results: ${number(sum(counts))}` : "";
  return counts;
}

function offer(outcome: Outcome, count: number) {
  const button = byId("outcomes").appendChild(toggle(outcome, `${number(count)} ${outcome}`));
  button.addEventListener("click", () => {
    if (!chosen.delete(outcome)) chosen.add(outcome);
    draw();
  });
  byId("bar").appendChild(element("span", outcome)).style.flexGrow = String(count);
}

const totals = draw();
const verdict = totals.size === 0 ? "No test ran" : present(totals).some(isBad) ? "Failed" : "Passed";
document.title = `${verdict} · ${document.title}`;
Object.assign(byId("verdict"), { textContent: verdict, className: verdict.toLowerCase() });
byId("summary").textContent = `${number(sum(totals))} ${sum(totals) === 1 ? "result" : "results"} in ${run.took}`;
byId("notices").append(...(run.notices ?? []).map((text) => element("li", "", text)));
for (const outcome of present(totals)) offer(outcome, totals.get(outcome) ?? 0);
search.addEventListener("input", draw);

export {};
