import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { change, count, percent, real, short, time } from "../format";
import { at, clamp } from "../model/lists";
import * as parts from "../parts/basics";
import { numberColumn, Table, textColumn } from "../parts/table";
import type { CounterFile, CounterRow } from "../schema";

const rowOf = (rows: CounterRow[] | undefined, event: string) =>
  rows?.find((row) => row.event === event);

function valueText(row: CounterRow | undefined): string {
  if (!row) return "";
  if (row.value === null) return "unavailable";
  if (row.unit === "ns") return time(row.value);
  return row.unit ? `${real(row.value)} ${row.unit}` : count(row.value);
}

function rateText(row: CounterRow | undefined): string {
  if (!row || row.rate === null) return row?.unavailable ?? "";
  const remarks = [
    row.deviation && `±${percent(row.deviation)} between runs`,
    row.coverage && row.coverage < 0.995 && `counted ${percent(row.coverage)} of the time`,
  ];
  const unit = row.rateUnit ?? "";
  const rate = `${real(row.rate)}${unit.startsWith("%") ? "" : " "}${unit}`;
  return [rate, ...remarks].filter(Boolean).join(", ");
}

// Each point ends an interval. The first is repeated at time 0, so that all intervals get a step.
function series(file: CounterFile, value: (row: CounterRow) => number | null, event: string) {
  const values = file.intervals.map(({ rows }) => {
    const row = rowOf(rows, event);
    return row ? value(row) : null;
  });
  const times = file.intervals.map((interval) => interval.time);
  return [
    [0, ...times],
    [values[0] ?? null, ...values],
  ] satisfies uPlot.AlignedData;
}

// The point that ends the interval under the cursor, which need not be the nearest.
function intervalUnder(plot: uPlot, line: number, nearest: number, time: number): number {
  const [times, values] = [plot.data[0], plot.data[line] ?? []];
  let index = (times[nearest] ?? time) < time ? nearest + 1 : nearest;
  // Between two files' points, one has none.
  while (index < times.length - 1 && values[index] === undefined) index++;
  return Math.min(index, times.length - 1);
}

interface ChartProps {
  files: CounterFile[];
  event: string;
  showsCounts: boolean;
  isDark: boolean;
}

function Chart({ files, event, showsCounts, isDark }: ChartProps) {
  const box = useRef<HTMLDivElement>(null);
  const { width } = parts.useSize(box);
  const rows = files.flatMap((file) => file.intervals.flatMap((it) => rowOf(it.rows, event) ?? []));
  const rateUnit = rows.find((row) => row.rateUnit)?.rateUnit;
  const unit = showsCounts ? `${rows[0]?.unit ?? "count"} in each interval` : rateUnit;
  useLayoutEffect(() => {
    if (!box.current || !width) return undefined;
    // An interval that lacks a ratio's divisor has a rate of another kind.
    const rate = (row: CounterRow) => (row.rateUnit === rateUnit ? row.rate : null);
    const value = showsCounts ? (row: CounterRow) => row.value : rate;
    const data = uPlot.join(files.map((file) => series(file, value, event)));
    const axis = {
      stroke: parts.styleValue("faint"),
      grid: { stroke: parts.styleValue("rule"), width: 1 },
      ticks: { show: false },
    };
    const lines = files.map((file, i) => ({
      label: file.path,
      stroke: parts.styleValue(i ? "second" : "first"),
      width: 2,
      dash: i ? [6, 3] : [],
      points: { show: false },
      paths: uPlot.paths.stepped?.({ align: -1 }),
      value: (_: uPlot, y: number | null | undefined) =>
        y === null || y === undefined ? "–" : real(y),
    }));
    const options: uPlot.Options = {
      width,
      height: 150,
      cursor: {
        sync: { key: "counters" },
        y: false,
        dataIdx: intervalUnder,
        points: { show: false },
      },
      scales: { x: { time: false }, y: { range: (_, __, most) => [0, most * 1.1 || 1] } },
      axes: [
        { ...axis, size: 28, values: (_, ticks) => ticks.map((tick) => `${real(tick)} s`) },
        { ...axis, values: (_, ticks) => ticks.map(short) },
      ],
      series: [{ label: "seconds" }, ...lines],
    };
    const plot = new uPlot(options, data, box.current);
    plot.over.tabIndex = 0;
    plot.over.onkeydown = ({ key }) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const left = Math.max(plot.cursor.left ?? 0, 0) + ((by ?? 0) * width) / data[0].length;
      if (by) plot.setCursor({ left: clamp(left, 0, plot.over.clientWidth), top: 0 });
    };
    return () => plot.destroy();
  }, [...files, files.length, event, showsCounts, isDark, width]);
  return (
    <figure>
      <figcaption>
        <b>{event}</b> {unit}
      </figcaption>
      <div ref={box} />
    </figure>
  );
}

