// CodeMirror, as web/src/page/editor.rs and the widget see it.

import { isolateHistory } from "@codemirror/commands";
import { typescriptLanguage } from "@codemirror/lang-javascript";
import { setDiagnostics } from "@codemirror/lint";
import {
  type ChangeSpec,
  Compartment,
  EditorSelection,
  EditorState,
  type Extension,
  type StateEffect,
  type Transaction,
} from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { hclLanguage } from "codemirror-lang-hcl";

import { type Suggest, completion } from "./completion.ts";
import { editing, reading } from "./extensions.ts";
import type { Language } from "./languages.ts";
import { highlightLines, highlightedLines } from "./highlighting.ts";
import { offsetOf, type Position, type Problem, toDiagnostics } from "./positions.ts";

/** `removed` counts the characters that the edit took away or had selected. */
type EditListener = (key: number, text: string, removed: number, lengthBefore: number) => void;
type MoveListener = (line: number) => void;

interface Document {
  readonly key: number;
  /** CodeMirror forgets line endings, but inside a heredoc they are part of the value. */
  readonly lineEnding: string;
  state: EditorState;
  scroll?: StateEffect<unknown>;
}

/** The grammars of the first view. The others are loaded when they are first needed. */
let grammars: Partial<Record<Language, Extension>> = { hcl: hclLanguage, typescript: typescriptLanguage };

/** Shows one document at a time, and remembers the others. */
export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;
  /** What changes when a file is renamed. */
  readonly #identity = new Compartment();
  /** The documents of closed files are kept, because closing can be undone. */
  readonly #documents = new Map<number, Document>();
  #shown: Document | undefined;
  #look: { label: string; language: Language } = { label: "", language: "hcl" };
  #scrollKey: string | undefined;

  constructor(parent: Element, isEditable: boolean, onEdit?: EditListener, onMove?: MoveListener, suggest?: Suggest) {
    const reportMove = EditorView.updateListener.of(({ state, transactions }: ViewUpdate): void => {
      const hasMoved = transactions.some((transaction) => transaction.isUserEvent("select"));
      if (hasMoved) onMove?.(state.doc.lineAt(state.selection.main.head).number);
    });
    // An edit is reported before CodeMirror parses and draws it, so that the worker can convert it meanwhile.
    const dispatchTransactions = (transactions: readonly Transaction[], view: EditorView): void => {
      for (const transaction of transactions) {
        if (!transaction.docChanged || !isEditable || !this.#shown) continue;
        const { newDoc, startState } = transaction;
        const text = newDoc.sliceString(0, newDoc.length, this.#shown.lineEnding);
        onEdit?.(this.#shown.key, text, removedBy(transaction), startState.doc.length);
      }
      view.update(transactions);
    };
    const abilities = isEditable ? [editing, suggest ? completion(suggest) : []] : reading;
    this.#extensions = [abilities, reportMove, highlightedLines, this.#identity.of([])];
    this.#view = new EditorView({ parent, dispatchTransactions });
  }

  show(key: number, label: string, language: Language, text: string): void {
    if (this.#shown?.key !== key) this.#switchTo(this.#documents.get(key) ?? this.#create(key, text));
    this.#look = { label, language };
    this.#applyLook();
    if (language in grammars) return;
    // Without its grammar, a text only has no colours.
    import("./languages.ts").then(
      ({ languages }): void => {
        grammars = languages;
        this.#applyLook();
      },
      (): void => {},
    );
  }

  /** Changes only the part that differs, so that the selection and the scroll position hold. */
  replaceText(text: string): void {
    this.#view.dispatch({ changes: difference(this.#view.state.doc.toString(), text, 0) });
  }

  /** Applies formatting line by line, so that the caret keeps its position. */
  applyFormatting(old: string, text: string): void {
    const { state } = this.#view;
    if (!state.doc.eq(state.toText(old))) return;
    const changes = [...state.toText(text).iterLines()].map((line, at) => {
      const own = state.doc.line(at + 1);
      return difference(own.text, line, own.from);
    });
    this.#view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  /** Highlights these lines, or none if `first` is 0. Scrolls to them when `scrollKey` changes. */
  highlight(first: number, last: number, scrollKey: string | undefined): void {
    const { doc } = this.#view.state;
    const effects: StateEffect<unknown>[] = [highlightLines.of([first, last])];
    if (scrollKey !== undefined && scrollKey !== this.#scrollKey && first > 0 && last <= doc.lines) {
      const lines = EditorSelection.range(doc.line(last).from, doc.line(first).from);
      effects.push(EditorView.scrollIntoView(lines, { yMargin: 40 }));
    }
    this.#scrollKey = scrollKey;
    if (first > 0 || this.#view.state.field(highlightedLines).size > 0) this.#view.dispatch({ effects });
  }

  underline(problems: Problem[]): void {
    const { state } = this.#view;
    this.#view.dispatch(setDiagnostics(state, toDiagnostics(state.doc, problems)));
  }

  moveCaret(position: Position): void {
    const anchor = offsetOf(this.#view.state.doc, position);
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.focus();
    // If the caret was there before, CodeMirror leaves the browser's own where the focus has put it.
    const { node, offset } = this.#view.domAtPos(anchor);
    getSelection()?.collapse(node, offset);
  }

  select(start: Position, end: Position): void {
    const { doc } = this.#view.state;
    const selection = { anchor: offsetOf(doc, end), head: offsetOf(doc, start) };
    this.#view.dispatch({ selection, effects: EditorView.scrollIntoView(selection.head, { y: "center" }) });
  }

  focus(): void {
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }

  #applyLook(): void {
    const attributes = EditorView.contentAttributes.of({ "aria-label": this.#look.label, tabindex: "0" });
    this.#view.dispatch({ effects: this.#identity.reconfigure([grammars[this.#look.language] ?? [], attributes]) });
  }

  #create(key: number, text: string): Document {
    const state = EditorState.create({ doc: text, extensions: this.#extensions });
    const created = { key, state, lineEnding: /\r?\n/.exec(text)?.[0] ?? "\n" };
    this.#documents.set(key, created);
    return created;
  }

  #switchTo(next: Document): void {
    if (this.#shown) {
      this.#shown.state = this.#view.state;
      this.#shown.scroll = this.#view.scrollSnapshot();
    }
    this.#shown = next;
    this.#scrollKey = undefined;
    // The browser's selection outlives the focus, and would put the caret somewhere in the next document.
    const selection = getSelection();
    if (!this.#view.hasFocus && this.#view.contentDOM.contains(selection?.anchorNode ?? null)) selection?.empty();
    this.#view.setState(next.state);
    this.#view.dispatch({ effects: next.scroll ?? EditorView.scrollIntoView(0) });
  }
}

function removedBy(transaction: Transaction): number {
  let removed = 0;
  transaction.changes.iterChangedRanges((from: number, to: number): void => void (removed += to - from));
  const { from, to } = transaction.startState.selection.main;
  return Math.max(removed, transaction.isUserEvent("input") ? to - from : 0);
}

/** The part of `old`, which starts at `offset`, that must change to give `text`. */
function difference(old: string, text: string, offset: number): ChangeSpec {
  const shorter = Math.min(old.length, text.length);
  let head = 0;
  while (head < shorter && old[head] === text[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  return { from: offset + head, to: offset + old.length - tail, insert: text.slice(head, text.length - tail) };
}
