import { useMemo } from "preact/hooks";
import { brief } from "../format";
import { at } from "../model/lists";
import { loopName, loopsAround, routineName } from "../model/run";
import type { Selection } from "../model/selection";
import { tally } from "../model/tally";
import { Action, Empty, Notes, Panel, Tabs, type ViewProps } from "../parts/basics";
import { Filters, useRun } from "../parts/filters";
import { numberColumn, shareColumn, Table, textColumn } from "../parts/table";
import type { Route } from "../route";
import type { Loop, Pipeline } from "../schema";
import { Chain, cycles, Limits, Ports, Timeline } from "./pipeline-parts";

interface Row {
  pipeline: Pipeline;
  loop: Loop;
  name: string;
  cost: number;
}

function hotLoops(selection: Selection): Row[] {
  const { run } = selection;
  const costs = new Map(tally(selection, "loop").map((item) => [item.key, item.self]));
  return run.pipelines
    .map((pipeline) => {
      const loop = at(run.loops, pipeline.loop);
      const name = `${brief(routineName(run, loop.owner))}, ${loopName(run, loop)}`;
      return { pipeline, loop, name, cost: costs.get(pipeline.loop) ?? 0 };
    })
    .filter(({ cost }) => cost)
    .sort((a, b) => b.cost - a.cost);
}

const codeHref = (route: Route, loop: Loop) => (address: string) =>
  route.to("code", { fn: loop.routine, at: address });

function Analysis({ route, row: { pipeline, loop, name } }: { route: Route; row: Row }) {
  const { estimate } = pipeline;
  const href = codeHref(route, loop);
  const showsTimeline = route.text("show") === "timeline";
  const Shown = showsTimeline ? Timeline : Ports;
  const tabs = [
    { label: "Port pressure", href: route.with({ show: undefined }), isChosen: !showsTimeline },
    { label: "Cycle timeline", href: route.with({ show: "timeline" }), isChosen: showsTimeline },
  ];
  const tools = (
    <>
      <Tabs label="Show" options={tabs} />
      <Action href={route.to("profile", { by: "line", fn: loop.owner, loop: pipeline.loop })}>
        Profile
      </Action>
      <Action href={href(loop.address)}>Code</Action>
    </>
  );
  return (
    <div class="rows">
      <div class="headline">
        <h1>
          {estimate
            ? `${cycles(estimate.cycles)} cycles an iteration, limited by ${estimate.bottleneck}`
            : "There is no estimate for this loop"}
        </h1>
        <p>
          {name}
          {estimate && ` · model of ${estimate.cpu}, with no cache misses or mispredictions`}
        </p>
      </div>
      <Notes notes={pipeline.notes} />
      {estimate && (
        <Panel title="Instructions" tools={tools}>
          <Shown estimate={estimate} href={href} />
          {showsTimeline && (
            <p class="status legend">
              <i class="waiting" /> waits for operands or a port <i class="loading" /> loads
              <i class="executing" /> executes <i class="retiring" /> waits to retire
            </p>
          )}
        </Panel>
      )}
    </div>
  );
}

function Loops({ route, selection, rows }: { route: Route; selection: Selection; rows: Row[] }) {
  const { run, total } = selection;
  const [loop, fn] = [route.number("loop") ?? -1, route.index("fn", run.routines)];
  const asked =
    rows.find((row) => loopsAround(run.loops, row.pipeline.loop).includes(loop)) ??
    rows.find((row) => row.loop.routine === fn || row.loop.owner === fn);
  const chosen = asked ?? at(rows, 0);
  const { estimate } = chosen.pipeline;
  const href = codeHref(route, chosen.loop);
  return (
    <>
      {fn !== undefined && !asked && (
        <Notes notes={[`No loop of ${brief(routineName(run, fn))} is among the hottest.`]} />
      )}
      <div class="columns">
        <div class="rows">
          <Panel title="Hot loops">
            <Table<Row>
              label="Loops"
              rows={rows.filter((row) => route.matches(row.name))}
              sort="Self"
              isChosen={(row) => row === chosen}
              columns={[
                shareColumn("Self", (row) => row.cost, total),
                numberColumn("Cycles", (row) => row.pipeline.estimate?.cycles, cycles, 62),
                textColumn("Loop", (row) => row.name, {
                  href: (row) => route.with({ fn: row.loop.owner, loop: row.pipeline.loop }),
                }),
              ]}
            />
          </Panel>
          {estimate && (
            <>
              <Panel title="Cycles that each limit would take alone">
                <Limits estimate={estimate} href={href} />
              </Panel>
              <Panel title="Critical chain">
                <Chain estimate={estimate} href={href} />
              </Panel>
            </>
          )}
        </div>
        <Analysis route={route} row={chosen} />
      </div>
    </>
  );
}

export function PipelineView({ page, route }: ViewProps) {
  const selection = useRun(page, route);
  const rows = useMemo(() => hotLoops(selection), [selection]);
  return (
    <>
      <Filters page={page} route={route} selection={selection} />
      {rows.length > 0 ? (
        <Loops route={route} selection={selection} rows={rows} />
      ) : page.hasCpuModel ? (
        <Empty command="hone pipeline FILE FUNCTION">
          No innermost loop has any of this cost. To analyse a function's loops:
        </Empty>
      ) : (
        <Empty command="hone view FILE --cpu NAME">
          There is no model of the CPU that this page was made on. To choose another:
        </Empty>
      )}
    </>
  );
}
