// An object under its newer type, and a bucket's versioning as a resource of its own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { aws } from "./cloud.ts";
import { Migration } from "./migration.ts";
import { Project } from "./project.ts";

test("by blue-green, what changes its type outlasts a rollback and retirement", async () => {
  const [project, migration, before] = await start(new Project("new-types", "new-types/blue-green"));
  await migration.run("01-prepare", "02-build-green", "03-hand-over");
  await migration.rollBack("03-hand-over", "02-build-green");
  assert.deepEqual(await live(), before);
  await project.assertEmptyPlan("blue");
  await migration.run("02-build-green", "03-hand-over", "04-retire-compute");
  await assertAdopted(migration, "04-retire-compute/green", before);
});

test("in place, what changes its type is forgotten and imported", async () => {
  const [, migration, before] = await start(new Project("new-types", "new-types/in-place", "terraform"));
  await migration.run("in-place-01-prepare", "in-place-02-adopt");
  await assertAdopted(migration, "in-place-02-adopt/green", before);
});

async function start(project: Project): Promise<[Project, Migration, unknown[]]> {
  await project.apply("blue");
  return [project, await Migration.plan(project), await live()];
}

async function assertAdopted(migration: Migration, root: string, before: unknown[]): Promise<void> {
  assert.deepEqual(await live(), before);
  assert.doesNotMatch(migration.output, /: (Creating|Destroying)\.\.\./);
  await migration.assertEmptyPlan(root);
}

async function live(): Promise<unknown[]> {
  return [
    await aws("s3api head-object --bucket harbour-site --key index.html --query [ETag,ContentType]"),
    await aws("s3api get-bucket-versioning --bucket harbour-invoices"),
  ];
}
