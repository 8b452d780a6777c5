// What src/view embeds in the page. Things refer to each other by index, and -1 stands for none.
// Addresses are "0x..." as in the file. Times are nanoseconds from the start.

export interface Page {
  version: string;
  hasCpuModel: boolean;
  runs: Run[];
  counters: CounterFile[];
  traces: Trace[];
  tunings: Tuning[];
}

// Costs by place in the code: a recording's samples, a profile's executed instructions, or a
// binary's bytes.
export interface Run {
  path: string;
  kind: "samples" | "counts" | "size";
  command: string;
  event: string;
  isTime: boolean;
  // Those that cells may be in, the first being "running"; none unless it is of wall time.
  states: string[];
  // That were left out, as others of their pools stand for them.
  // As --pid=12, if the command only said how long to record.
  target: string | null;
  idleThreads: number;
  // The command line chose among the samples.
  isPartial: boolean;
  notes: string[];
  start: number;
  duration: number;
  sliceCount: number;
  modules: string[];
  processes: { name: string; pid: number }[];
  threads: { name: string; tid: number; process: number }[];
  routines: Routine[];
  loops: Loop[];
  places: Place[];
  files: SourceFile[];
  // A tree in preorder. Each node gives the distance back to its caller, or 0.
  stacks: { callers: number[]; places: number[] };
  cells: Record<"stacks" | "threads" | "slices" | "states" | "samples" | "weights", number[]>;
  // By the function whose machine code makes them, and by the one whose source does.
  calls: CountedCall[];
  sourceCalls: CountedCall[];
  listings: Listing[];
  pipelines: Pipeline[];
}

export type CountedCall = [caller: number, callee: number, count: number, isEstimate: boolean];

export type Language = "other" | "c" | "fortran";

export interface Routine {
  name: string;
  address: string;
  module: number;
  file: number;
  line: number;
  language: Language;
  // In its module.
  // By which `report --diff` knows it in another recording, if its name is not enough.
  pairing?: string;
  hasNamesake?: true;
  calls?: number;
}

export interface Loop {
  address: string;
  // Whose machine code holds it, and whose source does.
  routine: number;
  owner: number;
  parent: number;
  depth: number;
  file: number;
  line: number;
}

export type Frame = [routine: number, file: number, line: number];

export interface Place {
  address: string;
  // The function, then those inlined into it.
  frames: Frame[];
  loop: number;
  text: string | null;
}

export interface SourceFile {
  path: string;
  // Why there are no lines.
  missing: string | null;
  isEdited: boolean;
  lines: [line: number, text: string][];
}

export type Instruction = [address: string, text: string, file: number, line: number];

export interface Block {
  // Among the listing's own loops.
  loop: number;
  count?: number;
  instructions: Instruction[];
}

export interface Listing {
  routine: number;
  address: string;
  isComplete: boolean;
  loops: Loop[];
  blocks: Block[];
  // Jumps that share a table have no counts of their own.
  edges: [from: number, to: number, count: number | null][];
}

export interface Pipeline {
  loop: number;
  notes: string[];
  estimate?: Estimate;
}

export interface Estimate {
  cpu: string;
  cycles: number;
  bottleneck: string;
  bounds: [name: string, cycles: number][];
  ports: string[];
  instructions: PipelineInstruction[];
  chain: [instruction: number, cycles: number, throughMemory: boolean][];
  chainIterations: number;
  // Each instruction of the first iteration, then of the second, and so on.
  timeline: Passage[];
}

export interface PipelineInstruction {
  address: string;
  text: string;
  latency: number;
  // Cycles an iteration, by port.
  pressure: number[];
}

export type Passage = [
  issued: number,
  loading: number,
  loaded: number,
  started: number,
  finished: number,
  retired: number,
];

export interface CounterRow {
  event: string;
  value: number | null;
  unit: string | null;
  rate: number | null;
  rateUnit: string | null;
  // Between runs, as a share.
  deviation: number | null;
  coverage: number | null;
  unavailable: string | null;
}

