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

export function rowsOf(tracks: Track[], depth: number): Row[] {
  return tracks
    .filter(({ lane }) => lane.kind !== "call" || lane.depth < depth)
    .flatMap((track, i, shown) => {
      const { thread } = track;
      return shown[i - 1]?.thread === thread ? { thread, track } : [{ thread }, { thread, track }];
    });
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
