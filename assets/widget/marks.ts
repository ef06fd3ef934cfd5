// How a page marks the code blocks that get tabs.

export const TAG = "twinform-snippet";

/** This attribute is on each snippet that the widget itself has put before a code block. */
export const AUTOMATIC = "data-auto";

const LANGUAGE = ["hcl", "terraform", "tf"]
  .map((name) => `.language-${name},.highlight-${name},[data-language=${name}],[data-lang=${name}]`)
  .join();
const LEFT_ALONE = `${TAG},pre,[data-twinform=off],[contenteditable]`;

/** Generators name the language on the code, on its `pre`, or on a box around both. */
export const HCL_BLOCKS = `pre:is(${LANGUAGE},:is(${LANGUAGE}) *,:has(${LANGUAGE})):not([data-twinform=off],:is(${LEFT_ALONE}) *)`;

/** The script's parameters and `data-` attributes. */
export type Options = Record<string, string | undefined>;

export function isOn(setting: string | undefined): boolean {
  return setting !== undefined && setting !== "false";
}
