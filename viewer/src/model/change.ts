// One recording against an earlier one. As in `hone report --diff`, functions pair off by their names
// and their files' names, and a change is a share of all the cost before.
import { baseName } from "../format";
import type { Run } from "../schema";
import { addTo, at, obtain } from "./lists";
import { modulePath } from "./run";
import type { Selection } from "./selection";
import { tally } from "./tally";
import { stackTree, type Tree } from "./tree";

export function identity(run: Run, routine: number): string {
  return `${baseName(modulePath(run, routine))} ${at(run.routines, routine).name}`;
}

export function selfByIdentity(selection: Selection): Map<string, number> {
  const costs = new Map<string, number>();
  for (const item of tally(selection, "function"))
    addTo(costs, identity(selection.run, item.frame[0]), item.self);
  return costs;
}

// By node: the change in the total cost of its path.
export function changesOf(tree: Tree, run: Run, before: Selection): Float64Array {
  const paths = new Map<string, number>();
  const costs = new Map<number, number>();
  const number = (nodes: Tree, of: Run, sign: number) => {
    const found = new Int32Array(nodes.length);
    for (const { id, parent, key, total } of nodes) {
      const path = parent ? `${found[parent.id]} ${identity(of, key)}` : "";
      found[id] = obtain(paths, path, () => paths.size);
      addTo(costs, at(found, id), sign * total);
    }
    return found;
  };
  number(stackTree(before), before.run, -1);
  return Float64Array.from(number(tree, run, 1), (path) => (costs.get(path) ?? 0) / before.total);
}
