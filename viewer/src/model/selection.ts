// The part of a run that the filters let through, summed by stack.
import { useMemo } from "preact/hooks";
import { FILTER_KEYS, type Route } from "../route";
import type { Run } from "../schema";
import { add, at } from "./lists";

export interface Selection {
  run: Run;
  total: number;
  samples: number;
  // By stack: what ended there, and that with all that it called.
  own: Float64Array;
  ownSamples: Float64Array;
  inclusive: Float64Array;
  byThread: Float64Array;
  samplesByThread: Float64Array;
  // Also outside the chosen time.
  bySlice: Float64Array;
  // Whether the routine is in the chosen language.
  shows(routine: number): boolean;
}

function select(run: Run, route: Route): Selection {
  const { cells, stacks, threads } = run;
  const language = route.text("language");
  const selection: Selection = {
    run,
    total: 0,
    samples: 0,
    own: new Float64Array(stacks.places.length),
    ownSamples: new Float64Array(stacks.places.length),
    inclusive: new Float64Array(stacks.places.length),
    byThread: new Float64Array(threads.length),
    samplesByThread: new Float64Array(threads.length),
    bySlice: new Float64Array(run.sliceCount),
    shows: (routine) => !language || at(run.routines, routine).language === language,
  };
  const process = route.index("process", run.processes);
  const only = route.index("thread", threads);
  const from = route.number("from") ?? 0;
  const to = route.number("to") ?? run.sliceCount;
  cells.stacks.forEach((stack, i) => {
    const thread = at(cells.threads, i);
    if (only !== undefined && thread !== only) return;
    if (process !== undefined && at(threads, thread).process !== process) return;
    const slice = at(cells.slices, i);
    const weight = at(cells.weights, i);
    const samples = at(cells.samples, i);
    add(selection.bySlice, slice, weight);
    if (slice < from || slice >= to) return;
    add(selection.own, stack, weight);
    add(selection.ownSamples, stack, samples);
    add(selection.byThread, thread, weight);
    add(selection.samplesByThread, thread, samples);
    selection.total += weight;
    selection.samples += samples;
  });
  const { inclusive } = selection;
  inclusive.set(selection.own);
  for (let stack = inclusive.length - 1; stack >= 0; stack--) {
    const distance = at(stacks.callers, stack);
    if (distance) add(inclusive, stack - distance, at(inclusive, stack));
  }
  return selection;
}

export function useSelection(run: Run, route: Route): Selection {
  return useMemo(() => select(run, route), [run, ...FILTER_KEYS.map((key) => route.text(key))]);
}