function Totals({
  events,
  file,
  other,
}: {
  events: string[];
  file: CounterFile;
  other?: CounterFile;
}) {
  const value = (of: CounterFile | undefined, event: string) =>
    rowOf(of?.rows, event)?.value ?? undefined;
  const valueColumn = (title: string, of: CounterFile) => ({
    ...numberColumn<string>(title, (event) => value(of, event), count, 130),
    show: (event: string) => valueText(rowOf(of.rows, event)),
  });
  const ratio = (event: string) => {
    const [before, after] = [value(file, event), value(other, event)];
    return before && after !== undefined ? after / before : undefined;
  };
  return (
    <Table<string>
      label="Counts"
      rows={events}
      columns={[
        textColumn("Event", (event) => event, { width: 220 }),
        valueColumn(other ? "A" : "Count", file),
        other !== undefined && valueColumn("B", other),
        other !== undefined && numberColumn("B against A", ratio, change, 110),
        textColumn(other ? "Rate in A" : "Rate", (event) => rateText(rowOf(file.rows, event))),
        other !== undefined &&
          textColumn("Rate in B", (event) => rateText(rowOf(other.rows, event))),
      ]}
    />
  );
}

export function CountersView({ page, route, isDark }: parts.ViewProps) {
  const { counters } = page;
  const chosen = route.index("counts", counters) ?? 0;
  const file = at(counters, chosen);
  const against = route.number("versus") ?? (chosen ? 0 : 1);
  const other = against === chosen ? undefined : counters[against];
  const files = other ? [file, other] : [file];
  const names = new Set(files.flatMap(({ rows }) => rows.map((row) => row.event)));
  const events = [...names].filter((event) => route.matches(event));
  const timed = files.filter(({ intervals }) => intervals.length);
  const charted = events.filter((event) =>
    timed.some(({ intervals }) => intervals.some(({ rows }) => rowOf(rows, event)?.value)),
  );
  const showsCounts = route.text("show") === "counts";
  const tabs = [
    { label: "Rates", href: route.with({ show: undefined }), isChosen: !showsCounts },
    { label: "Counts", href: route.with({ show: "counts" }), isChosen: showsCounts },
  ];
  const others = [{ path: "nothing" }, ...counters]
    .map(({ path }, i) => ({
      label: path,
      href: route.with({ versus: i - 1 }),
      isChosen: counters[i - 1] === other,
    }))
    .filter((_, i) => i - 1 !== chosen);
  const clock = file.rows.find(
    ({ event, value }) => event.startsWith("task-clock") && value !== null,
  );
  const isMostlyIdle = (clock?.rate ?? 1) < 0.5;
  const took = (of: CounterFile) => time(of.seconds * 1e9);
  return (
    <>
      <div class="bar">
        <parts.FileChoice route={route} name="counts" files={counters} />
        {counters.length > 1 ? (
          <parts.Choice label="Compare with" options={others} />
        ) : (
          <span class="faint">
            To compare two runs: <code>hone view a.json b.json</code>
          </span>
        )}
      </div>
      <parts.Lead
        first={
          other
            ? `A took ${took(file)} and B took ${took(other)} (${change(other.seconds / file.seconds)})`
            : `The run took ${took(file)}`
        }
        facts={other ? `A: ${file.title} · B: ${other.title}` : file.title}
        next={`hone record ${isMostlyIdle ? "--wall " : ""}--view -- COMMAND`}
      >
        {clock && `${other ? "A" : "It"} had a CPU for ${valueText(clock)}: ${rateText(clock)}.`}
      </parts.Lead>
      <parts.Notes
        notes={timed.flatMap(({ path, joined }) =>
          joined > 1 ? `${path} has many intervals, so each ${joined} are drawn as one.` : [],
        )}
      />
      <div class="flowing">
        <parts.Panel title="Totals">
          <Totals events={events} file={file} other={other} />
        </parts.Panel>
        <parts.Panel
          title="Over time"
          tools={timed.length > 0 && <parts.Tabs label="Show" options={tabs} />}
        >
          {timed.length ? (
            <div class="charts">
              {charted.map((event) => (
                <Chart key={event} files={timed} {...{ event, showsCounts, isDark }} />
              ))}
            </div>
          ) : (
            <parts.Empty command="hone stat --interval 100 --view -- COMMAND">
              These are totals only. For a time series:
            </parts.Empty>
          )}
        </parts.Panel>
      </div>
    </>
  );
}
