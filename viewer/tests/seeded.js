// Compares the page's tables with the commands' JSON. See tests/view/seeded.sh.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { count, readJson, withViewer } from "./browser.js";

const RECORDING_ROUNDS = 5;
const TRACE_ROUNDS = 3;
const UNITS = { ns: 1, µs: 1e3, ms: 1e6, s: 1e9, B: 1, KiB: 2 ** 10, MiB: 2 ** 20 };
const ROUGH = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

let state = Number(process.env.SEED);
function below(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}
const oneOf = (list) => list[below(list.length)];

const hone = (...words) =>
  execFileSync(process.env.HONE, words.map(String), { stdio: "pipe", maxBuffer: 1 << 28 });

// A command refuses a choice that leaves nothing.
function json(...words) {
  try {
    return JSON.parse(hone(...words, "--json", "-q"));
  } catch (error) {
    assert.match(String(error.stderr), /\bno\b|nothing/);
    return { rows: [] };
  }
}

function share(part, whole) {
  const value = (100 * part) / whole;
  if (!value) return "";
  return value < 0.05 ? "<0.1%" : `${value.toFixed(1)}%`;
}

async function table(viewer, hash, label) {
  await viewer.page.evaluate((to) => location.replace(to), hash);
  await viewer.drawn();
  const more = viewer.page.getByRole("button", { name: "Show more" });
  while (await more.count()) await more.first().click();
  return (await viewer.page.locator(`table[aria-label="${label}"]`).count())
    ? viewer.rows(label)
    : [];
}

function expectSame(shown, wanted, what) {
  const lacking = wanted.map(String);
  const extra = shown.map(String).filter((row) => {
    const index = lacking.indexOf(row);
    return index < 0 || !lacking.splice(index, 1);
  });
  assert.deepEqual({ what, extra, lacking }, { what, extra: [], lacking: [] });
}

// The same choice, as the page's address and as the command's options.
function randomFilter(run) {
  const keys = new URLSearchParams();
  const options = [];
  const add = (key, value, ...words) => {
    keys.set(key, value);
    options.push(...words);
  };
  const thread = oneOf(run.cells.threads);
  const { process, tid } = run.threads[thread];
  if (!below(4)) add("thread", thread, "--tid", tid);
  else if (!below(3)) add("process", process, "--pid", run.processes[process].pid);
  const [language, chosen] = [oneOf(["c", "fortran"]), oneOf(["running", "waiting", "lock"])];
  if (!below(3)) add("language", language, "--language", language);
  if (run.states.length && below(2)) add("state", chosen, "--state", chosen);
  const time = (slice) =>
    `${Math.ceil(run.start + ((run.duration + 1) * slice) / run.sliceCount)}ns`;
  const [from, to] = [below(run.sliceCount / 3), run.sliceCount - below(run.sliceCount / 3)];
  if (below(2)) add("from", from, "--from", time(from));
  if (below(2)) add("to", to, "--to", time(to));
  return { keys, options };
}

async function compareCosts(viewer, file, { keys, options }) {
  const levels = ["process", "thread", "module", "function", "loop", "line", "instruction"];
  for (const by of levels) {
    const command = ["report", file, "--by", by.replace("instruction", "address"), ...options];
    const { rows, weight, waiting } = json(...command);
    const shown = await table(viewer, `#profile?by=${by}&${keys}`, "Costs");
    const name = (text) => (by === "function" ? text : "");
    expectSame(
      shown
        .filter((row) => row.Loop !== "outside its loops")
        .map((row) => [name(row.Function?.split(" at ")[0]), row.Self, row.Total, row.Samples]),
      rows.map((row) => [
        name(row.name),
        share(row.self_weight, weight),
        share(row.total_weight, weight),
        row.self ? count(row.self) : "",
      ]),
      command.join(" "),
    );
    if (waiting !== undefined)
      expectSame(
        shown.filter((row) => row.Loop !== "outside its loops").map((row) => row.Waiting),
        rows.map((row) => share((row.waiting * row.total_weight) / row.total, weight)),
        `the waits of ${command.join(" ")}`,
      );
  }
}

async function compareNeighbours(viewer, file, run, { keys, options }) {
  const fn = run.routines.findIndex(({ name }) => name === "wanders");
  for (const side of ["Callers", "Callees"]) {
    const command = ["report", file, `--${side.toLowerCase()}`, "wanders", ...options];
    const { rows, weight } = json(...command);
    const shown = await table(viewer, `#tree?fn=${fn}&${keys}`, side);
    expectSame(
      shown.map((row) => [row.Function, row.Total]),
      rows.map((row) => [row.name, share(row.total_weight, weight)]),
      command.join(" "),
    );
  }
}

