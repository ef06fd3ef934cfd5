// Code in a snippet. All of its lines are in the document, so that the browser can print them and find text in them.

import { highlightingFor, language as languageFacet } from "@codemirror/language";
import { EditorState, StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { highlightCode } from "@lezer/highlight";

import { Editor } from "../editor/editor.ts";
import { reading } from "../editor/extensions.ts";
import { type Language, languages } from "../editor/languages.ts";
import { make } from "./elements.ts";

/** Plain elements, in the editor's colours. */
export function listingOf(text: string, language: Language, label: string): HTMLElement {
  const state = EditorState.create({ extensions: [reading, languages[language]] });
  const tree = state.facet(languageFacet)?.parser.parse(text);
  const code = make("code", {});
  let line = code.appendChild(make("span", { className: "line" }));
  const add = (piece: string, className: string): void =>
    line.append(className ? make("span", { className }, piece) : piece);
  const endLine = (): void => {
    line.append("\n");
    line = code.appendChild(make("span", { className: "line" }));
  };
  if (tree) highlightCode(text, tree, { style: (tags) => highlightingFor(state, tags) }, add, endLine);
  return make("pre", { className: "listing", tabIndex: 0, role: "group", ariaLabel: label }, code);
}

/** `box` must be in its shadow root already, which is where CodeMirror puts its styles. */
export function editorIn(box: HTMLElement, text: string, label: string, onEdit: (text: string) => void): Editor {
  const editor = new Editor(box, true, (_, edited) => onEdit(edited));
  editor.show(0, label, "hcl", text);
  const view = EditorView.findFromDOM(box);
  if (view) {
    // To show its caret, CodeMirror scrolls the whole page. That is right only while the reader types.
    view.dispatch({ effects: StateEffect.appendConfig.of(EditorView.scrollHandler.of(() => !view.hasFocus)) });
    // It draws only the lines in view, except while it prints, and has no setting for that.
    Object.defineProperty(Reflect.get(view, "viewState"), "printing", { get: () => true, set: () => {} });
  }
  return editor;
}