export interface CounterFile {
  path: string;
  title: string;
  seconds: number;
  rows: CounterRow[];
  // How many of the file's intervals make one of these.
  joined: number;
  intervals: { time: number; rows: CounterRow[] }[];
}

export type LaneKind = "call" | "lock" | "io" | "other" | "user" | "counter";

// Spans that do not overlap, in order. One with a count above 1 stands for that many short ones,
// and has the name and details of the longest.
export interface Lane {
  kind: LaneKind;
  depth: number;
  // From the end of the span before.
  gaps: number[];
  lengths: number[];
  names: number[];
  counts: number[];
  // Of a lock wait: the thread that held the lock longest.
  holders?: number[];
  // The name of where that took the lock, or of an error.
  remarks?: number[];
  // How long that had the lock; the bytes moved; or a counter's value.
  values?: number[];
}

export interface Trace {
  path: string;
  command: string;
  notes: string[];
  start: number;
  end: number;
  spanCount: number;
  // Spans that fit together in this time were merged; 0 if none was.
  resolution: number;
  names: string[];
  modules: string[];
  functions: [name: number, module: number, address: string][];
  threads: { name: string; tid: number; lanes: Lane[] }[];
  // Each comes after its parent. One with no name stands for muted or unknown callers.
  calls: [parent: number, name: number, count: number, total: number, self: number][];
  // Functions with calls that were counted but not recorded.
  omitted: [name: number, recorded: number, omitted: number][];
  death: string | null;
  // As `hone events --summary KIND --json` prints them.
  tables: {
    locks: { rows: LockRow[] };
    io: { rows: IoRow[] };
    threads: { rows: ThreadRow[]; total_ns: number; running_ns: number };
    memory: { rows: MemoryRow[]; bytes: number; peak_bytes: number | null };
  };
}

export interface Longest {
  longest_tid: number | null;
  longest_end_ns: number | null;
}

export interface LockRow extends Longest {
  name: string;
  kind: string;
  count: number;
  contended: number | null;
  total_ns: number;
  holder: string | null;
  holder_site: string | null;
  waiter_site: string | null;
}

export interface IoRow extends Longest {
  name: string;
  file: string | null;
  count: number;
  failed: number;
  bytes: number;
  total_ns: number;
}

export interface ThreadRow
  extends Record<
    `${"total" | "running" | "lock" | "signal" | "io" | "sleep" | "ready" | "other"}_ns`,
    number
  > {
  name: string;
  tid: number;
  running_estimated: boolean;
}

export interface MemoryRow {
  call: string;
  site: string | null;
  count: number;
  bytes: number;
  peak_bytes: number | null;
  unfreed_bytes: number | null;
}

export type Change = [before: number, after: number];

// The work done in a stretch of code, with the function that did most of it.
export type HeatCell = [start: number, weight: number, name: string];

export interface HeatMap {
  cellSize: number;
  before: HeatCell[];
  after: HeatCell[];
}

export interface Tally {
  reason: string;
  functions: number;
  bytes: number;
  weight: number;
}

export interface LeftAlone {
  name: string;
  address: string;
  reason: string;
  calls: number;
}

export interface TunedFile {
  path: string;
  verdict: string;
  share: number | null;
  hotBytes: Change;
  hotPages: Change;
  takenBranches: Change;
  // Otherwise by instructions, which for code that was left alone are a guess.
  isWeighedByTime: boolean;
  tallies: Tally[];
  // Why some of the rest is missing.
  problem?: string;
  // That shows its profile.
  run?: number;
  leftAlone?: LeftAlone[];
  map?: HeatMap;
}

export interface Tuning {
  path: string;
  command: string;
  passes: string[];
  tried: string[];
  // A path, ": ", and why it was given up.
  dropped: string[];
  heap: string | null;
  chosen: string | null;
  measured: {
    ratio: number;
    low: number;
    high: number;
    confidence: number;
    rounds: number;
    isNoise: boolean;
    // As the manifest numbers it.
    basis: number;
    seconds: Change;
    // 0 if it is not known.
    memory: Change;
  } | null;
  files: TunedFile[];
}
