// Where the cost goes, in a few sentences.
import { useMemo } from "preact/hooks";
import { baseName, brief, change, count, percent, plural, quoted } from "../format";
import { add, addTo, at, greatest } from "../model/lists";
import {
  amount,
  hostOf,
  loopName,
  modulePath,
  profilesOf,
  routineName,
  subject,
} from "../model/run";
import type { Selection } from "../model/selection";
import { type Item, tally } from "../model/tally";
import { Lead } from "../parts/basics";
import type { Route } from "../route";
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

// The place to name is the last in the program's own file: the rest is only how it waits.
function longestWait({
  run,
  waiting,
  shows,
}: Selection): [routine: number, weight: number] | undefined {
  const own = waiting.slice();
  const callers = new Int32Array(waiting.length).fill(-1);
  const isLibrary = (routine: number) => /\.so|^\[|^$/.test(baseName(modulePath(run, routine)));
  run.stacks.places.forEach((place, stack) => {
    const distance = at(run.stacks.callers, stack);
    if (distance) add(own, stack - distance, -at(waiting, stack));
    const found = at(run.places, place).frames.findLast(
      ([routine]) => shows(routine) && !isLibrary(routine),
    );
    callers[stack] = found?.[0] ?? (distance ? at(callers, stack - distance) : -1);
  });
  const costs = new Map<number, number>();
  own.forEach((weight, stack) => {
    if (weight > 0 && at(callers, stack) >= 0) addTo(costs, at(callers, stack), weight);
  });
  return greatest(costs, ([, weight]) => weight);
}

const WAITS: Record<string, string> = {
  ready: "for a CPU",
  lock: "for a lock or a condition",
  io: "for I/O",
  sleep: "asleep",
  child: "for a child process",
  other: "for something else",
};

function Waiting({ route, selection }: Props) {
  const { run, total, byState } = selection;
  const wait = useMemo(() => longestWait(selection), [selection]);
  const most = greatest([...run.states.keys()].slice(1), (state) => at(byState, state)) ?? 0;
  if (!byState[most]) return null;
  const state = at(run.states, most);
  return (
    <>
      Threads <a href={route.with({ state: "running" })}>run</a> for{" "}
      {percent(at(byState, 0), total)} of it, and spend {percent(at(byState, most), total)}{" "}
      <a href={route.with({ state })}>waiting {WAITS[state]}</a>.{" "}
      {wait && (
        <>
          <a href={route.to("tree", { fn: wait[0] })}>{brief(routineName(run, wait[0]))}</a> waits
          the most, at {percent(wait[1], total)}.{" "}
        </>
      )}
    </>
  );
}

function nextCommand(selection: Selection): string | undefined {
  const { run, total, byState } = selection;
  const command = run.command || "COMMAND";
  if (run.kind !== "samples") return `hone record --view -- ${command}`;
  if ((byState[run.states.indexOf("lock")] ?? 0) > total / 2)
    return `hone trace --view -- ${command}`;
  const top = greatest(tally(selection, "function"), (item) => item.self);
  if (!top || top.self < LARGE_SHARE * total) return `hone tune -- ${command}`;
  const name = quoted(at(run.routines, top.frame[0]).name);
  const hasCode = run.listings.some(({ routine }) => routine === hostOf(top.place));
  return hasCode && !top.waiting
    ? `hone annotate ${quoted(run.path)} --function ${name}`
    : `hone report ${quoted(run.path)} --callers ${name}`;
}

export function Headline(props: Props & { page: Page; before: Selection | undefined }) {
  const { page, route, selection, before } = props;
  const next = useMemo(() => nextCommand(selection), [selection]);
  const { run, total, samples } = selection;
  const profiles = profilesOf(page, run).filter((profile) => profile !== run);
  const facts = [
    run.kind === "samples" && `${plural(samples, "sample")} of ${run.event}`,
    run.kind === "counts" && `${count(total)} instructions`,
    (run.isTime || run.kind === "size") && amount(run, total),
    profiles.length > 0 &&
      (selection.isPartial
        ? "calls are counted only for a whole run"
        : `calls as counted in ${profiles.map(({ path }) => path).join(", ")}`),
    run.command,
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
            `Against ${before.run.path}, the cost has changed by ${change(total / before.total)}. Red grew, and blue shrank.`}
        </>
      )}
    </Lead>
  );
}
