// The widget on plain pages, which are served from another origin than the widget. sites.test.ts has real generators.

import assert from "node:assert/strict";

import type { Page } from "playwright-core";

import { violations } from "./axe.ts";
import { makeFolder } from "./folders.ts";
import { address, host } from "./host.ts";
import { Playground } from "./playground.ts";
import { assertStays, choose, copy, PHONE, read, shows, snippetOf, topOf } from "./reader.ts";

const AUTO = `<script src="${address}widget.js?auto" defer></script>`;
const PET = 'resource "random_pet" "name" {}';
const LONG = `locals {\n${Array.from({ length: 300 }, (_, at) => `  line_${at} = ${at}\n`).join("")}}`;

const pet = (name: string): string => `resource "random_pet" "${name}" {\n  length = 2\n}`;
const block = (text: string, language = "hcl"): string =>
  `<pre><code class="language-${language}">${text.replaceAll("<", "&lt;")}</code></pre>`;
const element = (content: string, attributes = ""): string =>
  `<twinform-snippet ${attributes}>${content}</twinform-snippet>`;
const pageOf = (body: string, head = AUTO): string =>
  `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">${head}<main>${body}</main>`;

/** Found blocks, editors and elements in turn. */
const EIGHT = Array.from({ length: 8 }, (_, at) => {
  const code = block(pet(`pet_${at}`));
  return `<h2>Part ${at}</h2><p style="height: 280px">Text</p>${[code, element(code, "editable"), element(code)][at % 3]}`;
}).join("");

/** The ways in which generators write the lines of `pet("name")`, and what they put among them. */
const lines = (line: (text: string, number: number) => string): string =>
  pet("name")
    .split("\n")
    .map((text, at) => line(text, at + 1))
    .join("");
const MARKUPS = [
  `<pre><code>${lines((text) => `<div><div>${text}</div></div>`)}<div class="ec-line del">gone = 1</div></code></pre>`,
  `<pre><code>${lines((text) => `<div>${text}<br></div>`)}</code></pre>`,
  `<pre><code>${lines((text) => `<span class="line">${text}</span>`)}</code></pre>`,
  `<pre><button>Copy</button>${lines((text, number) => `<span class="linenos">${number}</span>${text}\n`)}</pre>`,
  `<pre><code>${lines((text, number) => `<span style="user-select:none">${number}</span>${text}\n`)}</code></pre>`,
  `<table><tr><td><pre>1\n2\n3</pre><td>${block(pet("name"))}</table>`,
  `<code>${pet("name")}</code>`,
];

const site = await host(
  makeFolder("pages", {
    "found.html": pageOf(
      block(`resource "aws_sqs_queue" "jobs" {\n  name = "<img src=x onerror=alert(1)>"\n}
        resource "aws_sqs_queue_policy" "jobs" {\n  queue_url = aws_sqs_queue.jobs.id\n  policy = "{}"\n}`) +
        `<div id="untouched">${block("delay_seconds = 90")}${block(PET, "sh")}<div data-twinform="off">${block(PET)}</div></div>` +
        block(PET, "terraform") +
        block('variable "alone" {}', "tf"),
    ),
    "element.html": pageOf(
      "<style>button, p { font-size: 40px !important; } main { letter-spacing: 5px; }</style>" +
        element(block(PET), 'tabs="hcl python graph" theme="dark" editable'),
    ),
    "far.html": pageOf(`<div style="height: 4000px"></div>${block(PET)}`),
    // Without the browser's own scroll anchoring, as in Safari.
    "eight.html": pageOf(`<style>* { overflow-anchor: none; }</style><input autofocus>${EIGHT}`),
    "pane.html": pageOf(
      `<style>main { position: fixed; inset: 60px 0 0; overflow: auto; }</style><input autofocus>${EIGHT}<p style="height: 100vh">`,
    ),
    "broken.html": pageOf(element(block("locals { port = }"), "editable")),
    "markups.html": pageOf(MARKUPS.map((markup) => element(markup)).join("")),
    "long.html": pageOf(
      element(block(LONG)) +
        element(block(LONG.replaceAll("line", "edit")), "editable") +
        element(`<pre title="a/variables.tf">variable "words" {}</pre><pre>output "all" { value = var.words }</pre>`),
    ),
    "chat-widget.js": ";",
    "module.html": pageOf(
      block(PET),
      `<script src="chat-widget.js"></script><script type="module" src="${address}widget.js?auto" data-tabs="json"></script>`,
    ),
  }),
);

