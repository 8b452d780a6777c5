// What a trace shows, in a few sentences.
import { brief, bytes, percent, quoted, time } from "../format";
import { greatest } from "../model/lists";
import { Lead } from "../parts/basics";
import type { Route } from "../route";
import type { Trace } from "../schema";
import { longestHref } from "./trace-tables";

export function TraceLead({ trace, route }: { trace: Trace; route: Route }) {
  const { locks, io, threads, memory } = trace.tables;
  const lifetime = threads.total_ns;
  const share = percent(threads.running_ns, lifetime);
  const isEstimate = threads.rows.some(
    (row) => row.running_estimated && row.total_ns > lifetime / 100,
  );
  const running = (
    <>
      <a href={route.with({ table: "threads" })}>Threads</a> had a CPU for {isEstimate && "about "}
      {share} of their time
    </>
  );
  // Waiting on a condition is often just being idle.
  const lock = greatest(
    locks.rows.filter(({ kind }) => /mutex|rwlock|futex/.test(kind)),
    (row) => row.total_ns,
  );
  const slowest = greatest(io.rows, (row) => row.total_ns);
  const isLock = lock !== undefined && lock.total_ns > (slowest?.total_ns ?? 0);
  const [site] = memory.rows;
  const summary = site ? "memory" : isLock ? "locks --sites" : slowest ? "io --files" : "calls";
  return (
    <Lead
      first={trace.death ? `T${trace.death.slice(1)}` : running}
      next={`hone events ${quoted(trace.path)} --summary ${summary}${trace.start ? ` --from ${trace.start}ns --to ${trace.end}ns` : ""}`}
    >
      {trace.death && <>{running}. </>}
      {isLock && (
        <>
          They waited {time(lock.total_ns)} for{" "}
          <a href={longestHref(route, lock)}>{brief(lock.name)}</a>
          {lock.holder
            ? `; its worst holder is ${lock.holder_site ?? "an unknown site"} in ${lock.holder}`
            : lock.waiter_site && `, most of all in ${lock.waiter_site}`}
          .{" "}
        </>
      )}
      {!isLock && slowest && (
        <>
          The costliest I/O is <a href={longestHref(route, slowest)}>{slowest.name}</a>
          {slowest.file && ` of ${slowest.file}`}, at {time(slowest.total_ns)}.{" "}
        </>
      )}
      {site && (
        <>
          Of {bytes(memory.bytes)} <a href={route.with({ table: "memory" })}>allocated</a>,{" "}
          {percent(site.bytes, memory.bytes)} came from {site.site ?? "an unknown site"}.
        </>
      )}
    </Lead>
  );
}
