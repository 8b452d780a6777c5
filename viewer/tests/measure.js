// For bench/view: prints, as JSON, how long a page takes to open, to change view and to pan.
import { withViewer } from "./browser.js";

const FRAMES = 120;

// Each runs in the page, and counts milliseconds until the frame after the change.
const afterPaint = (since) =>
  new Promise((done) =>
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - since))),
  );

async function timeToShow(page, hash) {
  const since = await page.evaluate((to) => {
    const now = performance.now();
    location.hash = to;
    return new Promise((done) => addEventListener("hashchange", () => done(now), { once: true }));
  }, hash);
  return page.evaluate(afterPaint, since);
}

// Sends one step of a sideways scroll in every frame, there and back.
async function frameTimes(frames) {
  const canvas = document.querySelector("canvas");
  const times = [];
  for (let i = 0, last = await new Promise(requestAnimationFrame); i < frames; i++) {
    const deltaX = i < frames / 2 ? 8 : -8;
    canvas.dispatchEvent(new WheelEvent("wheel", { deltaX, cancelable: true }));
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}

await withViewer(async (viewer, page) => {
  await viewer.open(process.argv[2]);
  const figures = { open: await page.evaluate(afterPaint, 0), views: [], frames: [] };
  // The page's process's CPU time, which a busy machine disturbs far less than the clock.
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const cpu = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * metrics.find(({ name }) => name === "ProcessTime").value;
  };
  figures.openCpu = await cpu();
  figures.frameCpu = 0;
  if (await page.locator("canvas").count()) {
    for (const presses of [1, 4, 4]) {
      for (let i = 0; i < presses; i++) await page.keyboard.press("+");
      figures.frames.push(...(await page.evaluate(frameTimes, FRAMES)));
    }
    figures.frameCpu = ((await cpu()) - figures.openCpu) / figures.frames.length;
    figures.views.push(await timeToShow(page, "#flow"));
  } else {
    for (const hash of ["#profile?by=line", "#tree", "#code", "#pipeline", "#profile?to=5"])
      figures.views.push(await timeToShow(page, hash));
  }
  console.log(JSON.stringify(figures));
});
