import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import type { Locator } from "playwright-core";

import { ROOT } from "../conformance/harness/folders.ts";
import { makeFolder, unzip } from "./folders.ts";
import { GraphView } from "./graph.ts";
import type { Playground } from "./playground.ts";
import { visit } from "./site.ts";

const FIXTURES = join(ROOT, "tests/migrations");
const GROUP = 'resource "aws_lb_target_group" "jobs" { name = "jobs" }\n';

async function openExample(playground: Playground): Promise<void> {
  await playground.load();
  await playground.choose("Examples", "A larger server (migration)");
  await playground.button("Build green").waitFor();
}

async function openText(playground: Playground, text: string): Promise<void> {
  await playground.loadEmpty();
  await playground.paste(text);
  await playground.show("Migrate");
}

function plan(...changes: [address: string, ...actions: string[]][]): string {
  const resource_changes = changes.map(([address, ...actions]) => ({ address, change: { actions } }));
  return JSON.stringify({ format_version: "1.2", terraform_version: "1.9.0", planned_values: {}, resource_changes });
}

async function panel({ page }: Playground, name: string): Promise<Locator> {
  await page.getByRole("tab", { name }).click();
  return page.getByRole("tabpanel", { name: "Plan", exact: true });
}

/** The result of checking a dropped plan, if it has this outcome. */
function verification({ page }: Playground, outcome: "passed" | "failed", file: string): Locator {
  return page.locator(`.verification.${outcome}`, { hasText: `${file}: ` });
}

visit("the plan opens with what changes", async (playground) => {
  await openExample(playground);
  const changes = playground.page.getByRole("region", { name: "What changes" });
  const row = changes.getByRole("row", { name: 'instance_type "t3.small" → "t3.medium"' });
  await row.locator(".replace[data-certain=false]").waitFor();
  assert.equal(await changes.getByRole("listitem").count(), 1);
});

visit("a replacement is named, and a secret is not shown", async (playground) => {
  const database = (isEncrypted: boolean, password: string): string =>
    `resource "aws_db_instance" "a" {\ninstance_class = "db.t3.micro"\n` +
    `storage_encrypted = ${isEncrypted}\npassword = "${password}"\n}\n`;
  await openText(playground, database(false, "hunter2"));
  await playground.button("Keep as blue").click();
  await playground.paste(database(true, "hunter3"));
  const changes = playground.page.getByRole("region", { name: "What changes" });
  const row = changes.getByRole("row", { name: "storage_encrypted false → true" });
  await row.locator(".replace[data-certain=true]").waitFor();
  await changes.getByRole("row", { name: "password (sensitive) → (sensitive)" }).waitFor();
  await playground.button("Adopt").click();
  await playground.page
    .getByRole("tabpanel", { name: "Phase" })
    .getByRole("region", { name: "Before you can run this phase" })
    .getByRole("listitem")
    .filter({ hasText: /aws_db_instance\.a.*storage_encrypted/ })
    .waitFor();
});

visit("each phase shows its resources in their colours, and the traffic", async (playground) => {
  await openExample(playground);
  const graph = new GraphView(playground);
  await playground.button("Prepare").click();
  const compute = ["aws_instance.web", "aws_lb_target_group.web", "aws_lb_target_group_attachment.web"];
  assert.deepEqual(await graph.addresses("[data-mark=green]"), []);
  await playground.button("Shift 10%").click();
  assert.match(await playground.page.getByRole("group", { name: "Traffic" }).innerText(), /Blue 90%\s+Green 10%/);
  assert.deepEqual(
    [await graph.addresses("[data-mark=blue]"), await graph.addresses("[data-mark=green]")],
    [compute, compute],
  );
  await playground.button("Retire compute").click();
  assert.deepEqual(await graph.addresses("[data-mark=blue]"), []);
  assert.ok((await graph.addresses("[data-mark=shared]")).includes("aws_dynamodb_table.carts"));
});

visit("a verdict changes the phases and the risks, and is in the download", async (playground) => {
  await openExample(playground);
  await panel(playground, "Verdicts");
  await playground.choose("Verdict of aws_s3_bucket.assets", "copy");
  await playground.button("Retire data").waitFor();
  await (
    await panel(playground, "Risks")
  )
    .getByRole("listitem")
    .filter({ hasText: /^aws_s3_bucket\.assets: / })
    .waitFor();
  const files = await unzip(await playground.download());
  assert.deepEqual(JSON.parse(String(files["verdicts.json"])).verdicts, { "aws_s3_bucket.assets": "copy" });
  assert.match(String(files["RUNBOOK.md"]), /aws s3 sync s3:\/\/shop-assets s3:\/\/shop-assets-green/);
  assert.match(String(files["02-build-green/green/main.tf"]), /"shop-assets-green"/);
});

