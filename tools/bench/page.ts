// Times typing and the graph in Chromium, on the built site.
import { address, browser, close } from "../../tests/browser/host.ts";
import { Playground } from "../../tests/browser/playground.ts";
import { awsModule } from "./inputs.ts";
import { percentile, report } from "./measure.ts";

const KEYS = 60;
const LAYOUTS = 7;
const PAN_STEPS = 120;

try {
  console.log("From a keystroke to the updated TypeScript, 95th percentile: under 30 ms and 250 ms");
  await timeTyping(500, 30);
  await timeTyping(4000, 250);
  console.log("The graph in the page");
  await timeGraph(1000);
  await timeGraph(5000);
} finally {
  await close();
}

async function openEmpty(): Promise<Playground> {
  const playground = new Playground(await browser.newPage({ viewport: { width: 1440, height: 900 } }), address);
  await playground.loadEmpty();
  return playground;
}

/** Digits are typed into a comment that both sides have on screen, at a typist's pace or once the last has shown. */
async function timeTyping(lines: number, target: number): Promise<void> {
  const playground = await openEmpty();
  const { page } = playground;
  await playground.pick({ "main.tf": `# Typed: \n\n${awsModule(lines)}` });
  await playground.shows("Typed:");
  await playground.settle();
  await playground.source.press("ControlOrMeta+Home");
  await page.keyboard.press("End");
  const notes = await playground.output.evaluateHandle(watchTyping);
  for (let key = 1; key <= KEYS; key++) {
    await page.keyboard.press(String(key % 10), { delay: 150 });
    await page.waitForFunction(([{ delays }, count]) => delays.length >= count, [notes, key] as const);
  }
  const { delays, blocks } = await notes.jsonValue();
  const figures = `median ${percentile(delays, 50).toFixed(0)} ms, 95th percentile ${percentile(delays, 95).toFixed(0)} ms`;
  report(
    `${lines} lines: ${figures}; ${blocks} tasks over 50 ms on the page's thread`,
    percentile(delays, 95) < target,
  );
  await page.close();
}

/** Runs in the page. A delay lasts from the key's event until the output's text has changed in the document. */
function watchTyping(output: Element): { delays: number[]; blocks: number } {
  const notes = { delays: [] as number[], blocks: 0 };
  const typed = (): string | undefined => /Typed: ?\d*/.exec(output.textContent)?.[0];
  let [pressed, shown] = [0, typed()];
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  new MutationObserver(() => {
    if (typed() !== shown) notes.delays.push(performance.now() - pressed);
    shown = typed();
  }).observe(output, { childList: true, characterData: true, subtree: true });
  new PerformanceObserver((tasks) => (notes.blocks += tasks.getEntries().length)).observe({ type: "longtask" });
  return notes;
}

async function timeGraph(size: number): Promise<void> {
  const playground = await openEmpty();
  await playground.show("Graph");
  await playground.pick({ "main.tf": stack(size) });
  await playground.page.locator(`[data-item="${size - 1}"]`).waitFor({ state: "attached" });
  await playground.settle();
  const layouts = [];
  for (let run = 0; run < LAYOUTS; run++) layouts.push(await layOut(playground));
  const frames = await pan(playground);
  const [layout, frame] = [percentile(layouts, 50).toFixed(0), percentile(frames, 95).toFixed(0)];
  console.log(
    `  ${size} resources: laid out and painted in ${layout} ms; frames while panning, 95th percentile, ${frame} ms`,
  );
  await playground.page.close();
}

/** One connected stack: services of ten resources, each on one of ten shared ones, and some on the service before. */
function stack(size: number): string {
  const resource = (_: unknown, at: number): string => {
    const [member, service] = [at % 10, Math.floor(at / 10)];
    const inside = [at - 1 - (at % 3), at - 1 - (at % 4)].filter((other) => other >= service * 10);
    const outside = service === 0 || member > 1 ? [] : [member === 1 && service % 4 > 0 ? at - 4 : service % 10];
    const needed = [...inside, ...outside].map((other) => `terraform_data.r${other}.id`);
    return `resource "terraform_data" "r${at}" {\n  input = [${needed.join(", ")}]\n}\n`;
  };
  return Array.from({ length: size }, resource).join("\n");
}

/** From the click until the frame after the new picture's. */
function layOut(playground: Playground): Promise<number> {
  return playground.button("Lay out afresh").evaluate(async (button: HTMLElement) => {
    const [start, stage] = [performance.now(), document.querySelector(".stage") as Element];
    button.click();
    await new Promise((resolve) => new MutationObserver(resolve).observe(stage, { childList: true }));
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    return performance.now() - start;
  });
}

/** The times between frames during a drag. */
async function pan({ page }: Playground): Promise<number[]> {
  const stamps = await page.evaluateHandle(() => [] as number[]);
  await page.mouse.move(900, 300);
  await page.mouse.down();
  await stamps.evaluate((all) => {
    const note = (stamp: number): void => void (all.push(stamp), requestAnimationFrame(note));
    requestAnimationFrame(note);
  });
  await page.mouse.move(1140, 420, { steps: PAN_STEPS });
  const all = await stamps.jsonValue();
  return all.slice(1).map((stamp, at) => stamp - (all[at] ?? NaN));
}
