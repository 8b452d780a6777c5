import { useMemo } from "preact/hooks";
import { baseName, brief, change, percent } from "../format";
import { changesOf } from "../model/change";
import { at } from "../model/lists";
import { loopName, position, routineName, subject } from "../model/run";
import { type Selection, select } from "../model/selection";
import type { Scope } from "../model/tally";
import { costliestCall, stackTree, type TreeNode } from "../model/tree";
import { Action, Choice, Notes, Panel, Tabs, type ViewProps } from "../parts/basics";
import { Filters, useRun } from "../parts/filters";
import { Flame } from "../parts/flame";
import { Source, whyNoSource } from "../parts/source";
import { Route, without } from "../route";
import type { Page, Run } from "../schema";
import { ChangeTable } from "./profile-changes";
import { Headline } from "./profile-headline";
import { CostTable, functionHref, keysFrom, LEVELS } from "./profile-table";

interface Props {
  route: Route;
  selection: Selection;
}

function readScope(run: Run, route: Route): Scope {
  const file = route.index("file", run.files);
  return {
    module: route.index("module", run.modules),
    routine: route.index("fn", run.routines),
    loop: route.index("loop", run.loops),
    file,
    line: file === undefined ? undefined : route.number("line"),
  };
}

function Crumbs({ route, run, scope }: { route: Route; run: Run; scope: Scope }) {
  const { module, routine, loop, file, line } = scope;
  const crumbs = [
    module !== undefined && (["module", baseName(at(run.modules, module))] as const),
    routine !== undefined && (["function", brief(routineName(run, routine))] as const),
    loop !== undefined && (["loop", loopName(run, at(run.loops, loop))] as const),
    file !== undefined && (["line", position(run, file, line ?? 0)] as const),
  ].filter((crumb) => crumb !== false);
  if (!crumbs.length) return null;
  return (
    <nav class="crumbs" aria-label="Within">
      Within
      {crumbs.map(([by, name]) => (
        <a key={by} class="chip" href={route.with({ by, ...without(keysFrom(by)) })}>
          {name}
        </a>
      ))}
    </nav>
  );
}

const OWN_FILTERS = ["process", "thread", "from", "to"];

// The earlier recording to compare with, and the choice of one.
function useEarlier(page: Page, route: Route, run: Run) {
  const fits = (other: Run | undefined) =>
    run.kind === "samples" &&
    other !== run &&
    other?.kind === "samples" &&
    subject(other) === subject(run);
  const chosen = page.runs[route.index("against", page.runs) ?? -1];
  const isNarrowed = OWN_FILTERS.some((key) => route.text(key) !== undefined);
  const earlier = fits(chosen) && !isNarrowed ? chosen : undefined;
  const shared = route.afresh({ language: route.text("language"), state: route.text("state") });
  const before = useMemo(
    () => earlier && select(earlier, new Route(shared, route.view)),
    [earlier, shared],
  );
  const options = [undefined, ...page.runs.filter(fits)].map((other) => ({
    label: other?.path ?? "nothing",
    href: route.with({ against: other && page.runs.indexOf(other) }),
    isChosen: other === (fits(chosen) ? chosen : undefined),
  }));
  return {
    before: before?.total ? before : undefined,
    notes:
      fits(chosen) && isNarrowed
        ? ["Nothing is compared: the other recording has its own processes, threads and times."]
        : [],
    choice: options.length > 1 && <Choice label="Compare with" options={options} />,
  };
}

function FlamePanel(props: Props & { routine: number | undefined; before: Selection | undefined }) {
  const { route, selection, routine, before } = props;
  const { run, total } = selection;
  const tree = useMemo(() => stackTree(selection), [selection]);
  const top = tree[route.index("node", tree) ?? -1] ?? costliestCall(tree, routine) ?? at(tree, 0);
  const changes = useMemo(() => before && changesOf(tree, selection, before), [tree, before]);
  const describe = (node: TreeNode) =>
    `${percent(node.total, total)} total, ${percent(node.self, total)} self` +
    (changes?.[node.id] ? `, ${change(1 + at(changes, node.id))} of all before` : "");
  const tools = top.parent && (
    <>
      {top.key !== routine && <Action href={functionHref(route, run, top.key)}>Detail</Action>}
      <Links route={route} routine={top.key} />
      <Action href={route.with({ node: 0 })}>Zoom out</Action>
    </>
  );
  return (
    <Panel title={top.key === routine ? "Its costliest call" : "Flame graph"} tools={tools}>
      {routine !== undefined && <Notes notes={whyNoSource(run, routine)} />}
      <Flame route={route} top={top} describe={describe} changes={changes} />
    </Panel>
  );
}

function Links({ route, routine }: { route: Route; routine: number }) {
  return (
    <>
      <Action href={route.to("tree", { fn: routine })}>Calling tree</Action>
      <Action href={route.to("code", { fn: routine })}>Code</Action>
      <Action href={route.to("pipeline", { fn: routine, loop: route.text("loop") })}>
        Pipeline
      </Action>
    </>
  );
}

export function ProfileView({ page, route }: ViewProps) {
  const selection = useRun(page, route);
  const { run } = selection;
  const { before, choice, notes } = useEarlier(page, route, run);
  const scope = readScope(run, route);
  const { routine } = scope;
  const levels = LEVELS.filter(({ by }) => run.kind === "samples" || !/process|thread/.test(by));
  const asked = route.text("by") ?? (routine === undefined ? "function" : "line");
  const by = levels.find((level) => level.by === asked)?.by ?? "function";
  const tabs = levels.map((level) => ({
    label: level.title,
    href: route.with({ by: level.by, ...without(keysFrom(level.by)) }),
    isChosen: level.by === by,
  }));
  const lineHref = (file: number, line: number) => route.with({ by: "instruction", file, line });
  return (
    <>
      <Filters page={page} route={route} selection={selection}>
        {choice}
      </Filters>
      <Notes notes={notes} />
      <Headline {...{ page, route, selection, before }} />
      <div class="columns">
        <Panel title="Cost by" tools={<Tabs label="Cost by" options={tabs} />}>
          <Crumbs route={route} run={run} scope={scope} />
          {before && by === "function" && scope.module === undefined ? (
            <ChangeTable {...{ route, selection, before }} />
          ) : (
            <CostTable key={by} {...{ page, route, selection, by, scope }} />
          )}
        </Panel>
        {routine === undefined || whyNoSource(run, routine).length ? (
          <FlamePanel {...{ route, selection, routine, before }} />
        ) : (
          <Panel title="Source" tools={<Links route={route} routine={routine} />}>
            <Source
              {...{ selection, routine }}
              file={scope.file}
              line={scope.line}
              href={lineHref}
            />
          </Panel>
        )}
      </div>
    </>
  );
}
