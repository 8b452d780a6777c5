// The tables below the timeline. Their figures are those of `hone events --summary`.
import { useMemo } from "preact/hooks";
import { brief, bytes, time } from "../format";
import { addTo, at } from "../model/lists";
import { threadName } from "../model/run";
import type { Track } from "../model/timeline";
import { Panel, Tabs } from "../parts/basics";
import { numberColumn, Table, textColumn } from "../parts/table";
import type { Route } from "../route";
import type { IoRow, LockRow, Longest, MemoryRow, ThreadRow, Trace } from "../schema";

interface Props {
  trace: Trace;
  route: Route;
}

const keep = (route: Route) => ({ depth: route.text("depth"), table: route.text("table") });

export function longestHref(route: Route, { longest_tid, longest_end_ns }: Longest) {
  if (longest_tid === null || longest_end_ns === null) return undefined;
  return route.to("trace", { ...keep(route), tid: longest_tid, ends: longest_end_ns });
}

function Locks({ trace, route }: Props) {
  return (
    <Table<LockRow>
      label="Locks"
      rows={trace.tables.locks.rows.filter(({ name }) => route.matches(name))}
      none="No lock was traced. The group sync has them."
      columns={[
        numberColumn("Waited", (lock) => lock.total_ns, time, 76),
        numberColumn("Waits", (lock) => lock.contended ?? lock.count, undefined, 64),
        numberColumn(
          "Taken",
          (lock) => (lock.contended === null ? undefined : lock.count),
          undefined,
          72,
        ),
        textColumn("Lock", (lock) => lock.name, { href: (lock) => longestHref(route, lock) }),
        textColumn("Kind", (lock) => lock.kind, { width: 72 }),
        textColumn("Worst holder", (lock) => lock.holder_site ?? lock.holder ?? ""),
      ]}
    />
  );
}

function Io({ trace, route }: Props) {
  return (
    <Table<IoRow>
      label="I/O"
      rows={trace.tables.io.rows.filter(({ name, file }) => route.matches(`${name} ${file ?? ""}`))}
      sort="Time"
      none="No I/O was traced. The group io has it."
      columns={[
        numberColumn("Time", (row) => row.total_ns, time, 76),
        numberColumn("Calls", (row) => row.count, undefined, 64),
        numberColumn("Failed", (row) => row.failed || undefined, undefined, 60),
        numberColumn("Size", (row) => row.bytes || undefined, bytes, 76),
        textColumn("Operation", (row) => row.name, {
          href: (row) => longestHref(route, row),
          width: 88,
        }),
        textColumn("File", (row) => row.file ?? ""),
      ]}
    />
  );
}

const PARTS = [
  ["Locks", "lock_ns"],
  ["Conditions", "signal_ns"],
  ["I/O", "io_ns"],
  ["Sleep, join", "sleep_ns"],
  ["Ready", "ready_ns"],
  ["Other", "other_ns"],
] as const;

function Threads({ trace, route }: Props) {
  return (
    <Table<ThreadRow>
      label="Threads"
      rows={trace.tables.threads.rows.filter((row) => route.matches(threadName(row)))}
      columns={[
        numberColumn("Lifetime", (row) => row.total_ns, time),
        {
          ...numberColumn<ThreadRow>("Running", (row) => row.running_ns, time),
          hint: "With a CPU; ~ marks an estimate",
          show: (row) => `${row.running_estimated ? "~" : ""}${time(row.running_ns)}`,
        },
        ...PARTS.map(([title, key]) => numberColumn<ThreadRow>(title, (row) => row[key], time)),
        textColumn("Thread", threadName),
      ]}
    />
  );
}

function Memory({ trace, route }: Props) {
  return (
    <Table<MemoryRow>
      label="Allocations"
      rows={trace.tables.memory.rows.filter(({ site }) => route.matches(site ?? ""))}
      sort="Bytes"
      none="No allocation was traced. The group memory has them."
      columns={[
        numberColumn("Count", (row) => row.count, undefined, 96),
        numberColumn("Bytes", (row) => row.bytes, bytes),
        numberColumn("At the peak", (row) => row.peak_bytes ?? undefined, bytes, 96),
        numberColumn("Never freed", (row) => row.unfreed_bytes ?? undefined, bytes, 96),
        textColumn("Call", (row) => row.call, { width: 110 }),
        textColumn("Site", (row) => row.site ?? ""),
      ]}
    />
  );
}

// Functions, marks and counters are in no other table.
function Matches({ trace, route, tracks }: Props & { tracks: Track[] }) {
  const counts = useMemo(() => {
    const found = new Map<number, number>();
    for (const { lane } of tracks) for (const name of lane.names) addTo(found, name, 1);
    return [...found];
  }, [tracks]);
  const name = ([index]: [number, number]) => at(trace.names, index);
  return (
    <Table<[number, number]>
      label="Matches"
      rows={counts.filter((row) => route.matches(name(row)))}
      columns={[
        numberColumn("Drawn", ([, spans]) => spans),
        textColumn("Name", name, {
          href: (row) =>
            route.to("trace", { ...keep(route), name: name(row), call: row[0], q: route.query }),
          label: (row) => brief(name(row)),
        }),
      ]}
    />
  );
}

export function Summaries(props: Props & { tracks: Track[] }) {
  const { route } = props;
  const table = route.text("table");
  const options = (
    [
      ["Locks and I/O", undefined],
      ["Threads", "threads"],
      ["Memory", "memory"],
    ] as const
  ).map(([label, key]) => ({ label, href: route.with({ table: key }), isChosen: table === key }));
  const tabs = <Tabs label="Tables" options={options} />;
  return (
    <div class="columns summaries">
      {route.query && (
        <Panel title="Matches">
          <Matches {...props} />
        </Panel>
      )}
      {table === "threads" || table === "memory" ? (
        <Panel title={table === "memory" ? "Allocations" : "Threads"} tools={tabs}>
          {table === "memory" ? <Memory {...props} /> : <Threads {...props} />}
        </Panel>
      ) : (
        <>
          <Panel title="Locks">
            <Locks {...props} />
          </Panel>
          <Panel title="I/O" tools={tabs}>
            <Io {...props} />
          </Panel>
        </>
      )}
    </div>
  );
}
