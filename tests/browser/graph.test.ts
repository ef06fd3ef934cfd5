import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { ROOT, TWINFORM } from "../conformance/harness/folders.ts";
import { GraphView } from "./graph.ts";
import { visit } from "./site.ts";

const CHAIN = `resource "terraform_data" "a" {}
resource "terraform_data" "b" { input = terraform_data.a.id }
resource "terraform_data" "c" { input = terraform_data.b.id }
resource "terraform_data" "apart" {}
`;

visit("a variable file and a workspace turn dev into prod", async (playground) => {
  const graph = await GraphView.ofExample(playground);
  const servers = async (): Promise<string[]> =>
    (await graph.addresses()).filter((it) => /^aws_(instance|eip|cloudwatch)/.test(it));
  await graph.tick("Instances");
  await playground.choose("Variables", "dev.tfvars");
  assert.deepEqual(await servers(), ["aws_instance.app[0]"]);
  await playground.choose("Variables", "prod.tfvars");
  await playground.page.getByRole("textbox", { name: "Workspace" }).fill("prod");
  assert.deepEqual(await servers(), [
    "aws_cloudwatch_metric_alarm.busy[0]",
    ...["aws_eip", "aws_instance"].flatMap((type) => [0, 1, 2].map((index) => `${type}.app[${index}]`)),
  ]);
});

visit("a click selects the source, also in a module, and shows the blast radius", async (playground) => {
  const graph = await GraphView.ofExample(playground);
  await graph.node("module.network.aws_db_subnet_group.data").click();
  await playground.source.filter({ hasText: 'resource "aws_db_subnet_group" "data"' }).waitFor();
  await graph.answer.getByText("Blast radius: 4").waitFor();
  assert.deepEqual(await graph.addresses(".node[data-mark=needed]"), [
    "module.network.aws_subnet.zone",
    "module.network.aws_vpc.main",
  ]);
  await playground.button("Focus").click();
  assert.ok(!(await graph.addresses()).includes("data.aws_ami.server"));
});

visit("modules fold, values show, and a search marks what it finds", async (playground) => {
  const graph = await GraphView.ofExample(playground);
  await graph.node("module.network").locator(".fold").click();
  assert.deepEqual(await graph.addresses(".module"), ["module.network"]);
  await graph.tick("Values");
  await graph.node("var.servers").waitFor();
  await playground.page.getByRole("searchbox", { name: "Find a node" }).fill("subnet zone");
  assert.deepEqual(await graph.addresses("[data-mark=found]"), ["module.network"]);
});

visit("nodes keep their places during typing, and a syntax error keeps the picture", async (playground) => {
  const graph = await GraphView.ofText(playground, CHAIN);
  const before = await graph.node("terraform_data.c").getAttribute("transform");
  await playground.source.press("ControlOrMeta+End");
  await playground.source.pressSequentially('resource "terraform_data" ');
  await playground.staleMark.waitFor();
  assert.equal((await graph.addresses()).length, 4);
  await playground.source.pressSequentially('"d" { input = terraform_data.a.id }');
  await graph.node("terraform_data.d").waitFor();
  assert.deepEqual(await graph.node("terraform_data.c").getAttribute("transform"), before);
  await playground.paste('resource "aws_vpc" "other" {');
  await graph.node("terraform_data.c").waitFor({ state: "detached" });
});

visit("the stepper plays the waves of an apply and of a destroy", async (playground) => {
  const graph = await GraphView.ofText(playground, CHAIN);
  await playground.page.getByRole("tab", { name: "Order" }).click();
  assert.deepEqual(await graph.addresses("[data-mark=lit]"), ["terraform_data.a", "terraform_data.apart"]);
  await playground.button("Play").click();
  await graph.answer.getByText("Wave 3 of 3").waitFor();
  assert.deepEqual(await graph.addresses("[data-mark=lit]"), ["terraform_data.c"]);
  await playground.choose("Operation", "Destroy");
  await playground.page.getByRole("spinbutton", { name: "Parallelism" }).fill("1");
  await graph.answer.getByText("Wave 1 of 4").waitFor();
  assert.deepEqual(await graph.addresses("[data-mark=lit]"), ["terraform_data.c"]);
  for (const text of ["0", "-3", "1.5"]) {
    await playground.page.getByRole("spinbutton", { name: "Parallelism" }).fill(text);
    await graph.answer.getByText("The waves are still those for 1.").waitFor();
  }
});

