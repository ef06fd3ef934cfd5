// Builds the sites in fixtures/sites/ with their real generators, and with the lines that the manual gives for each.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

import { ROOT, TOOLS } from "../conformance/harness/folders.ts";
import { address, host } from "./serving.ts";

/** The heading in the manual, and the command that writes the site to `built`. */
const GENERATORS: Record<string, [string, string]> = {
  docusaurus: ["Docusaurus", "docusaurus build --no-minify --out-dir built"],
  vitepress: ["VitePress", "vitepress build --outDir built"],
  starlight: ["Starlight", "astro build --outDir built"],
  mkdocs: ["MkDocs Material", "mkdocs build --site-dir built"],
  sphinx: ["Sphinx", "sphinx-build --fail-on-warning . built"],
  hugo: ["Hugo", "hugo --destination built"],
  mdbook: ["mdBook", "mdbook build --dest-dir built"],
};
const PLACEHOLDER = /^.*The lines from the manual go here.*$/m;
const OFFLINE = { ASTRO_TELEMETRY_DISABLED: "1", ASTRO_DISABLE_UPDATE_CHECK: "true", NO_UPDATE_NOTIFIER: "1" };

/** The site's address. The addresses in it are made up, so that a build can be kept; the host puts in the real ones. */
export async function serveSite(name: string): Promise<string> {
  const site: string = await host(build(name), (text) =>
    text
      .replaceAll("https://example.com/twinform/", address)
      .replaceAll("https://docs.example.com", new URL(site).origin),
  );
  return site;
}

/** The site lies in the generator's own folder, so it finds its packages there, and goes when they are replaced. */
function build(name: string): string {
  const [heading, command] = GENERATORS[name] ?? assert.fail(`There is no generator ${name}.`);
  const files = sourceOf(name, heading);
  const digest = createHash("sha256")
    .update(JSON.stringify([command, files]))
    .digest("hex");
  const folder = join(TOOLS, name, "site");
  const stamp = join(folder, `.built-${digest}`);
  if (!existsSync(stamp)) {
    rmSync(folder, { recursive: true, force: true });
    for (const [path, text] of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    const [program = "", ...options] = command.split(" ");
    const PATH = [join(TOOLS, name, "node_modules/.bin"), join(TOOLS, name, "bin"), process.env["PATH"]].join(":");
    execFileSync(program, options, {
      cwd: folder,
      env: { ...process.env, ...OFFLINE, PATH },
      encoding: "utf8",
      stdio: "pipe",
    });
    writeFileSync(stamp, "");
  }
  return join(folder, "built");
}

function sourceOf(name: string, heading: string): [string, string][] {
  const manual = readFileSync(join(ROOT, "docs/embedding.md"), "utf8");
  const lines = new RegExp(`^#### ${heading}$.*?^\`\`\`\\w+\\n(.*?)\\n\`\`\``, "ms").exec(manual)?.[1];
  assert.ok(lines, `The manual has no lines for ${heading}.`);
  const top = join(import.meta.dirname, "fixtures/sites", name);
  return readdirSync(top, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
    .map((file) => [relative(top, file), readFileSync(file, "utf8").replace(PLACEHOLDER, () => lines)]);
}
