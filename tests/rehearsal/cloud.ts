// A mock AWS of this process's own. From then on, every program that it starts reaches only that.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, beforeEach } from "node:test";
import { ROOT, TOOLS } from "../conformance/harness/folders.ts";
import { run } from "../conformance/harness/process.ts";
import { attachProviders, stopProviders } from "../conformance/harness/providers.ts";
import { scratch } from "../conformance/harness/scratch.ts";

const programs = join(TOOLS, "moto/bin");
const moto = spawn(join(programs, "python"), [join(import.meta.dirname, "cloud.py")], {
  stdio: ["pipe", "pipe", "inherit"],
});
const address = `http://127.0.0.1:${Number(await once(moto.stdout, "data"))}`;
const credentials = join(scratch(`rehearsal/profiles/${process.pid}`, { credentials: "" }), "credentials");

for (const name of Object.keys(process.env))
  if (/^(AWS_|(https?|all|no)_proxy$)/i.test(name)) Reflect.deleteProperty(process.env, name);
Object.assign(process.env, {
  PATH: [programs, process.env["PATH"]].join(delimiter),
  AWS_ENDPOINT_URL: address,
  // S3 Control puts the account before the host. As a proxy, moto serves that with no look-up, and nothing gets past it.
  HTTP_PROXY: address,
  HTTPS_PROXY: address,
  NO_PROXY: "127.0.0.1",
  AWS_ACCESS_KEY_ID: "rehearsal",
  AWS_SECRET_ACCESS_KEY: "rehearsal",
  AWS_DEFAULT_REGION: "us-east-1",
  AWS_CONFIG_FILE: "/dev/null",
  AWS_SHARED_CREDENTIALS_FILE: credentials,
  AWS_EC2_METADATA_DISABLED: "true",
});

// Terraform knows the provider under another host than OpenTofu.
const attached = JSON.parse((await attachProviders(["aws"]))["TF_REATTACH_PROVIDERS"] ?? "") as Record<string, unknown>;
attached["registry.terraform.io/hashicorp/aws"] = attached["registry.opentofu.org/hashicorp/aws"];
process.env["TF_REATTACH_PROVIDERS"] = JSON.stringify(attached);

// Each test starts with an empty cloud.
beforeEach(async () => {
  await letBackups("complete");
  await fetch(`${address}/moto-api/reset`, { method: "POST" });
});

after(() => {
  stopProviders();
  moto.stdin.end();
});

/** Runs the AWS command line, whose words have no spaces in them. Its rds commands ignore AWS_ENDPOINT_URL. */
export async function aws<Result = unknown>(words: string, folder = ROOT): Promise<Result> {
  return JSON.parse(
    (await run("aws", [...words.split(" "), "--output", "json", "--endpoint-url", address], folder)) || "null",
  ) as Result;
}

/** Decides how each backup and snapshot ends from now on. */
export async function letBackups(outcome: "fail" | "complete"): Promise<void> {
  moto.stdin.write(`${outcome}\n`);
  await once(moto.stdout, "data");
}

/** Writes a profile that leads to another account of the mock than the environment's keys do. */
export async function addProfile(name: string): Promise<void> {
  const query = "Credentials.[AccessKeyId,SecretAccessKey,SessionToken]";
  const [key, secret, token] = await aws<string[]>(
    `sts assume-role --role-arn arn:aws:iam::222222222222:role/${name} --role-session-name ${name} --query ${query}`,
  );
  writeFileSync(
    credentials,
    `[${name}]\naws_access_key_id = ${key}\naws_secret_access_key = ${secret}\naws_session_token = ${token}\n`,
  );
}
