// A function's source, with the cost of each line.
import { useMemo } from "preact/hooks";
import { baseName } from "../format";
import { at, greatest, largest } from "../model/lists";
import type { Selection } from "../model/selection";
import { type Item, tally } from "../model/tally";
import type { Run } from "../schema";
import { Empty, moveAmongRows, Share, useReveal } from "./basics";

const CONTEXT = 3;

interface Props {
  selection: Selection;
  routine: number;
  file?: number | undefined;
  line?: number | undefined;
  href(file: number, line: number): string;
}

// The lines from its definition to the last that has code or cost.
function extent(run: Run, routine: number, file: number, costs: Item[]): [number, number] {
  const definition = at(run.routines, routine);
  const lines = costs.map(({ frame }) => frame[2]);
  if (definition.file === file) lines.push(definition.line);
  for (const listing of run.listings)
    if (listing.routine === routine)
      for (const block of listing.blocks)
        for (const [, , owner, line] of block.instructions) if (owner === file) lines.push(line);
  const known = lines.filter(Boolean);
  return [-largest(known, (line) => -line) - CONTEXT, largest(known, (line) => line) + CONTEXT];
}

// One note, or none if the function's source is in the page.
export function whyNoSource(run: Run, routine: number): string[] {
  const source = run.files[at(run.routines, routine).file];
  if (!source) return ["This function has no line information. Compile it with -g to get source."];
  return source.missing ? [`${source.path}: ${source.missing}`] : [];
}

export function Source({ selection, routine, href, ...chosen }: Props) {
  const { run, total } = selection;
  const items = useMemo(() => tally(selection, "line", { routine }), [selection, routine]);
  const hottest = greatest(
    items.filter(({ frame }) => frame[1] >= 0),
    (item) => item.total,
  )?.frame;
  const file = chosen.file ?? hottest?.[1] ?? at(run.routines, routine).file;
  const box = useReveal(`${routine} ${file} ${chosen.line}`, [".chosen", ".hottest"]);
  const source = at(run.files, file);
  if (source.missing) return <Empty>{`${source.path}: ${source.missing}`}</Empty>;
  const costs = items.filter(({ frame }) => frame[1] === file);
  const byLine = new Map(costs.map((item) => [item.frame[2], item]));
  const [first, last] = extent(run, routine, file, costs);
  const lines = source.lines.filter(([line]) => line >= first && line <= last);
  const peak = largest(costs, (item) => item.total);
  return (
    <div class="scroll" ref={box}>
      <table class="listing wraps" aria-label="Source" onKeyDown={moveAmongRows}>
        <thead>
          <tr>
            <th class="number">Self</th>
            <th class="number">Total</th>
            <th class="number">Line</th>
            <th title={source.path}>
              {baseName(source.path)}
              {source.isEdited && " [edited since the build]"}
            </th>
          </tr>
        </thead>
        <tbody>
          {lines.map(([line, text], i) => {
            const cost = byLine.get(line);
            const classes = [
              line === chosen.line && "chosen",
              line === hottest?.[2] && "hottest",
              line > (lines[i - 1]?.[0] ?? line) + 1 && "after-gap",
            ];
            return (
              <tr
                key={line}
                class={classes.filter(Boolean).join(" ")}
                style={{ "--heat": cost ? cost.total / peak : 0 }}
              >
                <td class="number">{cost && <Share part={cost.self} total={total} />}</td>
                <td class="number">{cost && <Share part={cost.total} total={total} />}</td>
                <td class="number">
                  <a href={href(file, line)}>{line}</a>
                </td>
                <td class="text">{text}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
