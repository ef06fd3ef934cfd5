// The package `dotenv`.
import { kindAt, parseDotenv, readFile, supply, unsupported } from "twinform";

type Options = { path?: string | string[]; override?: boolean; processEnv?: object };

export const parse = parseDotenv;

export function config({ path = ".env", override = false, processEnv }: Options = {}): object {
  if (processEnv) unsupported("the option processEnv of dotenv");
  const files = [path].flat();
  const present = files.filter((file) => kindAt(file) === "file");
  let parsed = {};
  for (const file of present) {
    parsed = override ? { ...parsed, ...parse(readFile(file)) } : { ...parse(readFile(file)), ...parsed };
  }
  supply(parsed, override);
  return present.length < files.length ? { parsed, error: new Error("there is no such .env file") } : { parsed };
}
