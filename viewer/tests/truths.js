// See tests/view/truths.sh.
import assert from "node:assert/strict";
import { eventually, withViewer } from "./browser.js";

const SPAN = '[aria-label="Span"]';
const VIEWS = ["profile", "tree", "code", "pipeline", "trace", "flow"];

async function inlinedCaller(viewer, page) {
  await viewer.open("samples.html", "#tree?q=often");
  await viewer.click("often", "table");
  await viewer.expectRow("Callers", { Function: "folded", Calls: "2,000,000" });
  await page.goto(`${page.url()}&from=5`);
  await viewer.expectRow("Callers", { Function: "folded", Calls: "" });
  await viewer.open("late.html");
  await viewer.expect(".headline", /calls are counted only for a whole run/);
}

async function pathThatRan(viewer) {
  for (const run of [0, 2]) {
    await viewer.open("samples.html", `#profile?run=${run}&q=forks`);
    await viewer.click("forks", "table");
    await viewer.click("Pipeline", "main");
    await viewer.expect('[aria-label="Port pressure"]', /^(?!.*div).*add \$0x3/);
  }
}

async function comparison(viewer) {
  await viewer.open("samples.html", "#profile?by=loop&run=2");
  await viewer.expectRow("Costs", { Loop: "outside its loops", Function: "often" });
  await viewer.open("samples.html", "#profile");
  await viewer.choose("Compare with", "old.data");
  await viewer.expectRow("Changes", { Function: "often", Change: /^\+.* \*$/ });
  await viewer.expect(".headline", /Against old\.data, the whole cost has changed by \+/);
  await viewer.choose("Thread", "truths");
  await viewer.expect(".notes", /^Nothing is compared/);
}

async function sharedTable(viewer) {
  const edges = async () =>
    (await viewer.texts(".graph .edge title")).map((text) => text.split(": ")[1]);
  await viewer.open("exact.html", "#code");
  await eventually(async () =>
    assert.deepEqual((await edges()).filter((text) => text !== "0 times").sort(), [
      "1 time",
      "1 time",
      "699 times",
      "700 times",
      "700 times",
      "700 times",
    ]),
  );
  await viewer.open("usual.html", "#code");
  await eventually(async () => assert.deepEqual([...new Set(await edges())], ["not known"]));
}

async function crashAndHolders(viewer) {
  await viewer.open("trace.html");
  await viewer.expect("h1", /crashed with SIGSEGV/);
  await viewer.expectRow("Locks", { Lock: "gate", "Worst holder": /^holds_/ });
  await viewer.click("gate", "table");
  await viewer.expect(SPAN, /waited for gate · held by .* in holds_long/);
  await viewer.expectRow("I/O", { Operation: "open", Failed: "1" });
  await viewer.click("open", "table");
  await viewer.expect(SPAN, /failed: No such file/);
  await viewer.click("Threads", ".tabs");
  await eventually(async () => assert.equal((await viewer.rows("Threads")).length, 4));
}

async function marksAndCounters(viewer, page) {
  for (const [query, facts] of [
    ["all joined", /all joined$/],
    ["backlog", /^backlog = 4,711/],
  ]) {
    await page.fill("input", query);
    await viewer.click(query, "table");
    await viewer.expect(SPAN, facts);
  }
  await viewer.open("trace.html", "#trace");
  await page.keyboard.press("Escape");
  await page.keyboard.press("n");
  await viewer.expect(SPAN, /^(?!Drag)/);
}

async function narrowAndPrinted(viewer, page) {
  await page.setViewportSize({ width: 1000, height: 700 });
  for (const view of VIEWS) {
    await viewer.open(/trace|flow/.test(view) ? "trace.html" : "samples.html", `#${view}`);
    await viewer.drawn();
    const outside = await page.$$eval("header *, .bar *, .panel, .headline", (all) =>
      all
        .filter((box) => box.getBoundingClientRect().right > innerWidth + 1)
        .map((box) => box.outerHTML.slice(0, 80)),
    );
    assert.deepEqual(outside, [], view);
    for (const name of await page.locator("td a").all())
      assert.ok((await name.locator("..").boundingBox()).width > 30, view);
  }
  await viewer.open("samples.html", "#profile");
  await page.emulateMedia({ media: "print" });
  assert.ok(await page.locator("th", { hasText: "Self" }).getByText("Self").isVisible());
}

await withViewer(async (viewer, page) => {
  const steps = [inlinedCaller, pathThatRan, comparison, sharedTable, crashAndHolders];
  for (const step of [...steps, marksAndCounters, narrowAndPrinted]) await step(viewer, page);
});
