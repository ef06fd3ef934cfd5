// Turns the core's lines and columns into places in a CodeMirror document.

import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";

import type { Severity } from "../library/api.ts";

export interface Position {
  line: number;
  utf16_offset: number;
}

export interface Problem {
  severity: Severity;
  message: string;
  remedy: string;
  location: { start: Position; end: Position };
}

const severities = { error: "error", warning: "warning", note: "info", hint: "info" } as const;

export function toDiagnostics(text: Text, problems: Problem[]): Diagnostic[] {
  return problems.map(({ severity, message, remedy, location }: Problem): Diagnostic => {
    const from = offsetOf(text, location.start);
    const end = Math.max(from, offsetOf(text, location.end));
    // Underlining a whole construct for a warning would make its code hard to read.
    const to = severity === "error" ? end : Math.min(end, text.lineAt(from).to);
    return { from, to, severity: severities[severity], message: `${message} ${remedy}` };
  });
}

/** The text may have changed since the position was found, so it is kept within bounds. */
export function offsetOf(text: Text, position: Position): number {
  if (position.line > text.lines) return text.length;
  const line = text.line(position.line);
  return Math.min(line.from + position.utf16_offset, line.to);
}
