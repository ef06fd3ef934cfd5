// Completion and hover, from what the core suggests for a place.

import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletionIndex,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { language } from "@codemirror/language";
import { type Extension, Prec } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { hclLanguage } from "codemirror-lang-hcl";

interface Suggestion {
  name: string;
  detail: string;
  is_required: boolean;
}

/** Gets the text before the caret. */
export type Suggest = (before: string) => Promise<Suggestion[]>;

const NAME = /[\p{L}\p{N}_-]*/u;

export function completion(suggest: Suggest): Extension {
  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    const word = context.matchBefore(NAME);
    const from = word?.from ?? context.pos;
    // A number is complete as it is, and Enter after it must not pick a name.
    const isAsked = /^\p{L}/u.test(word?.text ?? "") || context.matchBefore(/[\w\]]\./) !== null;
    if (context.state.facet(language) !== hclLanguage || (!isAsked && !context.explicit)) return null;
    const suggestions = await suggest(context.state.sliceDoc(0, context.pos));
    const options = suggestions.map(({ name, detail, is_required }) => ({ label: name, detail, boost: +is_required }));
    return { from, options, validFor: /^[\p{L}\p{N}_-]*$/u };
  }

  async function explain({ state }: EditorView, position: number): Promise<Tooltip | null> {
    const line = state.doc.lineAt(position);
    const column = position - line.from;
    const words = [...line.text.matchAll(new RegExp(NAME, "gu"))];
    const word = words.find(({ 0: text, index }) => text && index <= column && column <= index + text.length);
    if (!word || state.facet(language) !== hclLanguage) return null;
    const pos = line.from + word.index;
    const found = (await suggest(state.sliceDoc(0, pos))).find(({ name }) => name === word[0]);
    if (!found) return null;
    const dom = Object.assign(document.createElement("p"), { className: "hover-note" });
    dom.textContent = `${found.name}: ${found.detail}`;
    return { pos, end: pos + found.name.length, above: true, create: () => ({ dom }) };
  }

  // Nothing is selected at first, so Enter stays a line break until an arrow key picks a name. Tab takes the best.
  return [
    autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
    acceptOnTab,
    hoverTooltip(explain),
  ];
}

const acceptOnTab = Prec.high(
  keymap.of([
    {
      key: "Tab",
      run(view: EditorView): boolean {
        if (selectedCompletionIndex(view.state) === null) moveCompletionSelection(true)(view);
        return acceptCompletion(view);
      },
    },
  ]),
);
