# f-strings, format, %, Template, string methods and regular expressions.
import re
import textwrap
from string import Template

from cdktn import App, TerraformOutput, TerraformStack
from cdktn_provider_local.file import File
from cdktn_provider_local.provider import LocalProvider

IMAGE = re.compile(r"^(?P<registry>[\w.-]+\.[a-z]+)/(?P<name>[^:@]+)(?::v?(\d+)\.(\d+))?$", re.IGNORECASE)
HEADER = "# {title:=^30}\n# {0} of {1}, {{generated}}\n"
COMMAND = Template("podman run --name ${name}_1 $image --home $$HOME")


def kebab(text: str) -> str:
    spaced = re.sub(r"([a-z\d])([A-Z])", r"\1-\2", text.strip())
    return re.sub("[^a-z0-9]+", "-", spaced.lower()).strip("-")


app = App()
stack = TerraformStack(app, "units")
LocalProvider(stack, "local")

workloads = {" orderAPI v2! ": "registry.example.com/shop/orders:v2.14", "Café Menu": "ghcr.io/shop/menu"}

for position, (label, image) in enumerate(workloads.items(), 1):
    found = IMAGE.match(image)
    assert found is not None, f"cannot parse {image}"
    slug = kebab(label)
    major, minor = found.group(3, 4)
    release = "%d.%03d" % (int(major), int(minor)) if major else "edge"  # noqa: UP031 - older code formats this way

    body = textwrap.dedent(f"""\
        [Service]
        Description={slug.replace("-", " ").title()} \N{EM DASH} {release}
        ExecStart={COMMAND.substitute(name=found["name"].rsplit("/", 1)[-1], image=image)}
          Environment=PUBLIC={found.group("registry").startswith(("ghcr.", "docker."))} USER=$${{USER}}
        """)
    unit = File(
        stack,
        slug,
        filename=f"units/{position:02d}-{slug}.service",
        content=HEADER.format(position, len(workloads), title=f" {slug} ") + body,
    )
    TerraformOutput(stack, f"{slug}_checksum", value=f"{slug[:5].capitalize():<8}|{unit.content_sha1}")

query, budget = "size=10; colour = deep blue;empty=", 1234567.891
TerraformOutput(
    stack,
    "parsed",
    value={
        "pairs": dict(re.findall(r"(\w+)\s*=\s*([^;]*)", query)),
        "pieces": re.split(r";\s*", query),
        "doubled": re.sub(r"\d+", lambda number: str(int(number.group()) * 2), query, count=1),
        "words": query.split(),
        "lines": textwrap.indent(body, "> ").splitlines()[:2],
        "numbers": f"{budget:,.2f} {0.256:.1%} {255:#x} {5:03b} {7:+} {1e21} {0.1 + 0.2} {position=}",
        "shown": f"{None} {[1, 'two', (3,)]} { {'on': True} } {query[:4]!r}",
        "tests": [query.find("?"), query.count("="), "42".isdigit(), query.endswith("="), "x".rjust(3, ".")],
        "windows": r"C:\units\new" "\t" "end",
    },
)

app.synth()
