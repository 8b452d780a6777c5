// A trace as rows of spans, ready to be searched by time.
import type { Lane, Trace } from "../schema";
import { at, firstAbove } from "./lists";

export interface Track {
  id: number;
  thread: number;
  lane: Lane;
  starts: Float64Array;
  ends: Float64Array;
}

export interface Span {
  track: Track;
  index: number;
}

// A thread's heading has no track.
export interface Row {
  thread: number;
  track?: Track;
}

export function tracksOf(trace: Trace): Track[] {
  const tracks: Track[] = [];
  for (const [thread, { lanes }] of trace.threads.entries()) {
    for (const lane of lanes) {
      const starts = new Float64Array(lane.gaps.length);
      const ends = new Float64Array(lane.gaps.length);
      lane.gaps.forEach((gap, i) => {
        starts[i] = (ends[i - 1] ?? 0) + gap;
        ends[i] = at(starts, i) + at(lane.lengths, i);
      });
      tracks.push({ id: tracks.length, thread, lane, starts, ends });
    }
  }
  return tracks;
}

export function rowsOf(trace: Trace, tracks: Track[], depth: number): Row[] {
  const rows = trace.threads.map((_, thread): Row[] => [{ thread }]);
  for (const track of tracks)
    if (track.lane.kind !== "call" || track.lane.depth < depth)
      at(rows, track.thread).push({ thread: track.thread, track });
  return rows.flat();
}

// The wait or the operation of a thread that ends at this time, or the merged span that holds it.
export function spanEnding(
  trace: Trace,
  tracks: Track[],
  tid: number,
  end: number,
): Span | undefined {
  const found = tracks
    .filter(
      ({ thread, lane }) =>
        at(trace.threads, thread).tid === tid && /lock|io|other/.test(lane.kind),
    )
    .flatMap((track) => spanAt(track, end - 0.5, 0) ?? []);
  return found.find(({ track, index }) => track.ends[index] === end) ?? found[0];
}

// The span that comes within `slack` of the time.
export function spanAt(track: Track, time: number, slack: number): Span | undefined {
  const exact = firstAbove(track.ends, time);
  const index =
    (track.starts[exact] ?? time + 1) <= time ? exact : firstAbove(track.ends, time - slack);
  return (track.starts[index] ?? Number.POSITIVE_INFINITY) <= time + slack
    ? { track, index }
    : undefined;
}

export function longestNamed(
  tracks: Track[],
  isWanted: (name: number) => boolean,
): Span | undefined {
  let best: Span | undefined;
  let longest = -1;
  for (const track of tracks) {
    track.lane.names.forEach((found, index) => {
      if (at(track.lane.lengths, index) <= longest || !isWanted(found)) return;
      longest = at(track.lane.lengths, index);
      best = { track, index };
    });
  }
  return best;
}
