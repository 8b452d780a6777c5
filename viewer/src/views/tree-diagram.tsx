// The costliest part of a calling tree that fits on the screen, with callees to the right.
import { useMemo, useRef } from "preact/hooks";
import { brief, plural } from "../format";
import { greatest } from "../model/lists";
import { endOfRelay, pathTo, type TreeNode } from "../model/tree";
import { colourOf, useSize } from "../parts/basics";
import type { Route } from "../route";

const WIDTH = 190;
const HEIGHT = 50;
const GAP = 44;
const PITCH = HEIGHT + 6;

interface Box {
  node: TreeNode;
  parent: Box | undefined;
  children: Box[];
  column: number;
  row: number;
}

function layOut(root: TreeNode, chosen: TreeNode | undefined, columns: number, rows: number) {
  const onPath = new Set(chosen ? pathTo(chosen) : []);
  const top: Box = { node: root, parent: undefined, children: [], column: 0, row: 0 };
  const boxes = [top];
  const offers = new Set<Box>();
  const offer = (parent: Box) => {
    if (parent.column + 1 >= columns) return;
    for (const [i, child] of parent.node.children.entries()) {
      const isSlight = i >= rows || (parent !== top && child.total < root.total / 200);
      if (isSlight && !onPath.has(child)) continue;
      const end = endOfRelay(child, chosen);
      const node = end.depth - child.depth >= 3 ? end : child;
      offers.add({ node, parent, children: [], column: parent.column + 1, row: 0 });
    }
  };
  offer(top);
  const rank = ({ node }: Box) => (onPath.has(node) ? Number.MAX_VALUE : node.total);
  for (let used = 1, box = greatest(offers, rank); box; box = greatest(offers, rank)) {
    offers.delete(box);
    const needsRow = Boolean(box.parent?.children.length);
    if (needsRow && used >= rows) continue;
    used += Number(needsRow);
    box.parent?.children.push(box);
    boxes.push(box);
    offer(box);
  }
  // The depth is that of the columns.
  const place = (box: Box, row: number): number => {
    box.row = row;
    box.children.sort((a, b) => b.node.total - a.node.total);
    return box.children.reduce(
      (next, child) => place(child, next),
      row + (box.children.length ? 0 : 1),
    );
  };
  return { boxes, rowCount: place(top, 0) };
}

const left = (box: Box) => box.column * (WIDTH + GAP);
const middle = (box: Box) => box.row * PITCH + HEIGHT / 2;

function Link({ box, parent, whole }: { box: Box; parent: Box; whole: number }) {
  const [x, y] = [left(parent) + WIDTH, middle(box)];
  const skipped = box.node.depth - parent.node.depth - 1;
  return (
    <g stroke-width={1 + (whole ? (3 * box.node.total) / whole : 0)}>
      <path d={`M${x},${middle(parent)} h8 V${y}`} />
      <path d={`M${x + 8},${y} H${left(box)}`} stroke-dasharray={skipped ? "4 3" : undefined} />
      {skipped > 0 && (
        <text x={x + GAP / 2 + 4} y={y - 7} text-anchor="middle">
          <title>{plural(skipped, "level")} passed over</title>+{skipped}
        </text>
      )}
    </g>
  );
}

interface Props {
  route: Route;
  root: TreeNode;
  chosen: TreeNode | undefined;
  describe(node: TreeNode): string;
  href(node: TreeNode): string;
}

export function Diagram({ route, root, chosen, describe, href }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const columns = Math.max(2, Math.floor((size.width - 24 + GAP) / (WIDTH + GAP)));
  const rows = Math.max(4, Math.floor((size.height - 16) / PITCH));
  const { boxes, rowCount } = useMemo(
    () => layOut(root, chosen, columns, rows),
    [root, chosen, columns, rows],
  );
  const hidden = (box: Box) => box.node.children.length - box.children.length;
  return (
    <>
      <div class="scroll" ref={frame}>
        <div class="diagram" style={{ height: `${rowCount * PITCH - 6}px` }}>
          <svg width="100%" height="100%" aria-hidden="true">
            {boxes.map(
              (box) =>
                box.parent && (
                  <Link key={box.node.id} box={box} parent={box.parent} whole={root.total} />
                ),
            )}
          </svg>
          {boxes.map((box) => (
            <a
              key={box.node.id}
              href={href(box.node)}
              title={box.node.name}
              class={
                route.query && route.matches(box.node.name) ? "match" : colourOf(box.node.group)
              }
              aria-current={box.node === chosen || undefined}
              style={{
                left: `${left(box)}px`,
                top: `${box.row * PITCH}px`,
                width: `${WIDTH}px`,
                height: `${HEIGHT}px`,
              }}
            >
              <b>{brief(box.node.name)}</b>
              <span>{describe(box.node)}</span>
              {hidden(box) > 0 && <i title={`${plural(hidden(box), "more callee")}`}>▸</i>}
            </a>
          ))}
        </div>
      </div>
      <p class="status">
        ▸ has more callees: choose it, then Focus. A dashed line passes over levels that only hand
        the work on.
      </p>
    </>
  );
}
