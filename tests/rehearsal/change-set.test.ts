// Blue-green from a CloudFormation stack whose server takes its image from an SSM parameter.
import assert from "node:assert/strict";
import { aws } from "./cloud.ts";
import { testWithBothTools } from "./project.ts";
import { servers } from "./running.ts";
import { planFromStack } from "./stack.ts";

const IMAGE = "ami-12c6146b";

testWithBothTools("a stack's hand-over is refused, rolled back and run again", "stack", async (project) => {
  await setImage(IMAGE);
  const migration = await planFromStack(project, "kiosk");
  await aws('dynamodb put-item --table-name kiosk-orders --item {"id":{"S":"order-1"}}');
  const blueServers = await servers();
  await migration.run("01-prepare", "02-build-green");

  await setImage("ami-03cf127a");
  await assert.rejects(migration.run("03-hand-over"), /replace `Server`.*`ImageId`/);
  assert.equal(await tablePolicy(), null);
  await setImage(IMAGE);

  await migration.run("03-hand-over");
  assert.equal(await tablePolicy(), "Retain");
  await migration.rollBack("03-hand-over", "02-build-green");
  assert.equal(await tablePolicy(), null);
  assert.deepEqual(await servers(), blueServers);

  await migration.run("01-prepare", "02-build-green", "03-hand-over");
  await migration.runCommands("04-shift-100");
  await migration.run("06-retire-compute");
  assert.deepEqual(await aws("cloudformation describe-stacks --query Stacks"), []);
  assert.deepEqual(
    (await servers()).map((server) => blueServers.includes(server)),
    [false],
  );
  assert.deepEqual(await aws("dynamodb scan --table-name kiosk-orders --query Items[].id.S"), ["order-1"]);
  await migration.assertEmptyPlan("06-retire-compute/green");
});

async function setImage(image: string): Promise<void> {
  await aws(`ssm put-parameter --name /kiosk/image --type String --value ${image} --overwrite`);
}

function tablePolicy(): Promise<string | null> {
  return aws("cloudformation get-template --stack-name kiosk --query TemplateBody.Resources.Table.DeletionPolicy");
}
