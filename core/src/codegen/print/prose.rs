//! Wraps a description into the lines of a documentation comment.

/// Keeps the author's line breaks and indentation, and breaks between words where a line would pass `width`.
/// `escape` makes one of the author's lines harmless, and must leave no line break in it.
pub fn wrap(description: &str, width: usize, escape: impl Fn(&str) -> String) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for written in description.trim().lines().map(str::trim_end) {
        if written.is_empty() && lines.last().is_some_and(String::is_empty) {
            continue;
        }
        let escaped = escape(&written.replace('\t', "    "));
        let words = escaped.trim_start_matches(' ');
        let margin = " ".repeat((escaped.len() - words.len()).min(width / 2));
        let (mut line, mut columns) = (margin.clone(), margin.len());
        for word in words.split_inclusive(' ') {
            let length = word.trim_end().chars().count();
            if length > 0 && columns > margin.len() && columns + length > width {
                lines.push(line.trim_end().to_owned());
                (line, columns) = (margin.clone(), margin.len());
            }
            line += word;
            columns += word.chars().count();
        }
        lines.push(line);
    }
    lines
}
