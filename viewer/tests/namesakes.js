// See tests/view/namesakes.sh.
import assert from "node:assert/strict";
import { count, readJson, withViewer } from "./browser.js";

async function profile(viewer) {
  await viewer.expect(".headline p", / counted in twins.nprof · /);
  await viewer.expectRow("Costs", { Function: /^twin at first.c:\d+$/, Calls: "1,000" });
  await viewer.expectRow("Costs", { Function: /^twin at second.c:\d+$/, Calls: "500" });
  const { calls } = readJson("function.json").rows.find(({ name }) => name === "split");
  assert.equal(calls, 1000);
  await viewer.expectRow("Costs", { Function: "split", Calls: count(calls) });
  await viewer.click("main", "table");
  await viewer.show("Calling tree");
  await viewer.expectRow("Callees", { Function: "split", Calls: count(calls) });
}

// Each leads to a call of its own, and to its own samples.
async function controlFlow(viewer, page) {
  const spans = new Set();
  for (const [calls, file] of [
    ["1,000", "first"],
    ["500", "second"],
  ]) {
    await viewer.open("report.html", "#flow");
    await page
      .locator("tr", { has: page.getByText(calls, { exact: true }) })
      .locator("a")
      .click();
    await viewer.click("Longest call");
    await viewer.expect('[aria-label="Span"] a', "twin");
    spans.add((await viewer.texts('[aria-label="Span"]'))[0]);
    await page.goBack();
    await viewer.expectRow("Calls", { Calls: calls }, 0);
    await viewer.click("Profile", "main");
    await viewer.expect(".crumbs a", new RegExp(`^twin at ${file}`));
  }
  assert.equal(spans.size, 2);
}

await withViewer(async (viewer, page) => {
  await viewer.open("report.html");
  await profile(viewer);
  await controlFlow(viewer, page);
});
