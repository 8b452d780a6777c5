import { useMemo, useState } from "preact/hooks";
import { brief, count, percent, plural, short } from "../format";
import { at, greatest, largest, sum } from "../model/lists";
import { counted, hostOf, listingOf, loopName, routineName } from "../model/run";
import type { Selection } from "../model/selection";
import { type Item, tally } from "../model/tally";
import * as parts from "../parts/basics";
import { Filters, useRun } from "../parts/filters";
import { Source, whyNoSource } from "../parts/source";
import type { Route } from "../route";
import type { Block, Instruction, Listing, Page } from "../schema";
import { FlowGraph } from "./code-graph";
import { functionHref } from "./profile-table";

// A longer function starts with only its costliest blocks.
const MOST_ROWS = 1200;
const MOST_RAILS = 8;

function costliestBlocks(listing: Listing, costs: number[]): Set<Block> {
  if (sum(listing.blocks, (block) => block.instructions.length) <= MOST_ROWS)
    return new Set(listing.blocks);
  const ranked = [...costs.keys()]
    .filter((i) => costs[i])
    .sort((a, b) => at(costs, b) - at(costs, a));
  const chosen = new Set<Block>();
  let rows = 0;
  for (const block of ranked.map((i) => at(listing.blocks, i))) {
    if (rows < MOST_ROWS) chosen.add(block);
    rows += block.instructions.length;
  }
  return chosen;
}

interface Props {
  page: Page;
  route: Route;
  selection: Selection;
  listing: Listing;
}

interface DisassemblyProps extends Props {
  costs: Map<string, Item>;
  blockCosts: number[];
  counts: Listing | undefined;
  isChosen(instruction: Instruction): boolean;
}

function Disassembly(props: DisassemblyProps) {
  const { route, selection, listing, costs, blockCosts, counts, isChosen } = props;
  const { run, total } = selection;
  const [showsAll, setShowsAll] = useState(false);
  const box = parts.useReveal(route.with({ q: undefined }), [".chosen", ".hottest"]);
  const hottest = greatest(costs.values(), (item) => item.total);
  const peak = largest(costs.values(), (item) => item.total);
  const costliest = useMemo(() => costliestBlocks(listing, blockCosts), [listing, blockCosts]);
  const isShown = (block: Block) =>
    showsAll || costliest.has(block) || block.instructions.some(isChosen);
  const hidden = listing.blocks.filter((block) => !isShown(block)).length;
  const heading = (block: Block, index: number) => {
    const loop = listing.loops[block.loop];
    const runs = counts?.blocks[index]?.count;
    const words = [`B${index}`, loop && loopName(run, loop), runs && `ran ${plural(runs, "time")}`];
    return words.filter(Boolean).join(" · ");
  };
  return (
    <div class="scroll" ref={box}>
      <table class="listing wraps" aria-label="Disassembly" onKeyDown={parts.moveAmongRows}>
        <thead>
          <tr>
            <th class="number">Total</th>
            <th class="number">Address</th>
            <th>Instruction</th>
          </tr>
        </thead>
        {listing.blocks.map(
          (block, index) =>
            isShown(block) && (
              <tbody
                key={index}
                style={{ "--depth": Math.min(MOST_RAILS, listing.loops[block.loop]?.depth ?? 0) }}
              >
                <tr class="block">
                  <td colSpan={2} />
                  <td class="text nested">{heading(block, index)}</td>
                </tr>
                {block.instructions.map((instruction) => {
                  const [address, text] = instruction;
                  const cost = costs.get(address);
                  const classes = [
                    isChosen(instruction) && "chosen",
                    cost && cost === hottest && "hottest",
                  ];
                  return (
                    <tr
                      key={address}
                      class={classes.filter(Boolean).join(" ")}
                      style={{ "--heat": cost ? cost.total / peak : 0 }}
                    >
                      <td class="number">
                        {cost && <parts.Share part={cost.total} total={total} />}
                      </td>
                      <td class="number">
                        <a href={route.with({ at: address, file: undefined, line: undefined })}>
                          {address.slice(2)}
                        </a>
                      </td>
                      <td class="text nested">{text}</td>
                    </tr>
                  );
                })}
              </tbody>
            ),
        )}
      </table>
      {hidden > 0 && (
        <p class="aside">
          {plural(hidden, "block")} with less cost left out.{" "}
          <button type="button" onClick={() => setShowsAll(true)}>
            Show all
          </button>
        </p>
      )}
    </div>
  );
}