visit("the steps and the days are the user's", async (playground) => {
  await openExample(playground);
  await playground.page.getByRole("textbox", { name: "Steps" }).fill("5, 100");
  await playground.button("Shift 5%").waitFor();
  await playground.page.getByRole("textbox", { name: "Days" }).fill("1.5");
  await playground.problem("invalid-days").waitFor();
  await playground.page.getByRole("textbox", { name: "Days" }).fill("30");
  await (await panel(playground, "Cost")).getByRole("row", { name: /\b30 days\D+29\.95$/ }).waitFor();
  await playground.page.getByRole("textbox", { name: "Steps" }).fill("5, 3");
  await playground.problem("invalid-traffic-steps").waitFor();
  await playground.staleMark.waitFor();
});

visit("a dropped plan is checked in sight, for one run, and only for the present inputs", async (playground) => {
  await openExample(playground);
  await playground.button("Shift 10%").click();
  await panel(playground, "Cost");
  const status = playground.page.locator(".verification");
  await playground.drop("good.json", plan(["aws_lb_listener.http", "update"]));
  await verification(playground, "passed", "good.json").waitFor();
  assert.match(await status.getByRole("combobox", { name: "Run" }).inputValue(), /shift-10/);

  await playground.page.getByRole("textbox", { name: "Steps" }).fill("50,10");
  await status.getByText("good.json is not checked. There is no migration").waitFor();
  await playground.drop("bad.json", plan(["aws_lb_listener.http", "delete", "create"]));
  await status.getByText("bad.json is not checked.").waitFor();
  await playground.page.getByRole("textbox", { name: "Steps" }).fill("");
  const surprises = verification(playground, "failed", "bad.json").getByRole("listitem");
  await surprises.filter({ hasText: "aws_lb_listener.http" }).filter({ hasText: "replace" }).waitFor();
  await playground.button("Soak").click();
  await status.waitFor({ state: "detached" });

  // It would pass under Prepare.
  await playground.button("Build green").click();
  await playground.drop("empty.json", plan());
  await verification(playground, "failed", "empty.json").waitFor();
});

visit("a plan is never shown as good for a phase that it is not of", async (playground) => {
  await openExample(playground);
  const status = playground.page.locator(".verification");
  await playground.drop("shift.json", plan(["aws_lb_listener.http", "update"]));
  await status.getByText("This check is for the phase").waitFor();
  assert.doesNotMatch((await status.getAttribute("class")) ?? "", /passed/);
  await playground.button("Shift 50%").click();
  await playground.drop("empty.json", plan());
  await verification(playground, "failed", "empty.json").waitFor();
  await playground.page.getByRole("textbox", { name: "Steps" }).fill("10,60");
  await status.getByText("The phase that it was dropped on is gone.").waitFor();
});

visit(
  "on a low screen, the next phase opens at its top",
  async (playground) => {
    await openExample(playground);
    await playground.button("Build green").click();
    await playground.button("Next phase").click();
    await playground.page.waitForFunction(() => {
      const title = document.querySelector(".phase-title");
      const top = title?.getBoundingClientRect().top ?? 0;
      return title?.textContent === "Hand over" && top > 0 && top < innerHeight;
    });
  },
  { viewport: { width: 844, height: 340 } },
);

visit("each phase opens at its top, and says what a newcomer needs", async (playground) => {
  await openExample(playground);
  const text = playground.page.getByRole("tabpanel", { name: "Phase" });
  assert.match(await text.innerText(), /Download[^]*twinform command/);
  await playground.problems.getByText("Terraform 1.7").waitFor();
  await playground.button("Build green").click();
  await playground.button("Next phase").click();
  await text.getByRole("heading", { name: "Hand over" }).waitFor();
  assert.equal(await text.evaluate((element) => element.scrollTop), 0);
  await (
    await panel(playground, "Verdicts")
  )
    .getByRole("listitem")
    .filter({ hasText: /^retire: \w/ })
    .waitFor();
});

