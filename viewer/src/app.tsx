import type { ComponentChildren, FunctionComponent } from "preact";
import { useEffect, useErrorBoundary, useLayoutEffect, useRef, useState } from "preact/hooks";
import { baseName } from "./format";
import { at } from "./model/lists";
import { Empty, type ViewProps } from "./parts/basics";
import { go, replace, useRoute, type ViewName } from "./route";
import type { Page } from "./schema";
import { CodeView } from "./views/code";
import { CountersView } from "./views/counters";
import { FlowView } from "./views/flow";
import { OptimizationView } from "./views/optimization";
import { PipelineView } from "./views/pipeline";
import { ProfileView } from "./views/profile";
import { TraceView } from "./views/trace";
import { TreeView } from "./views/tree";

interface View {
  name: ViewName;
  title: string;
  data: keyof typeof SOURCES;
  Show: FunctionComponent<ViewProps>;
}

const SOURCES = {
  runs: ["recording, profile or binary", "hone record --view -- COMMAND"],
  counters: ["counter file", "hone stat --interval 100 --view -- COMMAND"],
  traces: ["trace", "hone trace --view -- COMMAND"],
  tunings: ["tuned folder", "hone tune --view -- COMMAND"],
} as const;

const VIEWS: View[] = [
  { name: "profile", title: "Profile", data: "runs", Show: ProfileView },
  { name: "tree", title: "Calling tree", data: "runs", Show: TreeView },
  { name: "code", title: "Code", data: "runs", Show: CodeView },
  { name: "pipeline", title: "Pipeline", data: "runs", Show: PipelineView },
  { name: "counters", title: "Counters", data: "counters", Show: CountersView },
  { name: "trace", title: "Trace", data: "traces", Show: TraceView },
  { name: "flow", title: "Control flow", data: "traces", Show: FlowView },
  { name: "optimization", title: "Optimization", data: "tunings", Show: OptimizationView },
];

const KEYS = [
  ["1 to 8", "go to a view"],
  ["/", "search this view"],
  ["Esc", "clear the search"],
  ["↑ ↓ Enter", "move through a table or tree, and follow a link"],
  ["← →", "close and open a branch; pan the timeline"],
  ["+ − 0", "zoom the timeline in, out and to the whole"],
  ["n p j k", "choose the next or previous span, or one in the row below or above"],
  ["t", "switch between light and dark"],
  ["?", "show these keys"],
];

function firstView(page: Page): ViewName {
  if (page.runs.some((run) => run.kind === "samples")) return "profile";
  if (page.tunings.length) return "optimization";
  if (page.traces.length) return "trace";
  return page.runs.length ? "profile" : "counters";
}

function useTheme() {
  const [isDark, setDark] = useState(matchMedia("(prefers-color-scheme: dark)").matches);
  // Set before the views draw, since canvases read their colours from the style sheet.
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  return { isDark, toggleTheme: () => setDark(!isDark) };
}

// A view that fails says so, and leaves the others usable.
function Guarded({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary((thrown) => console.error(thrown));
  useEffect(() => {
    addEventListener("hashchange", retry);
    return () => removeEventListener("hashchange", retry);
  }, [retry]);
  return error ? (
    <Empty command={String(error)}>This cannot be shown. Go back to continue.</Empty>
  ) : (
    children
  );
}

export function App({ page }: { page: Page }) {
  const route = useRoute(firstView(page));
  const { isDark, toggleTheme } = useTheme();
  const search = useRef<HTMLInputElement>(null);
  const help = useRef<HTMLDialogElement>(null);
  const view = VIEWS.find(({ name }) => name === route.view) ?? at(VIEWS, 0);
  const tab = (name: ViewName) => route.to(name, { fn: route.text("fn") });

  useEffect(() => {
    const first = page[view.data][0];
    document.title = `${view.title}${first ? ` · ${baseName(first.path)}` : ""} · hone`;
  }, [page, view]);

  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.ctrlKey || event.metaKey || event.altKey || help.current?.open) return;
      const chosen = VIEWS[Number(event.key) - 1];
      if (event.key === "Escape") {
        search.current?.blur();
        replace(route.with({ q: undefined }));
      } else if (event.target instanceof HTMLInputElement) return;
      else if (chosen) go(tab(chosen.name));
      else if (event.key === "/") search.current?.select();
      else if (event.key === "t") toggleTheme();
      else if (event.key === "?") help.current?.showModal();
      else return;
      event.preventDefault();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  const [what, command] = SOURCES[view.data];
  return (
    <>
      <header>
        <strong title={`hone ${page.version}`}>hone</strong>
        <nav aria-label="Views">
          {VIEWS.map(({ name, title, data }) => (
            <a
              key={name}
              href={tab(name)}
              class={page[data].length ? "" : "unused"}
              aria-current={name === view.name ? "page" : undefined}
            >
              {title}
            </a>
          ))}
        </nav>
        <input
          ref={search}
          type="search"
          placeholder="Search  /"
          aria-label="Search"
          value={route.query}
          onInput={(event) => replace(route.with({ q: event.currentTarget.value }))}
        />
        <button type="button" onClick={toggleTheme}>
          {isDark ? "Light" : "Dark"}
        </button>
        <button type="button" onClick={() => help.current?.showModal()}>
          Keys
        </button>
      </header>
      <main data-hash={location.hash} class={`${view.name}-view`}>
        {page[view.data].length ? (
          <Guarded key={view.name}>
            <view.Show page={page} route={route} isDark={isDark} />
          </Guarded>
        ) : (
          <Empty command={command}>This page was made without a {what}. To get one:</Empty>
        )}
      </main>
      <dialog ref={help} aria-label="Keys">
        <dl>
          {KEYS.map(([keys, effect]) => (
            <div key={keys}>
              <dt>{keys}</dt>
              <dd>{effect}</dd>
            </div>
          ))}
        </dl>
        <form method="dialog">
          <button type="submit">Close</button>
        </form>
      </dialog>
    </>
  );
}
