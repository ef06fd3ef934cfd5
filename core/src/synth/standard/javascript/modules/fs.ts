// Node's `fs`. What is written is seen only by the program itself and by its assets.
import { dirname, join } from "path";
import { copyFiles, kindAt, listFolder, makeFolder, missing, readFile, removeFiles } from "twinform";
import { unknown, unsupported, writeFile } from "twinform";
import { fileURLToPath } from "url";

type Path = string | URL;
type Encoding = BufferEncoding | { encoding?: BufferEncoding; flag?: string; mode?: number };

class Stats {
  constructor(protected place: string) {}

  isFile = (): boolean => kindAt(this.place) === "file";
  isDirectory = (): boolean => kindAt(this.place) === "folder";

  get size(): number {
    return this.isFile() ? readFile(this.place).length : unsupported("the size of a folder");
  }

  get mtime(): unknown {
    return unknown("stat().mtime");
  }
}

class Dirent extends Stats {
  constructor(
    public parentPath: string,
    public name: string,
  ) {
    super(join(parentPath, name));
  }
}

const place = (path: Path): string => (path instanceof URL ? fileURLToPath(path) : path);
const existing = (path: Path): string => (existsSync(path) ? place(path) : missing(place(path)));
const encodingIn = (options?: Encoding): BufferEncoding | undefined =>
  typeof options === "string" ? options : options?.encoding;

export const existsSync = (path?: Path): boolean => path !== undefined && kindAt(place(path)) !== undefined;
export const accessSync = (path: Path): void => void existing(path);
export const copyFileSync = (from: Path, to: Path): void => writeFile(place(to), readFile(place(from)));
export const unlinkSync = (path: Path): void => removeFiles(place(path));

export function readFileSync(path: Path, options?: Encoding): string | Buffer {
  const [bytes, encoding] = [readFile(place(path)), encodingIn(options)];
  return encoding ? bytes.toString(encoding) : bytes;
}

export function statSync(path: Path, { throwIfNoEntry = true } = {}): Stats | undefined {
  return throwIfNoEntry || existsSync(path) ? new Stats(existing(path)) : undefined;
}

export const lstatSync = statSync;

export function readdirSync(path: Path, options?: { withFileTypes?: boolean; recursive?: boolean }): unknown[] {
  // The releases of Node differ in the order of the walk.
  if (options?.recursive) unsupported("a recursive readdir");
  const names: string[] = listFolder(place(path));
  return options?.withFileTypes ? names.map((name) => new Dirent(place(path), name)) : names;
}

export function writeFileSync(path: Path, data: string | Buffer, options?: Encoding): void {
  if (options?.flag || options?.mode) unsupported("a flag or a mode of a file that is written");
  writeFile(place(path), Buffer.from(data, encodingIn(options)));
}

export function appendFileSync(path: Path, data: string | Buffer, options?: Encoding): void {
  const before = existsSync(path) ? [readFile(place(path))] : [];
  writeFile(place(path), Buffer.concat([...before, Buffer.from(data, encodingIn(options))]));
}

export function mkdirSync(path: Path, options?: { recursive?: boolean }): void {
  if (!options?.recursive) {
    if (existsSync(path)) throw Object.assign(new Error(`${place(path)} exists already`), { code: "EEXIST" });
    existing(dirname(place(path)));
  }
  makeFolder(place(path));
}

export function cpSync(from: Path, to: Path, options?: { filter?: unknown; force?: boolean }): void {
  if (options?.filter || options?.force === false) unsupported("this option of cp");
  copyFiles(place(from), place(to));
}

export function rmSync(path: Path, options?: { force?: boolean }): void {
  if (!options?.force || existsSync(path)) removeFiles(place(path));
}

export const promises = Object.fromEntries(
  Object.entries({
    access: accessSync,
    appendFile: appendFileSync,
    copyFile: copyFileSync,
    cp: cpSync,
    mkdir: mkdirSync,
    readFile: readFileSync,
    readdir: readdirSync,
    rm: rmSync,
    stat: statSync,
    unlink: unlinkSync,
    writeFile: writeFileSync,
  }).map(([name, run]) => [name, async (...given: unknown[]) => run(...given)]),
);
