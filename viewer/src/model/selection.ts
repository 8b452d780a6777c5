// The part of a run that the filters let through, summed by stack.
import { FILTER_KEYS, type Route } from "../route";
import type { Run } from "../schema";
import { add, at, sum } from "./lists";

export interface Selection {
  run: Run;
  total: number;
  samples: number;
  // By stack: what ended there, and that with all that it called.
  own: Float64Array;
  ownSamples: Float64Array;
  inclusive: Float64Array;
  // By stack: the part of `inclusive` that was not running.
  waiting: Float64Array;
  byState: Float64Array;
  // Of the code in the chosen language.
  byThread: { self: number; total: number; samples: number; waiting: number }[];
  // Whether some of the run is left out, so that counts of the whole do not apply.
  isPartial: boolean;
  // Also outside the chosen time.
  bySlice: Float64Array;
  // Whether the routine is in the chosen language.
  shows(routine: number): boolean;
}

// By stack: 2 if the code that runs there is shown, 1 if only some caller is.
function visibility({ run, shows }: Selection): Uint8Array {
  const levels = new Uint8Array(run.stacks.places.length);
  run.stacks.places.forEach((place, stack) => {
    const { frames } = at(run.places, place);
    const distance = at(run.stacks.callers, stack);
    const isWithin =
      frames.some(([routine]) => shows(routine)) || (distance && levels[stack - distance]);
    levels[stack] = shows(at(frames, frames.length - 1)[0]) ? 2 : isWithin ? 1 : 0;
  });
  return levels;
}

function addToCallers(run: Run, costs: Float64Array): void {
  for (let stack = costs.length - 1; stack >= 0; stack--) {
    const distance = at(run.stacks.callers, stack);
    if (distance) add(costs, stack - distance, at(costs, stack));
  }
}

export function select(run: Run, route: Route): Selection {
  const { cells, stacks, threads } = run;
  const language = route.text("language");
  const selection: Selection = {
    run,
    total: 0,
    samples: 0,
    own: new Float64Array(stacks.places.length),
    ownSamples: new Float64Array(stacks.places.length),
    inclusive: new Float64Array(stacks.places.length),
    waiting: new Float64Array(stacks.places.length),
    byState: new Float64Array(run.states.length),
    byThread: threads.map(() => ({ self: 0, total: 0, samples: 0, waiting: 0 })),
    isPartial: false,
    bySlice: new Float64Array(run.sliceCount),
    shows: (routine) => !language || at(run.routines, routine).language === language,
  };
  const process = route.index("process", run.processes);
  const only = route.index("thread", threads);
  const from = route.number("from") ?? 0;
  const to = route.number("to") ?? run.sliceCount;
  const asked = run.states.length ? route.text("state") : undefined;
  const isWanted = run.states.map((name, i) => name === asked || (asked === "waiting" && i > 0));
  const levels = language ? visibility(selection) : new Uint8Array(stacks.places.length).fill(2);
  cells.stacks.forEach((stack, i) => {
    const thread = at(cells.threads, i);
    if (only !== undefined && thread !== only) return;
    if (process !== undefined && at(threads, thread).process !== process) return;
    const state = at(cells.states, i);
    if (asked && !isWanted[state]) return;
    const slice = at(cells.slices, i);
    const weight = at(cells.weights, i);
    const samples = at(cells.samples, i);
    add(selection.bySlice, slice, weight);
    if (slice < from || slice >= to) return;
    add(selection.own, stack, weight);
    add(selection.ownSamples, stack, samples);
    add(selection.byState, state, weight);
    if (state) add(selection.waiting, stack, weight);
    const ofThread = at(selection.byThread, thread);
    if (levels[stack]) ofThread.total += weight;
    if (levels[stack] && state) ofThread.waiting += weight;
    if (levels[stack] === 2) ofThread.self += weight;
    if (levels[stack] === 2) ofThread.samples += samples;
    selection.total += weight;
    selection.samples += samples;
  });
  selection.isPartial =
    run.isPartial || selection.samples < sum(cells.samples, (samples) => samples);
  selection.inclusive.set(selection.own);
  addToCallers(run, selection.inclusive);
  addToCallers(run, selection.waiting);
  return selection;
}

let latest: { key: string; selection: Selection } | undefined;

// The views share it, and with it their sums.
export function selectionOf(run: Run, route: Route): Selection {
  const key = FILTER_KEYS.map((name) => route.text(name)).join();
  if (latest?.key !== key || latest.selection.run !== run)
    latest = { key, selection: select(run, route) };
  return latest.selection;
}
