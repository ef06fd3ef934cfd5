// The grammars. The page loads this when it first shows Python or JSON.

import { typescriptLanguage } from "@codemirror/lang-javascript";
import { jsonLanguage } from "@codemirror/lang-json";
import { pythonLanguage } from "@codemirror/lang-python";
import type { Extension } from "@codemirror/state";
import { hclLanguage } from "codemirror-lang-hcl";

import type { Target } from "../library/api.ts";

/** The type checker asks for a grammar for each target of the core. */
export type Language = Target;

export const languages: Record<Language, Extension> = {
  hcl: hclLanguage,
  json: jsonLanguage,
  python: pythonLanguage,
  typescript: typescriptLanguage,
};
