// One recording against an earlier one, as in `hone report --diff`: a change is a share of all the
// cost before, and the number of samples is taken to be Poisson's.
import type { Run } from "../schema";
import { at, obtain } from "./lists";
import type { Selection } from "./selection";
import { tally } from "./tally";
import { stackTree, type Tree } from "./tree";

interface Side {
  weight: number;
  samples: number;
}

export interface Pair {
  name: string;
  // In the later recording, if it has the function.
  routine: number | undefined;
  sides: [before: Side, after: Side];
}

function identity(run: Run, routine: number): string {
  const { name, pairing } = at(run.routines, routine);
  return pairing ?? name;
}

const noCosts = (): Pair["sides"] => [
  { weight: 0, samples: 0 },
  { weight: 0, samples: 0 },
];

export const difference = ([before, after]: Pair["sides"]) => after.weight - before.weight;

export function margin(sides: Pair["sides"]): number {
  const variance = ({ weight, samples }: Side) => (samples ? (weight * weight) / samples : 0);
  return 1.96 * Math.sqrt(variance(sides[0]) + variance(sides[1]));
}

export const isClear = (sides: Pair["sides"]) => Math.abs(difference(sides)) > margin(sides);

export function pairFunctions(before: Selection, after: Selection): Pair[] {
  const pairs = new Map<string, Pair>();
  [before, after].forEach((selection, side) => {
    for (const { frame, self, samples } of tally(selection, "function")) {
      const pair = obtain(pairs, identity(selection.run, frame[0]), () => ({
        name: at(selection.run.routines, frame[0]).name,
        routine: undefined,
        sides: noCosts(),
      }));
      if (side) pair.routine ??= frame[0];
      at(pair.sides, side).weight += self;
      at(pair.sides, side).samples += samples;
    }
  });
  return [...pairs.values()];
}

// By node: the change in the total cost of its path, or 0 if chance could explain it.
export function changesOf(tree: Tree, after: Selection, before: Selection): Float64Array {
  const paths = new Map<string, number>();
  const costs = new Map<number, Pair["sides"]>();
  const number = (nodes: Tree, of: Selection, side: number) => {
    const found = new Int32Array(nodes.length);
    for (const { id, parent, key, total } of nodes) {
      const path = parent ? `${found[parent.id]} ${identity(of.run, key)}` : "";
      found[id] = obtain(paths, path, () => paths.size);
      const cost = at(obtain(costs, at(found, id), noCosts), side);
      cost.weight += total;
      cost.samples += (total * of.samples) / of.total;
    }
    return found;
  };
  number(stackTree(before), before, 0);
  return Float64Array.from(number(tree, after, 1), (path) => {
    const sides = obtain(costs, path, noCosts);
    return isClear(sides) ? difference(sides) / before.total : 0;
  });
}
