// The package `glob`. Its results are sorted as up to release 8; later ones promise no order.
import { resolve } from "path";
import { findFiles, fitsPattern, kindAt, unsupported } from "twinform";

type Options = { cwd?: string; nodir?: boolean; dot?: boolean; absolute?: boolean; ignore?: string | string[] };

export function globSync(patterns: string | string[], options: Options = {}): string[] {
  const { cwd = ".", nodir, dot, absolute, ignore = [], ...others } = options;
  for (const name of Object.keys(others)) unsupported(`the option ${name} of glob`);
  const found = [patterns].flat().flatMap((pattern) => {
    // The releases differ in whether the results start with it too.
    if (pattern.startsWith("./") && !absolute) unsupported("a pattern that starts with ./");
    return findFiles(cwd, pattern, dot);
  });
  const isIgnored = (path: string): boolean =>
    [ignore]
      .flat()
      .some(
        (pattern) => fitsPattern(pattern, path) || (pattern.endsWith("/**") && fitsPattern(pattern.slice(0, -3), path)),
      );
  return [...new Set<string>(found)]
    .filter((path) => path !== "" && !isIgnored(path) && !(nodir && kindAt(resolve(cwd, path)) === "folder"))
    .map((path) => (absolute ? resolve(cwd, path) : path))
    .sort((left, right) => left.localeCompare(right));
}

export async function glob(patterns: string | string[], options?: Options, callback?: unknown): Promise<string[]> {
  if (typeof (callback ?? options) === "function") unsupported("glob with a callback");
  return globSync(patterns, options);
}

export const sync = (glob.sync = globSync);
export const __call__ = glob;
