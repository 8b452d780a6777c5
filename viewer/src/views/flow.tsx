// The call tree of a trace, with exact counts and times.
import { useMemo, useState } from "preact/hooks";
import { brief, count, plural, time } from "../format";
import { at } from "../model/lists";
import { findRoutine } from "../model/run";
import { pathTo, type Tree, type TreeNode, traceTree, walk } from "../model/tree";
import * as parts from "../parts/basics";
import { Flame } from "../parts/flame";
import { More, numberColumn, Table, textColumn } from "../parts/table";
import type { Route } from "../route";
import type { Page, Trace } from "../schema";
import { functionHref } from "./profile-table";

const PAGE_ROWS = 300;
// Deeper rows show their depth as a number.
const DEEPEST_INDENT = 24;

// At first, the branches with a good part of the time, or those that lead to a match.
function openAtFirst(tree: Tree, top: TreeNode, route: Route): Set<TreeNode> {
  const open = new Set([top]);
  for (const node of tree.toReversed()) {
    const isWanted = route.query ? route.matches(node.name) : node.total >= top.total / 20;
    if (node.parent && (isWanted || open.has(node))) open.add(node.parent);
  }
  return open;
}

function Outline({ tree, top, route }: { tree: Tree; top: TreeNode; route: Route }) {
  const [open, setOpen] = useState(() => openAtFirst(tree, top, route));
  const [limit, setLimit] = useState(PAGE_ROWS);
  const rows: TreeNode[] = [];
  walk(top, (node) => {
    if (node.parent) rows.push(node);
    return open.has(node);
  });
  const set = (node: TreeNode, isOpen: boolean) => {
    const changed = new Set(open);
    if (isOpen) changed.add(node);
    else changed.delete(node);
    setOpen(changed);
  };
  const onKey = (event: KeyboardEvent, node: TreeNode) => {
    if (event.key === "ArrowLeft" || event.key === "ArrowRight")
      set(node, event.key === "ArrowRight");
  };
  const level = (node: TreeNode) => node.depth - Math.max(1, top.depth);
  return (
    <div class="scroll">
      <table aria-label="Calls" class="outline" onKeyDown={parts.moveAmongRows}>
        <thead>
          <tr>
            {["Share", "Total", "Self", "Calls", "Mean"].map((title) => (
              <th key={title} class="number" style={{ width: title === "Calls" ? "96px" : "70px" }}>
                {title}
              </th>
            ))}
            <th>Function</th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, limit).map((node) => (
            <tr
              key={node.id}
              class={route.query && route.matches(node.name) ? "chosen" : ""}
              onKeyDown={(event) => onKey(event, node)}
            >
              <td class="number">
                <parts.Share part={node.total} total={at(tree, 0).total} />
              </td>
              <td class="number">{time(node.total)}</td>
              <td class="number">{node.key < 0 ? "" : time(node.self)}</td>
              <td class="number">{node.key < 0 ? "" : count(node.calls)}</td>
              <td class="number">{node.calls ? time(node.total / node.calls) : ""}</td>
              <td
                title={node.name}
                style={{ paddingLeft: `${22 + 12 * Math.min(level(node), DEEPEST_INDENT)}px` }}
              >
                {node.children.length > 0 && (
                  <button
                    type="button"
                    class="twist"
                    aria-label={`Callees of ${node.name}`}
                    aria-expanded={open.has(node)}
                    onClick={() => set(node, !open.has(node))}
                  />
                )}
                {level(node) > DEEPEST_INDENT && <span class="faint">{node.depth} </span>}
                <a href={route.to("flow", { node: node.id })}>{brief(node.name)}</a>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <More shown={limit} all={rows.length} onMore={() => setLimit(limit * 5)} />
    </div>
  );
}

function Omitted({ trace, route }: { trace: Trace; route: Route }) {
  type Row = Trace["omitted"][number];
  const name = (row: Row) => at(trace.names, row[0]);
  return (
    <parts.Panel title="Calls that were counted, and are not in the tree">
      <Table<Row>
        label="Not recorded"
        rows={trace.omitted.filter((row) => route.matches(name(row)))}
        sort="Not in it"
        columns={[
          numberColumn("Not in it", (row) => row[2], count, 104),
          numberColumn("All calls", (row) => row[1] + row[2], count, 104),
          textColumn("Function", name, { label: (row) => brief(name(row)) }),
        ]}
      />
    </parts.Panel>
  );
}

function profileHref(page: Page, route: Route, trace: Trace, node: TreeNode): string | undefined {
  const run = page.runs[route.index("run", page.runs) ?? 0];
  if (!run) return undefined;
  const [, module = -1, address = ""] = trace.functions.find(([name]) => name === node.key) ?? [];
  const routine =
    findRoutine(run, trace.modules[module] ?? "", address) ??
    run.routines.findIndex(({ name, hasNamesake }) => name === node.name && !hasNamesake);
  return routine >= 0 ? functionHref(route, run, routine) : undefined;
}

export function FlowView({ page, route }: parts.ViewProps) {
  const trace = at(page.traces, route.index("trace", page.traces) ?? 0);
  const tree = useMemo(() => traceTree(trace), [trace]);
  const top = at(tree, route.index("node", tree) ?? 0);
  const describe = ({ key, total, self, calls }: TreeNode) =>
    key >= 0 ? `${plural(calls, "call")}, ${time(total)} total, ${time(self)} self` : time(total);
  const tools = top.parent && (
    <>
      <parts.Action href={route.to("trace", { name: top.name, call: top.key })}>
        Longest call
      </parts.Action>
      <parts.Action href={profileHref(page, route, trace, top)}>Profile</parts.Action>
      <parts.Action href={route.with({ node: top.parent.id })}>Previous level</parts.Action>
      <parts.Action href={route.with({ node: undefined })}>Top level</parts.Action>
    </>
  );
  const path = pathTo(top).slice(1);
  return (
    <>
      <div class="bar">
        <parts.FileChoice route={route} name="trace" files={page.traces} />
        <span class="faint">
          {top.parent
            ? `${path.length > 4 ? "… › " : ""}${path
                .slice(-4)
                .map((node) => brief(node.name))
                .join(" › ")}`
            : "Threads are added together. Times are by the clock, so they include waiting."}
        </span>
      </div>
      <parts.Notes notes={trace.notes} />
      {tree.length > 1 ? (
        <div class="columns">
          <parts.Panel title="Call tree" tools={tools}>
            <Outline key={`${trace.path} ${top.id} ${route.query}`} {...{ tree, top, route }} />
          </parts.Panel>
          <div class="rows">
            <parts.Panel title="Flame graph">
              <Flame route={route} top={top} describe={describe} />
            </parts.Panel>
            {trace.omitted.length > 0 && <Omitted trace={trace} route={route} />}
          </div>
        </div>
      ) : (
        <parts.Empty command="hone trace --functions '*' --view -- COMMAND">
          This trace has no calls of functions. To trace them:
        </parts.Empty>
      )}
    </>
  );
}
