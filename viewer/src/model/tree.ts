// Trees of calls. Nothing here recurses, so any depth will do.
import type { Trace } from "../schema";
import { add, addTo, at, greatest, obtain } from "./lists";
import { routineName } from "./run";
import type { Selection } from "./selection";

export interface TreeNode {
  // Its place in the tree's list.
  id: number;
  // A routine, or a trace's name; -1 at the root, and where a trace does not know.
  key: number;
  name: string;
  // Nodes of one group get one colour.
  group: number;
  depth: number;
  parent: TreeNode | undefined;
  // The costliest first.
  children: TreeNode[];
  self: number;
  total: number;
  // NaN if it is not known.
  calls: number;
}

// The root is first, and each node comes after its parent.
export type Tree = TreeNode[];

function addNode(tree: Tree, parent: TreeNode | undefined, key: number, name: string, group = key) {
  const depth = parent ? parent.depth + 1 : 0;
  const node: TreeNode = {
    id: tree.length,
    key,
    name,
    group,
    depth,
    parent,
    children: [],
    self: 0,
    total: 0,
    calls: 0,
  };
  tree.push(node);
  parent?.children.push(node);
  return node;
}

function addRoutine(tree: Tree, parent: TreeNode, { run }: Selection, routine: number): TreeNode {
  const group = run.modules.length > 1 ? at(run.routines, routine).module : routine;
  return addNode(tree, parent, routine, routineName(run, routine), group);
}

function sorted(tree: Tree): Tree {
  for (const node of tree) node.children.sort((a, b) => b.total - a.total);
  return tree;
}

function addUp(tree: Tree): Tree {
  for (const node of tree.toReversed()) if (node.parent) node.parent.total += node.total;
  return sorted(tree);
}

export function stackTree(selection: Selection): Tree {
  const { run, own, inclusive } = selection;
  const tree: Tree = [];
  const root = addNode(tree, undefined, -1, "all");
  const nodeOfStack = new Int32Array(own.length);
  const known = new Map<number, TreeNode>();
  run.stacks.places.forEach((place, stack) => {
    if (!inclusive[stack]) return;
    const distance = at(run.stacks.callers, stack);
    let node = distance ? at(tree, at(nodeOfStack, stack - distance)) : root;
    let isOwn = false;
    for (const [routine] of at(run.places, place).frames) {
      isOwn = selection.shows(routine);
      const parent = node;
      const key = parent.id * run.routines.length + routine;
      if (isOwn) node = obtain(known, key, () => addRoutine(tree, parent, selection, routine));
    }
    nodeOfStack[stack] = node.id;
    node.total += at(own, stack);
    if (isOwn) node.self += at(own, stack);
  });
  return addUp(tree);
}

// A profile has calls and no stacks. Each function appears under all its callers, and its callees
// only under the one that calls it most. Totals serve only to rank the nodes.
export function callGraphTree(selection: Selection): Tree {
  const { run } = selection;
  const self = new Float64Array(run.routines.length);
  run.stacks.places.forEach((place, stack) => {
    add(self, at(at(run.places, place).frames, 0)[0], at(selection.own, stack));
  });
  const calls = run.calls.filter(([from, to]) => selection.shows(from) && selection.shows(to));
  const callsFrom = new Map<number, typeof calls>();
  const mainCaller = new Map<number, number>();
  for (const call of calls.toSorted((a, b) => a[2] - b[2])) {
    obtain(callsFrom, call[0], () => []).push(call);
    if (call[0] !== call[1]) mainCaller.set(call[1], call[0]);
  }
  const tree: Tree = [];
  const root = addNode(tree, undefined, -1, "all");
  const isOpened = new Set<number>();
  const grow = (top: number) => {
    const queue = [addRoutine(tree, root, selection, top)];
    at(queue, 0).calls = at(run.routines, top).calls ?? 0;
    isOpened.add(top);
    for (const node of queue) {
      node.self = node.total = at(self, node.key);
      for (const [, callee, count] of callsFrom.get(node.key) ?? []) {
        const child = addRoutine(tree, node, selection, callee);
        child.calls = count;
        child.self = at(self, callee);
        if (isOpened.has(callee) || mainCaller.get(callee) !== node.key) continue;
        isOpened.add(callee);
        queue.push(child);
      }
    }
  };
  const tops = [...self.keys()].filter((routine) => self[routine] && selection.shows(routine));
  for (const routine of tops) {
    // Climbs to a function that nothing calls, or once round a cycle.
    const seen = new Set<number>();
    let top = routine;
    for (; !isOpened.has(top) && !seen.has(top); top = mainCaller.get(top) ?? top) seen.add(top);
    if (!isOpened.has(top)) grow(top);
  }
  return addUp(tree);
}

export function traceTree(trace: Trace): Tree {
  const tree: Tree = [];
  const root = addNode(tree, undefined, -1, "all");
  for (const [parent, name, calls, total, self] of trace.calls) {
    const node = addNode(
      tree,
      at(tree, parent + 1),
      name,
      trace.names[name] ?? "(muted or unknown)",
    );
    Object.assign(node, { calls: name < 0 ? Number.NaN : calls, total, self });
    if (parent < 0) root.total += total;
  }
  return sorted(tree);
}

// In preorder. `enter` says whether to go on to the children.
export function walk(
  root: TreeNode,
  enter: (node: TreeNode) => boolean,
  leave?: (node: TreeNode) => void,
): void {
  const trail = enter(root) ? [{ node: root, next: 0 }] : [];
  for (let last = trail.at(-1); last; last = trail.at(-1)) {
    const child = last.node.children[last.next++];
    if (child) {
      if (enter(child)) trail.push({ node: child, next: 0 });
    } else {
      leave?.(last.node);
      trail.pop();
    }
  }
}

// The cost of the calls between a function and each caller or callee, nested ones counted once.
export function neighbours(tree: Tree, key: number, side: "callers" | "callees") {
  const costs = new Map<number, number>();
  const open = new Map<number, number>();
  const other = (node: TreeNode) => {
    if (side === "callers") return node.key === key ? (node.parent?.key ?? -1) : -1;
    return node.parent?.key === key ? node.key : -1;
  };
  const enter = (node: TreeNode) => {
    const found = other(node);
    if (found >= 0 && !open.get(found)) addTo(costs, found, node.total);
    if (found >= 0) addTo(open, found, 1);
    return true;
  };
  walk(at(tree, 0), enter, (node) => addTo(open, other(node), -1));
  return costs;
}

export function costliestCall(tree: Tree, key: number | undefined): TreeNode | undefined {
  return greatest(
    tree.filter((node) => node.key === key),
    (node) => node.total,
  );
}

// Follows the callees that have nearly all of the node's cost, until `stop`.
export function endOfRelay(node: TreeNode, stop?: TreeNode): TreeNode {
  let end = node;
  while (end !== stop && node.total && (end.children[0]?.total ?? 0) >= 0.97 * node.total)
    end = at(end.children, 0);
  return end;
}

// From the root down to the node.
export function pathTo(node: TreeNode): TreeNode[] {
  const path = [];
  for (let step: TreeNode | undefined = node; step; step = step.parent) path.push(step);
  return path.reverse();
}
