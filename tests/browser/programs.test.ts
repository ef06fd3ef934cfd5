import assert from "node:assert/strict";

import { convertOnCommandLine, makeFolder, unzip } from "./folders.ts";
import { visit } from "./site.ts";

const TYPESCRIPT = `import { App, TerraformStack } from "cdktf";
import { Pet } from "@cdktf/provider-random/lib/pet";
import { RandomProvider } from "@cdktf/provider-random/lib/provider";

const app = new App();
const stack = new TerraformStack(app, "zoo");
new RandomProvider(stack, "random");
["cat", "dog"].forEach((kind, index) => new Pet(stack, kind, { length: index + 2 }));
app.synth();
`;

const PYTHON = `from cdktf import App, TerraformStack
from cdktf_cdktf_provider_random.pet import Pet
from cdktf_cdktf_provider_random.provider import RandomProvider

app = App()
stack = TerraformStack(app, "zoo")
RandomProvider(stack, "random")
for index, kind in enumerate(["cat", "dog"]):
    Pet(stack, kind, length=index + 2)
app.synth()
`;

const DOG = /resource "random_pet" "dog" \{\n {2}length = 3\n\}/;

/** The TypeScript program, with this on its line 9. */
function withLine(code: string): string {
  return TYPESCRIPT.replace("app.synth();", `${code}\napp.synth();`);
}

for (const [view, file, program] of [
  ["TypeScript", "main.ts", TYPESCRIPT],
  ["Python", "main.py", PYTHON],
] as const) {
  visit(`pasted ${view} becomes HCL, and every view of it is verified`, async (playground) => {
    await playground.load();
    await playground.paste(program);
    await playground.shows('resource "random_pet"');
    assert.deepEqual(await playground.fileNames(), [file]);
    assert.match(await playground.read("HCL"), DOG);
    for (const other of ["HCL", "JSON", "TypeScript", "Python"] as const) {
      await playground.show(other);
      assert.equal(await playground.verdict(), "Round trip verified", other);
    }
  });

  visit(`${view} swaps with its HCL, and back`, async (playground) => {
    await playground.load();
    await playground.paste(program);
    await playground.shows('resource "random_pet"');
    await playground.swap(view);
    assert.match(await playground.copy("main.tf"), DOG);
    await playground.shows("Pet(");
    assert.equal(await playground.verdict(), "Round trip verified");
    await playground.swap("HCL");
    assert.equal(await playground.copy(file), program);
  });

  visit(`HCL swaps with its ${view}, and an edit of that comes back`, async (playground) => {
    await playground.load();
    await playground.show(view);
    await playground.swap("HCL");
    assert.equal((await playground.fileNames())[0], file);
    assert.match(await playground.read("HCL"), /resource "aws_vpc"/);
    assert.equal(await playground.verdict(), "Round trip verified");

    await playground.paste((await playground.copy(file)).replace("10.0.0.0/16", "10.9.0.0/16"));
    await playground.swap(view);
    assert.match(await playground.read(view), /10\.9\.0\.0\/16/);
    assert.equal(await playground.verdict(), "Round trip verified");
  });
}

visit(
  "the example program has JSON for each stack, and keeps the token from Environment out of it",
  async (playground) => {
    await playground.load();
    await playground.choose("Examples", "Leaving CDKTF (TypeScript)");
    await playground.shows('backend "s3"');
    assert.deepEqual(await playground.fileNames(), ["main.ts", "work-queue.ts"]);
    assert.match(await playground.read("HCL"), /value += var\.payment_token/);

    await playground.button("Environment (1)").click();
    await playground.page.getByRole("textbox", { name: "PAYMENT_TOKEN" }).pressSequentially("example");
    for (const stack of ["production", "staging"]) {
      await playground.choose("Stack", stack);
      const { terraform, resource, variable } = JSON.parse(await playground.read("JSON"));
      assert.equal(terraform.backend.s3.key, stack);
      assert.equal(resource.aws_ssm_parameter.payment_token.value, "${var.payment_token}");
      assert.equal(variable.payment_token.sensitive, true);
    }
  },
);

visit("a value that the program needs is asked for, and can be supplied, unset or taken back", async (playground) => {
  await playground.load();
  await playground.paste(withLine('if (process.env.STAGE === "prod") new Pet(stack, "lion");'));
  const [field, unset] = [
    playground.page.getByRole("textbox", { name: "STAGE" }),
    playground.page.getByRole("checkbox", { name: "STAGE is not set" }),
  ];
  await field.waitFor();
  assert.equal(await field.getAttribute("placeholder"), "needs a value");
  const problem = playground.problem("missing-environment-variable", /^main\.ts:9:.*STAGE/);
  assert.match(await problem.locator(".remedy").innerText(), /Under Environment.*"not set"/);

  await field.fill("prod");
  await playground.shows('"lion"');
  await unset.check();
  await playground.output.filter({ hasNotText: '"lion"' }).waitFor();
  assert.equal(await field.inputValue(), "");
  assert.equal(await playground.verdict(), "Round trip verified");
  await unset.uncheck();
  await playground.staleMark.waitFor();
});

