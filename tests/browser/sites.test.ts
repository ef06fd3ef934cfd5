// The widget on a site of each real generator. All sites have the same two pages. `./dev sites` tries every generator.

import assert from "node:assert/strict";
import { join } from "node:path";

import type { Locator, Page } from "playwright-core";

import { serveSite } from "./generators.ts";
import { assertStays, choose, copy, PHONE, read, shows, snippetOf, topOf } from "./reader.ts";

const ASKED = process.env["TWINFORM_SITES"]?.split(" ");
const PICTURES = join(process.env["CARGO_TARGET_DIR"] ?? "target", "sites");
const SCREENS = {
  desktop: { viewport: { width: 1280, height: 800 } },
  phone: { ...PHONE, colorScheme: "dark" },
} as const;
const QUEUE = `# Jobs wait <b>here</b>.
resource "aws_sqs_queue" "jobs" {
  name = "jobs"

  policy = <<-EOT
    first

      third
  EOT
}
`;

const sites = new Map<string, string>();
for (const name of ASKED ?? ["docusaurus", "mdbook"]) sites.set(name, await serveSite(name));

for (const [name, site] of sites) {
  for (const [screen, options] of Object.entries(SCREENS)) {
    // The whole suite takes one screen for each site.
    if (!ASKED && (name === "docusaurus") !== (screen === "desktop")) continue;
    const steps = async (page: Page): Promise<void> => {
      const photograph = async (moment: string): Promise<void> => {
        if (ASKED) await page.screenshot({ path: join(PICTURES, `${name}-${screen}-${moment}.png`) });
      };
      await page.goto(site);
      await snippetOf(page, "aws_sqs_queue").getByRole("tablist").waitFor();
      assert.equal(await page.evaluate(() => scrollY), 0);
      if (name !== "hugo") await useOwnCopyButton(page);
      await readTitledBlock(page, photograph);
      await readCodeGroup(page);
      if (name === "mkdocs") await readAnnotation(page);
      await photograph("group");
      await readNextPage(page, ["docusaurus", "vitepress", "mkdocs"].includes(name));
      await photograph("files");
      await page.goBack();
      await blockOf(page, "aws_sqs_queue").scrollIntoViewIfNeeded();
      await snippetOf(page, "aws_sqs_queue").getByRole("tablist").waitFor();
      assert.equal(await snippetOf(page, "aws_sns_topic").count(), 0);
    };
    read(`the widget on ${name}, at the size of a ${screen}`, site, steps, options);
  }
}

/** The page's own block, and none of the widget's. */
function blockOf(page: Page, text: string): Locator {
  return page.locator("pre:not(.listing)", { hasText: text });
}

/** Some show it only under a pointer, which a phone does not have. */
async function useOwnCopyButton(page: Page): Promise<void> {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  const button = page.locator("button:is([title^=Copy], .copybtn)").first();
  await button.dispatchEvent("click");
  let text = "";
  for (let tries = 0; !text && tries < 100; tries++) {
    await page.waitForTimeout(50);
    text = await page.evaluate(() => navigator.clipboard.readText());
  }
  assert.match(text, /resource "aws_sqs_queue" "jobs"/);
  await button.dispatchEvent("mouseout");
}

async function readTitledBlock(page: Page, photograph: (moment: string) => Promise<void>): Promise<void> {
  const [snippet, block] = [snippetOf(page, "aws_sqs_queue"), blockOf(page, "aws_sqs_queue")];
  const titles = page.getByText("queue.tf", { exact: true }).filter({ visible: true });
  assert.deepEqual([await block.isVisible(), await titles.count()], [true, 1]);
  assert.equal(await snippet.locator(".listing:visible").count(), 0);
  await photograph("hcl");
  assert.equal(await copy(snippet), QUEUE);

  const top = await topOf(snippet);
  await choose(snippet, "Python");
  await shows(snippet, "SqsQueue(");
  await assertStays(snippet, top);
  assert.deepEqual([await block.isVisible(), await titles.count()], [false, 1]);
  assert.equal(
    await page.locator(".linenos, .line-numbers-wrapper, .gutter, td > pre").filter({ visible: true }).count(),
    0,
  );
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth));
  await photograph("python");

  assert.ok(await blockOf(page, "delay_seconds").isVisible());
  assert.equal(await snippetOf(page, "delay_seconds").count(), 0);
}

async function readCodeGroup(page: Page): Promise<void> {
  const [pet, suffix] = [snippetOf(page, "random_pet"), snippetOf(page, "random_id")];
  const open = (label: string): Promise<void> => page.getByText(label, { exact: true }).click();
  const shown = (): Promise<boolean[]> =>
    Promise.all([pet, blockOf(page, "terraform plan"), suffix].map((it) => it.isVisible()));
  await page.getByText("Shell", { exact: true }).scrollIntoViewIfNeeded();
  await shows(pet, 'Pet(self, "name"');
  await open("Suffix");
  await shows(suffix, 'Id(self, "suffix"');
  assert.deepEqual(await shown(), [false, false, true]);
  await open("Shell");
  await blockOf(page, "terraform plan").waitFor();
  assert.deepEqual(await shown(), [false, true, false]);
  await open("Pet");
  await choose(pet, "HCL");
  await blockOf(page, "random_pet").waitFor();
  assert.deepEqual(await shown(), [true, false, false]);
}

async function readAnnotation(page: Page): Promise<void> {
  const marker = blockOf(page, "time_sleep").locator(".md-annotation__index");
  await blockOf(page, "time_sleep").scrollIntoViewIfNeeded();
  assert.match(await copy(snippetOf(page, "time_sleep")), /^resource .*\n {2}create_duration = "30s" *\n}\n$/);
  // It pulses, so it is never at rest.
  await marker.click({ force: true });
  await page.getByText("Long enough for the queue to settle.").waitFor();
  await page.keyboard.press("Escape");
}

async function readNextPage(page: Page, keepsDocument: boolean): Promise<void> {
  await page.evaluate(() => Object.assign(window, { isFirstDocument: true }));
  await page.getByRole("link", { name: "Read about topics" }).click();
  const [topic, module] = [snippetOf(page, "aws_sns_topic"), snippetOf(page, "var.words")];
  assert.equal(await copy(topic), 'resource "aws_sns_topic" "alerts" {\n  name = "alerts"\n}\n');
  assert.equal(await page.evaluate(() => "isFirstDocument" in window), keepsDocument);
  await shows(module, 'variable "words"');
  assert.deepEqual(await module.locator("p.caption").allInnerTexts(), ["variables.tf", "server.tf"]);
  assert.equal(
    await copy(module),
    'variable "words" {\n  default = 3\n}\n\nresource "random_pet" "server" {\n  length = var.words\n}\n',
  );
  assert.equal(await page.locator("twinform-snippet").count(), 2);
}
