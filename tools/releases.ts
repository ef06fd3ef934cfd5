// Adds releases of the prebuilt packages to assets/cdk/releases.txt. Known ones are kept, since a registry's cache may
// serve only some. Each argument is one of these:
//   @cdktn/provider-aws         every release whose package.json names its provider
//   @cdktf/provider-aws@1.0.1   one early release, which is downloaded, since only its code tells
//   FOLDER                      every tag in a clone of a package's repository
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const TABLE = "assets/cdk/releases.txt";
const HEADER = `# Which provider each release of a prebuilt package is made from. "./dev releases" adds to it.
# A package and its provider's source, and below them runs of releases: FIRST[-LAST]=PROVIDER.
# The PyPI package has the same releases. "2.0.0+" is that version or a later one with the same major version.
`;
const RELEASE = /^\d+\.\d+\.\d+$/;
const WIDTH = 120;

interface Provider {
  source: string;
  version: string;
}

interface Manifest {
  name?: string;
  cdktf?: { provider?: { name: string; version: string } };
}

interface Package {
  /** For a package with no known release. */
  source: string;
  releases: Map<string, Provider>;
}

const packages = readTable();
for (const origin of process.argv.slice(2)) {
  if (existsSync(origin)) addTags(origin);
  else if (origin.lastIndexOf("@") > 0) addEarly(origin);
  else addPublished(origin);
}
const names = [...packages.keys()].sort();
writeFileSync(TABLE, HEADER + names.map(describe).join(""));

function readTable(): Map<string, Package> {
  const table = new Map<string, Package>();
  for (const section of readFileSync(TABLE, "utf8")
    .split(/^(?=@)/m)
    .slice(1)) {
    const [name = "", source = "", ...runs] = section.trim().split(/\s+/);
    const releases = table.get(name)?.releases ?? new Map<string, Provider>();
    for (const run of runs) {
      const [ends = "", version = ""] = run.split("=");
      for (const release of ends.split("-")) releases.set(release, { source, version });
    }
    table.set(name, { source, releases });
  }
  return table;
}

function add(name: string, release: string, { source, version }: Provider): void {
  // A package is built as 0.0.0, and one was published so by mistake.
  if (!RELEASE.test(release) || release === "0.0.0" || !RELEASE.test(version.replace("+", ""))) return;
  const short = source.replace("registry.terraform.io/", "");
  const whole = short.includes("/") ? short : `hashicorp/${short}`;
  const known = packages.get(name) ?? { source: whole, releases: new Map<string, Provider>() };
  const spelled = known.source.toLowerCase() === whole.toLowerCase() ? known.source : whole;
  known.releases.set(release, { source: spelled, version });
  packages.set(name, known);
}

function addPublished(name: string): void {
  const fields = ["version", "cdktf.provider"];
  const printed = execFileSync("npm", ["view", `${name}@>=0`, ...fields, "--json"], { maxBuffer: 2 ** 26 });
  const rows = [JSON.parse(String(printed))].flat() as { version: string; "cdktf.provider"?: Provider & Manifest }[];
  for (const { version, "cdktf.provider": provider } of rows) {
    if (provider?.name !== undefined) add(name, version, { source: provider.name, version: provider.version });
  }
}

function addEarly(release: string): void {
  const [name, version] = [release.slice(0, release.lastIndexOf("@")), release.slice(release.lastIndexOf("@") + 1)];
  const cwd = mkdtempSync(join(tmpdir(), "twinform-release-"));
  try {
    const file = String(execFileSync("npm", ["pack", "--silent", release], { cwd })).trim();
    const unpack = ["-xzOf", file, "--wildcards", "package/lib/*provider.js"];
    const code = String(execFileSync("tar", unpack, { cwd, maxBuffer: 2 ** 28 }));
    const field = (key: string): string | undefined => new RegExp(`${key}: '(.*)'`).exec(code)?.[1];
    const source = field("terraformProviderSource") ?? field("providerName") ?? "";
    add(name, version, {
      source,
      version: field("providerVersion") ?? lowest(field("providerVersionConstraint") ?? ""),
    });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

function addTags(repository: string): void {
  const git = (args: string[], input = ""): Buffer =>
    execFileSync("git", ["-C", repository, ...args], { input, maxBuffer: 2 ** 28 });
  const tags = String(git(["tag", "--list", "v*"])).match(/\S+/g) ?? [];
  const files = (name: string): unknown[] => {
    let rest = git(["cat-file", "--batch"], tags.map((tag) => `${tag}:${name}\n`).join(""));
    return tags.map(() => {
      const start = rest.indexOf("\n") + 1;
      const size = Number(rest.toString("utf8", 0, start).split(" ")[2] ?? -1);
      const text = size < 0 ? "{}" : rest.toString("utf8", start, start + size);
      rest = rest.subarray(start + size + 1);
      return JSON.parse(text) as unknown;
    });
  };
  const manifests = files("package.json") as Manifest[];
  const settings = files("cdktf.json") as { terraformProviders?: string[] }[];
  for (const [index, tag] of tags.entries()) {
    const { name = "", cdktf } = manifests[index] ?? {};
    const [source = "", constraint = ""] = settings[index]?.terraformProviders?.[0]?.split("@") ?? [];
    const version = cdktf?.provider?.version ?? lowest(constraint);
    if (/^@cdkt[fn]\/provider-/.test(name) && source !== "") add(name, tag.slice(1), { source, version });
  }
}

/** Early releases state only a constraint, such as `~> 2.0`. */
function lowest(constraint: string): string {
  const [, major, minor, patch = "0"] = /^~>\s*(\d+)\.(\d+)(?:\.(\d+))?$/.exec(constraint) ?? [];
  return major === undefined ? constraint : `${[major, minor, patch].join(".")}+`;
}

/** A section for each source that the package has had. */
function describe(name: string): string {
  const { source, releases } = packages.get(name) ?? { source: "", releases: new Map<string, Provider>() };
  const sorted = [...releases].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const runs: (Provider & { first: string; last: string })[] = [];
  for (const [release, provider] of sorted) {
    const run = runs.at(-1);
    if (run?.source === provider.source && run.version === provider.version) run.last = release;
    else runs.push({ ...provider, first: release, last: release });
  }
  const lines = runs.length === 0 ? [`${name} ${source}`] : [];
  for (const [index, run] of runs.entries()) {
    const word = `${run.first}${run.last === run.first ? "" : `-${run.last}`}=${run.version}`;
    if (run.source !== runs[index - 1]?.source) lines.push(`${name} ${run.source}`, " ");
    const line = lines.pop() ?? "";
    lines.push(...(line.length + word.length < WIDTH ? [`${line} ${word}`] : [line, `  ${word}`]));
  }
  return `${lines.join("\n")}\n`;
}