/** Until nothing has been converted for some frames, in which CodeMirror would measure itself and scroll. */
async function settle(page: Page): Promise<void> {
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
  for (let frame = 0; frame < 3; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

read("every HCL block that converts gets tabs, with one language and one worker", site, async (page) => {
  await page.goto(`${site}found.html`);
  const [queue, pet, variable] = [
    snippetOf(page, "aws_sqs_queue"),
    snippetOf(page, "random_pet"),
    snippetOf(page, "alone"),
  ];
  for (const snippet of [queue, pet, variable]) await snippet.waitFor();
  assert.deepEqual(await queue.getByRole("tab").allInnerTexts(), ["HCL", "TypeScript", "Python", "JSON", "Graph"]);
  await choose(variable, "Graph");
  await variable.getByText("There is nothing to draw").waitFor();

  await choose(queue, "TypeScript");
  await shows(queue, 'name: "<img src=x onerror=alert(1)>"');
  await shows(pet, 'new Pet(this, "name"');
  await page.keyboard.press("ArrowRight");
  await shows(pet, 'Pet(self, "name"');
  await choose(queue, "Graph");
  await queue.locator(".edge").waitFor({ state: "attached" });
  assert.match(await copy(pet), /Pet\(self, "name"/);
  assert.equal(await page.locator(".snippet img").count(), 0);
  assert.equal(page.workers().length, 1);
  assert.deepEqual(await violations(page, "twinform-snippet"), []);

  // But for the three snippets, the page is what was served.
  const [served, now] = await page.evaluate(async () => {
    const served = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    const now = new DOMParser().parseFromString(document.documentElement.outerHTML, "text/html");
    for (const added of now.querySelectorAll("main > twinform-snippet:empty")) added.remove();
    return [served, now].map((page) => page.documentElement.outerHTML);
  });
  assert.equal(now, served);
  assert.equal(await page.locator("twinform-snippet").count(), 3);

  await page.goto(`${site}element.html`);
  await shows(page, 'Pet(self, "name"');
});

read("the tabs follow a page that changes, replaces, copies and removes its blocks", site, async (page) => {
  await page.goto(`${site}found.html`);
  const [main, snippets] = [page.locator("main"), page.locator("twinform-snippet")];
  await main.evaluate((main, html) => (main.innerHTML = html), block(pet("first")) + element(block(pet("own"))));
  await choose(snippetOf(page, "first"), "Python");
  const rewrite = (at: number, text: string): Promise<unknown> =>
    main.evaluate((main, { at, text }) => ((main.querySelectorAll("code")[at]?.firstChild as Text).data = text), {
      at,
      text,
    });

  await rewrite(0, "a_fragment = 1");
  assert.ok(await page.locator("pre", { hasText: "a_fragment" }).isVisible());
  await rewrite(0, pet("second"));
  await rewrite(1, pet("rewritten"));
  await shows(page, 'Pet(self, "second"');
  await shows(page, 'Pet(self, "rewritten"');

  await main.evaluate((main) => (main.innerHTML = String(main.innerHTML)));
  await shows(page, 'Pet(self, "second"');
  assert.equal(await snippets.count(), 2);
  // As React does, which throws if the block has another parent by now.
  await main.evaluate((main) => main.removeChild(main.querySelector("pre") as Element));
  assert.equal(await snippets.count(), 1);
  await shows(page, 'Pet(self, "rewritten"');
});

for (const [file, options] of [
  ["eight.html", PHONE],
  ["pane.html", {}],
] as const) {
  read(
    `the reader keeps the focus and the place in ${file}`,
    site,
    async (page) => {
      await page.goto(site + file);
      const [start, heading] = [page.getByText("Part 0"), page.getByText("Part 6")];
      const [first, last] = [snippetOf(page, "pet_0"), snippetOf(page, "pet_7")];
      const top = await topOf(start);
      await first.waitFor();
      await shows(page, "pet_1");
      await settle(page);
      await assertStays(start, top);
      assert.equal(await page.evaluate(() => document.activeElement?.localName), "input");
      await choose(first, "Python");
      await settle(page);
      await assertStays(start, top);

      // The snippets just above the viewport appear only now, and then grow.
      const place = await heading.evaluate(
        (heading) => (heading.scrollIntoView(), heading.getBoundingClientRect().top),
      );
      await shows(page, 'Pet(self, "pet_5"');
      await shows(page, 'Pet(self, "pet_6"');
      await settle(page);
      await assertStays(heading, place);

      // As the last snippet shrinks, the page becomes too short to be scrolled that far.
      await page.getByText("Part 7").evaluate((heading) => heading.scrollIntoView());
      await shows(last, 'Pet(self, "pet_7"');
      await last.getByRole("tablist").evaluate((tabs) => tabs.scrollIntoView({ block: "center" }));
      for (const tab of ["JSON", "TypeScript", "HCL"]) {
        const pressed = await topOf(last);
        await choose(last, tab);
        await settle(page);
        await assertStays(last, pressed);
      }
    },
    options,
  );
}

read("an element chooses its tabs and theme, ignores the page's styles, and links to its edits", site, async (page) => {
  await page.goto(`${site}element.html`);
  const snippet = page.locator("twinform-snippet");
  const python = page.getByRole("tab", { name: "Python" });
  await python.waitFor();
  assert.deepEqual(await page.getByRole("tab").allInnerTexts(), ["HCL", "Python", "Graph"]);
  const style = await python.evaluate((tab) => ({ ...getComputedStyle(tab) }));
  assert.deepEqual([style.fontSize, style.letterSpacing, style.colorScheme], ["13px", "normal", "dark"]);

  await page.getByRole("textbox", { name: "HCL" }).fill('resource "random_id" "edited" {');
  await snippet.locator("p.error", { hasText: /^Line 1: .* unclosed-delimiter/ }).waitFor();
  await page.keyboard.insertText(" byte_length = 4 }");
  await choose(snippet, "Python");
  await shows(page, 'Id(self, "edited", byte_length=4)');

  const open = async (): Promise<Page> =>
    (await Promise.all([page.context().waitForEvent("page"), page.getByText("Open in playground").click()]))[0];
  const playground = new Playground(await open(), address);
  await playground.shows('"edited"');
  assert.match(await playground.output.innerText(), /Id\(self, "edited"/);
  await choose(snippet, "Graph");
  await (await open()).getByRole("tab", { name: "Graph", selected: true }).waitFor();
});

read("an editor that shows because there is no result stays while the reader types", site, async (page) => {
  await page.goto(`${site}broken.html`);
  const snippet = page.locator("twinform-snippet");
  await choose(snippet, "TypeScript");
  await page.getByRole("textbox").click();
  for (const key of ["End", "ArrowLeft", ..."8080"]) {
    await page.keyboard.press(key);
    await settle(page);
  }
  await shows(page, "port = 8080");
  await page.getByRole("tab", { name: "HCL", selected: true }).waitFor();
  await choose(snippet, "TypeScript");
  await shows(page, '"port", 8080');
});

read(
  "the author's text is read from any markup",
  site,
  async (page) => {
    await page.goto(`${site}markups.html`);
    const listings = page.locator(".listing");
    await listings.nth(MARKUPS.length - 1).waitFor();
    assert.deepEqual(
      await listings.allTextContents(),
      MARKUPS.map(() => pet("name")),
    );
  },
  { viewport: { width: 800, height: 1200 } },
);

read("all lines are found and printed, and several blocks are one module", site, async (page) => {
  await page.goto(`${site}long.html`);
  const module = page.locator("twinform-snippet").last();
  await shows(page, "line_299 = 299");
  await shows(page, "edit_299 = 299");
  await module.scrollIntoViewIfNeeded();
  await shows(module, 'variable "words"');
  await shows(module, 'output "all"');
  assert.deepEqual(await module.locator("p.caption").allInnerTexts(), ["a/variables.tf", "main.tf"]);
  await choose(module, "Python");
  await shows(module, 'TerraformVariable(self, "words"');
  await shows(module, 'TerraformOutput(self, "all"');
  await shows(page, '"line_299", 299');

  await page.emulateMedia({ media: "print" });
  for (const tab of ["Python", "HCL"]) {
    await choose(module, tab);
    await settle(page);
    const clipped = await page
      .locator(":is(.snippet, .listing, .cm-scroller):visible")
      .evaluateAll((boxes) =>
        boxes.filter((box) => box.scrollHeight > box.clientHeight + 1).map((box) => box.className),
      );
    assert.deepEqual(clipped, []);
  }
});

read("as a module, the script finds its own host and options", site, async (page) => {
  await page.goto(`${site}module.html`);
  await shows(page, '"random_pet": {');
  assert.deepEqual(await page.getByRole("tab").allInnerTexts(), ["JSON"]);
});

read("only the small script loads until a block nears the viewport", site, async (page, requests) => {
  await page.goto(`${site}far.html`, { waitUntil: "networkidle" });
  assert.deepEqual(
    requests.filter((url) => url.startsWith(address)),
    [`${address}widget.js?auto`],
  );
  await page.locator("pre").scrollIntoViewIfNeeded();
  await page.getByRole("tablist").waitFor();
});

read(
  "without scripts the block shows",
  site,
  async (page) => {
    await page.goto(`${site}element.html`);
    assert.ok(await page.locator("pre", { hasText: "random_pet" }).isVisible());
  },
  { javaScriptEnabled: false },
);

for (const [file, message] of [
  ["worker.js", "The converter stopped, or could not load."],
  ["schemas/random.bin", "Twinform could not load schemas/random.bin: the server answered 503"],
] as const) {
  read(`a failed download of ${file} is reported beside the HCL, and can be tried again`, site, async (page) => {
    const failure = { status: 503, headers: { "access-control-allow-origin": "*" } };
    await page.context().route(address + file, (route) => route.fulfill(failure), { times: 1 });
    await page.goto(`${site}element.html`);
    await page.getByText(message).waitFor();
    await shows(page, "random_pet");
    await page.getByRole("button", { name: "Try again" }).click();
    await page.getByRole("tab", { name: "Python" }).click();
    await shows(page, 'Pet(self, "name"');
  });
}
