// Highlights the lines of the selected block.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** The first and the last line. */
export const highlightLines = StateEffect.define<[number, number]>();

const highlighted = Decoration.line({ class: "lit" });

export const highlightedLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, { effects, changes, newDoc }) {
    const [first, last] = effects.find((effect) => effect.is(highlightLines))?.value ?? [];
    if (first === undefined || last === undefined) return decorations.map(changes);
    const length = first > 0 ? Math.min(last, newDoc.lines) - first + 1 : 0;
    return Decoration.set(Array.from({ length }, (_, at) => highlighted.range(newDoc.line(first + at).from)));
  },
  provide: (field) => EditorView.decorations.from(field),
});
