// String methods, regular expressions, escapes and a tagged template.
import { App, TerraformOutput, TerraformStack } from "cdktn";
import { File } from "./.gen/providers/local/file";
import { LocalProvider } from "./.gen/providers/local/provider";

const IMAGE = /^(?<registry>[\w.-]+\.[a-z]+)\/(?<name>[^:@]+)(?::v?(\d+)\.(\d+))?$/i;

const kebab = (text: string): string =>
  text
    .trim()
    .replace(/([a-z\d])([A-Z])/g, "$1-$2")
    .replace(/[^a-z0-9]+/gi, "-")
    .replace(/^-|-$/g, "")
    .toLowerCase();

const title = (text: string): string => text.replace(/\b\w/g, (letter) => letter.toUpperCase());

function dedent(parts: TemplateStringsArray, ...values: unknown[]): string {
  const text = parts.reduce((all, part, i) => all + String(values[i - 1]) + part);
  const margin = /^ +/m.exec(text)?.[0].length ?? 0;
  return text.replace(new RegExp(`^ {${margin}}`, "gm"), "").trim() + "\n";
}

const app = new App();
const stack = new TerraformStack(app, "units");
new LocalProvider(stack, "local");

const workloads = { " orderAPI v2! ": "registry.example.com/shop/orders:v2.14", "Café Menu": "ghcr.io/shop/menu" };

Object.entries(workloads).forEach(([label, image]) => {
  const match = image.match(IMAGE);
  if (!match?.groups) throw new Error(`cannot parse ${image}`);
  const { registry, name } = match.groups;
  const slug = kebab(label);

  const unit = new File(stack, slug, {
    filename: `units/${slug}.service`,
    content: dedent`
      # ${"=".repeat(12)}
      Description=${title(slug.replaceAll("-", " "))} \u2014 ${match[3] ? `release ${+match[3] * 100 + +match[4]}` : "edge"}
      ExecStart=/usr/bin/podman run \\
        --name ${name.substring(name.lastIndexOf("/") + 1).padEnd(8, "_")} "${image}"
      Environment=PRIVATE=${!/^(ghcr|docker)\.io$/.test(registry)} HOME=$\${HOME}
    `,
  });

  new TerraformOutput(stack, `${slug}-checksum`, { value: `${slug.charAt(0)}${slug[1]}:\t${unit.contentSha1}` });
});

const query = "size=10; colour = deep blue;empty=";
new TerraformOutput(stack, "parsed", {
  value: {
    pairs: [...query.matchAll(/(\w+)\s*=\s*([^;]*)/g)].map((m) => m[1] + "→" + encodeURIComponent(m[2])),
    pieces: query.split(/;\s*/),
    digits: query.match(/\d/g),
    windows: String.raw`C:\units\new`,
    firstOnly: query.replace("=", ":"),
    coerced: `${[1, [2, 3]]} ${null} ${1e21} ${0.1 + 0.2} ${Number("12") + 1} ${"12" + 1}`,
  },
});

app.synth();
