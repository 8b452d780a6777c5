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
  cells: Record<"stacks" | "threads" | "slices" | "samples" | "weights", number[]>;
  calls: [caller: number, callee: number, count: number][];
  listings: Listing[];
  pipelines: Pipeline[];
}

export type Language = "other" | "c" | "fortran";

export interface Routine {
  name: string;
  address: string;
  module: number;
  file: number;
  line: number;
  language: Language;
  // In its module.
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
  edges: [from: number, to: number, count: number][];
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

export type LaneKind = "call" | "lock" | "io" | "other" | "user";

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
  // Of a lock wait: the thread that held the lock, and the name of the place where it took it.
  holders?: number[];
  holderNames?: number[];
  bytes?: number[];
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
  // Each comes after its parent.
  calls: [parent: number, name: number, count: number, total: number, self: number][];
  // Functions with calls that were counted but not recorded.
  omitted: [name: number, recorded: number, omitted: number][];
  locks: { name: string; count: number; waits: number; time: number; holder: string | null }[];
  io: { name: string; file: string; count: number; bytes: number; time: number }[];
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
  chosen: string | null;
  measured: {
    ratio: number;
    low: number;
    high: number;
    confidence: number;
    rounds: number;
    isNoise: boolean;
    seconds: Change;
  } | null;
  files: TunedFile[];
}
