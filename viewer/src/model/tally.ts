// Self and total cost of a selection, by one grouping and within a scope.
import type { Frame, Place } from "../schema";
import { at, obtain } from "./lists";
import { hostOf, loopsAround } from "./run";
import type { Selection } from "./selection";

export type CodeGrouping = "module" | "function" | "loop" | "line" | "instruction";

export interface Scope {
  module?: number | undefined;
  routine?: number | undefined;
  loop?: number | undefined;
  file?: number | undefined;
  line?: number | undefined;
}

export interface Cost {
  self: number;
  total: number;
  samples: number;
  // Of the total.
  waiting: number;
}

export interface Item extends Cost {
  // The first place that it was met at.
  place: Place;
  frame: Frame;
  // The module, routine or loop; or a key made for the line, the instruction, or a function's code
  // outside its loops.
  key: number | string;
  // How many times it is on the stack being visited.
  open: number;
}

interface Path {
  items: Item[];
  // The one whose own code the place is.
  owner: Item | undefined;
}

const NOWHERE: Path = { items: [], owner: undefined };

function framesWithin({ run, shows }: Selection, scope: Scope, place: Place): Frame[] {
  if (scope.module !== undefined && at(run.routines, hostOf(place)).module !== scope.module)
    return [];
  if (scope.loop !== undefined && !loopsAround(run.loops, place.loop).includes(scope.loop))
    return [];
  return place.frames.filter(
    ([routine, file, line]) =>
      shows(routine) &&
      routine === (scope.routine ?? routine) &&
      file === (scope.file ?? file) &&
      line === (scope.line ?? line),
  );
}

function pathFinder(
  selection: Selection,
  by: CodeGrouping,
  scope: Scope,
  all: Map<Item["key"], Item>,
) {
  const { run } = selection;
  const hasLoops = new Set(by === "loop" ? run.loops.map((loop) => loop.routine) : []);
  return (place: Place): Path => {
    const frames = framesWithin(selection, scope, place);
    const inner = frames.at(-1);
    if (!inner) return NOWHERE;
    const item = (key: Item["key"], frame = inner) =>
      obtain(all, key, () => ({
        key,
        place,
        frame,
        self: 0,
        total: 0,
        samples: 0,
        waiting: 0,
        open: 0,
      }));
    if (by === "function" || by === "line") {
      const items = frames.map((frame) => item(by === "line" ? frame.join() : frame[0], frame));
      return { items, owner: inner === place.frames.at(-1) ? items.at(-1) : undefined };
    }
    const { module } = at(run.routines, inner[0]);
    if (module < 0) return NOWHERE;
    const host = hostOf(place);
    if (scope.routine === undefined && !selection.shows(host)) return NOWHERE;
    if (by === "loop" && place.loop < 0) {
      const fn = scope.routine ?? host;
      const frame = frames.find(([routine]) => routine === fn);
      if (scope.routine === undefined && !hasLoops.has(fn)) return NOWHERE;
      const rest = item(`outside ${fn}`, frame);
      return { items: [rest], owner: rest };
    }
    const keys: Item["key"][] =
      by === "loop"
        ? loopsAround(run.loops, place.loop)
        : [by === "module" ? module : `${module} ${place.address} ${host}`];
    const items = keys.map((key) => item(key));
    return { items, owner: items[0] };
  };
}

// A stack counts once towards an item's total, however often the item is on it.
function addUp(selection: Selection, by: CodeGrouping, scope: Scope): Item[] {
  const { run, inclusive, own, ownSamples } = selection;
  const all = new Map<Item["key"], Item>();
  const findPath = pathFinder(selection, by, scope, all);
  const paths = new Array<Path | undefined>(run.places.length);
  const trail: { stack: number; path: Path }[] = [];
  run.stacks.places.forEach((place, stack) => {
    const weight = at(inclusive, stack);
    if (!weight) return;
    const distance = at(run.stacks.callers, stack);
    const caller = distance ? stack - distance : -1;
    for (let last = trail.at(-1); last && last.stack > caller; last = trail.at(-1)) {
      for (const item of last.path.items) item.open--;
      trail.pop();
    }
    paths[place] ??= findPath(at(run.places, place));
    const path = paths[place];
    if (path === NOWHERE) return;
    trail.push({ stack, path });
    for (const item of path.items) {
      if (item.open++ > 0) continue;
      item.total += weight;
      item.waiting += at(selection.waiting, stack);
    }
    if (path.owner) {
      path.owner.self += at(own, stack);
      path.owner.samples += at(ownSamples, stack);
    }
  });
  return [...all.values()];
}

const tallies = new WeakMap<Selection, Map<string, Item[]>>();

export function tally(selection: Selection, by: CodeGrouping, scope: Scope = {}): Item[] {
  const known = tallies.get(selection) ?? new Map<string, Item[]>();
  tallies.set(selection, known);
  return [...obtain(known, by + JSON.stringify(scope), () => addUp(selection, by, scope))];
}
