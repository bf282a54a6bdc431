import * as vscode from "vscode";
import { toLabel, toRange, toUri } from "./convert";
import type { TreeChange, TreeNode } from "./protocol";

/** The explorer's items, reconciled by id so that results, selection and expansion outlive a change. */
export class Tree {
  private readonly items = new Map<string, vscode.TestItem>();
  private readonly nodes = new WeakMap<vscode.TestItem, TreeNode>();
  private readonly flaky = new WeakSet<vscode.TestItem>();
  private changed: ReadonlySet<vscode.TestItem> = new Set();
  private readonly discovered = new vscode.EventEmitter<void>();

  /** Fires after each batch of changes from discovery. */
  readonly onDidDiscover = this.discovered.event;

  constructor(private readonly controller: vscode.TestController) {}

  item(id: string | undefined): vscode.TestItem | undefined {
    return id === undefined ? undefined : this.items.get(id);
  }

  node(item: vscode.TestItem): TreeNode | undefined {
    return this.nodes.get(item);
  }

  ids(items: readonly vscode.TestItem[]): string[] {
    return items.flatMap((item) => this.node(item)?.id ?? []);
  }

  /** The items in a file whose parents are not in it. */
  topmostIn(file: vscode.Uri): vscode.TestItem[] {
    const inFile = (item?: vscode.TestItem) => item?.uri?.toString() === file.toString();
    return [...this.items.values()].filter((item) => inFile(item) && !inFile(item.parent));
  }

  replace(nodes: TreeNode[]): void {
    const kept = new Set(nodes.map((node) => node.id));
    this.apply({ upsert: nodes, remove: [...this.items.keys()].filter((id) => !kept.has(id)) });
  }

  apply({ upsert, remove }: TreeChange): void {
    for (const id of remove ?? []) this.remove(id);
    for (const node of upsert ?? []) this.upsert(node);
    this.discovered.fire();
  }

  upsert(node: TreeNode): void {
    const parent = this.item(node.parent);
    // A run can still name a child of something that an edit has just removed.
    if (node.parent && !parent) return;

    const uri = toUri(node);
    let item = this.items.get(node.id);
    if (!item || item.uri?.toString() !== uri?.toString() || item.parent !== parent) {
      item = this.create(node, uri, parent);
    }
    this.nodes.set(item, node);
    item.label = toLabel(node.name);
    item.range = toRange(node);
    item.error = node.error;
    this.describe(item);
  }

  markFlaky(item: vscode.TestItem, isFlaky: boolean): void {
    if (isFlaky) this.flaky.add(item);
    else this.flaky.delete(item);
    this.describe(item);
  }

  /** Marks these items, and no others, as having changes to review. */
  markChanged(items: ReadonlySet<vscode.TestItem>): void {
    const before = this.changed;
    this.changed = items;
    for (const item of [...before, ...items]) this.describe(item);
  }

  /** Dims the results at and below these nodes. */
  outdate(ids: string[]): void {
    const items = ids.flatMap((id) => this.item(id) ?? []);
    if (items.length > 0) this.controller.invalidateTestResults(items);
  }

  remove(id: string): void {
    const item = this.items.get(id);
    if (!item) return;
    this.childrenOf(item.parent).delete(item.id);
    for (const gone of this.ids([...walk(item)])) this.items.delete(gone);
  }

  /** An item's file cannot change, so a test that moves gets a new item, and its descendants do too. */
  private create(node: TreeNode, uri?: vscode.Uri, parent?: vscode.TestItem): vscode.TestItem {
    const previous = this.items.get(node.id);
    const descendants = previous ? [...walk(previous)].slice(1) : [];
    this.remove(node.id);

    // VS Code forbids NUL in ids, and the server's ids are opaque.
    const item = this.controller.createTestItem(JSON.stringify(node.id), toLabel(node.name), uri);
    this.items.set(node.id, item);
    this.childrenOf(parent).add(item);
    for (const descendant of descendants.flatMap((old) => this.node(old) ?? [])) this.upsert(descendant);
    return item;
  }

  /** VS Code would go on showing a description that is set to undefined. */
  private describe(item: vscode.TestItem): void {
    if (this.node(item)?.unresolved) item.description = "trust the workspace to list its tests";
    else if (this.changed.has(item)) item.description = "to review";
    else item.description = this.flaky.has(item) ? "flaky" : "";
  }

  private childrenOf(parent?: vscode.TestItem): vscode.TestItemCollection {
    return parent?.children ?? this.controller.items;
  }
}

/** An item and its descendants, parents first, without the branches that are pruned. */
export function* walk(item: vscode.TestItem, pruned?: ReadonlySet<vscode.TestItem>): Generator<vscode.TestItem> {
  if (pruned?.has(item)) return;
  yield item;
  for (const [, child] of item.children) yield* walk(child, pruned);
}
