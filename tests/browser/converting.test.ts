import assert from "node:assert/strict";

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
  const problem = playground.problems.getByRole("button");
  assert.match(await problem.innerText(), /^b\.tf:2:17 .*regoin.* Did you mean "(var\.)?region"\?/);

  await problem.click();
  assert.equal(await playground.source.locator(".cm-lintRange-error").innerText(), "var.regoin");
  await playground.page.keyboard.type("1, ");
  assert.match(await playground.source.innerText(), /"🌍", 1, var\.regoin/);
});

visit("markup in names, values and messages stays text", async (playground) => {
  const markup = "<img src=x>";
  await playground.load();
  await playground.pick({ [`${markup}.tf`]: `output "a" {\n  value = "${markup}"\n}\n`, [`${markup}.txt`]: "" });
  await playground.shows(markup);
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

visit(
  "a phone shows the source, the output and the problems at once",
  async (playground) => {
    await playground.load();
    for (const name of ["Source", "Output", "Problems"]) {
      const box = await playground.page.getByRole("region", { name }).boundingBox();
      assert.ok(box && box.width === 390 && box.height > 60 && box.y + box.height <= 781, name);
    }
    assert.equal(await playground.page.evaluate(() => document.documentElement.scrollWidth), 390);
    await playground.settle();
    const [share, download] = await Promise.all(["Share", "Download"].map((it) => playground.button(it).boundingBox()));
    assert.equal(download?.y, share?.y);
    const views = playground.page.getByRole("tablist", { name: "Views" });
    assert.equal(await views.evaluate((tabs) => tabs.scrollWidth - tabs.clientWidth), 0);
  },
  { viewport: { width: 390, height: 780 } },
);
