import * as dotenv from "dotenv";
import { readFileSync } from "fs";
import { globSync } from "glob";
import * as jsYaml from "js-yaml";
import { contentType, lookup } from "mime-types";
import { parse as parseToml } from "smol-toml";
import YAML from "yaml";
import { record } from "./record";

const text = readFileSync("settings.yaml", "utf8");
record(
  ...Object.entries(jsYaml.load(text)),
  ...Object.entries(YAML.parse(text)),
  jsYaml.loadAll("a: 1\n---\n- b\n"),
  YAML.parse(""),
);
record(parseToml(readFileSync("settings.toml", "utf8")));

record(
  ...Object.entries(dotenv.config({ path: "settings.env", quiet: true }).parsed),
  process.env.SHOP_SIZE,
  process.env.STAGE,
);
dotenv.config({ path: "settings.env", override: true, quiet: true });
record(process.env.STAGE, dotenv.parse("A=`b`\nC: d"), Boolean(dotenv.config({ path: "none", quiet: true }).error));

for (const pattern of [
  "**/*",
  "*",
  "**/*.{txt,css}",
  "docs/*.???",
  "docs/**",
  "[c-d]*/*",
  ".hidden/*",
  "index.html",
  "none/*",
]) {
  record(globSync(pattern, { cwd: "site" }).sort());
}
record(globSync("site/**/*", { nodir: true, dot: true, ignore: ["site/docs/**", "**/*.css"] }).sort());

const extensions =
  "css csv gif htm html jpeg jpg json pdf png svg txt webmanifest zip ico js mjs avif eot map md otf ttf wasm webp woff woff2 xml yaml yml";
record(...extensions.split(" ").map((it) => [lookup(`a/b.${it}`), contentType(it)]), lookup(".HTML"), lookup(""));
