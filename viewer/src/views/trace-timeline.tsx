// Panning, zooming and pointing on the timeline.
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { bytes, count, moment, time } from "../format";
import { at, clamp, firstAbove } from "../model/lists";
import { threadName } from "../model/run";
import { type Row, type Span, spanAt } from "../model/timeline";
import { useSize } from "../parts/basics";
import { go, type Route, replace, without } from "../route";
import type { Trace } from "../schema";
import { AXIS, MARGIN, paint, ROW } from "./trace-canvas";

const SHORTEST_WINDOW = 100;

type Window = [from: number, to: number];

export function windowAround({ track, index }: Span): { start: number; end: number } {
  const [start, end] = [at(track.starts, index), at(track.ends, index)];
  const margin = Math.max(SHORTEST_WINDOW, Math.round((end - start) / 2));
  return { start: start - margin, end: end + margin };
}

function SpanFacts({ trace, route, span }: { trace: Trace; route: Route; span: Span }) {
  const { index, track } = span;
  const { lane } = track;
  const name = at(trace.names, at(lane.names, index));
  const [length, merged] = [at(lane.lengths, index), at(lane.counts, index)];
  const holder = trace.threads[lane.holders?.[index] ?? -1];
  const remark = trace.names[lane.remarks?.[index] ?? -1];
  const value = lane.values?.[index] ?? 0;
  if (lane.kind === "counter")
    return (
      <>
        <span class="name">{name}</span> = {count(value)} at {moment(at(track.starts, index), 1000)}
        {merged > 1 && `, the first of ${count(merged)} merged`}
      </>
    );
  return (
    <>
      {time(length)} from {moment(at(track.starts, index), length / 10)} ·{" "}
      {merged > 1 && `${count(merged)} merged, the longest being `}
      {lane.kind === "lock" && "waited for "}
      {lane.kind === "call" ? (
        <a href={route.to("flow", { q: name })}>{name}</a>
      ) : (
        <span class="name">{name}</span>
      )}
      {holder && ` · held by ${threadName(holder)}`}
      {remark && (holder ? ` in ${remark}` : ` · failed: ${remark}`)}
      {holder && merged === 1 && value < 0.95 * length && ` for ${time(value)} of it`}
      {lane.kind === "io" && value > 0 && ` · ${bytes(value)}`}
    </>
  );
}

// The window moves at once, and reaches the address when it comes to rest.
function useWindow({ trace, route, home }: Props) {
  const whole = Math.max(SHORTEST_WINDOW, trace.end - trace.start);
  const fit = ([from, to]: Window): Window => {
    const length = clamp(to - from, SHORTEST_WINDOW, whole);
    const start = clamp(from, trace.start, trace.start + whole - length);
    return [start, start + length];
  };
  const asked: Window = [route.number("start") ?? home.start, route.number("end") ?? home.end];
  const [moved, setMoved] = useState<Window>();
  useEffect(() => {
    if (!moved) return undefined;
    const timer = setTimeout(() => {
      replace(route.with({ start: Math.round(moved[0]), end: Math.round(moved[1]) }));
      setMoved(undefined);
    }, 250);
    return () => clearTimeout(timer);
  }, [moved, route]);
  useLayoutEffect(() => setMoved(undefined), asked);
  const move = (change: (window: Window) => Window) =>
    setMoved((last) => fit(change(last ?? fit(asked))));
  return {
    window: moved ?? fit(asked),
    pan: (share: number) =>
      move(([from, to]) => [from + share * (to - from), to + share * (to - from)]),
    zoom: (factor: number, around = 0.5) =>
      move(([from, to]) => {
        const length = clamp((to - from) * factor, SHORTEST_WINDOW, whole);
        const start = from + around * (to - from - length);
        return [start, start + length];
      }),
  };
}

interface Props {
  trace: Trace;
  route: Route;
  rows: Row[];
  chosen: Span | undefined;
  // What to show until the address says otherwise.
  home: { start: number; end: number };
}

