// All that decides what is on the screen lives in the address, as "#view?key=value", so that links
// and the back button work.
import { useEffect, useState } from "preact/hooks";
import { matchesName } from "./format";

export type ViewName =
  "profile" | "tree" | "code" | "pipeline" | "counters" | "trace" | "flow" | "optimization";

// Undefined removes a key.
export type Changes = Record<string, string | number | undefined>;

export const FILTER_KEYS = ["process", "thread", "language", "state", "from", "to"];
const SHARED_KEYS = ["run", "against", "trace", ...FILTER_KEYS];

function address(view: string, params: URLSearchParams, changes: Changes): string {
  for (const [key, value] of Object.entries(changes)) {
    if (value === undefined || value === "") params.delete(key);
    else params.set(key, String(value));
  }
  const query = params.toString();
  return query ? `#${view}?${query}` : `#${view}`;
}

export class Route {
  readonly view: string;
  private readonly params: URLSearchParams;

  constructor(hash: string, firstView: string) {
    const [view, query] = hash.slice(1).split("?");
    this.view = view || firstView;
    this.params = new URLSearchParams(query);
  }

  text(key: string): string | undefined {
    return this.params.get(key) ?? undefined;
  }

  number(key: string): number | undefined {
    const value = Number(this.params.get(key) || Number.NaN);
    return Number.isFinite(value) ? value : undefined;
  }

  // Undefined unless it is an index into the list.
  index(key: string, list: readonly unknown[]): number | undefined {
    const value = this.number(key);
    return value !== undefined && value in list ? value : undefined;
  }

  get query(): string {
    return this.text("q") ?? "";
  }

  matches(name: string): boolean {
    return !this.query || matchesName(name, this.query);
  }

  with(changes: Changes): string {
    return address(this.view, new URLSearchParams(this.params), changes);
  }

  // Keeps only the choice of file and the filters.
  to(view: ViewName, changes: Changes = {}): string {
    const shared = [...this.params].filter(([key]) => SHARED_KEYS.includes(key));
    return address(view, new URLSearchParams(shared), changes);
  }

  // The same view of another file.
  afresh(changes: Changes): string {
    return address(this.view, new URLSearchParams(), changes);
  }
}

export function without(keys: readonly string[]): Changes {
  return Object.fromEntries(keys.map((key) => [key, undefined]));
}

export function go(href: string): void {
  location.hash = href;
}

// For changes too small to deserve a step of the back button.
export function replace(href: string): void {
  location.replace(href);
}

export function useRoute(firstView: ViewName): Route {
  const [, setHash] = useState(location.hash);
  useEffect(() => {
    const update = () => setHash(location.hash);
    update();
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return new Route(location.hash, firstView);
}
