// A mock AWS of this process's own. From then on, every program that it starts reaches only that.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, dirname, join } from "node:path";
import { after } from "node:test";
import { ROOT, TOOLS, TWINFORM } from "../conformance/harness/folders.ts";
import { run } from "../conformance/harness/process.ts";
import { attachProviders, stopProviders } from "../conformance/harness/providers.ts";

const programs = join(TOOLS, "moto/bin");
const moto = spawn(join(programs, "python"), [join(import.meta.dirname, "cloud.py")], {
  stdio: ["pipe", "pipe", "inherit"],
});
const address = `http://127.0.0.1:${Number(await once(moto.stdout, "data"))}`;

for (const name of Object.keys(process.env))
  if (/^(AWS_|(https?|all|no)_proxy$)/i.test(name)) Reflect.deleteProperty(process.env, name);
Object.assign(process.env, {
  PATH: [dirname(TWINFORM), programs, process.env["PATH"]].join(delimiter),
  AWS_ENDPOINT_URL: address,
  // S3 Control puts the account before the host. As a proxy, moto serves that with no look-up, and nothing gets past it.
  HTTP_PROXY: address,
  HTTPS_PROXY: address,
  NO_PROXY: "127.0.0.1",
  AWS_ACCESS_KEY_ID: "rehearsal",
  AWS_SECRET_ACCESS_KEY: "rehearsal",
  AWS_DEFAULT_REGION: "us-east-1",
  AWS_CONFIG_FILE: "/dev/null",
  AWS_SHARED_CREDENTIALS_FILE: "/dev/null",
  AWS_EC2_METADATA_DISABLED: "true",
  TF_CLI_ARGS: "-no-color",
});
Object.assign(process.env, await attachProviders(["aws"]));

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
