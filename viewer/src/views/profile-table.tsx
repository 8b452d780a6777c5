// The Profile view's table. A row leads to the next level down, within that row.
import { useMemo } from "preact/hooks";
import { baseName, brief, count } from "../format";
import { at } from "../model/lists";
import * as names from "../model/run";
import type { Selection } from "../model/selection";
import { type CodeGrouping, type Cost, type Item, type Scope, tally } from "../model/tally";
import { numberColumn, shareColumn, Table, textColumn } from "../parts/table";
import type { Changes, Route } from "../route";
import type { Page, Run } from "../schema";

type Grouping = "process" | "thread" | CodeGrouping;

// `keys` are those that narrow the view to one row of the level.
export const LEVELS: { by: Grouping; title: string; keys: string[] }[] = [
  { by: "process", title: "Process", keys: ["process"] },
  { by: "thread", title: "Thread", keys: ["thread"] },
  { by: "module", title: "Module", keys: ["module"] },
  { by: "function", title: "Function", keys: ["fn", "node"] },
  { by: "loop", title: "Loop", keys: ["loop"] },
  { by: "line", title: "Line", keys: ["file", "line"] },
  { by: "instruction", title: "Instruction", keys: [] },
];

export function keysFrom(by: Grouping): string[] {
  return LEVELS.slice(LEVELS.findIndex((level) => level.by === by)).flatMap(({ keys }) => keys);
}

// The first level below a function that has anything to show.
function levelBelow(run: Run, routine: number): Grouping {
  if (run.loops.some((loop) => loop.owner === routine || loop.routine === routine)) return "loop";
  return at(run.routines, routine).file < 0 ? "instruction" : "line";
}

export function functionHref(route: Route, run: Run, routine: number): string {
  return route.to("profile", { by: levelBelow(run, routine), fn: routine });
}

interface Row extends Cost {
  name: string;
  // What it is part of.
  owner: string;
  routine?: number;
  href(route: Route): string;
}

const narrow = (changes: Changes) => (route: Route) =>
  route.with({ q: undefined, node: undefined, ...changes });

function threadRows({ run, byThread }: Selection): Row[] {
  return run.threads.map((thread, i) => ({
    name: names.threadName(thread),
    owner: at(run.processes, thread.process).name,
    ...at(byThread, i),
    href: narrow({ by: "module", thread: i }),
  }));
}

function processRows({ run, byThread }: Selection): Row[] {
  const rows = run.processes.map(({ name, pid }, i) => ({
    name: names.threadName({ name, tid: pid }),
    owner: "",
    self: 0,
    total: 0,
    samples: 0,
    waiting: 0,
    href: narrow({ by: "thread", process: i }),
  }));
  run.threads.forEach(({ process }, i) => {
    for (const key of ["self", "total", "samples", "waiting"] as const)
      at(rows, process)[key] += at(byThread, i)[key];
  });
  return rows;
}

function describe(run: Run, by: CodeGrouping, item: Item): Omit<Row, keyof Cost> {
  const [fn, file, line] = item.frame;
  const owner = names.routineName(run, fn);
  const path = names.modulePath(run, fn);
  switch (by) {
    case "module":
      return {
        name: baseName(path),
        owner: path,
        href: narrow({ by: "function", module: item.key }),
      };
    case "function": {
      const href = (route: Route) => narrow({ by: levelBelow(run, fn), fn })(route);
      return { name: owner, owner: baseName(path), routine: fn, href };
    }
    case "loop": {
      if (typeof item.key === "string")
        return { name: "outside its loops", owner, href: narrow({ by: "line", fn }) };
      const loop = at(run.loops, Number(item.key));
      return {
        name: names.loopName(run, loop) + (loop.depth > 1 ? ` (depth ${loop.depth})` : ""),
        owner: names.routineName(run, loop.owner),
        href: narrow({ by: loop.line ? "line" : "instruction", fn: loop.owner, loop: item.key }),
      };
    }
    case "line":
      return {
        name: names.position(run, file, line) || "(no line)",
        owner,
        href: narrow({ by: "instruction", fn, ...(file >= 0 && { file, line }) }),
      };
    case "instruction": {
      const { address, text } = item.place;
      const href = (route: Route) =>
        route.to("code", { fn: names.hostOf(item.place), at: address });
      return { name: `${address}  ${text ?? ""}`, owner, href };
    }
  }
}

function findRows(selection: Selection, by: Grouping, scope: Scope): Row[] {
  if (by === "process") return processRows(selection).filter((row) => row.total);
  if (by === "thread") return threadRows(selection).filter((row) => row.total);
  return tally(selection, by, scope)
    .sort((a, b) => b.total - a.total)
    .map((item) => ({ ...item, ...describe(selection.run, by, item) }));
}

const OWNERS = { process: "", thread: "Process", module: "Path", function: "Module" };

interface Props {
  page: Page;
  route: Route;
  selection: Selection;
  by: Grouping;
  scope: Scope;
}

export function CostTable({ page, route, selection, by, scope }: Props) {
  const { run, total } = selection;
  const all = useMemo(
    () => findRows(selection, by, scope),
    [selection, by, ...Object.values(scope)],
  );
  const title = LEVELS.find((level) => level.by === by)?.title ?? "";
  const owner =
    OWNERS[by as keyof typeof OWNERS] ?? (scope.routine === undefined ? "Function" : "");
  const calls = (row: Row) =>
    row.routine === undefined ? undefined : names.callCount(page, run, row.routine);
  const hasCalls =
    by === "function" && !selection.isPartial && names.profilesOf(page, run).length > 0;
  const unit = { samples: run.isTime ? "Time" : "Events", counts: "Executed", size: "Size" }[
    run.kind
  ];
  return (
    <Table<Row>
      label="Costs"
      sort="Self"
      rows={route.query ? all.filter((row) => route.matches(`${row.name} ${row.owner}`)) : all}
      none={by === "loop" && !all.length ? "None of this cost is in a loop." : undefined}
      columns={[
        shareColumn("Self", (row) => row.self, total, "In its own code"),
        shareColumn(
          "Total",
          (row) => row.total,
          total,
          `With all that it inlines${run.kind === "samples" ? " or calls" : ""}`,
        ),
        run.states.length > 0 &&
          shareColumn("Waiting", (row) => row.waiting, total, "The part of the total with no CPU"),
        numberColumn(
          unit,
          (row) => row.self || undefined,
          (self) => names.amount(run, self),
          run.isTime ? 70 : 104,
        ),
        run.kind === "samples" &&
          !hasCalls &&
          numberColumn("Samples", (row) => row.samples || undefined, count, 76),
        hasCalls && numberColumn("Calls", calls, count, 96),
        textColumn(title, (row) => row.name, {
          href: (row) => row.href(route),
          label: (row) => (by === "function" ? brief(row.name) : row.name),
        }),
        owner !== "" &&
          textColumn(owner, (row) => row.owner, {
            width: by === "function" ? 116 : undefined,
            label: (row) => brief(row.owner),
          }),
      ]}
    />
  );
}
