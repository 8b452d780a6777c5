// Clicks through the Counters and Optimization views. See tests/view/counters-and-tuning.sh.
import assert from "node:assert/strict";
import { count, eventually, percent, readJson, withViewer } from "./browser.js";

const faults = ({ rows }) => rows.find((row) => row.event.startsWith("page-faults"));

function change(ratio) {
  const size = percent(Math.abs(ratio - 1), 1);
  return size === "0.0%" ? size : `${ratio < 1 ? "−" : "+"}${size}`;
}

async function counters(viewer, page) {
  const [a, b] = [readJson("a.json"), readJson("b.json")];
  await viewer.open("report.html");
  await viewer.expectRow("Counts", {
    Event: faults(a).event,
    A: count(faults(a).count),
    B: count(faults(b).count),
    "B against A": change(faults(b).count / faults(a).count),
  });
  await viewer.expectRow("Counts", { Event: /^task-clock/, "Rate in B": / CPUs$/ });
  await viewer.expectAll("figure:first-child .u-label", ["seconds", "a.json", "b.json"]);

  await viewer.choose("Compare with", "nothing");
  await viewer.expectRow("Counts", { Count: count(faults(a).count) });
  await viewer.click("Counts", ".tabs");
  await viewer.expect("figure:first-child figcaption", /^task-clock.* ns in each interval$/);
  await eventually(async () => {
    await page.locator("figure:first-child .u-over").hover({ position: { x: 1, y: 20 } });
    const shown = (await viewer.texts("figure:first-child .u-value"))[1];
    assert.equal(shown, count(a.intervals[0].rows[0].value));
  });
}

async function optimization(viewer, page) {
  const tuned = readJson("tune.json");
  const [file] = tuned.rows;
  await viewer.open("tuned.html");
  const [headline] = await viewer.texts("h1");
  const shown = headline.match(/[−+]?[\d.]+(?=%)/g).map((text) => Number(text.replace("−", "-")));
  for (const [i, ratio] of [tuned.ratio, tuned.low, tuned.high].entries())
    assert.ok(Math.abs(shown[i] - 100 * (ratio - 1)) < 0.06, headline);
  assert.equal(headline.includes("within the noise"), tuned.within_noise);
  const row = await viewer.expectRow("Files", { File: "shop", Verdict: file.verdict });
  assert.ok(row["Hot code"].endsWith(`(${change(file.hot_bytes_ratio)})`), row["Hot code"]);
  await viewer.expectRow("Reasons", { Functions: "1", Outcome: /--skip/ });
  await viewer.expectRow("Left alone", { Function: "light", Calls: "50", Why: /--skip/ });

  // A copy that happened to run slower is not kept, and so has no map.
  const maps = file.verdict === "kept" ? ["Before", "After"] : ["Before"];
  await viewer.expectAll("figcaption b", maps);
  for (const figure of await page.locator("figure").all()) {
    await figure.locator("canvas").hover({ position: { x: 3, y: 3 } });
    assert.match(await figure.textContent(), /0x[0-9a-f]+: .*%, most in \w/);
  }
  await viewer.click("Profile", "main");
  await viewer.expectRow("Costs", { Function: "heavy", Calls: "50" }, 0);
}

await withViewer(async (viewer, page) => {
  await counters(viewer, page);
  await optimization(viewer, page);
});
