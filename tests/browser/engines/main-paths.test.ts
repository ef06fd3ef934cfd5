// The main paths in browsers of each engine. `./dev browsers` runs this. Each step goes on from the one before it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { Key } from "selenium-webdriver";

import { makeFolder } from "../folders.ts";
import { address, host, stopServing } from "../serving.ts";
import { startBrowser } from "./drivers.ts";
import { PARTS, Visitor } from "./visitor.ts";

const pet = (name: string): string => `resource "random_pet" "${name}" {\n  length = 2\n}\n`;
const docs = await host(
  makeFolder("docs", {
    "index.html": `<!doctype html><meta charset="utf-8"><script type="module" src="${address}widget.js?auto"></script>
      <pre><code class="language-hcl">${pet("found")}</code></pre>
      <section aria-label="Own"><twinform-snippet editable><pre>${pet("own")}</pre></twinform-snippet></section>
      <div style="height: 3000px"></div>`,
  }),
);
after(stopServing);

for (const name of process.env["TWINFORM_BROWSERS"]?.split(" ") ??
  assert.fail("Run these tests with ./dev browsers.")) {
  test(name, async (t) => {
    const downloads = makeFolder("downloads", { ".keep": "" });
    const { driver, savesDownloads, end } = await startBrowser(name, downloads);
    t.after(end);
    t.diagnostic(`${name} ${(await driver.getCapabilities()).getBrowserVersion()}`);
    const visitor = new Visitor(driver);
    let hasFailed = false;
    const step = (title: string, steps: () => Promise<void>): Promise<void> =>
      t.test(title, { skip: hasFailed && "an earlier step failed" }, () =>
        steps().catch(async (error: unknown) => {
          hasFailed = true;
          const path = join(process.env["CARGO_TARGET_DIR"] ?? "target", `failed-in-${name}.png`);
          writeFileSync(path, await driver.takeScreenshot(), "base64");
          t.diagnostic(`What the page showed is in ${path}`);
          throw error;
        }),
      );

    await step("the first visit converts", async () => {
      await driver.get(address);
      await visitor.shows(PARTS.output, "TerraformStack");
    });

    await step("typing converts", async () => {
      await visitor.replaceSource('resource "random_pet" "typed" {}');
      await visitor.shows(PARTS.output, 'new Pet(this, "typed"');
    });

    await step("a reload straight after a key keeps the text", async () => {
      await visitor.type(Key.ENTER, "# kept");
      await driver.navigate().refresh();
      await visitor.shows(PARTS.source, "# kept");
      await visitor.shows(PARTS.output, 'new Pet(this, "typed"');
    });

    await step("a second browser tab opens the work, and what it adds outlives it", async () => {
      const first = await driver.getWindowHandle();
      await driver.switchTo().newWindow("tab");
      const second = await driver.getWindowHandle();
      await driver.get(address);
      await visitor.shows(PARTS.source, "# kept");
      await driver.switchTo().window(first);
      await driver.close();
      await driver.switchTo().window(second);
      await visitor.type(" twice");
      await driver.navigate().refresh();
      await visitor.shows(PARTS.source, "# kept twice");
    });

    await step("Copy copies the code", async () => {
      await visitor.shows(PARTS.output, 'new Pet(this, "typed"');
      await visitor.press(PARTS.copyCode);
      assert.match(await visitor.clipboard(), /^import .*new Pet\(this, "typed".*app\.synth\(\);\n$/s);
    });

    await step("Download gives the project", async () => {
      let zip: string;
      if (savesDownloads) {
        await visitor.press(PARTS.download);
        const isWhole = (file: string): boolean => file.endsWith(".zip") && statSync(join(downloads, file)).size > 0;
        zip = join(downloads, await visitor.until("the zip is saved", () => readdirSync(downloads).find(isWhole)));
      } else {
        const [file, bytes] = await visitor.interceptDownload();
        writeFileSync((zip = join(downloads, file)), bytes);
      }
      assert.match(execFileSync("unzip", ["-p", zip, "*/main.ts"], { encoding: "utf8" }), /new Pet\(this, "typed"/);
    });

    await step("Share copies a link that opens", async () => {
      await visitor.press(PARTS.share);
      await visitor.shows(PARTS.notices, "Copied a link");
      const link = await visitor.clipboard();
      assert.ok(link.startsWith(`${address}#`), link);
      // Another origin has none of the saved work.
      await driver.get(link.replace("127.0.0.1", "localhost"));
      await visitor.shows(PARTS.source, "# kept twice");
      await visitor.shows(PARTS.output, 'new Pet(this, "typed"');
    });

    await step("the graph is drawn", async () => {
      await visitor.show("Graph");
      await visitor.shows(PARTS.graph, "random_pet.typed");
    });

    await step("a migration is planned", async () => {
      await visitor.openExample("A larger server (migration)");
      await visitor.shows(PARTS.migration, "t3.medium");
    });

    await step("Share lists several files before it copies their link", async () => {
      await visitor.press(PARTS.share);
      await visitor.press(PARTS.copyLink);
      await visitor.shows(PARTS.notices, "Copied a link");
      assert.match(await visitor.clipboard(), /^http:\/\/localhost.*#1:/);
    });

    await step("the widget converts, copies, keeps the reader's place and remembers the language", async () => {
      const own: [string, string] = ["region", "Own"];
      const place = (): Promise<number> =>
        driver.executeScript('return Math.round(document.querySelector("section").getBoundingClientRect().top)');
      await driver.get(docs);
      await visitor.shows([own, ["textbox"]], "random_pet");
      await visitor.until("both blocks have tabs", () =>
        driver.executeScript('return document.querySelectorAll("twinform-snippet").length === 2'),
      );
      assert.equal(await driver.executeScript("return scrollY"), 0);
      const top = await place();
      await visitor.press([own, ["tab", "Python"]]);
      await visitor.shows([["group", "Python"]], 'Pet(self, "found"');
      await visitor.shows([own, ["group", "Python"]], 'Pet(self, "own"');
      assert.ok(Math.abs((await place()) - top) <= 2);
      await visitor.press([own, ["button", "Copy"]]);
      assert.match(await visitor.clipboard(), /Pet\(self, "own"/);
      await driver.navigate().refresh();
      await visitor.shows([own, ["group", "Python"]], 'Pet(self, "own"');
    });
  });
}
