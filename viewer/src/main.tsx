import { render } from "preact";
import { App } from "./app";
import type { Page } from "./schema";

async function readPage(): Promise<Page> {
  const letters = atob(document.getElementById("data")?.textContent ?? "");
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

const root = document.getElementById("app") ?? document.body;
root.replaceChildren();
readPage().then(
  (page) => render(<App page={page} />, root),
  () =>
    render(
      <p class="empty">
        The data in this page cannot be read. The file may have been cut short, or the browser may
        be from before 2023.
      </p>,
      root,
    ),
);