visit("all needed values are listed at once, and a file and one tick supply them", async (playground) => {
  await playground.load();
  await playground.paste(withLine("if (!process.env.QUIET) new Pet(stack, `${process.env.KIND}-${process.env.AGE}`);"));
  for (const name of ["AGE", "KIND", "QUIET"]) {
    assert.equal(await playground.page.getByRole("textbox", { name }).getAttribute("placeholder"), "needs a value");
  }
  const choosing = playground.page.waitForEvent("filechooser");
  await playground.button("Read .env").click();
  const buffer = Buffer.from("KIND=lion\nexport AGE='young'\n");
  await (await choosing).setFiles({ name: "zoo.env", mimeType: "text/plain", buffer });
  await playground.page.getByRole("checkbox", { name: "KIND", checked: true }).waitFor();
  await playground.page.getByRole("checkbox", { name: "All others are not set" }).check();
  await playground.shows('"lion-young"');
});

visit("a project's download is what the command line writes, with the same environment", async (playground) => {
  const folder = makeFolder("zoo", {
    "cdktf.json": JSON.stringify({ app: "npx ts-node src/zoo.ts" }),
    "node_modules/@cdktf/provider-random/package.json": JSON.stringify({ version: "12.0.0" }),
    "src/zoo.ts": withLine(`new Pet(stack, "fox", { prefix: process.env.OWNER });
      new (require("cdktf").LocalBackend)(stack, { path: "/state/zoo.tfstate" });`),
  });
  await playground.load();
  await playground.pickFolder(folder);
  await playground.button("Environment (1)").click();
  await playground.page.getByRole("textbox", { name: "OWNER" }).fill("ada");
  await playground.problem("value-became-variable", "environment.auto.tfvars.json").waitFor();
  assert.match(await playground.read("HCL"), /prefix = var\.owner/);
  assert.match(await playground.read("HCL"), /version = "3\.7\.2"/);
  assert.deepEqual(
    await unzip(await playground.download()),
    convertOnCommandLine(folder, "--to", "hcl", "--env", "OWNER=ada"),
  );
});

visit("a program that cannot be followed gives an error at its line, and no result", async (playground) => {
  await playground.load();
  await playground.paste(withLine('import { Cluster } from "some-constructs"; new Cluster(stack, "cluster", {});'));
  await playground.page.getByText("The HCL appears once the errors are fixed.").waitFor();
  await playground.problem("unsupported-code", /^main\.ts:9:.*some-constructs.*cdk\.tf\.json/).waitFor();
  assert.equal(await playground.verdict(), undefined);
});

/** A problem's code, and the limit that its message names. */
type Limit = [code: string, text?: RegExp];
const STEPS: Limit = ["program-limit", /\b10 million\b/];
const DEPTH: Limit = ["program-limit", /\b500\b/];
const NESTING: Limit = ["code-too-complex"];
const runaways: Record<string, [program: string, ...cases: [code: string, error: Limit][]]> = {
  TypeScript: [
    TYPESCRIPT,
    ["while (true) {}", STEPS],
    ["function again(n: number): number { return again(n + 1) + 1; } again(0);", DEPTH],
    ["class Nest { constructor() { [1].map(() => new Nest()); } } new Nest();", DEPTH],
    ["const loop = { get next(): any { return `${this.next}`; } }; loop.next;", DEPTH],
    ["let deep: any = 1; for (let i = 0; i < 9999; i++) deep = { deep }; stack.addOverride('locals', deep);", DEPTH],
    [`const deep = ${"[".repeat(5000)}${"]".repeat(5000)};`, NESTING],
  ],
  Python: [
    PYTHON,
    ["while True: pass", STEPS],
    ["def again(n): return [again(m) for m in [n]]\nagain(0)", DEPTH],
    ["class Nest:\n    def __init__(self): self.inner = Nest()\nNest()", DEPTH],
    ["deep = 1\nfor _ in range(9999): deep = [deep]\nrepr(deep)", DEPTH],
  ],
};

for (const [language, [program, ...cases]] of Object.entries(runaways)) {
  visit(`endless loops and deep recursion in ${language} are errors, and the worker lives on`, async (playground) => {
    await playground.load();
    await playground.settle();
    let newWorkers = 0;
    playground.page.on("worker", () => newWorkers++);
    for (const [code, error] of cases) {
      await playground.paste(program.replace("app.synth()", `${code}\napp.synth()`));
      await playground.problem(...error).waitFor();
      // So that this error cannot pass for the next.
      await playground.paste(program);
      await playground.problem(...error).waitFor({ state: "detached" });
    }
    assert.match(await playground.read("HCL"), DOG);
    assert.equal(newWorkers, 0);
  });
}
