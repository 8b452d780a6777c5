// Where the cost goes, in a few sentences.
import { useMemo } from "preact/hooks";
import { baseName, brief, change, count, percent, plural, quoted } from "../format";
import { addTo, at, greatest } from "../model/lists";
import {
  amount,
  hostOf,
  loopName,
  modulePath,
  profilesOf,
  routineName,
  subject,
} from "../model/run";
import { type Selection, select } from "../model/selection";
import { type Item, tally } from "../model/tally";
import { Lead } from "../parts/basics";
import { Route } from "../route";
import type { Page } from "../schema";
import { functionHref } from "./profile-table";

// Anything less is not where the cost goes.
const LARGE_SHARE = 0.1;

interface Props {
  route: Route;
  selection: Selection;
}

function Sentence({ route, selection }: Props) {
  const { run, total } = selection;
  const [top, loop, module] = useMemo(
    () =>
      (["function", "loop", "module"] as const).map((by) =>
        greatest(
          tally(selection, by).filter(({ key }) => typeof key === "number"),
          (item) => item.self,
        ),
      ),
    [selection],
  );
  if (!top?.self) return <>Nothing is left by these filters</>;
  const name = routineName(run, top.frame[0]);
  const share = (item: Item) => percent(item.self, total);
  const lead = (item: Item) =>
    `${share(item)} of the ${subject(run)} ${run.isTime || run.kind === "size" ? "is" : "are"} in `;
  const link = (
    <a href={functionHref(route, run, top.frame[0])} title={name}>
      {brief(name)}
    </a>
  );
  if (module && run.modules.length > 1 && top.self < LARGE_SHARE * total)
    return (
      <>
        {lead(module)}
        <a href={route.to("profile", { module: module.key })}>
          {baseName(at(run.modules, Number(module.key)))}
        </a>
        . No function has more than {link}, at {share(top)}
      </>
    );
  const hot =
    loop && loop.self >= LARGE_SHARE * total ? at(run.loops, Number(loop.key)) : undefined;
  return (
    <>
      {lead(top)}
      {link}
      {loop && hot && (
        <>
          , and {share(loop)} in the{" "}
          <a href={route.to("profile", { by: "line", fn: hot.owner, loop: loop.key })}>
            {loopName(run, hot)}
          </a>
        </>
      )}
    </>
  );
}

// The last function of the program's own is the one to name: the rest is only how it waits.
function mostOften({ run, own, shows }: Selection): number | undefined {
  const callers = new Int32Array(own.length);
  const isLibrary = (routine: number) =>
    /\.so|^\[|^$/.test(baseName(modulePath(run, routine))) ||
    /^\/(usr\/(include|lib)|rustc)\//.test(run.files[at(run.routines, routine).file]?.path ?? "") ||
    /^<?(std|core|parking_lot\w*)::/.test(at(run.routines, routine).name);
  const costs = new Map<number, number>();
  run.stacks.places.forEach((place, stack) => {
    const distance = at(run.stacks.callers, stack);
    const found = at(run.places, place).frames.findLast(([routine]) => !isLibrary(routine));
    const routine = found?.[0] ?? (distance ? at(callers, stack - distance) : -1);
    callers[stack] = routine;
    if (own[stack]) addTo(costs, routine, at(own, stack));
  });
  const [routine = -1] = greatest(costs, ([, weight]) => weight) ?? [];
  return routine >= 0 && shows(routine) ? routine : undefined;
}

const WAITS: Record<string, string> = {
  ready: "waiting for a CPU",
  lock: "waiting for a lock or a condition",
  io: "waiting for I/O",
  sleep: "asleep",
  child: "waiting for a child process",
  other: "waiting for something else",
};

function Waiting({ route, selection }: Props) {
  const { run, total, byState } = selection;
  const most = greatest([...run.states.keys()].slice(1), (state) => at(byState, state)) ?? 0;
  const state = at(run.states, most);
  const waiter = useMemo(
    () => mostOften(select(run, new Route(route.with({ state }), route.view))),
    [selection],
  );
  if (!byState[most]) return null;
  return (
    <>
      Threads <a href={route.with({ state: "running" })}>run</a> for{" "}
      {percent(at(byState, 0), total)} of it, and spend {percent(at(byState, most), total)}{" "}
      <a href={route.with({ state })}>{WAITS[state]}</a>
      {waiter !== undefined && (
        <>
          , most often in{" "}
          <a href={route.to("tree", { fn: waiter, state })}>{brief(routineName(run, waiter))}</a>
        </>
      )}
      .{" "}
    </>
  );
}

function filterOptions({ route, selection: { run } }: Props): string {
  const moment = (key: string) => {
    const slice = route.number(key);
    return slice && `${Math.ceil(run.start + ((run.duration + 1) * slice) / run.sliceCount)}ns`;
  };
  return Object.entries({
    pid: run.processes[route.number("process") ?? -1]?.pid,
    tid: run.threads[route.number("thread") ?? -1]?.tid,
    state: run.states.length && route.text("state"),
    from: moment("from"),
    to: moment("to"),
  })
    .flatMap(([option, value]) => (value ? ` --${option} ${quoted(String(value))}` : []))
    .join("");
}

function nextCommand(props: Props, before: Selection | undefined): string | undefined {
  const { run, total, byState } = props.selection;
  const command = (!run.target && run.command) || "COMMAND";
  if (run.kind !== "samples") return `hone record --view -- ${command}`;
  const input = quoted(run.path) + filterOptions(props);
  if (before) return `hone report ${input} --diff ${quoted(before.run.path)} --tree`;
  const isLocked = (byState[run.states.indexOf("lock")] ?? 0) > total / 2;
  if (isLocked && !run.target) return `hone trace --view -- ${command}`;
  const top = greatest(tally(props.selection, "function"), (item) => item.self);
  if (!top) return undefined;
  if (top.self < LARGE_SHARE * total)
    return run.target?.startsWith("--pid") ? `hone tune ${run.target}` : `hone tune -- ${command}`;
  const name = quoted(at(run.routines, top.frame[0]).name);
  const hasCode = run.listings.some(({ routine }) => routine === hostOf(top.place));
  return hasCode && !top.waiting
    ? `hone annotate ${input} --function ${name}`
    : `hone report ${input} --callers ${name}`;
}

export function Headline(props: Props & { page: Page; before: Selection | undefined }) {
  const { page, route, selection, before } = props;
  const next = useMemo(() => nextCommand(props, before), [selection, before]);
  const { run, total, samples } = selection;
  const profiles = profilesOf(page, run).filter((profile) => profile !== run);
  const facts = [
    run.kind === "samples" &&
      plural(samples, "sample") + (run.event === "samples" ? "" : ` of ${run.event}`),
    run.kind === "counts" && `${count(total)} instructions`,
    (run.isTime || run.kind === "size") && amount(run, total),
    profiles.length > 0 &&
      (selection.isPartial
        ? "calls are counted only for a whole run"
        : `calls as counted in ${profiles.map(({ path }) => path).join(", ")}`),
    run.target ?? run.command,
  ];
  return (
    <Lead
      first={<Sentence route={route} selection={selection} />}
      facts={facts.filter(Boolean).join(" · ")}
      next={next}
    >
      {(run.states.length > 0 || before) && (
        <>
          {run.states.length > 0 && <Waiting route={route} selection={selection} />}
          {before &&
            `Against ${before.run.path}, the whole cost has changed by ${change(total / before.total)}. Red grew and blue shrank, by more than the sampling error.`}
        </>
      )}
    </Lead>
  );
}
