import assert from "node:assert/strict";
import { test } from "node:test";
import "./cloud.ts";
import { Migration } from "./migration.ts";
import { Project } from "./project.ts";

test("verify passes updates in place, with all that the provider works out from them", async () => {
  const project = new Project("updates", "updates");
  await project.apply("blue");
  const migration = await Migration.plan(project);
  await migration.run("in-place-02-adopt");
  assert.match(migration.output, /Plan: 0 to add, 11 to change, 0 to destroy/);
  await migration.assertEmptyPlan("in-place-02-adopt/green");
});
