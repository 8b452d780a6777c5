// A file's address space before and after, wrapped like text, with a square for each stretch.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { bytes, percent, plural } from "../format";
import { largest, sum } from "../model/lists";
import { styleValue } from "../parts/basics";
import type { Route } from "../route";
import type { HeatCell, HeatMap } from "../schema";

// The colours span this many powers of ten.
const DECADES = 5;

interface Grid {
  columns: number;
  rows: number;
  cellSize: number;
  peak: number;
}

interface Props {
  title: string;
  cells: HeatCell[];
  grid: Grid;
  route: Route;
  isDark: boolean;
}

const extent = (cells: HeatCell[], cellSize: number) =>
  ((cells.at(-1)?.[0] ?? 0) - (cells[0]?.[0] ?? 0)) / cellSize + 1;

function Squares({ title, cells, grid, route, isDark }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [pointed, setPointed] = useState<HeatCell>();
  const { columns, rows, cellSize, peak } = grid;
  const side = Math.ceil(1280 / columns);
  const indexOf = ([start]: HeatCell) => (start - (cells[0]?.[0] ?? 0)) / cellSize;
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    const square = (index: number) =>
      pen.fillRect(
        (index % columns) * side,
        Math.floor(index / columns) * side,
        side - 2,
        side - 2,
      );
    pen.reset();
    pen.fillStyle = styleValue("ground");
    for (let index = 0; index < extent(cells, cellSize); index++) square(index);
    const [hot, grey] = [styleValue("hot"), styleValue("grey")];
    for (const cell of cells) {
      pen.fillStyle = route.matches(cell[2]) ? hot : grey;
      pen.globalAlpha = 0.15 + 0.85 * Math.max(0, 1 + Math.log10(cell[1] / peak) / DECADES);
      square(indexOf(cell));
    }
  }, [cells, route.query, isDark]);
  const onPointerMove = (event: PointerEvent) => {
    const size = (canvas.current?.clientWidth ?? 1) / columns;
    const index = Math.floor(event.offsetY / size) * columns + Math.floor(event.offsetX / size);
    setPointed(cells.find((cell) => indexOf(cell) === index));
  };
  const total = sum(cells, (cell) => cell[1]);
  return (
    <figure>
      <figcaption>
        <b>{title}</b>{" "}
        {pointed
          ? `0x${pointed[0].toString(16)}: ${percent(pointed[1], total)}, most in ${pointed[2]}`
          : `${plural(cells.length, "square")} ran, spread over ${bytes(extent(cells, cellSize) * cellSize)}`}
      </figcaption>
      <canvas
        ref={canvas}
        width={columns * side}
        height={rows * side}
        onPointerMove={onPointerMove}
        onPointerLeave={() => setPointed(undefined)}
      />
    </figure>
  );
}

export function HeatMaps({ map, ...shared }: { map: HeatMap; route: Route; isDark: boolean }) {
  const { before, after, cellSize } = map;
  const most = Math.max(extent(before, cellSize), extent(after, cellSize));
  const columns = Math.max(32, Math.ceil(Math.sqrt(most * 4)));
  const peak = largest([...before, ...after], (cell) => cell[1]);
  const grid = { columns, rows: Math.ceil(most / columns), cellSize, peak };
  return (
    <>
      <div class="maps">
        <Squares title="Before" cells={before} grid={grid} {...shared} />
        {after.length ? (
          <Squares title="After" cells={after} grid={grid} {...shared} />
        ) : (
          <p class="aside">No copy of this file was kept.</p>
        )}
      </div>
      <p class="status">
        A square is {bytes(cellSize)} of code, in order of address. The stronger its colour, the
        more it ran, on a logarithmic scale.
      </p>
    </>
  );
}
