// Node's `path`, as it is on Linux and macOS.
import { workingFolder } from "twinform";

export * as posix from "path";

type Parts = { root: string; dir: string; base: string; ext: string; name: string };

export const sep = "/";
export const delimiter = ":";
export const isAbsolute = (path: string): boolean => path.startsWith("/");
export const extname = (path: string): string => parse(path).ext;

export function normalize(path: string): string {
  const body = steps(path).join("/");
  const ending = path.endsWith("/") ? "/" : "";
  if (isAbsolute(path)) return body === "" ? "/" : `/${body}${ending}`;
  return `${body || "."}${ending}`;
}

export function join(...paths: string[]): string {
  return normalize(paths.filter((path) => path.length > 0).join("/"));
}

export function resolve(...paths: string[]): string {
  const whole = paths.reduce((start, path) => (isAbsolute(path) ? path : `${start}/${path}`), workingFolder());
  return `/${steps(whole).join("/")}`;
}

export function relative(from: string, to: string): string {
  const [start, end] = [steps(resolve(from)), steps(resolve(to))];
  let shared = 0;
  while (shared < start.length && start[shared] === end[shared]) shared++;
  return [...start.slice(shared).fill(".."), ...end.slice(shared)].join("/");
}

export function dirname(path: string): string {
  const { dir } = parse(path);
  return dir === "/" && /^\/\/[^/]/.test(path) ? "//" : dir || ".";
}

export function basename(path: string, suffix = ""): string {
  const { base } = parse(path);
  const isCut = suffix !== "" && base.endsWith(suffix) && (base !== suffix || path === suffix);
  return isCut ? base.slice(0, -suffix.length) : base;
}

export function parse(path: string): Parts {
  const root = isAbsolute(path) ? "/" : "";
  const trimmed = path.replace(/\/+$/, "");
  const slash = trimmed.lastIndexOf("/");
  const base = trimmed.slice(slash + 1);
  const dot = base === ".." || base.lastIndexOf(".") < 1 ? base.length : base.lastIndexOf(".");
  return {
    root,
    dir: slash > 0 ? trimmed.slice(0, slash) : root,
    base,
    ext: base.slice(dot),
    name: base.slice(0, dot),
  };
}

export function format({ root = "", dir, base, name = "", ext = "" }: Partial<Parts>): string {
  const file = base || `${name}${ext === "" || ext.startsWith(".") ? "" : "."}${ext}`;
  return !dir || dir === root ? `${root}${file}` : `${dir}/${file}`;
}

function steps(path: string): string[] {
  const kept: string[] = [];
  for (const step of path.split("/")) {
    if (step === ".." && kept.length > 0 && kept.at(-1) !== "..") kept.pop();
    else if (step !== "" && step !== "." && !(step === ".." && isAbsolute(path))) kept.push(step);
  }
  return kept;
}
