import { useMemo } from "preact/hooks";
import { baseName, brief, count, percent, plural } from "../format";
import { at } from "../model/lists";
import { counted, modulePath, routineName, sameRoutine } from "../model/run";
import type { Selection } from "../model/selection";
import { type Item, tally } from "../model/tally";
import {
  callGraphTree,
  costliestCall,
  neighbours,
  stackTree,
  type Tree,
  type TreeNode,
} from "../model/tree";
import { Action, Empty, Panel, type ViewProps } from "../parts/basics";
import { Filters, useRun } from "../parts/filters";
import { numberColumn, shareColumn, Table, textColumn } from "../parts/table";
import type { Route } from "../route";
import type { Page } from "../schema";
import { functionHref } from "./profile-table";
import { Diagram } from "./tree-diagram";

interface Props {
  page: Page;
  route: Route;
  selection: Selection;
}

function Neighbours(props: Props & { tree: Tree; routine: number; side: "callers" | "callees" }) {
  const { page, route, selection, tree, routine, side } = props;
  const { run } = selection;
  const exact = counted(page, run, routine);
  const [own, other] = side === "callers" ? ([1, 0] as const) : ([0, 1] as const);
  const all = run.kind === "samples" ? exact?.run.sourceCalls : exact?.run.calls;
  const calls = all?.filter((call) => call[own] === exact?.routine) ?? [];
  const costs = useMemo(() => neighbours(tree, routine, side), [tree, routine, side]);
  const rows = [...costs].map(([key, cost]) => {
    const same = exact && (exact.run === run ? key : sameRoutine(run, key, exact.run));
    const call = selection.isPartial ? undefined : calls.find((call) => call[other] === same);
    return { key, cost, calls: call?.[2], isEstimate: call?.[3] };
  });
  const why = selection.isPartial
    ? "Calls are counted only for a whole run"
    : "Not counted: the call was inlined, or is not in the profile";
  const showCalls = (row: (typeof rows)[number]) =>
    row.calls === undefined ? (
      <span class="unknown" title={why} />
    ) : (
      <span
        title={row.isEstimate ? "Includes indirect calls, whose targets are sampled" : undefined}
      >
        {row.isEstimate ? "~" : ""}
        {count(row.calls)}
      </span>
    );
  const title = side === "callers" ? "Callers" : "Callees";
  return (
    <Panel title={title}>
      <Table<(typeof rows)[number]>
        label={title}
        rows={rows}
        sort={run.kind === "samples" ? "Total" : "Calls"}
        none="None was seen."
        columns={[
          run.kind === "samples" && shareColumn("Total", (row) => row.cost, selection.total),
          exact !== undefined && {
            ...numberColumn("Calls", (row) => row.calls, count, 96),
            show: showCalls,
          },
          textColumn("Function", (row) => routineName(run, row.key), {
            href: (row) => route.to("tree", { fn: row.key }),
            label: (row) => brief(routineName(run, row.key)),
          }),
        ]}
      />
    </Panel>
  );
}

function Matches({ route, selection, items }: Props & { items: Item[] }) {
  const name = (item: Item) => routineName(selection.run, item.frame[0]);
  return (
    <Panel title="Functions">
      <Table<Item>
        label="Functions"
        rows={items.filter((item) => route.matches(name(item)))}
        sort="Total"
        columns={[
          shareColumn("Self", (item) => item.self, selection.total),
          shareColumn("Total", (item) => item.total, selection.total),
          textColumn("Function", name, {
            href: (item) => route.to("tree", { fn: item.key }),
            label: (item) => brief(name(item)),
          }),
        ]}
      />
    </Panel>
  );
}

function CallingTree(props: Props) {
  const { route, selection } = props;
  const { run, total } = selection;
  const isSampled = run.kind === "samples";
  const tree = useMemo(() => (isSampled ? stackTree : callGraphTree)(selection), [selection]);
  const items = useMemo(() => tally(selection, "function"), [selection]);
  const chosen = tree[route.index("node", tree) ?? -1] ?? costliestCall(tree, route.number("fn"));
  const root = at(tree, route.index("root", tree) ?? chosen?.parent?.id ?? 0);
  const show = (top: TreeNode, node: TreeNode | undefined) =>
    route.with({ root: top.id, node: node?.id, fn: node?.parent ? node.key : undefined });
  const routine = chosen?.parent ? chosen.key : undefined;
  const item = items.find(({ key }) => key === routine);
  // In a profile's tree, a function's callees hang under only one of its nodes.
  const opened = isSampled ? chosen : tree.find((n) => n.key === routine && n.children.length);
  const focus = opened ?? chosen;
  const tools = (
    <>
      <Action
        href={focus && focus !== root ? show(focus, focus) : undefined}
        hint="Start the diagram at the chosen function"
      >
        Focus
      </Action>
      <Action
        href={routine === undefined ? undefined : functionHref(route, run, routine)}
        hint="Show the chosen function's loops and lines"
      >
        Detail
      </Action>
      <Action href={routine === undefined ? undefined : route.to("code", { fn: routine })}>
        Code
      </Action>
      <Action href={root.parent && show(root.parent, root)} hint="Start the diagram at the caller">
        Previous level
      </Action>
      <Action href={root.parent && show(at(tree, 0), undefined)} hint="Start from the top">
        Top level
      </Action>
    </>
  );
  const describe = (node: TreeNode) => {
    const self = `${percent(node.self, total)} self`;
    if (isSampled) return `${percent(node.total, total)}${node.self ? ` · ${self}` : ""}`;
    return node.parent ? `${plural(node.calls, "call")} · ${percent(node.self, total)}` : "";
  };
  return (
    <div class="columns">
      <Panel title="Calling tree" tools={tools}>
        <Diagram {...{ route, root, chosen, describe }} href={(node) => show(root, node)} />
      </Panel>
      {routine === undefined || route.query ? (
        <Matches {...props} items={items} />
      ) : (
        <div class="rows">
          <div class="panel card">
            <h2 class="name">{routineName(run, routine)}</h2>
            <p>
              {baseName(modulePath(run, routine))}
              {item && isSampled && ` · all calls: ${percent(item.total, total)} total`}
              {item && ` · ${percent(item.self, total)} self`}
            </p>
          </div>
          <Neighbours {...props} tree={tree} routine={routine} side="callers" />
          <Neighbours {...props} tree={tree} routine={routine} side="callees" />
        </div>
      )}
    </div>
  );
}

export function TreeView({ page, route }: ViewProps) {
  const selection = useRun(page, route);
  return (
    <>
      <Filters page={page} route={route} selection={selection} />
      {selection.run.kind === "size" ? (
        <Empty command="hone record --view -- COMMAND">
          A binary does not say which calls are made. To see them:
        </Empty>
      ) : (
        <CallingTree page={page} route={route} selection={selection} />
      )}
    </>
  );
}