async function recording(viewer, name) {
  const [run] = readJson(`${name}.json`).runs;
  await viewer.open(`${name}.html`);
  let compared = 0;
  while (compared < RECORDING_ROUNDS) {
    const filter = randomFilter(run);
    if (!json("report", `${name}.data`, ...filter.options).rows.length) continue;
    await compareCosts(viewer, `${name}.data`, filter);
    if (!filter.keys.has("language")) await compareNeighbours(viewer, `${name}.data`, run, filter);
    compared++;
  }
}

async function comparison(viewer) {
  await viewer.open("both.html");
  const shown = await table(viewer, "#profile?against=1", "Changes");
  const { rows, weight_before } = json("report", "cpu.data", "--diff", "other.data");
  const size = (part) => share(Math.abs(part), weight_before).replace(/^$|<0.1%/, "0.0%");
  expectSame(
    shown.map((row) => [row.Function, row.Change.replace(/^[+−]/, "")]),
    rows.map((row) => [
      row.name,
      size(row.self_weight - row.self_weight_before) + (row.significant ? " *" : ""),
    ]),
  );
}

async function profile(viewer) {
  await viewer.open("counts.html");
  const shown = await table(viewer, "#profile?by=function", "Costs");
  hone("export", "maze.nprof", "--format", "callgrind", "-o", "counts.out");
  const listing = execFileSync("callgrind_annotate", [
    "--threshold=100",
    "--auto=no",
    "counts.out",
  ]);
  const executed = (name) => String(listing).match(new RegExp(`([\\d,]+) \\(.*:${name} `))[1];
  expectSame(
    shown.map((row) => [row.Function, row.Executed, row.Calls]),
    json("profile", "show", "maze.nprof").rows.map(({ name, calls }) => [
      name.replace(/_$/, ""),
      executed(name),
      count(calls),
    ]),
  );
}

// The page rounds times and sizes to three digits.
function expectFigures(shown, rows, columns, what) {
  assert.equal(shown.length, rows.length, what);
  const fits = (text, value) => {
    const [number, unit] = text.replace("~", "").split(" ");
    const size = (value ?? 0) / (UNITS[unit] ?? 1);
    return (number || "0") === (unit && size < 1000 ? ROUGH.format(size) : count(Math.round(size)));
  };
  const left = new Set(shown);
  for (const row of rows) {
    const isSame = (other) =>
      Object.entries(columns).every(([title, key]) =>
        typeof row[key] === "string"
          ? other[title].startsWith(row[key])
          : fits(other[title], row[key]),
      );
    const found = [...left].find(isSame);
    assert.ok(left.delete(found), `${what}: ${JSON.stringify([row, ...left])}`);
  }
}

const TRACE_TABLES = [
  ["#trace", "Locks", ["locks"], { Lock: "name", Waited: "total_ns" }],
  [
    "#trace",
    "I/O",
    ["io", "--files"],
    { Operation: "name", Time: "total_ns", Calls: "count", Failed: "failed", Size: "bytes" },
  ],
  [
    "#trace?table=threads",
    "Threads",
    ["threads"],
    { Thread: "name", Running: "running_ns", Locks: "lock_ns", Ready: "ready_ns" },
  ],
  [
    "#trace?table=memory",
    "Allocations",
    ["memory"],
    { Site: "site", Count: "count", Bytes: "bytes", "Never freed": "unfreed_bytes" },
  ],
  ["#flow", "Calls", ["calls", "--tree"], { Function: "name", Calls: "count", Total: "total_ns" }],
];

async function openAll(page) {
  const closed = page.locator('.twist[aria-expanded="false"]');
  while (await closed.count()) await closed.first().dispatchEvent("click");
}

async function trace(viewer, round) {
  const { rows: threads, duration_ns } = json("events", "--summary", "threads");
  const time = (start) => `${Math.floor((start + below(30) / 100) * duration_ns)}ns`;
  const times = round ? ["--from", time(0.1), "--to", time(0.6)] : [];
  const tid = round % 2 ? oneOf(threads.filter(({ name }) => /walker/.test(name))).tid : 0;
  hone("view", "hone.trace", "-o", `${round}.html`, ...times, ...(tid ? ["--tid", tid] : []));
  await viewer.open(`${round}.html`);
  for (const [hash, label, words, columns] of TRACE_TABLES) {
    const command = ["events", "--summary", ...words, ...times, ...(tid ? ["-t", tid] : [])];
    await table(viewer, hash, label);
    await openAll(viewer.page);
    const shown = await table(viewer, hash, label);
    expectFigures(shown, json(...command).rows, columns, command.join(" "));
  }
}

await withViewer(async (viewer) => {
  for (const name of ["cpu", "wall"]) await recording(viewer, name);
  await comparison(viewer);
  await profile(viewer);
  for (let round = 0; round < TRACE_ROUNDS; round++) await trace(viewer, round);
});
