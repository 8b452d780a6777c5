// Clicks through the Trace and Control flow views. See tests/view/trace.sh.
import assert from "node:assert/strict";
import { eventually, readJson, withViewer } from "./browser.js";

const SPAN = '[aria-label="Span"]';
const WINDOW = '[aria-label="Window"]';

const start = (page) => Number(page.url().match(/start=(\d+)/)?.[1]);
const nanoseconds = (text) =>
  Number.parseFloat(text) * { µs: 1e3, ms: 1e6, s: 1e9 }[text.split(" ")[1]];
const picture = (page) => page.$eval("canvas", (canvas) => canvas.toDataURL());

async function locksAndIo(viewer) {
  const [lock] = readJson("locks.json").rows;
  const row = await viewer.expectRow("Locks", { Lock: "till", Waits: "1", Taken: "2" }, 0);
  assert.match(row["Worst holder"], /^hog/);

  assert.ok(Math.abs(nanoseconds(row.Waited) / lock.total_ns - 1) < 0.01);
  await viewer.expectRow("I/O", {
    Operation: "write",
    File: "/dev/null",
    Calls: "5",
    Size: "20 KiB",
  });
  await viewer.click("write");
  await viewer.expect(SPAN, /write · 4 KiB$/);
  await viewer.click("till");
  await viewer.expect(SPAN, /waited for till · held by queue \(\d+\) in hog/);
}

async function panAndZoom(viewer, page) {
  const before = await picture(page);
  await page.keyboard.press("+");
  await page.keyboard.press("+");
  await eventually(() => assert.ok(start(page) > 0));
  assert.notEqual(await picture(page), before);
  const [zoomed, [length]] = [start(page), await viewer.texts(WINDOW)];
  const box = await page.locator("canvas").boundingBox();
  await page.mouse.move(box.x + 600, box.y + 60);
  await page.mouse.down();
  await page.mouse.move(box.x + 500, box.y + 60, { steps: 3 });
  await page.mouse.up();
  await eventually(() => assert.ok(start(page) > zoomed));
  await viewer.expect(WINDOW, length);
  await viewer.click("Whole");
  await eventually(() => assert.equal(start(page), 0));
}

async function controlFlow(viewer, page) {
  await viewer.show("Control flow");
  await viewer.expectRow("Calls", { Function: "hog", Calls: "1" });
  await page.fill("input", "tock");
  await viewer.expectRow("Calls", { Function: "tick", Calls: "1,000" });
  await viewer.expectRow("Calls", { Function: "tock", Calls: "2,000" });
  await page.locator('[aria-label="Callees of tick"]').focus();
  await page.keyboard.press("ArrowLeft");
  await viewer.expectAll("tr.chosen", []);
  await viewer.click("hog", "table");
  const { Total } = await viewer.expectRow("Calls", { Function: "hog" }, 0);
  await viewer.click("Longest call");
  await viewer.expect(SPAN, new RegExp(`^${Total} from .* · hog$`));

  // Within that call, the rows are the thread's name, its I/O, _start, main and hog.
  const [length, from] = (await viewer.texts(SPAN))[0].split(" from ").map(nanoseconds);
  await viewer.open("report.html", `#trace?start=${from + length / 4}&end=${from + length / 2}`);
  await viewer.expect(SPAN, /^Drag to pan/);
  await page.locator("canvas").click({ position: { x: 600, y: 22 + 3.5 * 17 } });
  await eventually(() => assert.match(page.url(), /track=\d+&span=0/));
  await page.mouse.move(0, 0);
  await viewer.click("main", SPAN);
  await viewer.expect("tr.chosen a", "main");
}

async function levelOfDetail(viewer) {
  await viewer.open("large.html");
  await viewer.expect(".notes", /are drawn as one.* --from SECONDS --to SECONDS/);
  await viewer.open("large.html", "#flow?q=tock");
  await viewer.expectRow("Calls", { Function: "tock", Calls: "400,000" });
  await viewer.open("early.html");
  await viewer.expect(WINDOW, "20 ms shown");
  await viewer.expectAll(".notes", []);
}

await withViewer(async (viewer, page) => {
  await viewer.open("report.html");
  for (const step of [locksAndIo, panAndZoom, controlFlow, levelOfDetail]) await step(viewer, page);
  await viewer.show("Profile");
  await viewer.expect(".empty code", /^hone record /);
});
