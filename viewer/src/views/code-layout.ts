// Chooses the blocks, edges and loops of a function to draw, and places them.
import { Graph, layout } from "@dagrejs/dagre";
import { at } from "../model/lists";
import { loopsAround } from "../model/run";
import type { Listing } from "../schema";

// Layout takes seconds beyond these.
const MOST_BLOCKS = 60;
const MOST_EDGES = 100;
const MOST_NESTING = 4;

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Edge {
  from: number;
  to: number;
  weight: number;
  isUnknown: boolean;
}

// Without exact counts, an edge is taken to be as hot as the cooler of its ends.
function weighEdges(listing: Listing, counts: Listing | undefined, costs: number[]): Edge[] {
  const density = (block: number) =>
    at(costs, block) / Math.max(1, at(listing.blocks, block).instructions.length);
  return listing.edges.map(([from, to], i) => ({
    from,
    to,
    weight: counts ? (counts.edges[i]?.[2] ?? 0) : Math.min(density(from), density(to)),
    isUnknown: counts?.edges[i]?.[2] === null,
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

// Of a deep nest, the inner loops.
function chooseLoops(listing: Listing, blocks: Set<number>): Set<number> {
  const nests = [...blocks].map((block) =>
    loopsAround(listing.loops, at(listing.blocks, block).loop),
  );
  const loops = new Set(nests.flat());
  for (const nest of nests) for (const loop of nest.slice(MOST_NESTING)) loops.delete(loop);
  return loops;
}

export function layOut(listing: Listing, counts: Listing | undefined, costs: number[]) {
  const blocks = chooseBlocks(listing, costs);
  const edges = weighEdges(listing, counts, costs)
    .filter(({ from, to }) => blocks.has(from) && blocks.has(to))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_EDGES)
    .sort((a, b) => a.from - b.from);
  const graph = new Graph({ compound: true });
  graph.setGraph({ nodesep: 22, edgesep: 14, ranksep: 30, marginx: 24, marginy: 12 });
  const loops = chooseLoops(listing, blocks);
  for (const loop of loops) graph.setNode(`l${loop}`, {});
  for (const block of blocks) {
    let inner = `b${block}`;
    graph.setNode(inner, { width: 104, height: 24 });
    for (const loop of loopsAround(listing.loops, at(listing.blocks, block).loop)) {
      if (!loops.has(loop)) break;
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
