import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { count } from "../format";
import { sum } from "../model/lists";
import { moveAmongRows, Share } from "./basics";

export interface Column<Row> {
  title: string;
  hint?: string;
  // In pixels. Those without one share the rest.
  width?: number;
  isText?: boolean;
  value(row: Row): number | string;
  show?(row: Row): ComponentChildren;
}

export function textColumn<Row>(
  title: string,
  value: (row: Row) => string,
  more: { width?: number; href?(row: Row): string | undefined; label?(row: Row): string } = {},
): Column<Row> {
  const show = (row: Row) => {
    const href = more.href?.(row);
    const text = more.label?.(row) ?? value(row);
    return href ? <a href={href}>{text}</a> : text;
  };
  return { title, value, show, isText: true, width: more.width };
}

// A value that is undefined shows as nothing, and sorts last.
export function numberColumn<Row>(
  title: string,
  value: (row: Row) => number | undefined,
  format: (value: number) => string = count,
  width = 84,
): Column<Row> {
  const show = (row: Row) => {
    const found = value(row);
    return found === undefined ? "" : format(found);
  };
  return { title, width, value: (row) => value(row) ?? -Number.MAX_VALUE, show };
}

export function shareColumn<Row>(
  title: string,
  value: (row: Row) => number,
  total: number,
  hint?: string,
): Column<Row> {
  return {
    title,
    hint,
    width: title.length > 6 ? 84 : 72,
    value,
    show: (row) => <Share part={value(row)} total={total} />,
  };
}

const PAGE_ROWS = 100;
const LEAST_WIDTH = 110;

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  // False leaves one out.
  columns: readonly (Column<Row> | false)[];
  // The title of the column to start sorted by.
  sort?: string;
  isChosen?(row: Row): boolean;
  none?: string;
}

function sortRows<Row>(rows: readonly Row[], column: Column<Row> | undefined, sign: number) {
  if (!column) return rows;
  return rows
    .map((row) => ({ row, value: column.value(row) }))
    .sort((a, b) => (a.value === b.value ? 0 : a.value < b.value ? -sign : sign))
    .map(({ row }) => row);
}

export function Table<Row>(props: Props<Row>) {
  const [order, setOrder] = useState({ title: props.sort, isReversed: false });
  const [limit, setLimit] = useState(PAGE_ROWS);
  const columns = props.columns.filter((column) => column !== false);
  const sortedBy = columns.find((column) => column.title === order.title);
  const isAscending = Boolean(sortedBy?.isText) !== order.isReversed;
  const direction = isAscending ? "ascending" : "descending";
  const rows = sortRows(props.rows, sortedBy, isAscending ? 1 : -1);
  const minWidth = `${sum(columns, ({ width }) => width ?? LEAST_WIDTH)}px`;
  const sortBy = ({ title }: Column<Row>) =>
    setOrder({ title, isReversed: title === order.title && !order.isReversed });
  return (
    <div class="scroll">
      <table aria-label={props.label} style={{ minWidth }} onKeyDown={moveAmongRows}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th
                key={column.title}
                class={column.isText ? "" : "number"}
                style={column.width ? { width: `${column.width}px` } : {}}
                aria-sort={column === sortedBy ? direction : undefined}
              >
                <button type="button" title={column.hint} onClick={() => sortBy(column)}>
                  {column.title}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, limit).map((row, i) => (
            <tr key={i} class={props.isChosen?.(row) ? "chosen" : ""}>
              {columns.map((column) => (
                <td
                  key={column.title}
                  class={column.isText ? "" : "number"}
                  title={column.isText ? String(column.value(row)) : undefined}
                >
                  {column.show ? column.show(row) : column.value(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length === 0 && <p class="aside">{props.none ?? "Nothing matches."}</p>}
      <More shown={limit} all={rows.length} onMore={() => setLimit(limit * 5)} />
    </div>
  );
}

export function More({ shown, all, onMore }: { shown: number; all: number; onMore(): void }) {
  if (all <= shown) return null;
  return (
    <p class="aside">
      {count(shown)} of {count(all)} rows.{" "}
      <button type="button" onClick={onMore}>
        Show more
      </button>
    </p>
  );
}
