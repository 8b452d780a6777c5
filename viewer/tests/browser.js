// What the browser tests and the benchmark share. A console message, an uncaught error or any
// request but that for the page itself fails the test.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const PATIENCE_MS = 40000;

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
export const count = (value) => value.toLocaleString("en-US");
export const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;

function findBrowser() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = process.env.PATH.split(delimiter).flatMap((at) => names.map((n) => join(at, n)));
  const found = process.env.CHROMIUM ?? paths.find((path) => existsSync(path));
  assert.ok(found, "no chromium in PATH; install it, or set CHROMIUM");
  return found;
}

// The page draws after the event that changed it, so a check is repeated until it holds.
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; ) {
    try {
      return await check();
    } catch {
      await new Promise((done) => setTimeout(done, 40));
    }
  }
  return check();
}

export class Viewer {
  constructor(page) {
    this.page = page;
  }

  async open(file, hash = "") {
    await this.page.goto(pathToFileURL(resolve(file)).href + hash);
    await this.page.waitForSelector("main");
  }

  // Until the page has drawn its new address, its links and choices are those of the old one.
  drawn() {
    return this.page.waitForFunction(
      () => document.querySelector("main").dataset.hash === location.hash,
    );
  }

  // The link or button with exactly this text.
  async click(text, within = "#app") {
    await this.drawn();
    const pattern = new RegExp(`^${text.replace(/[^\w ]/g, "\\$&")}$`);
    return this.page
      .locator(`${within} :is(a[href], button)`, { hasText: pattern })
      .first()
      .click();
  }

  show(view) {
    return this.click(view, "header");
  }

  async choose(label, start) {
    await this.drawn();
    const select = this.page.locator(`select[aria-label="${label}"]`);
    const option = select.locator("option", { hasText: new RegExp(`^${start}`) }).first();
    await select.selectOption(await option.getAttribute("value"));
  }

  texts(selector) {
    return this.page.$$eval(selector, (all) => all.map((element) => element.textContent));
  }

  // The first match of the selector has this text, or one that matches.
  expect(selector, wanted) {
    const compare = wanted instanceof RegExp ? assert.match : assert.equal;
    return eventually(async () => compare((await this.texts(selector))[0] ?? "(none)", wanted));
  }

  expectAll(selector, wanted) {
    return eventually(async () => assert.deepEqual(await this.texts(selector), wanted));
  }

  // As objects keyed by the columns' titles.
  rows(table) {
    return this.page.$eval(`table[aria-label="${table}"]`, (found) => {
      const texts = (row) => [...row.cells].map((cell) => cell.textContent);
      const [titles, ...rows] = [...found.rows].map(texts);
      return rows.map((row) => Object.fromEntries(row.map((text, i) => [titles[i], text])));
    });
  }

  // Some row has all of these cells; or if `index` is given, that row has.
  expectRow(table, cells, index) {
    const fits = (row) =>
      Object.entries(cells).every(([title, wanted]) =>
        wanted instanceof RegExp ? wanted.test(row[title]) : wanted === row[title],
      );
    return eventually(async () => {
      const rows = await this.rows(table);
      const found = (index === undefined ? rows : rows.slice(index, index + 1)).find(fits);
      const show = (value) => JSON.stringify(value, (_, v) => (v instanceof RegExp ? `${v}` : v));
      assert.ok(found, `no ${show(cells)} in ${table}: ${show(rows.slice(0, 20))}`);
      return found;
    });
  }
}

export async function withViewer(test) {
  const browser = await chromium.launch({
    executablePath: findBrowser(),
    args: ["--disable-gpu", "--disable-quic"],
  });
  const faults = [];
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 700 } });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("console", (message) => faults.push(`console: ${message.text()}`));
    page.on("pageerror", (error) => faults.push(`error: ${error.stack}`));
    page.on("request", (request) => {
      if (!request.isNavigationRequest() || !request.url().startsWith("file:"))
        faults.push(`request: ${request.url()}`);
    });
    await test(new Viewer(page), page);
  } finally {
    await browser.close();
    for (const fault of faults) console.error(fault);
  }
  assert.equal(faults.length, 0, "the page reported faults");
}
