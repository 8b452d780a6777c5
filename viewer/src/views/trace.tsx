import { useMemo } from "preact/hooks";
import { plural, time } from "../format";
import { at, largest } from "../model/lists";
import {
  longestNamed,
  rowsOf,
  type Span,
  spanEnding,
  type Track,
  tracksOf,
} from "../model/timeline";
import { Choice, FileChoice, Notes, type ViewProps } from "../parts/basics";
import type { Route } from "../route";
import type { Trace } from "../schema";
import { TraceLead } from "./trace-lead";
import { Summaries } from "./trace-tables";
import { Timeline, windowAround } from "./trace-timeline";

// A little more than a laptop shows.
const ROWS_IN_VIEW = 32;

function chosenSpan(route: Route, tracks: Track[]): Span | undefined {
  const track = tracks[route.index("track", tracks) ?? -1];
  const index = track && route.index("span", track.lane.gaps);
  return track && index !== undefined ? { track, index } : undefined;
}

function detailNote(trace: Trace): string[] {
  if (!trace.resolution) return [];
  return [
    `To keep the page small, spans that fit together within ${time(trace.resolution)} are drawn ` +
      "as one. The tables are exact. For every span of a shorter time: " +
      `hone view ${trace.path} --from SECONDS --to SECONDS`,
  ];
}

export function TraceView({ page, route }: ViewProps) {
  const trace = at(page.traces, route.index("trace", page.traces) ?? 0);
  const tracks = useMemo(() => tracksOf(trace), [trace]);
  const name = route.text("name");
  // Tells a function from its namesakes.
  const call = route.index("call", trace.names);
  const isWanted = (found: number) => trace.names[found] === name && found === (call ?? found);
  const [tid, ends] = [route.number("tid"), route.number("ends")];
  const named = useMemo(() => {
    if (tid !== undefined && ends !== undefined) return spanEnding(trace, tracks, tid, ends);
    return name ? longestNamed(tracks, isWanted) : undefined;
  }, [tracks, name, call, tid, ends]);
  const chosen = named ?? chosenSpan(route, tracks);
  const deepest = largest(tracks, ({ lane }) => lane.depth + 1);
  const fitting = useMemo(
    () => [64, 16, 8, 4].find((n) => rowsOf(trace, tracks, n).length <= ROWS_IN_VIEW) ?? 3,
    [tracks],
  );
  const needed = chosen ? chosen.track.lane.depth + 1 : 0;
  const depth = Math.min(deepest, Math.max(needed, route.number("depth") ?? fitting));
  const rows = useMemo(() => rowsOf(trace, tracks, depth), [tracks, depth]);
  const depths = [...new Set([1, 2, 4, 8, 16, 64, depth, deepest])]
    .filter((n) => n <= deepest)
    .sort((a, b) => a - b)
    .map((n) => ({
      label: n === deepest ? `all ${n}` : `${n} of ${deepest}`,
      href: route.with({ depth: n }),
      isChosen: n === depth,
    }));
  const facts = [
    trace.command,
    `${plural(trace.spanCount, "span")} in ${time(trace.end - trace.start)}`,
    plural(trace.threads.length, "thread"),
  ];
  const missing = name && !named ? [`No span of ${name} is drawn by itself.`] : [];
  return (
    <>
      <div class="bar">
        <FileChoice route={route} name="trace" files={page.traces} />
        {deepest > 1 && <Choice label="Levels of calls" options={depths} />}
        <span class="faint">{facts.filter(Boolean).join(" · ")}</span>
      </div>
      <TraceLead trace={trace} route={route} />
      <Notes notes={[...trace.notes, ...missing]} />
      <Notes notes={detailNote(trace)} />
      <section class="panel" aria-label="Timeline">
        <Timeline
          key={trace.path}
          {...{ trace, route, rows, chosen }}
          home={named ? windowAround(named) : trace}
        />
      </section>
      <Summaries trace={trace} route={route} tracks={tracks} />
    </>
  );
}
