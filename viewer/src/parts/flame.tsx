// A flame graph that hangs from its root. Only the rows on the screen are in the document.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { brief } from "../format";
import { at } from "../model/lists";
import { endOfRelay, pathTo, type TreeNode } from "../model/tree";
import type { Route } from "../route";
import { colourOf, useSize } from "./basics";

const ROW = 18;
const TRUNK_ROWS = 10;
const NARROWEST = 1 / 400;
// A change, as a share.
const LARGE = 0.1;

interface Box {
  node: TreeNode;
  // As shares of the width.
  left: number;
  width: number;
}

function layOut(top: TreeNode): Box[][] {
  const rows = pathTo(top).map((node): Box[] => [{ node, left: 0, width: 1 }]);
  for (;;) {
    const row: Box[] = [];
    for (const box of at(rows, rows.length - 1)) {
      let left = box.left;
      for (const node of box.node.children) {
        const width = node.total / top.total;
        if (!(width >= NARROWEST)) break;
        row.push({ node, left, width });
        left += width;
      }
    }
    if (!row.length) return rows;
    rows.push(row);
  }
}

interface Props {
  route: Route;
  // It fills the width.
  top: TreeNode;
  describe(node: TreeNode): string;
  // By node, as shares; they then decide the colours.
  changes?: Float64Array | undefined;
}

export function Flame({ route, top, describe, changes }: Props) {
  const rows = useMemo(() => layOut(top), [top]);
  const box = useRef<HTMLDivElement>(null);
  const size = useSize(box);
  const [scroll, setScroll] = useState(0);
  const [pointed, setPointed] = useState<TreeNode>();
  useLayoutEffect(() => {
    // A long trunk says little, so the first view starts near its end.
    const fork = top.parent ? top : endOfRelay(top);
    const row = fork.children.length && fork.depth > TRUNK_ROWS ? fork.depth : top.depth;
    const { scrollTop = 0, clientHeight = 0 } = box.current ?? {};
    if (row * ROW < scrollTop || row * ROW > scrollTop + clientHeight / 3)
      box.current?.scrollTo(0, (row - 3) * ROW);
    setPointed(undefined);
  }, [top]);
  const first = Math.max(0, Math.floor(scroll / ROW) - 4);
  const shown = rows.slice(first, first + Math.ceil(size.height / ROW) + 8).flat();
  const shade = (node: TreeNode) => {
    if (route.query) return route.matches(node.name) ? "match" : "grey";
    const by = changes?.[node.id];
    if (by === 0) return "grey";
    if (by !== undefined)
      return `${by > 0 ? "worse" : "better"}${Math.abs(by) > LARGE ? " much" : ""}`;
    return node.depth < top.depth ? "grey" : colourOf(node.group);
  };
  const told = pointed ?? top;
  return (
    <>
      <div class="scroll" ref={box} onScroll={(event) => setScroll(event.currentTarget.scrollTop)}>
        <div class="flame" style={{ height: `${rows.length * ROW}px` }}>
          {shown.map(({ node, left, width }) => (
            <a
              key={node.id}
              class={shade(node)}
              href={route.with({ node: node.id })}
              aria-label={node.name}
              style={{
                top: `${node.depth * ROW}px`,
                left: `${100 * left}%`,
                width: `${100 * width}%`,
              }}
              onPointerEnter={() => setPointed(node)}
              onPointerLeave={() => setPointed(undefined)}
              onFocus={() => setPointed(node)}
            >
              {width * size.width > 28 ? brief(node.name) : ""}
            </a>
          ))}
        </div>
      </div>
      <output class="status" aria-label="Frame">
        {describe(told)} · <span class="name">{told.name}</span>
      </output>
    </>
  );
}
