// Clicks through the Profile, Calling tree, Code and Pipeline views. See tests/view/recording.sh.
import assert from "node:assert/strict";
import { count, eventually, percent, readJson, withViewer } from "./browser.js";

const report = (name) => readJson(`${name}.json`).rows;
const functions = report("function");
const whole = functions.reduce((sum, row) => sum + row.self_weight, 0);
const named = (name) => functions.find((row) => row.name === name);
const shares = (row) => ({
  Self: percent(row.self_weight, whole),
  Total: percent(row.total_weight, whole),
});
const heavy = named("heavy");
const inHeavy = (name) => report(name).find((row) => row.name === "heavy");
const CHOSEN_BOX = ".diagram a[aria-current] b";

async function firstScreen(viewer) {
  await viewer.expect("h1", new RegExp(`^${shares(heavy).Self} of the time is in heavy, and`));
  await viewer.expectRow("Costs", { ...shares(heavy), Function: "heavy", Calls: "100" }, 0);
  for (const name of ["light", "smooth"])
    await viewer.expectRow("Costs", { ...shares(named(name)), Function: name, Module: "shop" });
  await viewer.click("Total", "thead");
  await viewer.expectRow("Costs", { Total: shares(named("main")).Total, Function: "main" });
}

async function sortingAndSearch(viewer, page) {
  await viewer.click("Function", "thead");
  const first = functions.map((row) => row.name).sort()[0];
  await viewer.expectRow("Costs", { Function: first }, 0);
  await viewer.click("Self", "thead");
  await page.keyboard.press("/");
  await page.keyboard.type("SMOOTH");
  await viewer.expectAll("tbody a", ["smooth"]);
  await viewer.expectAll(".flame .match", ["smooth"]);
  await page.keyboard.press("Escape");
  await viewer.expectRow("Costs", { Function: "heavy" }, 0);
}

async function filters(viewer, page) {
  await viewer.choose("Language", "Fortran");
  await viewer.expectAll("tbody a", ["smooth"]);
  await viewer.expectRow("Costs", shares(report("fortran")[0]));
  await page.goBack();

  const helper = report("thread").find((row) => row.name === "helper");
  await viewer.choose("Thread", "helper");
  const light = percent(named("light").self_weight, helper.self_weight);
  await viewer.expectRow("Costs", { Function: "light", Self: light }, 0);
  await page.goBack();
  await viewer.expectRow("Costs", { Function: "heavy" }, 0);

  // Two halves of the time have all the samples between them, and `smooth` runs last.
  const strip = await page.locator(".strip").boundingBox();
  const samples = async () => {
    const [facts] = await viewer.texts(".headline p");
    return Number(facts.match(/^[\d,]+/)[0].replaceAll(",", ""));
  };
  const all = await samples();
  await page.mouse.move(strip.x + 2, strip.y + 9);
  await page.mouse.down();
  await page.mouse.move(strip.x + strip.width / 4, strip.y + 9);
  await page.mouse.up();
  await eventually(async () => assert.ok((await samples()) < all));
  const early = await samples();
  await page.goto(page.url().replace(/to=(\d+)/, "from=$1"));
  await eventually(async () => assert.equal(await samples(), all - early));
  await viewer.expectRow("Costs", { Function: "smooth" });
  await viewer.click("whole run");
}

async function flameGraph(viewer, page) {
  await viewer.click("serve", ".flame");
  await page.mouse.move(0, 0);
  await viewer.expect('[aria-label="Frame"]', new RegExp(`^${shares(named("serve")).Total} total`));
  const width = async (name) =>
    (await page.locator(`.flame [aria-label="${name}"]`).first().boundingBox()).width;
  assert.equal(await width("serve"), await width("all"));
  await viewer.click("Zoom out");
  await eventually(async () => {
    const share = (await width("heavy")) / (await width("all"));
    assert.ok(Math.abs(share - heavy.total_weight / whole) < 0.01);
  });
}

async function drillDown(viewer, page) {
  const descend = async (title, cells) => {
    const row = await viewer.expectRow("Costs", cells, 0);
    await viewer.click(row[title].replace(/\s+/g, " ").trim(), '[aria-label="Costs"] tbody');
  };
  await viewer.click("Process", ".tabs");
  await descend("Process", { Self: "100.0%", Process: /^shop / });
  await descend("Thread", { Samples: count(report("thread")[0].self), Thread: /^shop / });
  await descend("Module", { Module: "shop" });
  await descend("Function", { Function: "heavy" });
  const loop = report("loop").find((row) => row.name === "heavy" && row.depth === 2);
  await descend("Loop", {
    Loop: `loop at shop.c:${loop.line} (depth 2)`,
    Samples: count(loop.self),
  });
  await viewer.choose("Thread", "all");
  const line = inHeavy("line");
  await viewer.expectRow("Source", { ...shares(line), Line: String(line.line) });
  await viewer.expectRow("Source", { "shop.c": /1; {2}\/\/ <\/script><b>the hot line<\/b>$/ });
  await descend("Line", { Line: `shop.c:${line.line}` });
  const { Instruction, Samples } = await viewer.expectRow("Costs", { Instruction: /^0x/ }, 0);
  const address = Instruction.split(" ")[0];
  const row = report("address").find((found) => found.address === address);
  assert.equal(Samples, count(row.self));

  // By keyboard, to the Code view; and a link to that works when opened afresh.
  await page.locator('[aria-label="Costs"] tbody a').first().focus();
  await page.keyboard.press("Enter");
  await viewer.expect("[aria-current=page]", "Code");
  await page.reload();
  await viewer.expect('[aria-label="Disassembly"] .chosen a', address.slice(2));
  await viewer.expect('[aria-label="Source"] .chosen a', String(line.line));
  await viewer.expectRow("Disassembly", { Address: address.slice(2), Total: shares(row).Total });
}

