// Each function's own cost in two recordings.
import { useMemo } from "preact/hooks";
import { brief, change, percent } from "../format";
import { difference, isClear, margin, type Pair, pairFunctions } from "../model/change";
import { amount } from "../model/run";
import type { Selection } from "../model/selection";
import { numberColumn, Table, textColumn } from "../parts/table";
import type { Route } from "../route";
import { functionHref } from "./profile-table";

interface Props {
  route: Route;
  selection: Selection;
  before: Selection;
}

export function ChangeTable({ route, selection, before }: Props) {
  const { run } = selection;
  const pairs = useMemo(() => pairFunctions(before, selection), [before, selection]);
  const cost = (weight: number) => amount(run, weight);
  return (
    <Table<Pair>
      label="Changes"
      sort="Change"
      rows={pairs.filter(({ name }) => route.matches(name))}
      columns={[
        numberColumn("Before", ({ sides }) => sides[0].weight, cost),
        numberColumn("After", ({ sides }) => sides[1].weight, cost),
        {
          title: "Change",
          hint: "As a share of all before; * marks one beyond the sampling error",
          width: 100,
          value: ({ sides }) => Math.abs(difference(sides)),
          show: ({ sides }) =>
            change(1 + difference(sides) / before.total) + (isClear(sides) ? " *" : ""),
        },
        numberColumn(
          "Error",
          ({ sides }) => margin(sides),
          (error) => `±${percent(error, before.total)}`,
        ),
        textColumn("Function", ({ name }) => name, {
          href: ({ routine }) =>
            routine === undefined ? undefined : functionHref(route, run, routine),
          label: ({ name }) => brief(name),
        }),
      ]}
    />
  );
}
