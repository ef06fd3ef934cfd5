// Finds the comments in a configuration. HashiCorp's parser drops them, so this scans the text.
import type { SourceFile } from "../comparison/configuration.ts";

const IN_CODE = /(?<comment>(?:#|\/\/).*|\/\*[^]*?\*\/)|<<-?(?<marker>[\w-]+)\r?\n[^]*?^\s*\k<marker>\r?$|["{}]/gm;
const IN_STRING = /\\.|\$\$\{|%%\{|[$%]\{|"/g;

/** The words of each line of each comment. */
export function authorsComments(files: SourceFile[]): string[] {
  return files
    .flatMap(({ path, text }) => (path.endsWith(".json") ? jsonComments(text) : hclComments(text)))
    .flatMap((comment) => comment.split("\n").map(words))
    .filter((line) => line !== "");
}

/** Punctuation is left out, since each language has some that it must escape in a comment. */
export function words(text: string): string {
  return text.match(/[\p{L}\p{N}]+/gu)?.join(" ") ?? "";
}

function jsonComments(text: string): string[] {
  const comments: string[] = [];
  JSON.parse(text, (key, value: unknown) => {
    if (key === "//" && typeof value === "string") comments.push(value);
    return value;
  });
  return comments;
}

function hclComments(text: string): string[] {
  const comments: string[] = [];
  const open: string[] = [];
  for (let position = 0; ;) {
    const isInString = open.at(-1) === '"';
    const pattern = isInString ? IN_STRING : IN_CODE;
    pattern.lastIndex = position;
    const match = pattern.exec(text);
    if (!match) return comments;
    position = pattern.lastIndex;
    if (match.groups?.comment) comments.push(match.groups.comment);
    else if (match[0] === (isInString ? '"' : "}")) open.pop();
    else if (['"', "{", "${", "%{"].includes(match[0])) open.push(match[0]);
  }
}