async function code(viewer, page) {
  assert.equal(await page.locator(".graph .loop").count(), 2);
  await viewer.expect(".graph .edge.hot title", /^(B\d) to \1: 2,997,000 times$/);
  await viewer.expect('[aria-label="Disassembly"] .block .text', "B0 · ran 100 times");
  await page.locator(".graph a").first().click();
  await viewer.expect('[aria-label="Disassembly"] .chosen a', heavy.address.slice(2));
}

async function pipeline(viewer) {
  const [study] = report("pipeline");
  await viewer.click("Pipeline", "main");
  await viewer.expect(
    "h1",
    `${study.cycles.toFixed(2)} cycles an iteration, limited by a dependency chain`,
  );
  await viewer.expectRow("Loops", { Cycles: "4.00", Loop: /^heavy, loop at shop\.c/ }, 0);
  await viewer.expectRow("Port pressure", { Latency: "3", p1: "1.00" });
  await viewer.expectAll(
    ".chain a",
    study.chain.links.map((link) => study.instructions[link.instruction].text),
  );
  await viewer.click("Cycle timeline");
  await eventually(async () =>
    assert.equal((await viewer.rows("Cycle timeline")).length, study.timeline.length),
  );
}

async function callingTree(viewer, page) {
  await page.keyboard.press("2");
  await viewer.expect(CHOSEN_BOX, "heavy");
  await viewer.expectRow("Callers", {
    Function: "serve",
    Total: shares(heavy).Total,
    Calls: "100",
  });
  await viewer.click("Previous level");
  await viewer.expect(".diagram a b", "main");
  await viewer.expect(CHOSEN_BOX, "serve");
  await viewer.expectRow("Callees", { Function: "heavy" }, 0);
  await viewer.click("Focus");
  await viewer.expect(".diagram a b", "serve");
  await viewer.click("Top level");
  await viewer.expect(".diagram a", /^all100\.0%/);
  await page.locator(".diagram a", { hasText: "light" }).click();
  await viewer.click("Detail");
  await viewer.expect(".chip", "light");
}

async function profileAndBinary(viewer) {
  await viewer.choose("File", "shop.nprof");
  await viewer.expect("h1", /of the executed instructions are in heavy/);
  await viewer.click("Loop", ".tabs");
  await viewer.expectRow("Costs", { Executed: "12,000,000", Function: "heavy" }, 0);
  await viewer.show("Calling tree");
  await viewer.expect('.diagram [title="heavy"] span', /^100 calls/);
  await viewer.show("Profile");
  await viewer.choose("File", "shop$");
  await viewer.expect("h1", /of the code is in/);
  const { size } = report("functions").find((row) => row.name === "heavy");
  await viewer.expectRow("Costs", { Function: "heavy", Size: `${size} B` });
}

async function emptyViewsThemesAndPrint(viewer, page) {
  const commands = {
    Counters: "stat",
    Trace: "trace",
    "Control flow": "trace",
    Optimization: "tune",
  };
  for (const [view, command] of Object.entries(commands)) {
    await viewer.show(view);
    await viewer.expect("[aria-current=page]", view);
    await viewer.expect(".empty code", new RegExp(`^hone ${command} `));
  }
  const ink = () => page.evaluate(() => getComputedStyle(document.body).color);
  const light = await ink();
  await viewer.open("bare.html", "#code?fn=99999&run=7&at=nonsense");
  await viewer.expect(".notes", /left out by --no-source/);
  await page.keyboard.press("t");
  await eventually(async () => assert.notEqual(await ink(), light));
  await page.setViewportSize({ width: 700, height: 200 });
  await page.emulateMedia({ media: "print" });
  assert.equal(await ink(), light);
  const cutOff = (all) => all.filter((box) => box.scrollHeight > box.clientHeight + 1).length;
  assert.equal(await page.$$eval(".scroll, .panel", cutOff), 0);
}

await withViewer(async (viewer, page) => {
  await viewer.open("report.html");
  const steps = [firstScreen, sortingAndSearch, filters, flameGraph, drillDown, code, pipeline];
  for (const step of [...steps, callingTree, profileAndBinary, emptyViewsThemesAndPrint])
    await step(viewer, page);
});
