// The part of check-web that drives the browser. Its argument is a folder that has the built demo in `site`.

const assert = require("node:assert");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const zlib = require("node:zlib");
const { chromium } = require("playwright-core");
const { PNG } = require("pngjs");

const work = process.argv[2];
const site = path.join(work, "site");
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
/** Small, since it is drawn in software. */
const VIEWPORT = { width: 640, height: 280 };

// The panel is drawn on the canvas, so its controls are found by their places, in pixels.
const PANEL = { presets: [70, 15], lavaTubes: [40, 100], recipePage: [74, 106], download: [70, 134], threshold: [[57, 154], [42, 154]] };
/** The part of the cave that neither the panel nor the text covers. */
const CAVE = { x: 345, y: 60, width: 290, height: 130 };
/** The share of that which must change. Water and dust move much less. */
const CHANGE = 0.1;

function serve() {
  const files = new Set(fs.readdirSync(site, { recursive: true }).map((file) => `/${file}`));
  const server = http.createServer((request, response) => {
    const file = new URL(request.url, "http://localhost").pathname.replace(/^\/$/, "/index.html");
    if (!files.has(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[path.extname(file)] ?? "text/plain" });
    response.end(fs.readFileSync(path.join(site, file)));
  });
  return new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(server)));
}

/** Runs in the page. It notes each task that holds the thread for 50 ms or more, which is all that a browser reports. */
function watchTasks() {
  window.longTasks = [];
  const note = (list) => window.longTasks.push(...list.getEntries().map((task) => task.duration));
  new PerformanceObserver(note).observe({ type: "longtask" });
}

function shareThatDiffers(a, b) {
  let count = 0;
  for (let at = 0; at < a.length; at += 4) {
    count += [0, 1, 2].some((channel) => Math.abs(a[at + channel] - b[at + channel]) > 24);
  }
  return (4 * count) / a.length;
}

class Demo {
  constructor(page) {
    this.page = page;
  }

  async frames(count) {
    await this.page.evaluate(async (count) => {
      while (count--) await new Promise(requestAnimationFrame);
    }, count);
  }

  async picture() {
    return PNG.sync.read(await this.page.screenshot({ clip: CAVE })).data;
  }

  /** Does something, and waits until the cave looks unlike it did and has come to rest. */
  async changes(what, action) {
    const before = await this.picture();
    await action();
    const giveUpAt = Date.now() + 150_000;
    for (let last = before; ; ) {
      await this.frames(6);
      const now = await this.picture();
      const change = shareThatDiffers(before, now);
      // The page is black until there is a cave.
      const isDrawn = shareThatDiffers(now, Buffer.alloc(now.length)) > 0.5;
      const isDone = isDrawn && change > CHANGE && shareThatDiffers(last, now) < CHANGE / 10;
      if (isDone || Date.now() > giveUpAt) {
        await this.page.screenshot({ path: path.join(work, `${what}.png`) });
        assert(isDone, `${what}: the picture did not change and come to rest`);
        const longest = await this.page.evaluate(() => Math.max(0, ...window.longTasks.splice(0)));
        return console.log(`${what}: ${Math.round(100 * change)} % changed; longest frame ${longest || "under 50"} ms`);
      }
      last = now;
    }
  }

  async downloadRecipe() {
    await this.click(PANEL.recipePage);
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(PANEL.download)]);
    return fs.readFileSync(await download.path(), "utf8");
  }

  /** It is over within a frame, since egui takes a slow one for a drag. */
  async click(at) {
    await this.page.mouse.move(...at).then(() => this.frames(2));
    await this.page.mouse.click(...at).then(() => this.frames(3));
  }

  /** The demo looks at the mouse once a frame. */
  async drag(from, to, frames = 2) {
    const { mouse } = this.page;
    await mouse.move(...from).then(() => this.frames(2));
    await mouse.down().then(() => this.frames(2));
    await mouse.move(...to).then(() => this.frames(frames));
    await mouse.up().then(() => this.frames(2));
  }
}

async function use(page, address) {
  const demo = new Demo(page);
  await demo.changes("start", () => page.goto(`${address}/?seed=moria`));
  await demo.changes("slider", () => demo.drag(...PANEL.threshold));

  const tuned = await demo.downloadRecipe();
  assert.match(tuned, /^\/\/ Tuned on seed \d+\.\n[^]*threshold: Fixed/);

  await demo.changes("preset", () => demo.click(PANEL.presets).then(() => demo.click(PANEL.lavaTubes)));
  assert.equal(new URL(page.url()).search, "?seed=moria&preset=lava_tubes");

  // It now faces a wall. The first click takes the controls.
  const middle = [CAVE.x + 40, VIEWPORT.height / 2];
  await demo.click(middle);
  await demo.changes("dig", () => demo.drag(middle, middle, 10));

  const link = page.url();
  await page.goto("about:blank");
  await demo.changes("link", () => page.goto(link));
  const shared = await demo.downloadRecipe();
  assert(shared.startsWith(tuned.split("\n")[0]) && shared.includes("Basalt"), "the link gives another cave");
}

async function main() {
  const wasm = fs.readFileSync(path.join(site, "demo_bg.wasm"));
  const megabytes = (bytes) => (bytes.length / 1e6).toFixed(1);
  console.log(`download: ${megabytes(wasm)} MB, or ${megabytes(zlib.gzipSync(wasm))} MB with gzip`);

  const server = await serve();
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  const errors = [];
  try {
    const page = await browser.newPage({ viewport: VIEWPORT });
    page.setDefaultTimeout(120_000);
    await page.addInitScript(watchTasks);
    page.on("pageerror", (error) => errors.push(error.message));
    // Bevy writes its own errors as plain messages.
    page.on("console", (line) => (line.type() === "error" || line.text().includes("%cERROR")) && errors.push(line.text()));
    const keepPicture = () => page.screenshot({ path: path.join(work, "last.png") });
    await use(page, `http://127.0.0.1:${server.address().port}`).finally(keepPicture);
  } finally {
    errors.forEach((error) => console.error(`console: ${error}`));
    await browser.close();
    server.close();
  }
  assert.equal(errors.length, 0, "the console has errors");
  console.log("no console error");
}

main();
