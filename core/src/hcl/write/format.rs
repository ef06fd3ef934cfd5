//! Indents, spaces and aligns source as `terraform fmt` does, which goes by tokens and lines and not by meaning.

use unicode_segmentation::UnicodeSegmentation;

use super::tokens::{Kind, SEQUENCE_STARTS, Token, tokens};

/// A heredoc counts as part of the line that starts it.
#[derive(Default)]
struct Line<'a> {
    text: String,
    /// The text from the equals sign on, if the value ends on this line.
    assignment: Option<String>,
    comment: Option<&'a str>,
}

/// Formats the writer's own text. It also indents heredocs, and removes empty lines at either end or after another.
pub fn format(source: &str) -> String {
    let mut lines = lines(source, true);
    lines.dedup_by(|next, previous| next.text.is_empty() && previous.text.is_empty());
    lines.pop_if(|last| last.text.is_empty());
    lines.into_iter().skip_while(|line| line.text.is_empty()).map(|line| line.text + "\n").collect()
}

/// Formats a user's text. Its line breaks and heredocs stay as they are.
pub fn reformat(source: &str) -> String {
    let is_windows = source.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    let line_break = if is_windows { "\r\n" } else { "\n" };
    lines(source, false).into_iter().map(|line| line.text).collect::<Vec<_>>().join(line_break)
}

fn lines(source: &str, indents_heredocs: bool) -> Vec<Line<'_>> {
    let (tokens, mut open) = (tokens(source), Vec::new());
    let rows = tokens.split(|token| token.kind == Kind::LineBreak);
    let mut lines = Vec::from_iter(rows.map(|tokens| match tokens {
        [] => Line::default(),
        _ => line(tokens, indentation(tokens, &mut open), indents_heredocs),
    }));
    align(&mut lines, |line| line.assignment.as_deref());
    align(&mut lines, |line| line.comment);
    lines
}

/// A line that opens brackets indents the next lines by one level, however many it opens. For each such line, `open`
/// has the number that are still open.
fn indentation(tokens: &[Token<'_>], open: &mut Vec<isize>) -> usize {
    let mut change = depth_change(tokens);
    if change > 0 {
        open.push(change);
        return open.len() - 1;
    }
    while change < 0
        && let Some(count) = open.pop()
    {
        change += count;
        open.extend(Some(change).filter(|left| *left > 0));
    }
    open.len()
}

fn depth_change(tokens: &[Token<'_>]) -> isize {
    tokens.iter().map(Token::depth_change).sum()
}

fn line<'a>(tokens: &[Token<'a>], depth: usize, indents_heredocs: bool) -> Line<'a> {
    let spaced = |tokens| spaced(tokens, indents_heredocs.then_some(depth));
    let (code, comment) = match tokens {
        [code @ .., last] if last.kind == Kind::Comment && !code.is_empty() => (code, Some(last.text)),
        _ => (tokens, None),
    };
    let halves = code.iter().position(|token| token.is(&["="])).and_then(|equals| code.split_at_checked(equals));
    let (lead, assignment) = match halves {
        Some((lead, value)) if depth_change(value) == 0 => (lead, Some(spaced(value))),
        _ => (code, None),
    };
    Line { text: "  ".repeat(depth) + &spaced(lead), assignment, comment }
}

fn spaced(tokens: &[Token<'_>], heredoc_depth: Option<usize>) -> String {
    let (mut text, mut is_indented_heredoc) = (String::new(), false);
    let (mut before, mut previous) = (None, None);
    for token in tokens {
        if previous.is_some_and(|previous| has_space(before, previous, token)) {
            text.push(' ');
        }
        is_indented_heredoc |= token.kind == Kind::StringStart && token.text.starts_with("<<-");
        // Terraform leaves a blank line of a heredoc as it is, so nothing may be added to one.
        let is_blank = token.text.ends_with('\n') && token.text.trim().is_empty();
        if let Some(depth) = heredoc_depth
            && is_indented_heredoc
            && text.ends_with('\n')
            && !is_blank
        {
            text += &"  ".repeat(depth + usize::from(token.kind != Kind::StringEnd));
        }
        text += token.text;
        (before, previous) = (previous, Some(token));
    }
    text
}

/// Whether a space comes between `left` and `right`. The first rule that fits decides, as in `hclwrite`.
fn has_space(before: Option<&Token<'_>>, left: &Token<'_>, right: &Token<'_>) -> bool {
    const BEFORE_NEGATION: [&str; 21] =
        ["(", "{", "[", "=", ":", ",", "?", "+", "*", "/", "%", "-", "==", "!=", ">", ">=", "<", "<=", "&&", "||", "!"];
    let is_word = left.kind == Kind::Word;
    match () {
        () if is_word && right.is(&["("]) => false,
        () if left.is(&[".", "::"]) || right.is(&[".", "::", ",", "..."]) => false,
        () if left.is(&[","]) => true,
        () if matches!(left.kind, Kind::Text | Kind::StringStart) => false,
        () if matches!(right.kind, Kind::Text | Kind::StringEnd) => false,
        () if is_word && left.text == "in" && before.is_some_and(|it| it.kind == Kind::Word) => true,
        () if right.is(&["["]) && (is_word || left.kind == Kind::Number || left.depth_change() < 0) => false,
        () if left.is(&["!"]) => false,
        () if left.is(&["-"]) => before.is_some_and(|before| !before.is(&BEFORE_NEGATION)),
        () if left.is(&["{"]) || right.is(&["}"]) => !(left.is(&["{"]) && right.is(&["}"])),
        () if left.is(&SEQUENCE_STARTS) && right.is(&["{"]) => true,
        () if left.is(&["}"]) && right.kind == Kind::SequenceEnd => true,
        () if left.kind == Kind::SequenceEnd && right.is(&SEQUENCE_STARTS) => false,
        () => left.depth_change() <= 0 && right.depth_change() >= 0,
    }
}

/// Appends a cell to each line that has one. In neighbouring lines, the cells start in one column.
fn align<'a>(lines: &mut [Line<'a>], cell: for<'l> fn(&'l Line<'a>) -> Option<&'l str>) {
    let columns = |text: &str| if text.is_ascii() { text.len() } else { text.graphemes(true).count() };
    for run in lines.chunk_by_mut(|first, second| cell(first).is_some() && cell(second).is_some()) {
        let width = run.iter().map(|line| columns(&line.text)).max().unwrap_or_default();
        for line in run {
            if let Some(padded) = cell(line).map(|cell| " ".repeat(width - columns(&line.text) + 1) + cell) {
                line.text += &padded;
            }
        }
    }
}
