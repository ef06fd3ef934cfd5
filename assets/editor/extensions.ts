// What the editors can do. How they look is in assets/styles/editor.css.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";

const colouring = tagHighlighter([
  { tag: [tags.keyword, tags.typeName], class: "syntax-keyword" },
  { tag: tags.string, class: "syntax-string" },
  { tag: [tags.number, tags.bool, tags.null], class: "syntax-constant" },
  { tag: [tags.labelName, tags.className], class: "syntax-name" },
  { tag: tags.comment, class: "syntax-comment" },
  { tag: [tags.punctuation, tags.operator], class: "syntax-punctuation" },
]);

const common: Extension = [
  lineNumbers(),
  highlightSpecialChars(),
  drawSelection(),
  syntaxHighlighting(colouring),
  search({ top: true }),
  keymap.of([...defaultKeymap, ...searchKeymap]),
];

// CodeMirror reads such an insertion back from the page, and in a long file it misreads the lines that it has not drawn.
const insertingLines = EditorView.domEventHandlers({
  beforeinput: ({ inputType, data, cancelable }: InputEvent, view: EditorView): boolean => {
    if (inputType !== "insertText" || !cancelable || !data?.includes("\n")) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.paste", scrollIntoView: true });
    return true;
  },
});

export const editing: Extension = [
  insertingLines,
  history(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  placeholder("Type or paste HCL, TypeScript, Python or cdk.tf.json, or drop files here."),
  keymap.of([...closeBracketsKeymap, ...historyKeymap, indentWithTab]),
  common,
];

// Read-only but not uneditable: the caret stays, so that the keyboard can select.
export const reading: Extension = [
  EditorState.readOnly.of(true),
  EditorView.contentAttributes.of({ inputmode: "none" }),
  common,
];
