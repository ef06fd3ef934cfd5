// The other tests rely on the comparison, so it must ignore differences of spelling and miss no change of meaning.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { changes, mismatches } from "./comparison/compare.ts";
import type { SourceFile } from "./comparison/configuration.ts";
import { authorsComments } from "./harness/comments.ts";

/** HCL, or the content of a JSON file. */
type Source = string | object;
type Pair = [Source, Source];

const files = (source: Source): SourceFile[] => [
  typeof source === "string"
    ? { path: "a.tf", text: `${source}\n` }
    : { path: "a.tf.json", text: JSON.stringify(source) },
];
const output = (value: string): string => `output "o" {\nvalue = ${value}\n}`;
const outputs = ([left, right]: [string, string]): Pair => [output(left), output(right)];
const jsonOutput = (value: string): object => ({ output: { o: { value } } });
const resource = (body: Source): Source =>
  typeof body === "string" ? `resource "a_b" "c" {\n${body}\n}` : { resource: { a_b: { c: body } } };
const requiring = (version: string): object => ({ terraform: { required_providers: { a: { version } } } });
const dynamic = (iterator: string, read: string): Source =>
  resource(`dynamic "d" {\nfor_each = v\niterator = ${iterator}\ncontent { x = ${read}.value }\n}`);

const SAME: Pair[] = [
  outputs(["(a+1) * 2", '"${ ((a + 1)*2) }"']),
  outputs(["a.0.b", 'a[0]["b"]']),
  outputs(["a.*.b", "a[*].b"]),
  outputs(['f({a = 1, "b" = 2})', "f({b: 2, a: 1})"]),
  outputs(['f("a\\n\\"${b}\\"\\n")', 'f(<<-E\n  a\n  "${b}"\n  E\n)']),
  outputs(["[for k, v in a : v]", "[for x in a : x]"]),
  [output('"a${b}c"'), jsonOutput("a ${~ b ~} c")],
  [output('"%{ for x in y }\\t${x}%{ endfor }"'), jsonOutput("%{for x in y}\t${x}%{endfor}")],
  [output('"\\\\n $${a} é"'), jsonOutput('${"\\\\n $${a} \\u00e9"}')],
  [output("{(k) = -1}"), jsonOutput("${{(k) = -1}}")],
  [resource("b { p = 80 }\nn = null"), resource({ "//": "note", b: { p: "80" } })],
  [resource("depends_on = [x.y, x.z]\nprovider = a.w"), resource({ depends_on: ["x.z", "x.y"], provider: "a.w" })],
  [resource('provisioner "p" { when = destroy }'), resource({ provisioner: [{ p: { when: "destroy" } }] })],
  ['variable "v" { default = "$${a}" }', { variable: { v: { default: "${a}" } } }],
  ['module "m" { providers = { a.x = a.y } }', { module: { m: { providers: { "a.x": "a.y" } } } }],
  ["", { terraform: { backend: { local: { path: "/x/terraform.main.tfstate" } } } }],
  ['provider "a" {}', ""],
  [dynamic("d", "d"), dynamic("each", "each")],
  [requiring("~> 4.1, != 4.2.0"), requiring("4.7.1")],
];

const DIFFERENT: Pair[] = [
  outputs(["[for k, v in a : v]", "[for v, k in a : v]"]),
  outputs(["[for x in a : [for y in b : x]]", "[for x in a : [for x in b : x]]"]),
  outputs(["{for v in a : v => v...}", "{for v in a : v => v}"]),
  outputs(["{for v in a : v => w}", "[for v in a : v if w]"]),
  outputs(["(a + 1) * 2", "a + 1 * 2"]),
  outputs(["a > b", "a >= b"]),
  outputs(["a.*.b[0]", "a[*].b[0]"]),
  outputs(["a[b]", "a.b"]),
  outputs(['a["b.c"]', "a.b.c"]),
  outputs(["f(a...)", "f(a)"]),
  outputs(["f({(a) = 1})", "f({a = 1})"]),
  outputs(['"$${a}"', '"${a}"']),
  outputs(['f("a\\n")', 'f("a\\\\n")']),
  outputs(["<<E\na\nE", '"a"']),
  outputs(["1", '"1"']),
  outputs(["[{a = 1}]", "{a = 1}"]),
  outputs(["null", '"null"']),
  [dynamic("d", "each"), dynamic("each", "each")],
  ['variable "v" { default = null }', 'variable "v" {}'],
  ['variable "v" { default = "$${a}" }', { variable: { v: { default: "$${a}" } } }],
  ['module "m" { x = null }', 'module "m" {}'],
  [resource(""), ""],
  [resource("b {}"), resource("")],
  [resource("b { x = 1 }\nb { x = 2 }"), resource("b { x = 2 }\nb { x = 1 }")],
  [resource("provider = a.w"), resource("")],
  [resource('input = "x.y"'), resource("input = x.y")],
  ['terraform {\nbackend "s3" {}\n}', ""],
  ['terraform { required_version = "1" }', ""],
  ["moved {\nfrom = a.b\nto = a.c\n}", ""],
  [requiring("~> 4.1"), requiring("5.0.0")],
  [requiring("~> 4.1.0"), requiring("4.2.0")],
  [requiring(">= 4.1"), requiring(">= 4.0")],
  [requiring(">= 4.1"), ""],
];

describe("the comparison", () => {
  it("ignores spelling", async () => {
    for (const [left, right] of SAME) assert.deepEqual(await changes(files(left), files(right)), []);
  });

  it("finds each change of meaning", async () => {
    for (const pair of DIFFERENT) {
      assert.notDeepEqual(await changes(files(pair[0]), files(pair[1])), [], JSON.stringify(pair));
    }
  });

  it("is strict between two JSON files", async () => {
    const found = await mismatches(files(resource({ port: 80, unset: null })), files(resource({ port: "80" })));
    assert.deepEqual(found, [
      { path: "resource.a_b.c.port", before: "80", after: '"80"' },
      { path: "resource.a_b.c.unset", before: "null", after: "(absent)" },
    ]);
  });
});

it("the search for comments tells them from the text of strings", () => {
  const source = '# one\na = "# no ${f("//no" /* two */)} $${ # no" // three\nb = <<E\n# no "\nE\n/* four\n * five */';
  assert.deepEqual(authorsComments(files(source)), ["one", "two", "three", "four", "five"]);
  assert.deepEqual(authorsComments(files({ "//": "six", locals: { a: "# no" } })), ["six"]);
});
