// Fn and Op, nested in each other and in strings, with the escaping of their arguments.
import { App, Fn, Op, TerraformLocal, TerraformOutput, TerraformStack, TerraformVariable } from "cdktn";

const app = new App();
const stack = new TerraformStack(app, "capacity");

const variable = (name: string, type: string, fallback: unknown): TerraformVariable =>
  new TerraformVariable(stack, name, { type, default: fallback });

const stage = variable("stage", "string", "dev").stringValue;
const nodes = variable("nodes", "number", 3).numberValue;
const hosts = variable("hosts", "list(string)", ["b.example.com", "a.example.com"]).listValue;
const owners = variable("owners", "map(string)", { dev: "lab" }).value;
const paused = variable("paused", "bool", false).booleanValue;

const isLive = new TerraformLocal(stack, "is_live", Op.and(Op.eq(stage, "live"), Op.not(paused)));
const { join, upper } = Fn;

const results = {
  quorum: Op.add(Fn.floor(Op.div(nodes, 2) as unknown as number), 1),
  spare: Op.mul(Op.sub(nodes, 1), Op.negate(2)),
  even: Op.eq(Op.mod(nodes, 2), 0),
  unusual: Op.or(Op.lt(nodes, 1), Op.gte(nodes, 100)),
  replicas: Fn.conditional(isLive.asBoolean, Fn.max([nodes, 5]), 1),
  banner: `${upper(stage)} runs on ${join(", ", Fn.sort(hosts))}`,
  label: Fn.format("%s-%03d", [stage, nodes]),
  lines: Fn.join("\n", ["first", `stage ${stage}`, Fn.trimspace("  last ")]),
  domain: Fn.element(Fn.split(".", Fn.element(hosts, 0)), 1),
  all: Fn.distinct(Fn.concat([hosts, ["c.example.com"]])),
  owner: Fn.lookup(owners, stage, "nobody"),
  tags: Fn.merge([owners, { stage, "cost-centre": 12, nested: { on: true } }]),
  index: Fn.zipmap(hosts, Fn.range(0, Fn.lengthOf(hosts))),
  subnets: Fn.cidrsubnets("10.0.0.0/16", [4, 4, 8]),
  fallback: Fn.coalesce([null, "", stage]),
  safe: Fn.try([Fn.tonumber(stage), -1.5]),
  quoted: Fn.base64encode(Fn.rawString('say "hello" to ${name}')),
  replaced: Fn.replace(stage, "/[aeiou]/", "_"),
  encoded: Fn.yamlencode({ hosts, limits: [1, nodes], enabled: paused }),
  digest: Fn.substr(Fn.sha256(Fn.jsonencode(hosts)), 0, 8),
  known: Fn.contains(Fn.keys(owners), stage),
};

Object.entries(results).forEach(([name, value]) => {
  new TerraformOutput(stack, name, { value });
});

app.synth();
