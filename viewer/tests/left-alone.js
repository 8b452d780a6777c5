// See tests/view/left-alone.sh.
import { withViewer } from "./browser.js";

await withViewer(async (viewer, page) => {
  await viewer.open("report.html");
  await viewer.expectRow("Dropped", { File: /vain$/, Verdict: "dropped", Why: /instrumented/ });
  await viewer.expectRow("Reasons", { "Of time": /^([789]\d|100)\./, Outcome: /unwind/ });

  await viewer.open("binary.html");
  await page.fill("input", "fill<string, int>()");
  await viewer.expectRow("Costs", { Function: /^(void )?fill/ });
  await viewer.open("binary.html", "#code?q=step");
  await viewer.choose("Clone", "2 of 2");
  await viewer.expect('[aria-label="Disassembly"]', /imul/);
});
