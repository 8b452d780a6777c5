// The parts of one loop's estimate.
import { plural } from "../format";
import { at, largest, sum } from "../model/lists";
import type { Estimate } from "../schema";

const CYCLE = 13;
export const cycles = (value: number) => value.toFixed(2);

interface Props {
  estimate: Estimate;
  href(address: string): string;
}

export function Ports({ estimate, href }: Props) {
  const { instructions, ports, chain } = estimate;
  const totals = ports.map((_, port) => sum(instructions, ({ pressure }) => at(pressure, port)));
  const used = [...ports.keys()].filter((port) => at(totals, port) >= 0.005);
  const cell = (port: number, load: number, most: number) => (
    <td key={port} class="number heat" style={{ "--heat": Math.min(1, load / most) }}>
      {load >= 0.005 ? cycles(load) : ""}
    </td>
  );
  return (
    <div class="scroll">
      <table class="listing ports" aria-label="Port pressure">
        <thead>
          <tr>
            <th>Instruction (● on the critical chain)</th>
            <th class="number">Latency</th>
            {used.map((port) => (
              <th key={port} class="number">
                {ports[port]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr class="sum">
            <td colSpan={2}>Cycles an iteration</td>
            {used.map((port) => cell(port, at(totals, port), estimate.cycles))}
          </tr>
          {instructions.map(({ address, text, latency, pressure }, i) => (
            <tr key={i}>
              <td class="text">
                {chain.some(([link]) => link === i) ? "● " : "  "}
                <a href={href(address)}>{text}</a>
              </td>
              <td class="number">{latency}</td>
              {used.map((port) => cell(port, at(pressure, port), estimate.cycles))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Timeline({ estimate: { instructions, timeline } }: Props) {
  const width = (largest(timeline, (passage) => passage[5]) + 1) * CYCLE;
  const piece = (name: string, from: number, to: number) =>
    to > from && (
      <i class={name} style={{ left: `${from * CYCLE}px`, width: `${(to - from) * CYCLE}px` }} />
    );
  const ticks = Array.from({ length: Math.ceil(width / CYCLE / 5) }, (_, i) => 5 * i);
  return (
    <div class="scroll">
      <table class="listing cycles" aria-label="Cycle timeline" style={{ "--cycle": `${CYCLE}px` }}>
        <thead>
          <tr>
            <th class="number">Iteration</th>
            <th>Instruction</th>
            <th style={{ minWidth: `${width + 20}px` }}>
              {ticks.map((tick) => (
                <span key={tick} style={{ left: `${tick * CYCLE + 2}px` }}>
                  {tick}
                </span>
              ))}
            </th>
          </tr>
        </thead>
        <tbody>
          {timeline.map(([issued, loading, loaded, started, finished, retired], i) => {
            const isFirst = i % instructions.length === 0;
            return (
              <tr key={i} class={isFirst && i ? "after-gap" : ""}>
                <td class="number">{isFirst ? i / instructions.length + 1 : ""}</td>
                <td class="text">{at(instructions, i % instructions.length).text}</td>
                <td
                  title={`issued ${issued}, started ${loading}, finished ${finished}, retired ${retired}`}
                >
                  {piece("waiting", issued, started)}
                  {piece("loading", loading, loaded)}
                  {piece("executing", started, finished)}
                  {piece("retiring", finished, retired + 1)}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

export function Chain({ estimate: { chain, chainIterations, instructions }, href }: Props) {
  if (!chain.length) return <p class="aside">No iteration waits for an earlier one.</p>;
  return (
    <div class="scroll">
      <ol class="chain">
        {chain.map(([index, latency, throughMemory], i) => (
          <li key={i}>
            <a href={href(at(instructions, index).address)}>{at(instructions, index).text}</a>
            <span>
              ↓ {plural(latency, "cycle")}
              {throughMemory && ", through memory"}
            </span>
          </li>
        ))}
      </ol>
      <p class="aside">
        Back to the first after{" "}
        {plural(
          sum(chain, (link) => link[1]),
          "cycle",
        )}{" "}
        and {plural(chainIterations, "iteration")}.
      </p>
    </div>
  );
}

export function Limits({ estimate }: Props) {
  const most = Math.max(
    estimate.cycles,
    largest(estimate.bounds, (bound) => bound[1]),
  );
  return (
    <dl class="bars">
      {estimate.bounds.map(([name, bound]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <i class="hue-0" style={{ width: `${(75 * bound) / most}%` }} /> {cycles(bound)}
          </dd>
        </div>
      ))}
    </dl>
  );
}
