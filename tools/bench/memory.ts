// The peak memory of conversions of modules that are just under the limits.
import { folderOf, peakMegabytes, report, TWINFORM } from "./measure.ts";

const MOST_MEGABYTES = 1000;
const TARGETS = ["typescript", "python", "json", "hcl"];

// As in core/src/source/limits.rs and core/src/input/text.rs.
const MOST_BYTES = 32 * 2 ** 20;
const MOST_SIGNS = 500_000;
const SIGN = /[\n,.([{!]|([-+*/%<>&|?])\1*|==/g;

/** A file's opening, each of its items, and its closing. */
type Shape = [string, (at: number) => string, string];

const SHAPES: Record<string, Shape> = {
  "nested blocks": inResource("aws_instance", (at) => `ebs_block_device { device_name = "d${at}" }\n`),
  "blocks that get nulls": inResource("aws_security_group", (at) => `ingress {\nfrom_port = ${at % 65536}\n}\n`),
  "empty blocks that get nulls": inResource("aws_security_group", () => "ingress {}\n"),
  "blocks with no schema": inResource("example_firewall", (at) => `rule { id = "r${at}" }\n`),
  "many resources": ["", queue, ""],
  "many arguments": ['module "m" {\nsource = "a/b/c"\n', (at) => `key${at} = "v${at}"\n`, "}\n"],
  "a long list": inLocal("[", (at) => `"item${at}",`, "]"),
  "a list of objects": inLocal("[", (at) => `{ key = "v${at}" },`, "]"),
  "a big object": inLocal("{\n", (at) => `key${at} = "${"v".repeat(48)}"\n`, "}"),
  "deep lists": inLocal("[", () => `${"[".repeat(30)}1${"]".repeat(30)},`, "]"),
  "deep objects": inLocal("[", () => `${"{a=".repeat(20)}1${"}".repeat(20)},`, "]"),
  "many templates": inLocal("[", (at) => `"x${at}\${var.a}y",`, "]"),
  "many calls": inLocal("[", () => "upper(var.a),", "]"),
  "many operators": inLocal("[", () => "1+2*3-4+5*6-7+8,", "]"),
  "a long heredoc": inLocal("<<EOT\n", () => `${"x".repeat(65)}\n`, "EOT"),
  "many comments": ["", () => `# ${"remark ".repeat(9)}\n`, "locals {\na = 1\n}\n"],
  "blocks in JSON": [
    '{"resource":{"aws_security_group":{"a":{"ingress":[',
    (at) => `{"from_port":${at % 65536}},`,
    "{}]}}}}",
  ],
  "a big object in JSON": ['{"locals":{"a":{', (at) => `"key${at}":"${"v".repeat(48)}",`, '"last":1}}}'],
};

// An output past the limits is not read back, so a smaller module can need more.
const FRACTIONS = [1, 1 / 2, 1 / 4];

console.log(
  `At the limits, and at a half and a quarter of them: at most ${MOST_MEGABYTES} MB for ${TARGETS.join(", ")}`,
);
for (const [name, shape] of Object.entries(SHAPES)) {
  const file = shape[0].startsWith("{") ? "main.tf.json" : "main.tf";
  const folders = FRACTIONS.map((fraction) => folderOf({ [file]: filled(shape, fraction) }));
  const peaks = TARGETS.map((target) =>
    Math.max(...folders.map((cwd) => peakMegabytes([TWINFORM, "convert", file, `--to=${target}`], cwd))),
  );
  report(`${name}: ${peaks.map((peak) => peak.toFixed(0)).join(", ")} MB`, Math.max(...peaks) <= MOST_MEGABYTES);
}

/** With as many items as fit into this part of each limit. */
function filled([opening, item, closing]: Shape, fraction: number): string {
  const signsIn = (text: string): number => text.match(SIGN)?.length ?? 0;
  const items: string[] = [];
  let [bytes, signs] = [opening.length + closing.length, signsIn(opening + closing)];
  for (;;) {
    const next = item(items.length);
    [bytes, signs] = [bytes + next.length, signs + signsIn(next)];
    if (bytes > MOST_BYTES * fraction || signs > MOST_SIGNS * fraction) break;
    items.push(next);
  }
  return opening + items.join("") + closing;
}

function inResource(type: string, item: Shape[1]): Shape {
  return [`resource "${type}" "a" {\n`, item, "}\n"];
}

function inLocal(opening: string, item: Shape[1], closing: string): Shape {
  return [`variable "a" {}\nlocals {\na = ${opening}`, item, `${closing}\n}\n`];
}

/** Each has ten signs, so 50,000 of them reach two limits at once. */
function queue(at: number): string {
  const key = at ? `aws_sqs_queue.q${at >> 1}.arn` : '"alias/key.1"';
  return `resource "aws_sqs_queue" "q${at}" {
  name              = "q${at}"
  delay_seconds     = 5
  fifo_queue        = true
  max_message_size  = 2048
  kms_master_key_id = ${key}
}\n`;
}
