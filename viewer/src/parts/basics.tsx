// Small pieces that every view uses.
import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { percent } from "../format";
import { go, type Route } from "../route";
import type { Page } from "../schema";

export interface ViewProps {
  page: Page;
  route: Route;
  isDark: boolean;
}

interface Parent {
  children?: ComponentChildren;
}

export function Empty({ command, children }: Parent & { command?: string | undefined }) {
  return (
    <div class="empty">
      <p>{children}</p>
      {command && <code>{command}</code>}
    </div>
  );
}

export function Panel(props: Parent & { title: string; tools?: ComponentChildren }) {
  return (
    <section class="panel" aria-label={props.title}>
      <div class="panel-head">
        <h2>{props.title}</h2>
        {props.tools}
      </div>
      {props.children}
    </section>
  );
}

export function Notes({ notes }: { notes: readonly string[] }) {
  const lines = notes.map((note) => <p key={note}>{note}</p>);
  if (notes.length <= 2) return notes.length ? <div class="notes">{lines}</div> : null;
  return (
    <details class="notes">
      <summary>{notes.length} notes about this data</summary>
      {lines}
    </details>
  );
}

// The answer that a view opens with, and the command that would tell more.
export function Lead(
  props: Parent & { first: ComponentChildren; facts?: string; next?: string | undefined },
) {
  return (
    <div class="headline">
      <h1>{props.first}</h1>
      {props.children && <div class="more">{props.children}</div>}
      {props.facts && <p title={props.facts}>{props.facts}</p>}
      {props.next && (
        <div class="next">
          Next: <code>{props.next}</code>
        </div>
      )}
    </div>
  );
}

export function Share({ part, total }: { part: number; total: number }) {
  return (
    <span class="share" style={{ "--share": `${total ? (100 * part) / total : 0}%` }}>
      {part ? percent(part, total) : ""}
    </span>
  );
}

export interface Option {
  label: string;
  href: string;
  isChosen: boolean;
}

export function Choice({ label, options }: { label: string; options: readonly Option[] }) {
  return (
    <label class="choice">
      <span>{label}</span>
      <select
        aria-label={label}
        value={options.find((option) => option.isChosen)?.href}
        onChange={(event) => go(event.currentTarget.value)}
      >
        {options.map((option) => (
          <option key={option.href} value={option.href}>
            {option.label}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Tabs({ label, options }: { label: string; options: readonly Option[] }) {
  return (
    <nav class="tabs" aria-label={label}>
      {options.map((option) => (
        <a key={option.label} href={option.href} aria-current={option.isChosen || undefined}>
          {option.label}
        </a>
      ))}
    </nav>
  );
}

// Names the file being shown, and offers the others if there are any.
export function FileChoice(props: { route: Route; name: string; files: { path: string }[] }) {
  const { route, name, files } = props;
  const chosen = route.index(name, files) ?? 0;
  if (files.length === 1) return <span class="file">{files[0]?.path}</span>;
  const options = files.map(({ path }, i) => ({
    label: path,
    href: route.afresh({ [name]: i }),
    isChosen: i === chosen,
  }));
  return <Choice label="File" options={options} />;
}

// A link that looks like a button, and is disabled if it leads nowhere.
export function Action({ href, hint, children }: Parent & { href?: string; hint?: string }) {
  return (
    <a class="button" href={href} title={hint} aria-disabled={!href}>
      {children}
    </a>
  );
}

export const colourOf = (group: number): string => (group < 0 ? "grey" : `hue-${group % 6}`);

export function styleValue(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

export function useSize(element: RefObject<HTMLElement | null>) {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const box = element.current;
    if (!box) return undefined;
    const measure = () => setSize({ width: box.clientWidth, height: box.clientHeight });
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    measure();
    observer.observe(box);
    return () => observer.disconnect();
  }, [element]);
  return size;
}

// For a scrolling box: when `cause` changes, brings the first match of a selector into view.
export function useReveal(cause: unknown, selectors = [".chosen"]) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = ref.current;
    const target = selectors.map((selector) => box?.querySelector(selector)).find(Boolean);
    if (!box || !target) return;
    const outer = box.getBoundingClientRect();
    const inner = target.getBoundingClientRect();
    if (inner.top < outer.top + 30 || inner.bottom > outer.bottom)
      box.scrollTop += inner.top - outer.top - outer.height / 3;
    if (target instanceof SVGElement && (inner.left < outer.left || inner.right > outer.right))
      box.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
  }, [cause]);
  return ref;
}

// Lets the up and down keys move among the first controls of a table's rows.
export function moveAmongRows(event: KeyboardEvent): void {
  const row = event.target instanceof Element ? event.target.closest("tbody tr") : null;
  if (!row || (event.key !== "ArrowDown" && event.key !== "ArrowUp")) return;
  const rows = [...(row.closest("table")?.querySelectorAll("tbody tr:has(a, button)") ?? [])];
  const next = rows[rows.indexOf(row) + (event.key === "ArrowDown" ? 1 : -1)];
  next?.querySelector<HTMLElement>("a, button")?.focus();
  event.preventDefault();
}