function Code(props: Props) {
  const { page, route, selection, listing } = props;
  const { run } = selection;
  const { routine } = listing;
  const costs = useMemo(() => {
    const items = tally(selection, "instruction", { routine });
    const own = items.filter(({ place }) => hostOf(place) === routine);
    return new Map(own.map((item) => [item.place.address, item]));
  }, [selection, routine]);
  const exact = selection.isPartial ? undefined : counted(page, run, routine);
  const counts = exact?.run.listings.find(
    (other) => other.routine === exact.routine && other.address === listing.address,
  );
  const address = route.text("at");
  const picked = listing.blocks.flatMap((b) => b.instructions).find(([start]) => start === address);
  const file = picked && picked[2] >= 0 ? picked[2] : route.index("file", run.files);
  const line = picked ? picked[3] : route.number("line");
  const isChosen = (instruction: Instruction) =>
    picked ? instruction === picked : instruction[2] === file && instruction[3] === line;
  const chosen = listing.blocks.findIndex((block) => block.instructions.some(isChosen));
  const blockCosts = useMemo(
    () => listing.blocks.map((b) => sum(b.instructions, ([start]) => costs.get(start)?.total ?? 0)),
    [listing, costs],
  );
  const label = (block: number) => {
    const runs = counts?.blocks[block]?.count;
    const cost = at(blockCosts, block);
    if (run.kind === "counts" || !cost) return runs ? `${short(runs)}×` : "";
    return percent(cost, selection.total);
  };
  const blockHref = (block: number) =>
    route.with({
      at: at(listing.blocks, block).instructions[0]?.[0],
      file: undefined,
      line: undefined,
    });
  const lineHref = (file: number, line: number) =>
    route.with({ at: undefined, clone: listing.address, file, line });
  return (
    <div class="columns">
      {!whyNoSource(run, routine).length && (
        <parts.Panel title="Source">
          <Source {...{ selection, routine, file, line }} href={lineHref} />
        </parts.Panel>
      )}
      <parts.Panel title="Disassembly">
        <parts.Notes notes={whyNoSource(run, routine)} />
        <Disassembly {...props} {...{ costs, blockCosts, counts, isChosen }} />
      </parts.Panel>

      <FlowGraph
        {...{ run, listing, counts, chosen, label }}
        costs={blockCosts}
        href={blockHref}
        countsFile={exact?.run.path}
      />
    </div>
  );
}

// An inlined function's code lies in others, so this gives the one where it costs most.
function hostOfRoutine(selection: Selection, routine: number): number {
  if (listingOf(selection.run, routine)) return routine;
  const hottest = greatest(tally(selection, "instruction", { routine }), (item) => item.total);
  return hottest ? hostOf(hottest.place) : routine;
}

export function CodeView({ page, route }: parts.ViewProps) {
  const selection = useRun(page, route);
  const { run, total } = selection;
  const listed = useMemo(() => {
    const hasListing = new Set(run.listings.map((listing) => listing.routine));
    const items = tally(selection, "function").filter((item) => hasListing.has(item.frame[0]));
    return items.sort((a, b) => b.self - a.self);
  }, [selection]);
  const asked = route.index("fn", run.routines);
  const matches = listed.filter((item) => route.matches(routineName(run, item.frame[0])));
  const routine =
    asked === undefined || (route.query && matches.length)
      ? matches[0]?.frame[0]
      : hostOfRoutine(selection, asked);
  const listing =
    routine === undefined
      ? undefined
      : listingOf(run, routine, route.text("at") ?? route.text("clone"));
  const options = matches
    .filter((item, i) => i < 200 || item.key === routine)
    .map((item) => ({
      label: `${percent(item.self, total)}  ${brief(routineName(run, item.frame[0]))}`,
      href: route.to("code", { fn: item.key }),
      isChosen: item.key === routine,
    }));
  const clones = run.listings
    .filter((other) => other.routine === routine)
    .map((other, i, all) => ({
      label: `${i + 1} of ${all.length}, at ${other.address}`,
      href: route.to("code", { fn: routine, at: other.address }),
      isChosen: other === listing,
    }));
  return (
    <>
      <Filters page={page} route={route} selection={selection} />
      <div class="bar">
        {options.length > 0 && <parts.Choice label="Function" options={options} />}
        {clones.length > 1 && <parts.Choice label="Clone" options={clones} />}
        {routine !== undefined && (
          <>
            <h1 class="name" title={routineName(run, routine)}>
              {routineName(run, routine)}
            </h1>
            <parts.Action href={functionHref(route, run, routine)}>Profile</parts.Action>
            <parts.Action href={route.to("tree", { fn: routine })}>Calling tree</parts.Action>
            <parts.Action href={route.to("pipeline", { fn: routine })}>Pipeline</parts.Action>
          </>
        )}
      </div>
      {listing ? (
        <Code
          key={`${run.path} ${routine} ${listing.address}`}
          {...{ page, route, selection, listing }}
        />
      ) : (
        <parts.Empty
          command={routine === undefined ? undefined : "hone inspect FILE --disasm FUNCTION"}
        >
          {routine === undefined
            ? "No function's code is here to show. "
            : "This function's code is not in the page. "}
          It holds that of the {count(run.listings.length)} costliest whose files could be read.
        </parts.Empty>
      )}
    </>
  );
}
