// Packs the built site, with the library's types, as an npm tarball in the folder named. `./dev package` builds it first.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const destination = resolve(process.argv[2] ?? ".");
const manifest = {
  name: "twinform",
  version: /^version = "(.+)"/m.exec(readFileSync("Cargo.toml", "utf8"))?.[1],
  description:
    "Convert Terraform HCL to typed CDK code and back, draw its graph and plan migrations. With a docs widget.",
  license: "MIT OR Apache-2.0",
  type: "module",
  engines: { node: ">=20.16" },
  exports: { ".": { types: "./types/library/index.d.ts", default: "./dist/library.js" }, "./dist/*": "./dist/*" },
};

const folder = mkdtempSync(join(tmpdir(), "twinform-package-"));
try {
  for (const path of ["dist", "LICENSE-MIT", "LICENSE-APACHE"]) cpSync(path, join(folder, path), { recursive: true });
  cpSync("docs/embedding.md", join(folder, "README.md"));
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
  const declare = ["--declaration", "--emitDeclarationOnly", "--skipLibCheck", "--strict", "--module", "nodenext"];
  execFileSync(
    "tsc",
    [...declare, "--rootDir", "assets", "--outDir", join(folder, "types"), "assets/library/index.ts"],
    { stdio: "inherit" },
  );
  execFileSync("npm", ["pack", "--silent", "--pack-destination", destination], { cwd: folder, stdio: "inherit" });
} finally {
  rmSync(folder, { recursive: true });
}
