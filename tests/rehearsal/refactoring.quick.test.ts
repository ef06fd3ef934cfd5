// On local providers: a rename, a move into a module, count to for_each, two objects that change places, a list that
// loses its first element, and a dropped key of a protected type.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { serveState } from "./backend.ts";
import { Migration } from "./migration.ts";
import { type Attributes, type Project, testWithBothTools } from "./project.ts";

/** Blue's address for each of green's. */
const ORIGINS = {
  "terraform_data.new_name": "terraform_data.old_name",
  "module.tokens.random_id.token": "random_id.token",
  'terraform_data.zone["north"]': "terraform_data.zone[0]",
  'terraform_data.zone["south"]': "terraform_data.zone[1]",
  "terraform_data.side[0]": "terraform_data.side[1]",
  "terraform_data.side[1]": "terraform_data.side[0]",
  "terraform_data.user[0]": "terraform_data.user[1]",
  "terraform_data.user[1]": "terraform_data.user[2]",
  'random_string.key["current"]': 'random_string.key["current"]',
};

type Objects = Record<string, Attributes>;

testWithBothTools("a refactoring in place keeps every ID", "refactoring", async (project) => {
  const [blue, migration] = await start(project);
  await migration.run("in-place-01-prepare", "in-place-02-adopt");
  const isStale = migration.refusedBy("in-place-02-adopt", '"serial"');
  await assert.rejects(migration.runStep("in-place-02-adopt", "state mv"), isStale);
  await assertRefactored(migration, "in-place-02-adopt/green", blue);
});

testWithBothTools("a refactoring by blue-green keeps every ID, after two rollbacks", "refactoring", async (project) => {
  const [blue, migration] = await start(project);
  const assertRolledBack = async (): Promise<void> => {
    assert.deepEqual(await migration.objects("02-build-green/rollback-green"), {});
    await assertUntouched(project, blue);
  };
  await migration.run("01-prepare");
  await migration.runStep("02-build-green", "state push");
  await migration.rollBack("02-build-green");
  await assertRolledBack();

  await migration.run("02-build-green", "03-hand-over");
  await migration.rollBack("03-hand-over", "02-build-green");
  await assertRolledBack();

  await migration.run("02-build-green", "03-hand-over", "04-retire-compute");
  await assertRefactored(migration, "04-retire-compute/green", blue);
  await migration.assertEmptyPlan("04-retire-compute/blue");
});

testWithBothTools(
  "an adoption and a change of backend are rolled back, and run again",
  "refactoring",
  async (project) => {
    const backend = await serveState();
    writeFileSync(join(project.folder, "green/backend.tf"), backend.settings);
    // With the first user kept, the adoption changes only the state, and so it has commands that undo it.
    const verdicts = { version: 1, verdicts: { "terraform_data.user[0]": "keep" } };
    writeFileSync(join(project.folder, "verdicts.json"), JSON.stringify(verdicts));
    const [blue, migration] = await start(project, "--blue blue --green green --verdicts verdicts.json");

    await migration.run("in-place-01-prepare", "in-place-02-adopt");
    await migration.runStep("in-place-03-change-backend", "state push");
    await migration.rollBack("in-place-03-change-backend");
    await migration.run("in-place-03-change-backend");
    await migration.rollBack("in-place-03-change-backend");
    assert.deepEqual(await migration.objects("in-place-03-change-backend/green"), {});
    await migration.assertEmptyPlan("in-place-02-adopt/green");
    await migration.rollBack("in-place-02-adopt");
    await assertUntouched(project, blue);

    await migration.run("in-place-02-adopt", "in-place-03-change-backend");
    await assertRefactored(migration, "in-place-03-change-backend/green", blue, []);
    assert.deepEqual(await project.objects("blue"), {});
  },
);

async function start(project: Project, options?: string): Promise<[Objects, Migration]> {
  await project.apply("blue");
  return [await project.objects("blue"), await Migration.plan(project, options)];
}

async function assertUntouched(project: Project, blue: Objects): Promise<void> {
  assert.deepEqual(await project.objects("blue"), blue);
  await project.assertEmptyPlan("blue");
}

/** `dropped` are the addresses in blue of all that may have been destroyed. */
async function assertRefactored(
  migration: Migration,
  root: string,
  blue: Objects,
  dropped = ["terraform_data.user[0]"],
): Promise<void> {
  const wanted = Object.fromEntries(Object.entries(ORIGINS).map(([address, origin]) => [address, blue[origin]]));
  assert.deepEqual(await migration.objects(root), wanted);
  const destroyed = [...migration.output.matchAll(/: Destroying\.\.\. \[id=(.*)\]/g)].map(([, id]) => id);
  assert.deepEqual(
    destroyed,
    dropped.map((address) => blue[address]?.["id"]),
  );
  assert.doesNotMatch(migration.output, /: (Creating|Modifying)\.\.\./);
  await migration.assertEmptyPlan(root);
}
