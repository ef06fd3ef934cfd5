// Converts each fixture, and has the real compiler, formatter, library and OpenTofu check the result.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { after, describe, it, type TestContext } from "node:test";
import { changes, mismatches } from "./comparison/compare.ts";
import { moduleFiles } from "./comparison/configuration.ts";
import { REWORDED } from "./expectations.ts";
import { authorsComments, words } from "./harness/comments.ts";
import { FIXTURES, type Fixture } from "./harness/fixtures.ts";
import { Project } from "./harness/project.ts";
import { stopProviders } from "./harness/providers.ts";
import { appliedState, assertEmptyPlan, validate } from "./harness/tofu.ts";
import { python } from "./targets/python.ts";
import type { Synthesis, Target } from "./targets/target.ts";
import { countRawExpressions, typescript } from "./targets/typescript.ts";

const REFERENCE = typescript("cdktn");
const isFirstParty = (fixture: Fixture): boolean => fixture.schema === undefined;
const isAboutTheLibrary = (fixture: Fixture): boolean => isFirstParty(fixture) && fixture.group !== "realistic";
/** Each target must synthesize the same as the reference, so OpenTofu need not check all of them. */
const TARGETS = [
  { target: REFERENCE, fixtures: FIXTURES, planned: true },
  { target: python("cdktn"), fixtures: FIXTURES.filter(isFirstParty), planned: true },
  { target: typescript("cdktf"), fixtures: FIXTURES.filter(isAboutTheLibrary), planned: false },
  { target: python("cdktf"), fixtures: FIXTURES.filter(isAboutTheLibrary), planned: false },
];
/** OpenTofu takes much memory for a large provider's schema. */
const concurrency = Math.min(availableParallelism(), 4);

after(stopProviders);

for (const { target, fixtures, planned } of TARGETS) {
  describe(target.name, { concurrency }, () => {
    const projects = fixtures.map((fixture) => new Project(fixture, target));
    let typeErrors: Promise<Map<string, string[]>> | undefined;

    for (const project of projects) {
      describe(project.fixture.name, { concurrency: 1 }, () => {
        it("type-checks", async () => {
          await project.converted();
          typeErrors ??= checkTypes(target, projects);
          assert.deepEqual((await typeErrors).get(project.folder), []);
        });
        it("is formatted", () => isFormatted(project));
        it("keeps every comment", () => keepsComments(project));
        it("synthesizes the same configuration", () => hasTheSameMeaning(project));
        it("synthesizes what --to json gives", () => matchesPreview(project));
        const { group } = project.fixture;
        if (planned && group === "applied") it("plans no change", () => plansNoChange(project));
        else if (target === REFERENCE && group !== "synthesized")
          it("is valid", async () => validate(await project.stack()));
      });
    }

    if (target !== REFERENCE) return;
    const realistic = projects.filter(({ fixture }) => fixture.group === "realistic");
    it("types at least 97% of the arguments of realistic fixtures", (test) => isMostlyTyped(realistic, test));
    it("has at most 2 raw expressions per 100 lines of those", (test) => hasFewRawExpressions(realistic, test));
  });
}

it("the check of the plan fails on one changed digit", async () => {
  const fixture = FIXTURES.find(({ name }) => name === "applied/numbers");
  assert.ok(fixture);
  const project = new Project(fixture, { ...REFERENCE, name: "tampered" });
  const file = join(await project.stack(), "cdk.tf.json");
  writeFileSync(file, readFileSync(file, "utf8").replace("9007199254740993", "9007199254740992"));
  await assert.rejects(plansNoChange(project), /Changes to Outputs:[^]*9007199254740992/);
});

/** A fixture that does not convert fails its own tests, and not those of the others. */
async function checkTypes(target: Target, projects: Project[]): Promise<Map<string, string[]>> {
  const folders: string[] = [];
  for (const project of projects) {
    const [conversion] = await Promise.allSettled([project.converted()]);
    if (conversion.status === "fulfilled") folders.push(project.folder);
  }
  return target.typeErrors(folders);
}

async function isFormatted(project: Project): Promise<void> {
  for (const code of await project.code()) assert.equal(code, await project.target.format(code));
}

async function keepsComments(project: Project): Promise<void> {
  const code = words((await project.code()).join("\n"));
  const comments = authorsComments(moduleFiles(project.fixture.module));
  assert.notDeepEqual(comments, [], "a fixture opens with a comment that says what must hold");
  const lost = comments.filter((comment) => !code.includes(comment));
  assert.deepEqual(lost, []);
}

async function hasTheSameMeaning(project: Project): Promise<void> {
  const found = await changes(moduleFiles(project.fixture.equivalent), moduleFiles(await project.stack()));
  const reworded = new Map(Object.entries(REWORDED)).get(project.fixture.name) ?? [];
  const unexpected = found.filter(({ path }) => !reworded.includes(path));
  assert.deepEqual(unexpected, []);
  assert.equal(found.length, reworded.length, "expectations.ts lists a difference that is gone");
}

async function matchesPreview(project: Project): Promise<void> {
  assert.deepEqual(await mismatches(moduleFiles(await project.stack()), moduleFiles(await project.preview())), []);
}

async function plansNoChange(project: Project): Promise<void> {
  const stack = await project.stack();
  await assertEmptyPlan(stack, await appliedState(project.fixture, stack));
}

async function isMostlyTyped(projects: Project[], test: TestContext): Promise<void> {
  const results = await Promise.all(
    projects.map(async (project) => JSON.parse(await project.synthesis()) as Synthesis),
  );
  const all = sum(results.map((result) => result.arguments));
  const typed = sum(results.map((result) => result.typedArguments));
  test.diagnostic(`${typed} of ${all} arguments are typed`);
  assert.ok(typed / all >= 0.97);
}

async function hasFewRawExpressions(projects: Project[], test: TestContext): Promise<void> {
  let [lines, raw] = [0, 0];
  for (const project of projects) {
    for (const code of await project.code()) {
      lines += code.split("\n").length;
      raw += countRawExpressions(code);
    }
  }
  test.diagnostic(`${raw} raw expressions in ${lines} lines`);
  assert.ok(raw / lines <= 0.02);
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
