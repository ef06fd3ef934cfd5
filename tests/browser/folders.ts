// Folders on disk, for the page to open and for what it downloads.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { after } from "node:test";

import type { Download } from "playwright-core";

import { TWINFORM } from "../conformance/harness/folders.ts";

/** Each file's bytes, by its path in the folder. */
export type Tree = Record<string, Buffer>;

const scratch = mkdtempSync(join(tmpdir(), "twinform-"));
after(() => rmSync(scratch, { recursive: true }));

export function makeFolder(name: string, files: Record<string, string | Buffer>): string {
  const folder = join(emptyFolder(), name);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** The files in the zip's top folder, which is named like the zip. */
export async function unzip(download: Download): Promise<Tree> {
  const folder = emptyFolder();
  execFileSync("unzip", ["-q", await download.path(), "-d", folder]);
  return readTree(join(folder, download.suggestedFilename().replace(/\.zip$/, "")));
}

export function convertOnCommandLine(module: string, ...options: string[]): Tree {
  const folder = emptyFolder();
  execFileSync(TWINFORM, ["convert", module, "--out", folder, ...options], { stdio: "pipe" });
  return readTree(folder);
}

export function emptyFolder(): string {
  return mkdtempSync(join(scratch, "folder-"));
}

function readTree(folder: string): Tree {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((file) => join(file.parentPath, file.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path)]));
}
