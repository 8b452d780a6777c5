import {
  baseName,
  brief,
  bytes,
  change,
  count,
  percent,
  plural,
  quoted,
  real,
  time,
} from "../format";
import { at, sum } from "../model/lists";
import { findRoutine } from "../model/run";
import { Action, Empty, FileChoice, Lead, Notes, Panel, type ViewProps } from "../parts/basics";
import { numberColumn, shareColumn, Table, textColumn } from "../parts/table";
import { FILTER_KEYS, type Route, type ViewName, without } from "../route";
import type { Change, LeftAlone, Tally, TunedFile, Tuning } from "../schema";
import { HeatMaps } from "./optimization-map";

// Filters that were set for another run do not apply.
const inRun = (route: Route, view: ViewName, run?: number, fn?: number) =>
  route.to(view, { ...without(FILTER_KEYS), run, fn });

type Measurement = NonNullable<Tuning["measured"]>;

// By the manifest's numbers. The last two are not times.
const BASES = [
  "wall time",
  "CPU time",
  "the server's CPU time",
  "the load's figure",
  "the load's figure, inverted",
];
const isTime = ({ basis }: Measurement) => basis < 3;

function conclusion({ measured, files }: Tuning): string {
  if (!measured) return "The gain was not measured";
  const { ratio, low, high, isNoise } = measured;
  const range = `${change(ratio)} (${change(low)} to ${change(high)})`;
  if (isNoise) return `The change in time is within the noise: ${range}`;
  const isKept = files.some(({ verdict }) => verdict === "kept");
  return `The tuned files ${isKept ? "change" : "would change"} the ${isTime(measured) ? "time" : "cost"} by ${range}`;
}

function method({ measured, command, chosen }: Tuning): string {
  const facts = [command, chosen && `the search chose ${chosen}`];
  if (measured) {
    const [before, after] = measured.seconds;
    const show = (value: number) =>
      isTime(measured) ? time(value * 1e9) : real(measured.basis === 4 ? 1 / value : value);
    facts.push(
      `${show(before)} before, ${show(after)} after`,
      `by ${BASES[measured.basis]}`,
      `median of ${plural(measured.rounds, "round")}, ${percent(measured.confidence)} confidence`,
    );
  }
  return facts.filter(Boolean).join(" · ");
}

function besides({ measured, heap }: Tuning): string {
  const [before, after] = measured?.memory ?? [0, 0];
  return [
    before && after
      ? `Peak memory went from ${bytes(before)} to ${bytes(after)} (${change(after / before)}).`
      : "Peak memory was not measured.",
    heap && `The result includes a heap with ${heap}.`,
    measured && "The gain is that on the training's own work.",
  ]
    .filter(Boolean)
    .join(" ");
}

function nextCommand({ path, files, command }: Tuning): string {
  const has = (wanted: string) => files.some(({ verdict }) => verdict === wanted);
  if (has("misbehaves")) return `hone bisect ${quoted(path)} -- ${command}`;
  if (has("kept")) return `hone run ${quoted(path)} -- ${command || "COMMAND"}`;
  return has("unproven") ? `hone adopt ${quoted(path)}` : `hone record --view -- ${command}`;
}

// Those that were given up before they had a copy have only a reason.
function Dropped({ tuning }: { tuning: Tuning }) {
  const rows = tuning.dropped.map((text) => {
    const [path = "", ...why] = text.split(": ");
    const verdict = tuning.files.find((file) => file.path === path)?.verdict ?? "dropped";
    return { path, verdict, why: why.join(": ") };
  });
  return (
    <section class="panel" aria-label="Dropped files">
      <Table<(typeof rows)[number]>
        label="Dropped"
        rows={rows}
        columns={[
          textColumn("File", (row) => row.path),
          textColumn("Verdict", (row) => row.verdict, { width: 96 }),
          textColumn("Why", (row) => row.why),
        ]}
      />
    </section>
  );
}

function Interval({ measured: { ratio, low, high } }: { measured: Measurement }) {
  const reach = Math.max(Math.abs(low - 1), Math.abs(high - 1), 0.01) * 1.15;
  const x = (value: number) => 170 + (160 * (value - 1)) / reach;
  return (
    <svg class="interval" width="340" height="44">
      <title>{`Tuned over original: ${real(ratio)}, from ${real(low)} to ${real(high)}`}</title>
      <path class="rule" d="M10,16 H330 M170,4 V28" />
      <path class="range" d={`M${x(low)},9 v14 m0,-7 H${x(high)} m0,-7 v14`} />
      <circle cx={x(ratio)} cy="16" r="5" />
      <text x="10" y="40">
        ← faster
      </text>
      <text x="170" y="40" text-anchor="middle">
        no change
      </text>
      <text x="330" y="40" text-anchor="end">
        slower →
      </text>
    </svg>
  );
}

