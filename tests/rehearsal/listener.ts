// Blue-green behind one load balancer: 10%, a rollback, 100% and retirement.
import assert from "node:assert/strict";
import { aws } from "./cloud.ts";
import { Migration } from "./migration.ts";
import type { Project } from "./project.ts";
import { servers } from "./running.ts";

/**
 * Blue is in `blue/`, and has the table shop-carts, the bucket shop-assets and the target group shop-web.
 * `unchanged` are the addresses of the servers that are the same on both sides. Only they may outlast blue.
 */
export async function rehearse(project: Project, options: string, unchanged: string[] = []): Promise<Migration> {
  await project.apply("blue");
  await aws('dynamodb put-item --table-name shop-carts --item {"id":{"S":"cart-1"}}');
  await aws("s3api put-object --bucket shop-assets --key logo.png");
  const [blue, blueServers] = [await project.objects("blue"), await servers()];
  const migration = await Migration.plan(project, options);

  await migration.run("01-prepare", "02-build-green", "03-hand-over");
  assert.deepEqual(await weights(), { "shop-web": 100, "shop-web-green": 0 });
  await migration.run("04-shift-10");
  assert.deepEqual(await weights(), { "shop-web": 90, "shop-web-green": 10 });
  await migration.rollBack("04-shift-10");
  assert.deepEqual(await weights(), { "shop-web": 100, "shop-web-green": 0 });
  await migration.run("05-shift-50", "06-shift-100", "07-soak");
  assert.deepEqual(await weights(), { "shop-web": 0, "shop-web-green": 100 });

  await migration.run("08-retire-compute");
  assert.deepEqual(await aws("elbv2 describe-target-groups --query TargetGroups[].TargetGroupName"), [
    "shop-web-green",
  ]);
  const greenServers = await servers();
  assert.equal(greenServers.length, blueServers.length);
  assert.deepEqual(
    greenServers.filter((server) => blueServers.includes(server)),
    unchanged.map((address) => blue[address]?.["id"]).sort(),
  );
  assert.deepEqual(await aws("dynamodb scan --table-name shop-carts --query Items[].id.S"), ["cart-1"]);
  assert.deepEqual(await aws("s3api list-objects-v2 --bucket shop-assets --query Contents[].Key"), ["logo.png"]);
  await migration.assertEmptyPlan("08-retire-compute/green");
  await migration.assertEmptyPlan("08-retire-compute/blue");
  return migration;
}

/** By the names of the target groups. */
async function weights(): Promise<Record<string, number>> {
  const balancer = await aws<string>("elbv2 describe-load-balancers --query LoadBalancers[0].LoadBalancerArn");
  const query = "Listeners[0].DefaultActions[0].ForwardConfig.TargetGroups[].[TargetGroupArn,Weight]";
  const groups = await aws<[string, number][]>(
    `elbv2 describe-listeners --load-balancer-arn ${balancer} --query ${query}`,
  );
  return Object.fromEntries(groups.map(([arn, weight]) => [arn.split("/")[1] ?? "", weight]));
}