visit("a verdict outlasts another workspace, and is set aside when its resource goes", async (playground) => {
  await openText(playground, GROUP + GROUP.replaceAll("jobs", "mail"));
  await panel(playground, "Verdicts");
  await playground.choose("Verdict of aws_lb_target_group.mail", "share");
  await playground.choose("Examples", "A cycle (graph)");
  await playground.undo("is kept under Earlier");
  await (
    await panel(playground, "Verdicts")
  )
    .locator("tr[data-chosen]", { hasText: "aws_lb_target_group.mail" })
    .waitFor();
  await playground.button("Wide").click();
  await playground.paste(GROUP);
  await playground.notices.getByText("set aside: aws_lb_target_group.mail").waitFor();
  await playground.button("Take back the verdict of aws_lb_target_group.mail").click();
  await playground.notices.getByText("set aside").waitFor({ state: "detached" });
});

visit("a state as blue is asked for after a reload, and nothing else is planned", async (playground) => {
  const state = readFileSync(join(ROOT, "assets/examples/blue-green/blue/terraform.tfstate"), "utf8");
  await openText(playground, GROUP);
  await playground.drop("live.tfstate", state);
  await playground.choose("Blue", "live.tfstate");
  await playground.page.getByText("aws_instance.web").first().waitFor();
  await playground.page.reload();
  await playground.page.getByText("Blue was live.tfstate, which is not here.").waitFor();
  assert.equal(await playground.button("Download").getAttribute("aria-disabled"), "true");
  await playground.drop("live.tfstate", state);
  await playground.page.getByText("aws_instance.web").first().waitFor();
});

visit("a lone source is its own blue, until it is kept as blue and edited", async (playground) => {
  await openText(playground, GROUP);
  const verdicts = await panel(playground, "Verdicts");
  await verdicts.getByText('"jobs-green"').waitFor();
  await playground.button("Keep as blue").click();
  await playground.paste(GROUP.replace('"jobs" {', '"work" {'));
  await verdicts.getByRole("row", { name: /aws_lb_target_group.work in blue: aws_lb_target_group.jobs/ }).waitFor();
});

visit("blue can be a folder, a template or an address", async (playground) => {
  await playground.load();
  await playground.pickFolder(join(FIXTURES, "legacy/green"));
  await playground.source.filter({ hasText: "blue.yaml" }).waitFor();
  await playground.show("Migrate");
  const verdicts = await panel(playground, "Verdicts");
  await playground.drop("stack.yaml", readFileSync(join(FIXTURES, "legacy/blue.yaml"), "utf8"));
  await verdicts.getByText("SubA, SubB").waitFor();

  const choosing = playground.page.waitForEvent("filechooser");
  await playground.button("Open blue…").click();
  await (await choosing).setFiles(makeFolder("old", { "main.tf": GROUP.replace('"jobs" {', '"old" {') }));
  await verdicts.getByText("aws_lb_target_group.old").waitFor();

  await playground.choose("Blue", "a DNS name or addresses");
  await playground.page.getByRole("textbox", { name: "What serves today" }).fill("999.1.1.1");
  await playground.problem("invalid-blue-address").waitFor();
  await playground.page.getByRole("textbox", { name: "What serves today" }).fill("203.0.113.7");
  await playground.choose("Way", "Blue-green");
  // Two risks are about no resource: nothing can switch the traffic, and blue's names cannot be checked.
  const risks = (await panel(playground, "Risks")).getByRole("region", { name: "Keep in mind" }).getByRole("listitem");
  await risks.filter({ hasNotText: /^aws_/ }).nth(1).waitFor();
});

visit("markup in a name stays text in the plan", async (playground) => {
  await openText(playground, 'resource "aws_ecs_service" "a" { name = "<img src=x onerror=alert(1)>" }');
  await (await panel(playground, "Verdicts")).getByText("<img src=x onerror=alert(1)>-green").waitFor();
});

visit("the choices of the migration outlast a reload", async (playground) => {
  await openExample(playground);
  await playground.page.getByRole("textbox", { name: "Steps" }).fill("25");
  await playground.page.keyboard.press("Tab");
  await playground.button("Shift 25%").waitFor();
  await playground.page.reload();
  await playground.button("Shift 25%").waitFor();
  await playground.choose("Way", "In place");
  await playground.page.reload();
  await playground.button("Adopt").waitFor();
  const cost = await panel(playground, "Cost");
  assert.doesNotMatch(await cost.innerText(), /Green/);
  assert.equal(await cost.getByRole("table", { name: "Totals" }).getByRole("row").count(), 2);
  assert.doesNotMatch(await (await panel(playground, "Risks")).innerText(), /blue-green/);
});
