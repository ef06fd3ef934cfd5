// Times the graph of the built site in Chromium. `./dev bench` builds it first.
import { address, browser, close } from "../tests/browser/host.ts";
import { Playground } from "../tests/browser/playground.ts";

const RUNS = 7;
const PAN_STEPS = 120;

try {
  for (const size of [1000, 5000]) {
    const playground = new Playground(await browser.newPage({ viewport: { width: 1440, height: 900 } }), address);
    await playground.loadEmpty();
    await playground.show("Graph");
    await playground.pick({ "main.tf": stack(size) });
    await playground.page.locator(`[data-item="${size - 1}"]`).waitFor({ state: "attached" });
    await playground.settle();
    const layouts = [];
    for (let run = 0; run < RUNS; run++) layouts.push(await layOut(playground));
    const frames = await pan(playground);
    console.log(`${size} resources in the page`);
    console.log(`  laid out afresh and painted: median ${share(layouts, 0.5)} ms, longest ${share(layouts, 1)} ms`);
    console.log(`  a frame while panning: median ${share(frames, 0.5)} ms, 95th percentile ${share(frames, 0.95)} ms`);
    await playground.page.close();
  }
} finally {
  await close();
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

function share(times: number[], part: number): string {
  return (times.toSorted((a, b) => a - b)[Math.floor(part * (times.length - 1))] ?? NaN).toFixed(0);
}