visit("the keyboard selects, zooms and leads to the source, and a drag pans", async (playground) => {
  const graph = await GraphView.ofText(playground, CHAIN);
  for (const [key, address] of [
    ["ArrowDown", "terraform_data.a"],
    ["ArrowDown", "terraform_data.b"],
  ] as const) {
    await graph.canvas.press(key);
    await graph.answer.getByRole("heading", { name: address, exact: true }).waitFor();
  }
  const box = async (): Promise<Record<"x" | "y" | "width", number>> =>
    (await graph.node("terraform_data.b").boundingBox()) ?? assert.fail();
  const fitted = await box();
  await graph.canvas.press("+");
  assert.ok((await box()).width > fitted.width * 1.2);
  await graph.canvas.press("0");
  await playground.page.mouse.move(fitted.x + 20, fitted.y + 20);
  await playground.page.mouse.down();
  await playground.page.mouse.move(fitted.x + 70, fitted.y + 20);
  await playground.page.mouse.up();
  assert.equal(Math.round((await box()).x - fitted.x), 50);
  await graph.canvas.press("Enter");
  await playground.page.keyboard.type("# here\n");
  assert.match(await playground.source.innerText(), /# here\nresource "terraform_data" "b"/);
});

visit("a cycle is drawn and listed with its lines", async (playground) => {
  const graph = await GraphView.ofText(playground, CHAIN.replace("{}", "{ input = terraform_data.b.id }"));
  assert.deepEqual(await graph.addresses(".faulty"), ["terraform_data.a", "terraform_data.b"]);
  assert.deepEqual(await graph.answer.locator(".place").allInnerTexts(), ["main.tf:1", "main.tf:2"]);
  await playground.problem("dependency-cycle").waitFor();
  await playground.page.getByRole("tab", { name: "Order" }).click();
  await graph.answer.getByText("There is no order").waitFor();
});

visit("exports are what the command line writes", async (playground) => {
  const graph = await GraphView.ofExample(playground);
  for (const format of ["SVG", "Mermaid", "DOT", "JSON"]) {
    const options = { cwd: join(ROOT, "assets/examples/three-tiers"), encoding: "utf8" } as const;
    const written = execFileSync(TWINFORM, ["graph", ".", "--format", format.toLowerCase()], options);
    assert.equal((await graph.export(format)).toString(), written);
  }
  assert.equal((await graph.export("PNG")).toString("latin1", 1, 4), "PNG");
});

visit("a plan colours its nodes, and shows no value", async (playground) => {
  const graph = await GraphView.ofText(playground, CHAIN);
  const marks = { before_sensitive: {}, after_sensitive: {} };
  const change = (name: string, ...actions: string[]): object => ({
    address: `terraform_data.${name}`,
    change: { actions, before: { input: "hunter2" }, after: { input: "hunter3" }, ...marks },
  });
  const plan = {
    format_version: "1.2",
    terraform_version: "1.9.0",
    planned_values: {},
    resource_changes: [change("a", "no-op"), change("b", "update"), change("c", "delete", "create")],
    resource_drift: [change("a", "update")],
  };
  await playground.drop("plan.json", JSON.stringify(plan));
  await graph.canvas.locator(".node.replace").waitFor();
  assert.deepEqual(await graph.addresses(".update"), ["terraform_data.b"]);
  await graph.node("terraform_data.a").click();
  await graph.answer.getByText("drift input").waitFor();
  assert.doesNotMatch(await playground.page.content(), /hunter/);
});

visit("a Terragrunt tree opens as the graph of its units", async (playground) => {
  await playground.load();
  await playground.pickFolder(join(ROOT, "tests/graph/units"));
  const graph = new GraphView(playground);
  await graph.node("live/db").click();
  await graph.answer.getByText("Blast radius: 3").waitFor();
});

visit("markup in a name stays text", async (playground) => {
  const key = "<img src=x onerror=alert(1)>";
  const graph = await GraphView.ofText(playground, `resource "terraform_data" "a" { for_each = toset(["${key}"]) }`);
  await graph.tick("Instances");
  assert.deepEqual(await graph.addresses(), [`terraform_data.a["${key}"]`]);
  assert.equal(await graph.canvas.locator("img, image").count(), 0);
});

visit("the problems list has the versions, and hints that can be switched off", async (playground) => {
  await playground.loadEmpty();
  await playground.paste('resource "aws_s3_bucket" "logs" { bucket = urldecode("logs") }');
  await playground.problems.locator(".requires", { hasText: "OpenTofu 1.7", hasNotText: /Terraform \d/ }).waitFor();
  await playground.problem("unprotected-data", "aws_s3_bucket.logs").waitFor();
  await playground.problems.getByRole("checkbox", { name: "Hints" }).uncheck();
  await playground.problem("unprotected-data", "aws_s3_bucket.logs").waitFor({ state: "detached" });
});
