// Names for the things in a run, and ways from one run to another.
import { baseName, bytes, count, short, time } from "../format";
import type { Listing, Loop, Page, Place, Run } from "../schema";
import { at, obtain } from "./lists";

export function routineName(run: Run, routine: number): string {
  const { name, hasNamesake, file, line, address } = at(run.routines, routine);
  const where = hasNamesake && (line ? position(run, file, line) : address !== "0x0" && address);
  return where ? `${name} at ${where}` : name;
}

export const hostOf = (place: Place): number => at(place.frames, 0)[0];

export function modulePath(run: Run, routine: number): string {
  return run.modules[at(run.routines, routine).module] ?? "";
}

// Such as "solve.c:12", or "" if it is not known.
export function position(run: Run, file: number, line: number): string {
  return file < 0 ? "" : baseName(at(run.files, file).path) + (line ? `:${line}` : "");
}

export function loopName(run: Run, loop: Loop): string {
  return `loop at ${loop.line ? position(run, loop.file, loop.line) : loop.address}`;
}

// The innermost first.
export function loopsAround(loops: readonly Loop[], innermost: number): number[] {
  const around = [];
  for (let loop = innermost; loop >= 0; loop = at(loops, loop).parent) around.push(loop);
  return around;
}

export function threadName(thread: { name: string; tid: number }): string {
  return thread.tid ? `${thread.name} (${thread.tid})` : thread.name;
}

export function amount(run: Run, weight: number): string {
  if (run.isTime) return time(weight);
  if (run.kind === "size") return bytes(weight);
  return weight < 1e10 ? count(weight) : short(weight);
}

// What the costs are shares of, as in "half of the time".
export function subject(run: Run): string {
  if (run.kind === "samples")
    return run.isTime ? (run.states.length ? "wall time" : "time") : `events (${run.event})`;
  return run.kind === "size" ? "code" : "executed instructions";
}

export function listingOf(run: Run, routine: number, address?: string): Listing | undefined {
  const parts = run.listings.filter((listing) => listing.routine === routine);
  const holds = (listing: Listing) =>
    listing.blocks.some((block) => block.instructions.some(([start]) => start === address));
  return (parts.length > 1 && parts.find(holds)) || parts[0];
}

const routinesByAddress = new Map<Run, Map<string, number>>();

export function findRoutine(run: Run, module: string, address: string): number | undefined {
  const keys = () => run.routines.map((r, i) => [`${r.address} ${modulePath(run, i)}`, i] as const);
  if (address === "0x0") return undefined;
  return obtain(routinesByAddress, run, () => new Map(keys())).get(`${address} ${module}`);
}

const routinesBySource = new Map<Run, Map<string, number>>();

// The most exact first. The parts of a split function may have different lines.
function sourceKeys(run: Run, routine: number): string[] {
  const { name, file, line, hasNamesake } = at(run.routines, routine);
  const key = JSON.stringify([
    modulePath(run, routine),
    baseName(run.files[file]?.path ?? ""),
    name,
  ]);
  if (!hasNamesake) return [`${key}${line}`, key];
  return file < 0 ? [] : [`${key}${line}`];
}

// A function that the compiler split has the address of whichever part a run has seen.
export function sameRoutine(run: Run, routine: number, other: Run): number | undefined {
  const { name, address } = at(run.routines, routine);
  const found = findRoutine(other, modulePath(run, routine), address);
  if (found !== undefined && at(other.routines, found).name === name) return found;
  const entries = () =>
    other.routines.flatMap((_, i) => sourceKeys(other, i).map((key) => [key, i] as const));
  const known = obtain(routinesBySource, other, () => new Map(entries()));
  return sourceKeys(run, routine)
    .map((key) => known.get(key))
    .find((same) => same !== undefined);
}

export interface RoutineInRun {
  run: Run;
  routine: number;
}

// The profiles that give the run its exact counts: the first for each of its modules.
export function profilesOf(page: Page, run: Run): Run[] {
  if (run.kind === "counts") return [run];
  const profiles = page.runs.filter(({ kind }) => kind === "counts");
  return profiles.filter(
    ({ modules }, i) =>
      run.modules.includes(at(modules, 0)) &&
      profiles.findIndex((other) => other.modules[0] === modules[0]) === i,
  );
}

// The same function in a profile, which has exact counts for it.
export function counted(page: Page, run: Run, routine: number): RoutineInRun | undefined {
  if (run.kind === "counts") return { run, routine };
  for (const other of profilesOf(page, run)) {
    const found = sameRoutine(run, routine, other);
    if (found !== undefined) return { run: other, routine: found };
  }
  return undefined;
}

export function callCount(page: Page, run: Run, routine: number): number | undefined {
  const found = counted(page, run, routine);
  return found && at(found.run.routines, found.routine).calls;
}
