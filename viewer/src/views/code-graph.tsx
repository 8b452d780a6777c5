// A function's blocks and edges, with a frame around each loop.
import { Graph, layout } from "@dagrejs/dagre";
import { useMemo, useState } from "preact/hooks";
import { count, plural } from "../format";
import { at, largest } from "../model/lists";
import { loopName, loopsAround } from "../model/run";
import { Panel, useReveal } from "../parts/basics";
import type { Listing, Run } from "../schema";

// Layout takes seconds beyond these.
const MOST_BLOCKS = 80;
const MOST_EDGES = 160;

interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Edge {
  from: number;
  to: number;
  weight: number;
}

// Without exact counts, an edge is taken to be as hot as the cooler of its ends.
function weighEdges(listing: Listing, counts: Listing | undefined, costs: number[]): Edge[] {
  const density = (block: number) =>
    at(costs, block) / Math.max(1, at(listing.blocks, block).instructions.length);
  return listing.edges.map(([from, to], i) => ({
    from,
    to,
    weight: counts ? (counts.edges[i]?.[2] ?? 0) : Math.min(density(from), density(to)),
  }));
}

// The costliest blocks, and then those that connect to them.
function chooseBlocks(listing: Listing, costs: number[]): Set<number> {
  const ranked = [...costs.keys()].sort((a, b) => at(costs, b) - at(costs, a));
  if (ranked.length <= MOST_BLOCKS) return new Set(costs.keys());
  const chosen = new Set(ranked.slice(0, MOST_BLOCKS / 2).filter((b, i) => !i || costs[b]));
  for (const block of chosen) {
    const near = listing.edges.filter(([from, to]) => from === block || to === block);
    for (const [from, to] of near.slice(0, 4))
      if (chosen.size < MOST_BLOCKS) chosen.add(from).add(to);
  }
  return new Set([...chosen].sort((a, b) => a - b));
}

function layOut(listing: Listing, counts: Listing | undefined, costs: number[]) {
  const blocks = chooseBlocks(listing, costs);
  const edges = weighEdges(listing, counts, costs)
    .filter(({ from, to }) => blocks.has(from) && blocks.has(to))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_EDGES)
    .sort((a, b) => a.from - b.from);
  const graph = new Graph({ compound: true });
  graph.setGraph({ nodesep: 22, edgesep: 14, ranksep: 30, marginx: 24, marginy: 12 });
  const loops = new Set<number>();
  for (const block of blocks) {
    let inner = `b${block}`;
    graph.setNode(inner, { width: 104, height: 24 });
    for (const loop of loopsAround(listing.loops, at(listing.blocks, block).loop)) {
      if (!loops.has(loop)) graph.setNode(`l${loop}`, {});
      loops.add(loop);
      graph.setParent(inner, `l${loop}`);
      inner = `l${loop}`;
    }
  }
  for (const { from, to } of edges) if (from !== to) graph.setEdge(`b${from}`, `b${to}`, {});
  layout(graph);
  const box = (name: string) => graph.node(name) as Rectangle;
  const path = ({ from, to }: Edge) => {
    const { x, y, width } = box(`b${from}`);
    if (from === to) return `M${x + width / 2},${y + 7} c18,6 18,-20 0,-14`;
    const { points } = graph.edge(`b${from}`, `b${to}`) as { points: Rectangle[] };
    return smooth(points);
  };
  return {
    size: graph.graph() as Rectangle,
    blocks: [...blocks].map((block) => ({ block, ...box(`b${block}`) })),
    loops: [...loops].sort((a, b) => a - b).map((loop) => ({ loop, ...box(`l${loop}`) })),
    edges: edges.map((edge) => ({ ...edge, path: path(edge) })),
  };
}

function smooth(points: { x: number; y: number }[]): string {
  const steps = points.map(({ x, y }, i) => {
    const next = points[i + 1];
    if (!i || !next) return `${i ? "L" : "M"}${x},${y}`;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return steps.join(" ");
}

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
      : heaviest && "Hot edges are judged by samples.",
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
          {drawn.edges.map(({ from, to, weight, path }) => {
            const share = heaviest ? weight / heaviest : 0;
            const heat = share >= 0.1 ? "hot" : "cold";
            return (
              <path
                key={`${from} ${to}`}
                class={`edge ${heat}`}
                d={path}
                stroke-width={1 + 2.5 * share}
                marker-end={`url(#${heat})`}
              >
                <title>{`B${from} to B${to}${counts ? `: ${plural(weight, "time")}` : ""}`}</title>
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
