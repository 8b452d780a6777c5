// The bar above the views of a run: which file, and which language, threads and time.
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { moment, plural } from "../format";
import { at, clamp, largest } from "../model/lists";
import { threadName } from "../model/run";
import { type Selection, selectionOf } from "../model/selection";
import { type Changes, go, type Route } from "../route";
import type { Page } from "../schema";
import { Choice, FileChoice, Notes } from "./basics";

// Nodes are numbered afresh for each selection.
const refilter = (route: Route, changes: Changes) =>
  route.with({ ...changes, node: undefined, root: undefined });

export function useRun(page: Page, route: Route): Selection {
  return selectionOf(at(page.runs, route.index("run", page.runs) ?? 0), route);
}

interface Props {
  page: Page;
  route: Route;
  selection: Selection;
}

function TimeStrip({ route, selection: { run, bySlice } }: Props) {
  const [drag, setDrag] = useState<[number, number]>();
  const slices = run.sliceCount;
  const from = drag ? Math.min(...drag) : (route.number("from") ?? 0);
  const to = drag ? Math.max(...drag) + 1 : (route.number("to") ?? slices);
  const peak = largest(bySlice, (weight) => weight) || 1;
  const step = run.duration / slices;
  const sliceAt = (event: PointerEvent) => {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    return clamp(Math.floor(((event.clientX - box.left) / box.width) * slices), 0, slices - 1);
  };
  const choose = (first: number, end: number) =>
    go(refilter(route, { from: first || undefined, to: end < slices ? end : undefined }));
  const onKey = (event: KeyboardEvent) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && event.shiftKey) choose(from, clamp(to + by, from + 1, slices));
    else if (by) choose(clamp(from + by, 0, to - 1), to);
  };
  return (
    <span class="choice time">
      <span>Time</span>
      <button
        type="button"
        class="strip"
        aria-label="Time range"
        title="Drag to choose a time. ← → move its start, and with Shift its end."
        onKeyDown={onKey}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setDrag([sliceAt(event), sliceAt(event)]);
        }}
        onPointerMove={(event) => drag && setDrag([drag[0], sliceAt(event)])}
        onPointerUp={() => {
          choose(from, to);
          setDrag(undefined);
        }}
      >
        {[...bySlice].map((weight, i) => (
          <i
            key={i}
            class={i >= from && i < to ? "within" : ""}
            style={{ height: `${(100 * weight) / peak}%` }}
          />
        ))}
      </button>
      <output>
        {moment(run.start + from * step, step)} to {moment(run.start + to * step, step)}
      </output>
      {to - from < slices && (
        <a href={refilter(route, { from: undefined, to: undefined })}>whole run</a>
      )}
    </span>
  );
}

const LANGUAGES = [
  ["all", undefined],
  ["Fortran", "fortran"],
  ["C and C++", "c"],
  ["other", "other"],
] as const;

export function Filters(props: Props & { children?: ComponentChildren }) {
  const { page, route, selection } = props;
  const { run } = selection;
  const option = (key: string, label: string, value?: string | number, more?: Changes) => ({
    label,
    href: refilter(route, { [key]: value, ...more }),
    isChosen: route.text(key) === value?.toString(),
  });
  const process = route.index("process", run.processes);
  const sampled = useMemo(() => [...new Set(run.cells.threads)].sort((a, b) => a - b), [run]);
  const threads = sampled
    .filter((i) => process === undefined || at(run.threads, i).process === process)
    .map((i) => option("thread", threadName(at(run.threads, i)), i));
  const processes = [...new Set(sampled.map((i) => at(run.threads, i).process))].map((i) => {
    const { name, pid } = at(run.processes, i);
    return option("process", threadName({ name, tid: pid }), i, { thread: undefined });
  });
  const idle = run.idleThreads
    ? [
        `The waits of ${plural(run.idleThreads, "idle thread")} are left out: one of each pool stands for all. --idle keeps them.`,
      ]
    : [];
  return (
    <>
      <div class="bar">
        <FileChoice route={route} name="run" files={page.runs} />
        {processes.length > 1 && (
          <Choice label="Process" options={[option("process", "all"), ...processes]} />
        )}
        {sampled.length > 1 && (
          <Choice label="Thread" options={[option("thread", "all"), ...threads]} />
        )}
        {run.states.length > 0 && (
          <Choice
            label="State"
            options={[
              option("state", "all"),
              ...["running", "waiting", ...run.states.slice(1)].map((name) =>
                option("state", name, name),
              ),
            ]}
          />
        )}
        <Choice
          label="Language"
          options={LANGUAGES.map(([label, value]) => option("language", label, value))}
        />
        {run.sliceCount > 1 && <TimeStrip {...props} />}
        {props.children}
      </div>
      <Notes notes={[...run.notes, ...idle]} />
    </>
  );
}
