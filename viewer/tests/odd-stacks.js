// See tests/view/odd-stacks.sh.
import assert from "node:assert/strict";
import { eventually, withViewer } from "./browser.js";

const NAME = "</script><img src=x onerror=console.error(1)>";

async function markup(viewer, page) {
  const checks = {
    Profile: async () => {
      await viewer.expect("h1 a", NAME);
      await viewer.expect(".file", "<u>.data");
      await viewer.expectRow("Costs", { Function: NAME }, 0);
      await viewer.click(NAME, ".flame");
      await viewer.click("Detail");
      await viewer.expectRow("Source", { "<i>named.c": /\/\/ <\/script><img src=x .*\(2\)>$/ });
    },
    "Calling tree": () => viewer.expect(".diagram [aria-current] b", NAME),
    Code: () => viewer.expect("h1", NAME),
    Pipeline: () => viewer.expect("[aria-current=page]", "Pipeline"),
    "Control flow": async () => {
      await page.fill("input", NAME);
      await viewer.click(NAME, "table");
      await viewer.click("Longest call");
      await viewer.expect('[aria-label="Span"] a', NAME);
    },
  };
  await viewer.open("report.html");
  for (const [view, check] of Object.entries(checks)) {
    await viewer.show(view);
    await check();
    assert.equal(await page.locator("img, u").count(), 0);
  }
}

async function depth(viewer, page) {
  await viewer.open("deep.html");
  await viewer.expectRow("Costs", { Function: "bottom", Self: "70.0%" }, 0);
  await page.$eval(".flame", (flame) => flame.parentElement.scrollTo(0, 1e6));
  await viewer.click("bottom", ".flame");
  await eventually(async () => assert.equal((await viewer.texts(".flame a")).at(-2), "level4999"));
  await viewer.click("Calling tree", "main");
  await viewer.expectRow("Callers", { Function: "level4999", Total: "70.0%" });
  await viewer.click("Top level");
  await viewer.expectAll(".diagram b", ["all", "bottom", "other"]);
  await viewer.expect(".diagram text", /\+4999$/);
}

await withViewer(async (viewer, page) => {
  await markup(viewer, page);
  await depth(viewer, page);
});
