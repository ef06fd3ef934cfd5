import assert from "node:assert/strict";
import { test } from "node:test";
import { aws } from "./cloud.ts";
import { Project } from "./project.ts";
import { planFromStack } from "./stack.ts";

test("a CloudFormation stack is adopted in place, and its resources outlive it", async () => {
  const migration = await planFromStack(new Project("legacy", "legacy"), "legacy");
  await aws('dynamodb put-item --table-name legacy-carts --item {"id":{"S":"cart-1"}}');
  await migration.run("in-place-01-prepare", "in-place-02-adopt", "in-place-03-release");
  assert.deepEqual(await aws("cloudformation describe-stacks --query Stacks"), []);
  assert.deepEqual(await aws("dynamodb scan --table-name legacy-carts --query Items[].id.S"), ["cart-1"]);
  await migration.assertEmptyPlan("in-place-02-adopt/green");
});
