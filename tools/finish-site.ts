// Packs the WebAssembly modules. A release also gets its content security policy and its service worker. Trunk runs this.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { buildSync } from "esbuild";

import { FIRST_LOAD, FULL_WORKER } from "./first-load.ts";

const SERVICE_WORKER = "service-worker.js";

const site = process.argv[2];
if (!site) throw new Error("Name the folder of the built site.");
const isRelease = process.env["TRUNK_PROFILE"] === "release";
pack(site, "page", "4MiB");
pack(site, "worker", "16MiB");
pack(site, "python", "4MiB");
// While `./dev serve` reloads the page on every change, a cache or a policy would be in its way.
if (!process.env["TWINFORM_SERVING"]) {
  addPolicy(join(site, "index.html"));
  addServiceWorker(site);
}
if (isRelease) reportSize(site);

/** The dictionary is about as large as the module. A larger one would only take more memory to unpack. */
function pack(site: string, name: string, dictionary: string): void {
  const [module, script] = [join(site, `${name}.wasm`), join(site, `${name}.js`)];
  renameSync(join(site, `${name}_bg.wasm`), module);
  const settings = isRelease ? `preset=6e,nice=96,pb=0,dict=${dictionary}` : "preset=0";
  execFileSync("xz", ["--check=crc32", "--threads=1", `--lzma2=${settings}`, module]);
  buildSync({ entryPoints: [script], outdir: site, allowOverwrite: true, minify: true, format: "esm" });
}

function addPolicy(file: string): void {
  const page = readFileSync(file, "utf8").replace(/<meta http-equiv="Content-Security-Policy"[^>]*>/, "");
  const policy = [
    "default-src 'none'",
    "script-src 'self' 'wasm-unsafe-eval'",
    // CodeMirror writes its own style sheet. Nothing that a style could load is allowed.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' blob: data:",
    "connect-src 'self'",
    "worker-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const tag = `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}" />`;
  writeFileSync(file, page.replace(/<meta charset[^>]*>/, `$&${tag}`));
}

function addServiceWorker(site: string): void {
  const paths = readdirSync(site, { recursive: true, encoding: "utf8" }).sort();
  const served = paths.filter((path) => path !== SERVICE_WORKER && statSync(join(site, path)).isFile());
  const files = Object.fromEntries(
    served.map((path) => [path === "index.html" ? "./" : `./${path}`, digest(readFileSync(join(site, path)))]),
  );
  buildSync({
    entryPoints: ["assets/offline/service-worker.ts"],
    outfile: join(site, SERVICE_WORKER),
    define: { RELEASE: JSON.stringify({ name: digest(JSON.stringify(files)), files }) },
    bundle: true,
    minify: true,
  });
}

function reportSize(site: string): void {
  const size = (path: string): number => gzipSync(readFileSync(join(site, path))).length;
  const megabytes = (paths: string[]): string => (paths.map(size).reduce((sum, one) => sum + one) / 1e6).toFixed(3);
  console.log(`${megabytes(FIRST_LOAD)} MB, gzipped, are loaded until the first AWS conversion shows`);
  console.log(`${megabytes(FULL_WORKER)} MB follow for the full worker`);
  console.log(`${megabytes(["python.wasm.xz"])} MB follow when there is Python to read`);
  console.log(`${(size("widget.js") / 1e3).toFixed(1)} kB, gzipped, are loaded until a widget nears the viewport`);
}

function digest(content: string | Buffer): string {
  return `sha256-${createHash("sha256").update(content).digest("base64")}`;
}
