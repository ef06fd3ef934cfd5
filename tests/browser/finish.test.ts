import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { violations } from "./axe.ts";
import { address, hosting } from "./host.ts";
import { visit } from "./site.ts";

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 390],
] as const) {
  visit(
    `axe finds nothing in any view, ${colorScheme} and ${width} wide`,
    async (playground) => {
      await playground.load();
      await playground.settle();
      await playground.button("3 files").click();
      await playground.source.getByText("cidrsubnet").click();
      const found = await violations(playground.page);
      for (const name of ["Earlier", "History", "Share"]) {
        await playground.button(name).click();
        await playground.dialog(name).waitFor();
        found.push(...(await violations(playground.page)));
        await playground.page.keyboard.press("Escape");
        await playground.dialog(name).waitFor({ state: "detached" });
      }
      for (const [example, shown] of [
        ["Dev and prod (graph)", "aws_vpc"],
        ["A larger server (migration)", "Build green"],
      ] as const) {
        await playground.choose("Examples", example);
        await playground.page
          .getByRole("region", { name: "Output" })
          .getByText(shown)
          .first()
          .waitFor({ state: "attached" });
        await playground.settle();
        found.push(...(await violations(playground.page)));
      }
      assert.deepEqual([...new Set(found)], []);
    },
    { colorScheme, viewport: { width, height: 900 } },
  );
}

visit("the chosen theme outlasts a reload", async (playground) => {
  function background(): Promise<string> {
    return playground.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  }
  await playground.load();
  await playground.button("Switch between light and dark").click();
  await playground.load();
  assert.equal(await background(), "rgb(27, 26, 29)");
  await playground.button("Switch between light and dark").click();
  assert.equal(await background(), "rgb(255, 255, 255)");
});

visit("the theme is there before the page's scripts, and a script that fails is reported", async (playground) => {
  await playground.load();
  await playground.button("Switch between light and dark").click();
  await playground.page.route("**/start-page.js", (route) => route.abort());
  await playground.goto();
  await playground.page.getByText("Twinform could not load: a file did not arrive.").waitFor();
  assert.equal(await playground.page.locator("html").getAttribute("data-theme"), "dark");
});

visit(
  "the sides are resized by dragging and by keys",
  async (playground) => {
    const { page } = playground;
    async function width(): Promise<number> {
      return Math.round((await page.getByRole("region", { name: "Source" }).boundingBox())?.width ?? 0);
    }
    await playground.load();
    await page.mouse.move(500, 200);
    await page.mouse.down();
    await page.mouse.move(300, 200);
    await page.mouse.up();
    assert.equal(await width(), 300);
    await page.getByRole("separator").press("ArrowRight");
    assert.equal(await width(), 350);
    await page.getByRole("separator").press("Enter");
    assert.equal(await width(), 500);
  },
  { viewport: { width: 1000, height: 700 } },
);

visit("the policy lets no script into the page", async (playground) => {
  await playground.load();
  const hasRun = await playground.page.evaluate(() => {
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
    return document.title === "ran";
  });
  assert.equal(hasRun, false);
});

visit(
  "after one visit the page works with its host gone, and takes up a new release",
  async (playground) => {
    const { page } = playground;
    await playground.load();
    await page.evaluate(async () => {
      if (navigator.serviceWorker.controller) return;
      await new Promise((done) => navigator.serviceWorker.addEventListener("controllerchange", done));
    });

    hosting.isDown = true;
    await assert.rejects(fetch(address));
    await playground.load();
    await playground.choose("Examples", "A deployment (Kubernetes)");
    await playground.shows("new DeploymentV1(");

    const worker = readFileSync(new URL("../../dist/service-worker.js", import.meta.url), "utf8");
    hosting.isDown = false;
    hosting.replacements.set("service-worker.js", worker.replace(/name:"sha256-/, 'name:"next-'));
    await page.reload();
    await Promise.all([page.waitForEvent("load"), playground.button("Reload").click()]);
    await playground.shows("new DeploymentV1(");
    const caches = await page.evaluate(() => window.caches.keys());
    assert.deepEqual(
      caches.map((name) => name.includes(" next-")),
      [true],
    );
  },
  { serviceWorkers: "allow" },
);