function changeColumn(title: string, pair: (file: TunedFile) => Change, format = count) {
  const ratio = (file: TunedFile) => (pair(file)[0] ? pair(file)[1] / pair(file)[0] : undefined);
  const show = (file: TunedFile) => {
    const [before, after] = pair(file);
    return before ? `${format(before)} → ${format(after)} (${change(after / before)})` : "";
  };
  return {
    ...numberColumn(
      title,
      ratio,
      change,
      { "Taken branches": 290, "Hot pages": 170 }[title] ?? 220,
    ),
    show,
  };
}

function Outcomes({ page, route, file }: Omit<ViewProps, "isDark"> & { file: TunedFile }) {
  const weight = sum(file.tallies, (tally) => tally.weight);
  const run = page.runs[file.run ?? -1];
  const codeHref = ({ address }: LeftAlone) => {
    const fn = run && findRoutine(run, file.path, address);
    return fn === undefined ? undefined : inRun(route, "code", file.run, fn);
  };
  return (
    <div class="columns">
      <Panel title="What was copied, and what was left alone">
        <Table<Tally>
          label="Reasons"
          rows={file.tallies}
          columns={[
            file.isWeighedByTime
              ? shareColumn(
                  "Of time",
                  (tally) => tally.weight,
                  weight,
                  `Of ${plural(weight, "sample")} in this file`,
                )
              : numberColumn(
                  "Executed",
                  (tally) => tally.weight || undefined,
                  (part) => `~${percent(part, weight)}`,
                ),
            numberColumn("Functions", (tally) => tally.functions),
            numberColumn("Size", (tally) => tally.bytes, bytes),
            textColumn("Outcome", (tally) => tally.reason),
          ]}
        />
      </Panel>
      <Panel title="Functions left alone">
        <Table<LeftAlone>
          label="Left alone"
          rows={(file.leftAlone ?? []).filter(({ name, reason }) =>
            route.matches(`${name} ${reason}`),
          )}
          sort="Calls"
          none={route.query ? undefined : "None that the training run is known to have called."}
          columns={[
            numberColumn("Calls", (row) => row.calls),
            textColumn("Function", (row) => row.name, {
              href: codeHref,
              label: (row) => brief(row.name),
            }),
            textColumn("Why", (row) => row.reason),
          ]}
        />
      </Panel>
    </div>
  );
}

export function OptimizationView({ page, route, isDark }: ViewProps) {
  const tuning = at(page.tunings, route.index("folder", page.tunings) ?? 0);
  const file = tuning.files[route.index("tuned", tuning.files) ?? 0];
  return (
    <>
      <div class="bar">
        <FileChoice route={route} name="folder" files={page.tunings} />
        <span class="faint">Passes: {tuning.passes.join(", ") || "layout only"}</span>
      </div>
      <div class="beside">
        <Lead first={conclusion(tuning)} facts={method(tuning)} next={nextCommand(tuning)}>
          {besides(tuning)}
        </Lead>
        {tuning.measured && <Interval measured={tuning.measured} />}
      </div>
      <Notes
        notes={[
          ...tuning.tried.map((text) => `Tried ${text}`),
          ...(file?.problem ? [file.problem] : []),
        ]}
      />
      <div class="flowing">
        <section class="panel" aria-label="Tuned files">
          <Table<TunedFile>
            label="Files"
            rows={tuning.files}
            isChosen={(row) => row === file && tuning.files.length > 1}
            columns={[
              shareColumn("Of time", (row) => row.share ?? 0, 1),
              textColumn("File", (row) => row.path, {
                href: (row) => route.with({ tuned: tuning.files.indexOf(row) }),
                label: (row) => baseName(row.path),
              }),
              textColumn("Verdict", (row) => row.verdict, { width: 96 }),
              changeColumn("Hot code", (row) => row.hotBytes, bytes),
              changeColumn("Hot pages", (row) => row.hotPages),
              changeColumn("Taken branches", (row) => row.takenBranches),
            ]}
          />
        </section>
        {tuning.dropped.length > 0 && <Dropped tuning={tuning} />}
        {file && (
          <>
            <Panel
              title={`Where the hot code lies in ${baseName(file.path)}`}
              tools={
                file.run !== undefined && (
                  <Action href={inRun(route, "profile", file.run)}>Profile</Action>
                )
              }
            >
              {file.map ? (
                <HeatMaps key={file.path} map={file.map} route={route} isDark={isDark} />
              ) : (
                <Empty command="hone tune --view -- COMMAND">
                  A map needs the original file and its profile. To make them afresh:
                </Empty>
              )}
            </Panel>
            <Outcomes page={page} route={route} file={file} />
          </>
        )}
      </div>
    </>
  );
}
