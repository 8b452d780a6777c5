// Where the cost goes, in a sentence.
import { useMemo } from "preact/hooks";
import { baseName, brief, count, percent, plural } from "../format";
import { at, greatest } from "../model/lists";
import { amount, loopName, profilesOf, routineName, subject } from "../model/run";
import type { Selection } from "../model/selection";
import { type Item, tally } from "../model/tally";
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
        greatest(tally(selection, by), (item) => item.self),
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

export function Headline({ page, route, selection }: Props & { page: Page }) {
  const { run, total, samples } = selection;
  const profiles = profilesOf(page, run).filter((profile) => profile !== run);
  const facts = [
    run.kind === "samples" && `${plural(samples, "sample")} of ${run.event}`,
    run.kind === "counts" && `${count(total)} instructions`,
    (run.isTime || run.kind === "size") && amount(run, total),
    profiles.length > 0 && `calls as counted in ${profiles.map(({ path }) => path).join(", ")}`,
    run.command,
  ];
  return (
    <div class="headline">
      <h1>
        <Sentence route={route} selection={selection} />
      </h1>
      <p title={run.command}>{facts.filter(Boolean).join(" · ")}</p>
    </div>
  );
}
