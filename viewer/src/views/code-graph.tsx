// A function's blocks and edges, with a frame around each loop.
import { useMemo, useState } from "preact/hooks";
import { count, plural } from "../format";
import { at, largest } from "../model/lists";
import { loopName } from "../model/run";
import { Panel, useReveal } from "../parts/basics";
import type { Listing, Run } from "../schema";
import { layOut, type Rectangle } from "./code-layout";

const corner = ({ x, y, width, height }: Rectangle) => ({
  x: x - width / 2,
  y: y - height / 2,
  width,
  height,
});

interface Props {
  run: Run;
  listing: Listing;
  // The same function with exact counts.
  counts: Listing | undefined;
  countsFile: string | undefined;
  // By block.
  costs: number[];
  chosen: number;
  label(block: number): string;
  href(block: number): string;
}

export function FlowGraph({ run, listing, counts, countsFile, costs, chosen, label, href }: Props) {
  const drawn = useMemo(() => layOut(listing, counts, costs), [listing, counts, costs]);
  const [fits, setFits] = useState(false);
  const { width, height } = drawn.size;
  const box = useReveal(`${chosen} ${fits}`, [".chosen", ".hottest"]);
  const peak = largest(costs, (cost) => cost) || 1;
  const heaviest = run.kind === "size" ? 0 : largest(drawn.edges, (edge) => edge.weight);
  const remarks = [
    drawn.blocks.length < costs.length &&
      `${count(drawn.blocks.length)} of ${plural(costs.length, "block")}, around the costliest.`,
    counts
      ? `Edges are as wide as their counts in ${countsFile}.`
      : heaviest && "Hot edges are estimated from samples.",
    drawn.edges.some((edge) => edge.isUnknown) &&
      "Dashed ones share a table, and have no counts of their own.",
    !listing.isComplete && "Some edges may be missing.",
  ];
  return (
    <Panel
      title="Control-flow graph"
      tools={
        <button type="button" onClick={() => setFits(!fits)}>
          {fits ? "Actual size" : "Fit"}
        </button>
      }
    >
      <div class="scroll" ref={box}>
        <svg
          class={fits ? "graph fits" : "graph"}
          width={width}
          height={height}
          viewBox={`0 0 ${width} ${height}`}
        >
          <title>Blocks and loops</title>
          {["cold", "hot"].map((id) => (
            <marker
              key={id}
              id={id}
              class={id}
              orient="auto"
              refX="7"
              refY="4"
              markerWidth="8"
              markerHeight="8"
              markerUnits="userSpaceOnUse"
            >
              <path d="M0,0 L8,4 L0,8 z" />
            </marker>
          ))}
          {drawn.loops.map((loop) => (
            <rect key={loop.loop} class="loop" rx="8" {...corner(loop)}>
              <title>{loopName(run, at(listing.loops, loop.loop))}</title>
            </rect>
          ))}
          {drawn.edges.map(({ from, to, weight, isUnknown, path }) => {
            const share = heaviest ? weight / heaviest : 0;
            const heat = share >= 0.1 ? "hot" : "cold";
            return (
              <path
                key={`${from} ${to}`}
                class={`edge ${heat}`}
                stroke-dasharray={isUnknown ? "4 3" : undefined}
                d={path}
                stroke-width={1 + 2.5 * share}
                marker-end={`url(#${heat})`}
              >
                <title>{`B${from} to B${to}${counts ? `: ${isUnknown ? "not known" : plural(weight, "time")}` : ""}`}</title>
              </path>
            );
          })}
          {drawn.loops.map((loop) => {
            const { line, address } = at(listing.loops, loop.loop);
            return (
              <text
                key={loop.loop}
                class="loop-name"
                x={corner(loop).x + 5}
                y={corner(loop).y + 11}
              >
                {line ? `line ${line}` : address}
              </text>
            );
          })}
          {drawn.blocks.map(({ block, ...place }) => (
            <a
              key={block}
              href={href(block)}
              class={block === chosen ? "chosen" : costs[block] === peak ? "hottest" : ""}
            >
              <rect rx="4" {...corner(place)} style={{ "--heat": at(costs, block) / peak }} />
              <text x={place.x} y={place.y + 4} text-anchor="middle">
                B{block} {label(block)}
              </text>
            </a>
          ))}
        </svg>
      </div>
      <p class="status wraps">{remarks.filter(Boolean).join(" ")}</p>
    </Panel>
  );
}
