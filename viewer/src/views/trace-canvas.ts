// Draws the timeline. The work is in proportion to the pixels, however many spans there are.
import { brief, moment } from "../format";
import { at, firstAbove, largest } from "../model/lists";
import { threadName } from "../model/run";
import type { Row, Span, Track } from "../model/timeline";
import { styleValue } from "../parts/basics";
import type { LaneKind, Trace } from "../schema";

export const ROW = 17;
export const AXIS = 22;
export const MARGIN = 84;

export interface Scene {
  trace: Trace;
  rows: Row[];
  from: number;
  to: number;
  width: number;
  height: number;
  scroll: number;
  chosen: Span | undefined;
  // By name; undefined if nothing is searched for.
  matches: boolean[] | undefined;
}

const LANE_NAMES: Record<LaneKind, string> = {
  call: "calls",
  lock: "lock waits",
  io: "I/O",
  other: "other",
  user: "marks",
  counter: "counter",
};

class Painter {
  private readonly scale: number;
  private readonly colours = new Map<string, string>();
  // From a wait to the thread that held the lock longest.
  private readonly joins: { x: number; row: number; holder: number }[] = [];

  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly scene: Scene,
  ) {
    this.scale = (scene.width - MARGIN) / (scene.to - scene.from);
  }

  private colour(name: string): string {
    if (!this.colours.has(name)) this.colours.set(name, styleValue(name));
    return this.colours.get(name) ?? "";
  }

  private x(time: number): number {
    const x = MARGIN + (time - this.scene.from) * this.scale;
    return Math.min(this.scene.width + 2, Math.max(MARGIN, x));
  }

  private y(row: number): number {
    return AXIS + row * ROW - this.scene.scroll;
  }

  private fill(colour: string, x: number, y: number, width: number, height: number): void {
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillRect(x, y, width, height);
  }

  private write(colour: string, text: string, x: number, y: number, room: number): void {
    const fits = Math.floor(room / 6.7);
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillText(text.length > fits ? `${text.slice(0, fits - 1)}…` : text, x, y + 12, room);
  }

  private shade({ lane }: Track, index: number): string {
    const name = at(lane.names, index);
    if (this.scene.matches) return this.scene.matches[name] ? "match" : "grey";
    if (lane.kind !== "lock" && (lane.remarks?.[index] ?? -1) >= 0) return "worse";
    return lane.kind === "call" ? `hue-${name % 6}` : lane.kind;
  }

  // Each value holds until the next.
  private counter({ starts, lane }: Track, y: number): void {
    const { trace, from, to, matches } = this.scene;
    const values = lane.values ?? [];
    const peak = largest(values, Math.abs) || 1;
    const name = at(lane.names, 0);
    this.write("faint", at(trace.names, name), 10, y, MARGIN - 12);
    for (
      let i = Math.max(0, firstAbove(starts, from) - 1);
      i < starts.length && at(starts, i) < to;
    ) {
      const left = this.x(at(starts, i));
      const width = Math.max(1, this.x(starts[i + 1] ?? trace.end) - left);
      const height = 1 + ((ROW - 2) * Math.abs(at(values, i))) / peak;
      this.fill(matches?.[name] ? "match" : "user", left, y + ROW - 1 - height, width, height);
      if (width > 40) this.write("text", String(values[i]), left + 3, y, width - 6);
      i = Math.max(i + 1, firstAbove(starts, from + (left + width - MARGIN) / this.scale) - 1);
    }
  }

  private track(track: Track, row: number): void {
    const { trace, from, to } = this.scene;
    const { starts, ends, lane } = track;
    const y = this.y(row);
    if (lane.kind === "counter") {
      this.counter(track, y);
      return;
    }
    if (!lane.depth) this.write("faint", LANE_NAMES[lane.kind], 10, y, MARGIN - 12);
    for (let i = firstAbove(ends, from - 1); i < starts.length && at(starts, i) < to; ) {
      const left = this.x(at(starts, i));
      const width = this.x(at(ends, i)) - left;
      const name = at(lane.names, i);
      const count = at(lane.counts, i);
      const inset = count > 1 && width > 3 ? 3 : 0;
      const drawn = width > 3 ? width - 0.7 : Math.max(1, width);
      this.fill(this.shade(track, i), left, y + inset, drawn, ROW - 1 - 2 * inset);
      if (width > 30) {
        const text = count > 1 ? `${count} merged` : brief(at(trace.names, name));
        this.write("text", text, left + 3, y, width - 6);
      }
      const holder = lane.holders?.[i] ?? -1;
      if (holder >= 0 && width > 40 && count === 1) this.joins.push({ x: left + 1, row, holder });
      i = firstAbove(ends, from + (left + Math.max(1, width) - MARGIN) / this.scale, i + 1);
    }
  }

  private join(x: number, row: number, holder: number, thickness: number): void {
    const target = this.scene.rows.findIndex(({ thread }) => thread === holder);
    if (target < 0) return;
    const [from, to] = [this.y(row) + ROW / 2, this.y(target) + ROW / 2];
    this.fill("text", x - thickness / 2, Math.min(from, to), thickness, Math.abs(to - from));
    this.pen.beginPath();
    this.pen.arc(x, to, 2 + thickness, 0, 2 * Math.PI);
    this.pen.fill();
  }

  private chosen({ track, index }: Span): void {
    const row = this.scene.rows.findIndex((found) => found.track === track);
    const [start, end] = [at(track.starts, index), at(track.ends, index)];
    if (row < 0 || end < this.scene.from || start > this.scene.to) return;
    const [left, right] = [this.x(start), this.x(end)];
    this.pen.strokeStyle = this.colour("text");
    this.pen.lineWidth = 2;
    this.pen.strokeRect(left, this.y(row), right - left, ROW - 1);
    this.join(left, row, track.lane.holders?.[index] ?? -1, 2);
  }

  private axis(): void {
    const { from, to, width } = this.scene;
    const least = Math.max(1, 120 / this.scale);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    this.fill("panel", 0, 0, width, AXIS);
    for (let tick = Math.ceil(from / step); tick * step <= to; tick++) {
      this.fill("faint", this.x(tick * step), 4, 1, AXIS - 4);
      this.write("faint", moment(tick * step, step), this.x(tick * step) + 4, 2, 110);
    }
  }

  paint(): void {
    const { trace, rows, width, height, scroll, chosen } = this.scene;
    this.pen.font = `11px ${styleValue("mono")}`;
    this.fill("panel", 0, 0, width, height);
    const end = Math.min(rows.length, Math.ceil((scroll + height) / ROW));
    for (let row = Math.floor(scroll / ROW); row < end; row++) {
      const { thread, track } = at(rows, row);
      if (track) this.track(track, row);
      else {
        this.fill("ground", 0, this.y(row), width, ROW - 1);
        this.write("text", threadName(at(trace.threads, thread)), 4, this.y(row), width);
      }
    }
    for (const { x, row, holder } of this.joins) this.join(x, row, holder, 0.8);
    if (chosen) this.chosen(chosen);
    this.axis();
  }
}

export function paint(canvas: HTMLCanvasElement, scene: Scene): void {
  const pen = canvas.getContext("2d", { alpha: false });
  if (!pen || scene.width <= MARGIN) return;
  const [width, height] = [scene.width, scene.height].map((size) =>
    Math.round(size * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  new Painter(pen, scene).paint();
}