export function Timeline(props: Props) {
  const { trace, route, rows, chosen } = props;
  const box = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const drag = useRef<{ x: number; y: number; distance: number } | undefined>(undefined);
  const { width, height } = useSize(box);
  const [scroll, setScroll] = useState(0);
  const [pointed, setPointed] = useState<Span>();
  const { window, pan, zoom } = useWindow(props);
  const [from, to] = window;
  const plotWidth = width - MARGIN;
  const matches = useMemo(
    () => (route.query ? trace.names.map((name) => route.matches(name)) : undefined),
    [trace, route.query],
  );
  useLayoutEffect(() => {
    if (canvas.current)
      paint(canvas.current, { trace, rows, from, to, width, height, scroll, chosen, matches });
  });
  useLayoutEffect(() => {
    const top = rows.findIndex((row) => row.track && row.track === chosen?.track) * ROW;
    if (box.current && top >= 0 && (top < scroll || top > scroll + box.current.clientHeight - AXIS))
      box.current.scrollTop = top - 2 * ROW;
  }, [chosen?.track]);

  const choose = (
    span: Span | undefined,
    shown = { start: Math.round(from), end: Math.round(to) },
  ) =>
    go(
      route.with({
        ...without(["name", "tid", "ends"]),
        track: span?.track.id,
        span: span?.index,
        ...shown,
      }),
    );
  // Goes along a row, or to the same time in another.
  const step = (rowsBy: number, spansBy: number) => {
    const tracks = rows.flatMap(({ track }) => track ?? []);
    const track = tracks[chosen ? tracks.indexOf(chosen.track) + rowsBy : 0];
    if (!track) return;
    const start = chosen ? at(chosen.track.starts, chosen.index) : from;
    const near =
      chosen?.track === track ? chosen.index + spansBy : firstAbove(track.ends, start - 1);
    const span = { track, index: clamp(near, 0, track.starts.length - 1) };
    const isSeen = at(track.ends, span.index) >= from && at(track.starts, span.index) <= to;
    choose(span, isSeen ? undefined : windowAround(span));
  };
  const keys: Record<string, () => void> = {
    n: () => step(0, 1),
    p: () => step(0, -1),
    j: () => step(1, 0),
    k: () => step(-1, 0),
    ArrowLeft: () => pan(-0.2),
    ArrowRight: () => pan(0.2),
    "+": () => zoom(0.5),
    "=": () => zoom(0.5),
    "-": () => zoom(2),
    "0": () => zoom(Number.MAX_SAFE_INTEGER),
  };
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const isTyping = event.target instanceof Element && event.target.matches("input, select");
      if (!isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) keys[event.key]?.();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  const shareAt = (event: MouseEvent) => (event.offsetX - MARGIN) / plotWidth;
  const spanUnder = (event: MouseEvent) => {
    const track = rows[Math.floor((event.offsetY - AXIS + scroll) / ROW)]?.track;
    if (!track || event.offsetX < MARGIN || event.offsetY < AXIS) return undefined;
    const pointedAt = from + shareAt(event) * (to - from);
    if (track.lane.kind !== "counter")
      return spanAt(track, pointedAt, (2 * (to - from)) / plotWidth);
    const index = firstAbove(track.starts, pointedAt) - 1;
    return index < 0 ? undefined : { track, index };
  };
  const onPointerMove = (event: PointerEvent) => {
    const last = drag.current;
    if (!last) return setPointed(spanUnder(event));
    const [dx, dy] = [last.x - event.clientX, last.y - event.clientY];
    drag.current = {
      x: event.clientX,
      y: event.clientY,
      distance: last.distance + Math.hypot(dx, dy),
    };
    box.current?.scrollBy(0, dy);
    return pan(dx / plotWidth);
  };
  const onPointerUp = (event: PointerEvent) => {
    if (drag.current && drag.current.distance < 4) choose(spanUnder(event));
    drag.current = undefined;
  };
  const onWheel = (event: WheelEvent) => {
    if (event.ctrlKey || event.metaKey)
      zoom(1.005 ** clamp(event.deltaY, -100, 100), shareAt(event));
    else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX / plotWidth);
    else return;
    event.preventDefault();
  };
  const told = pointed ?? chosen;
  return (
    <>
      <div class="scroll" ref={box} onScroll={(event) => setScroll(event.currentTarget.scrollTop)}>
        <div style={{ height: `${Math.max(height, AXIS + rows.length * ROW)}px` }}>
          <canvas
            ref={canvas}
            class="timeline"
            style={{ width: `${width}px`, height: `${height}px` }}
            onPointerDown={(event) => {
              event.currentTarget.setPointerCapture(event.pointerId);
              drag.current = { x: event.clientX, y: event.clientY, distance: 0 };
            }}
            onPointerLeave={() => setPointed(undefined)}
            onDblClick={() => told && go(route.with(windowAround(told)))}
            {...{ onPointerMove, onPointerUp, onWheel }}
          />
        </div>
      </div>
      <div class="status with-tools">
        <output aria-label="Span">
          {told ? (
            <SpanFacts trace={trace} route={route} span={told} />
          ) : (
            "Drag to pan. Ctrl with the wheel, or a double click, zooms. A line joins a wait to the lock's holder."
          )}
        </output>
        <output aria-label="Window">{time(Math.round(to - from))} shown</output>
        <button type="button" aria-label="Zoom in" onClick={keys["+"]}>
          +
        </button>
        <button type="button" aria-label="Zoom out" onClick={keys["-"]}>
          −
        </button>
        <button type="button" onClick={keys["0"]}>
          Whole
        </button>
      </div>
    </>
  );
}
