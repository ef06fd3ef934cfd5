import assert from "node:assert";
import { createHash } from "crypto";
import * as fs from "node:fs";
import { EOL } from "os";
import path, { join, posix } from "path";
import { fileURLToPath } from "url";
import { fails, record } from "./record";
import settings from "./settings.json";

for (const it of [
  "",
  ".",
  "..",
  "/",
  "//a",
  "a",
  "a/",
  "/a/b.tar.gz",
  "a//b/../c/",
  "../../x",
  "/../x",
  ".env",
  "a/.b.c",
  "a.",
  "./a/./b",
  "a/..",
  "a/b//",
  "a//b",
]) {
  record([
    it,
    path.normalize(it),
    path.dirname(it),
    path.basename(it),
    path.extname(it),
    path.parse(it),
    path.isAbsolute(it),
    join("x", it),
    path.resolve("/r/s", it),
  ]);
}
record(
  join(),
  join("", ""),
  posix.join("a", "..", "b"),
  path.sep,
  path.basename("a/b.ts", ".ts"),
  path.basename("a/.ts", ".ts"),
  path.format({ dir: "a", name: "b", ext: "c" }),
  path.format(path.parse("/x.y")),
);
record(
  path.relative("/a/b/c", "/a/d"),
  path.relative("a", "a"),
  path.relative("/", "/a"),
  path.relative(__dirname, path.resolve("site/css")),
  process.cwd() === __dirname,
  EOL,
);

const admins = fs.readFileSync(join(__dirname, "admins.txt"));
record(
  admins.length,
  admins.toString(),
  admins.toString("base64"),
  admins.subarray(0, 3).toString("hex"),
  admins[0],
  `${admins}`,
  fs.readFileSync("admins.txt", { encoding: "utf-8" }).split("\n"),
);
record(settings, require("./settings.json").region, JSON.parse(fs.readFileSync("settings.json")));
record(
  fs.existsSync("site"),
  fs.existsSync("none"),
  fs.existsSync(""),
  fs.readdirSync("site"),
  fs.statSync("site").isDirectory(),
  fs.statSync("admins.txt").size,
  fs.statSync("none", { throwIfNoEntry: false }),
);
const walk = (folder: string): string[] =>
  fs
    .readdirSync(folder, { withFileTypes: true })
    .flatMap((it) => (it.isDirectory() ? walk(join(folder, it.name)) : join(folder, it.name)));
record(walk("site"));
try {
  fs.readFileSync("none");
} catch (error) {
  record(error.code);
}

fs.mkdirSync("build/empty", { recursive: true });
fs.writeFileSync("build/a.txt", "one");
fs.appendFileSync("build/a.txt", Buffer.from("dHdv", "base64"));
fs.cpSync("site", "build/site", { recursive: true });
fs.copyFileSync("admins.txt", "build/b.txt");
fs.rmSync("build/site/docs", { recursive: true });
fs.rmSync("site/css", { recursive: true, force: true });
record(
  fs.readFileSync("build/a.txt", "utf8"),
  fs.readdirSync("build"),
  fs.readdirSync("build/empty"),
  walk("build"),
  fs.readdirSync("site"),
  fs.existsSync("site/css/main.css"),
);
fails(() => fs.writeFileSync("none/a.txt", ""));
fails(() => fs.mkdirSync("build"));

record(
  ["md5", "sha1", "sha256", "sha512"].map((name) => createHash(name).update("é").update(admins).digest("hex")),
  createHash("sha256").update("a").digest("base64url"),
  createHash("md5").digest().length,
);
record(
  Buffer.from("é").toString("base64"),
  Buffer.from("6869", "hex").toString(),
  Buffer.byteLength("é"),
  Buffer.concat([Buffer.from([104]), Buffer.from("i")]).toString(),
  Buffer.isBuffer(admins),
);

const address = new URL("https://api.example.com:8443/v1/items?limit=5#top");
record(
  address.hostname,
  address.host,
  address.port,
  address.pathname,
  address.search,
  address.origin,
  `${new URL("https://example.com:443")}`,
  new URL("../x/", address).href,
  fileURLToPath(new URL(".", "file:///a/b.ts")),
);

assert(true);
assert.strictEqual(1, 1);
try {
  assert.ok(0, "must be set");
} catch (error) {
  record(error.message);
}
console.error();
record(
  process.env.STAGE,
  process.env["UNSET"],
  "STAGE" in process.env,
  "UNSET" in process.env,
  Number(process.env.REPLICAS) + 1,
  process.argv.slice(2),
);
process.env.ADDED = 1;
delete process.env.STAGE;
const { ADDED, STAGE = "gone" } = process.env;
record(ADDED, STAGE);
