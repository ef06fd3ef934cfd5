// A blue that CloudFormation manages.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { aws } from "./cloud.ts";
import { Migration } from "./migration.ts";
import type { Project } from "./project.ts";

/** Creates the stack of `blue.yaml`, and plans its migration to `green/`. */
export async function planFromStack(project: Project, name: string): Promise<Migration> {
  await aws(
    `cloudformation create-stack --stack-name ${name} --template-body file://blue.yaml --capabilities CAPABILITY_IAM`,
    project.folder,
  );
  const listing = await aws(`cloudformation describe-stack-resources --stack-name ${name}`);
  writeFileSync(join(project.folder, "ids.json"), JSON.stringify(listing));
  return Migration.plan(project, "--blue blue.yaml --blue-state ids.json --green green");
}
