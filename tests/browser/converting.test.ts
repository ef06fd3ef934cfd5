import assert from "node:assert/strict";

import type { Locator } from "playwright-core";

import { visit } from "./site.ts";

visit("the first visit shows the example as typed code, with no problems", async (playground) => {
  await playground.load();
  const code = await playground.read("TypeScript");
  assert.match(code, /new Vpc\(this, "main", \{\n\s+cidrBlock: "10.0.0.0\/16"/);
  assert.match(code, /\/\/ Only the network itself may reach the server\./);
  assert.equal(await playground.problems.getByRole("listitem").count(), 0);
  assert.deepEqual(playground.downloadedSchemas(), ["aws"]);
});

visit("typed HCL becomes TypeScript, Python and JSON, and each schema is downloaded once", async (playground) => {
  await playground.loadEmpty();
  await playground.source.pressSequentially('resource "random_pet" "dog" {\nlength = 3');
  await playground.shows("length: 3");
  assert.match(await playground.read("TypeScript"), /new Pet\(this, "dog"/);
  assert.match(await playground.read("Python"), /Pet\(self, "dog", length=3\)/);
  assert.equal(JSON.parse(await playground.read("JSON")).resource.random_pet.dog.length, 3);
  assert.deepEqual(playground.downloadedSchemas(), ["aws", "random"]);
});

visit("the output cannot be edited", async (playground) => {
  await playground.load();
  const before = await playground.output.innerText();
  await playground.output.pressSequentially("typed");
  assert.equal(await playground.output.innerText(), before);
});

visit("an error keeps the last good result of every view, marked, until it is mended", async (playground) => {
  await playground.loadEmpty();
  await playground.paste('output "greeting" {\n  value = "hello"\n}\n');
  await playground.shows('"hello"');
  await playground.settle();

  await playground.paste('output "greeting" {\n  value =\n');
  await playground.staleMark.waitFor();
  assert.match(await playground.read("TypeScript"), /"hello"/);
  assert.equal(JSON.parse(await playground.read("JSON")).output.greeting.value, "hello");

  await playground.paste('output "greeting" {\n  value = "goodbye"\n}\n');
  await playground.shows('"goodbye"');
  assert.equal(await playground.staleMark.count(), 0);
});

visit("a problem names its place and remedy, is underlined, and leads there from another file", async (playground) => {
  await playground.load();
  await playground.pick({
    "a.tf": 'variable "region" {}\n',
    "b.tf": 'output "where" {\n  value = ["🌍", var.regoin]\n}\n',
  });
  const problem = playground.problem("undeclared-variable").getByRole("button");
  assert.match(await problem.innerText(), /^b\.tf:2:17 .*regoin/);
  assert.match(await problem.locator(".remedy").innerText(), /\bregion\b/);

  await problem.click();
  assert.equal(await playground.source.locator(".cm-lintRange-error").innerText(), "var.regoin");
  await playground.show("Graph");
  await playground.button("Wide").click();
  await problem.click();
  await playground.show("Python");
  await problem.click();
  await playground.page.keyboard.type("1, ");
  assert.match(await playground.source.innerText(), /"🌍", 1, var\.regoin/);
});

visit("markup in names, values and messages stays text", async (playground) => {
  const markup = "<img src=x>";
  await playground.load();
  await playground.pick({ [`${markup}.tf`]: `output "a" {\n  value = "${markup}"\n}\n` });
  await playground.shows(markup);
  await playground.pick({ [`${markup}.txt`]: "" });
  await playground.notices.getByText(`${markup}.txt`).waitFor();
  await playground.paste("output {");
  await playground.problems.getByText(`${markup}.tf:1:`).first().waitFor();
  assert.equal(await playground.page.locator("main img[src=x]").count(), 0);
});

visit("the keyboard can leave the editor and switch views", async (playground) => {
  await playground.load();
  await playground.source.press("Escape");
  for (const stop of [playground.button("3 files"), playground.page.getByRole("tab", { name: "TypeScript" })]) {
    await playground.page.keyboard.press("Tab");
    await stop.and(playground.page.locator(":focus")).waitFor();
  }
  await playground.page.keyboard.press("ArrowRight");
  await playground.page.getByRole("tab", { name: "Python", selected: true }).waitFor();
  await playground.page.keyboard.press("End");
  await playground.page.getByRole("tab", { name: "Migrate", selected: true }).waitFor();
  await playground.page.keyboard.press("ArrowLeft");
  await playground.page.getByRole("tab", { name: "Graph", selected: true }).waitFor();
  await playground.page.keyboard.press("ArrowLeft");
  await playground.page.getByRole("tab", { name: "JSON", selected: true }).waitFor();
  await playground.settle();
  assert.match(await playground.output.innerText(), /^\{/);
});

for (const [width, height] of [
  [390, 720],
  [320, 600],
  [844, 340],
  [667, 331],
] as const) {
  visit(
    `a screen of ${width} by ${height} shows one pane at a time, and nothing is wider than it`,
    async (playground) => {
      const { page } = playground;
      async function fills(part: Locator): Promise<void> {
        await part.waitFor();
        await playground.settle();
        const box = await part.boundingBox();
        assert.ok(box && box.width > width - 30 && box.height > height * 0.4, JSON.stringify(box));
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      }
      await playground.load();
      await fills(page.locator(".source .editor"));
      await playground.show("Graph");
      await fills(page.getByRole("application"));
      await playground.choose("Examples", "Leaving CDKTF (TypeScript)");
      await fills(page.locator(".output .editor"));
      await playground.choose("Examples", "A larger server (migration)");
      await page.getByRole("tab", { name: "Verdicts" }).click();
      await fills(page.getByRole("table", { name: "Verdicts" }));
      assert.equal(await playground.source.isVisible(), false);
    },
    { viewport: { width, height } },
  );
}
