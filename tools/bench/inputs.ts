// The benchmarks' inputs: our own fixtures, repeated under new names, and awkward shapes.
import { readFileSync } from "node:fs";

import { type Files, lineCount } from "./measure.ts";

/** Each makes a module with this many resources, or as many of what the shape is about. */
export const SHAPES: Record<string, (size: number) => Files> = {
  services: (size) => ({ "main.tf": awsServices(size) }),
  "one long chain": (size) => ({
    "main.tf": repeat(size, (at) => queue(at, at ? `aws_sqs_queue.q${at - 1}.arn` : "null")),
  }),
  "one hub": (size) => ({
    "main.tf": `${repeat(size, (at) => queue(at, at ? "aws_sqs_queue.q0.arn" : "null"))}
      output "all" {\n  value = [\n${repeat(size, (at) => `aws_sqs_queue.q${at}.url,`)}\n]\n}\n`,
  }),
  "one huge object": (size) => ({
    "main.tf": `locals {\n  queues = {\n${repeat(size, (at) => `q${at} = { name = "queue-${at}", delay = ${at % 900} }`)}\n}\n}
      resource "aws_sqs_queue" "all" {
        for_each      = local.queues
        name          = each.value.name
        delay_seconds = each.value.delay
      }\n`,
  }),
  "many modules": (size) => ({
    "main.tf": repeat(
      size,
      (at) => `module "m${at}" {\n  source = "./queue"\n  key = ${at ? `module.m${at >> 1}.arn` : "null"}\n}`,
    ),
    "queue/main.tf": `variable "key" {}\n${queue(0, "var.key")}\noutput "arn" {\n  value = aws_sqs_queue.q0.arn\n}\n`,
  }),
  "many locals": (size) => ({
    "main.tf": `locals {\n${repeat(size, (at) => `l${at} = ${at ? `max(local.l${at - 1}, local.l${at >> 1}) + 1` : 0}`)}\n}
      ${repeat(size, (at) => queue(at, `"key-\${local.l${at}}"`))}`,
  }),
};

/** Each makes a blue with this many resources and its state, and a green that differs so. */
export const MIGRATIONS: Record<string, (size: number) => Files> = {
  "nothing changes": (size) => migration(size, (green) => green),
  "every block is renamed": (size) =>
    migration(size, (green) => green.replaceAll(/(aws_\w+(?:" "|\.))(?=\w)/g, "$1new_")),
  "every server is resized": (size) => migration(size, (green) => green.replaceAll("t3.small", "t3.large")),
};

/** The blue of the worked example, repeated. Each copy has a network and IDs of its own. */
function migration(resources: number, change: (blue: string) => string): Files {
  const folder = "assets/examples/blue-green/blue";
  const blocks = readFileSync(`${folder}/main.tf`, "utf8").match(/^resource [^]*?^}\n/gm) ?? [];
  const state = JSON.parse(readFileSync(`${folder}/terraform.tfstate`, "utf8")) as { resources: { name: string }[] };
  const copies = Array.from({ length: Math.ceil(resources / blocks.length) }, (_, copy) => copy);
  const ownValues = (text: string, copy: number): string =>
    text
      .replaceAll(/(aws_\w+(?:" "|\.)\w+|shop-\w+|\b(?:vpc|subnet|i)-[\da-f]+)/g, `$1${copy}`)
      .replaceAll('"10.0.', `"${10 + (copy >> 8)}.${copy & 255}.`);
  const blue = copies.map((copy) => ownValues(blocks.join("\n"), copy)).join("\n");
  const recorded = copies.flatMap((copy) =>
    state.resources.map((it) => ownValues(JSON.stringify({ ...it, name: `${it.name}${copy}` }), copy)),
  );
  return {
    "blue/main.tf": blue,
    "blue/terraform.tfstate": `{"version": 4, "terraform_version": "1.15.5", "resources": [${recorded.join(",")}]}`,
    "green/main.tf": change(blue),
  };
}

/** A container service, with its resources and outputs repeated until it has this many lines. */
export function awsModule(lines: number): string {
  // `cdktn convert` fails on a bare key with a dash.
  let module = readFileSync("tests/fixtures/realistic/aws-service/aws-service.tf", "utf8").replace(
    "awslogs-group",
    '"$&"',
  );
  const blocks = module.match(/^(resource|output) [^]*?^}\n/gm) ?? [];
  for (let at = 0; lineCount(module) < lines; at++) {
    module += `\n${blocks[at % blocks.length]?.replace('" {', `_${2 + Math.floor(at / blocks.length)}" {`)}`;
  }
  return module;
}

/** The migration's worked example. */
function awsServices(resources: number): string {
  const blocks = readFileSync("assets/examples/blue-green/main.tf", "utf8").match(/^resource [^]*?^}\n/gm) ?? [];
  const copies = Math.ceil(resources / blocks.length);
  return repeat(copies, (copy) => blocks.join("\n").replaceAll(/(aws_\w+(?:" "|\.)\w+|"shop-\w+)/g, `$1${copy}`));
}

function queue(at: number, key: string): string {
  return `resource "aws_sqs_queue" "q${at}" {\n  name = "queue-${at}"\n  kms_master_key_id = ${key}\n}`;
}

export function repeat(count: number, make: (at: number) => string): string {
  return `${Array.from({ length: count }, (_, at) => make(at)).join("\n")}\n`;
}
