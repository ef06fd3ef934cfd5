# Fn and Op, nested in each other and in strings, with the names that Python gives them.
from cdktn import App, Fn, Op, TerraformLocal, TerraformOutput, TerraformStack, TerraformVariable, Token

app = App()
stack = TerraformStack(app, "capacity")


def variable(name, type_, default):
    return TerraformVariable(stack, name, type=type_, default=default)


stage = variable("stage", "string", "dev").string_value
nodes = variable("nodes", "number", 3).number_value
hosts = variable("hosts", "list(string)", ["b.example.com", "a.example.com"]).list_value
owners = variable("owners", "map(string)", {"dev": "lab"}).value
paused = variable("paused", "bool", False).boolean_value

is_live = TerraformLocal(stack, "is_live", Op.and_(Op.eq(stage, "live"), Op.not_(paused)))


def outputs(**values):
    for name, value in values.items():
        TerraformOutput(stack, name, value=value)


outputs(
    quorum=Op.add(Fn.floor(Token.as_number(Op.div(nodes, 2))), 1),
    spare=Op.mul(Op.sub(nodes, 1), 1.5),
    odd=Op.neq(Op.mod(nodes, 2), 0),
    unusual=Op.or_(Op.lt(nodes, 1), Op.gte(left=nodes, right=100)),
    replicas=Fn.conditional(is_live.as_boolean, Fn.max([nodes, 5.0]), 1),
    banner=f"{Fn.upper(stage)} runs on {Fn.join(', ', Fn.sort(hosts))}",
    label=Fn.format("%s-%03d", [stage, nodes]),
    urls=Fn.formatlist("https://%s/", [hosts]),
    lines=Fn.join(separator="\n", list=["first", f"stage {stage}"]),
    domain=Fn.element(Fn.split(".", Fn.element(hosts, 0)), 1),
    unique=Fn.tolist(Fn.toset(Fn.flatten([hosts, ["c.example.com"]]))),
    owner=Fn.lookup(owners, stage, "nobody"),
    tags=Fn.merge([owners, {"stage": stage, "cost-centre": 12, "nested": {"on": True}}]),
    index=Fn.zipmap(hosts, Fn.range(0, Fn.length_of(hosts))),
    gateway=Fn.cidrhost(Fn.cidrsubnet("10.0.0.0/16", 8, nodes), 1),
    safe=Fn.try_([Fn.tonumber(stage), -1]),
    quoted=Fn.base64encode(Fn.raw_string('say "hello" to ${name}')),
    replaced=Fn.replace(stage, "/[aeiou]/", "_"),
    encoded=Fn.yamlencode({"hosts": hosts, "limits": [1, nodes], "enabled": paused}),
    known=Fn.contains(Fn.keys(owners), stage),
)

app.synth()
