//! Attaches a file's comments, in source order, to the items that they stand next to.

use std::collections::VecDeque;
use std::ops::Range;

use crate::source::{CommentLine, Comments};

pub struct CommentQueue<'a> {
    text: &'a str,
    waiting: VecDeque<Range<usize>>,
}

impl<'a> CommentQueue<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, waiting: VecDeque::new() }
    }

    pub fn add(&mut self, ranges: Vec<Range<usize>>) {
        self.waiting.extend(ranges);
    }

    /// The comments above an item that starts at `start`.
    pub fn open(&mut self, start: usize) -> Comments {
        let first = self.waiting.front().map_or(start, |comment| comment.start.min(start));
        let blank_line_before = self.follows_blank_line(first);
        let mut above = self.before(start);
        if !above.is_empty() && self.follows_blank_line(start) {
            above.push(CommentLine::Blank);
        }
        if above.first() == Some(&CommentLine::Blank) {
            above.remove(0);
        }
        Comments { blank_line_before, above, ..Comments::default() }
    }

    /// Adds the comments inside an item that no inner item took, and the comment at the end of its last line.
    pub fn close(&mut self, comments: &mut Comments, end: usize) {
        comments.above.extend(self.before(end).into_iter().filter(|line| *line != CommentLine::Blank));
        let Some(next) = self.waiting.front() else { return };
        let (Some(gap), Some(after)) = (self.text.get(end..next.start), self.text.get(next.end..)) else { return };
        let rest_of_line = after.trim_start_matches([' ', '\t', '\r', ',']);
        if gap.bytes().all(|byte| b" \t,".contains(&byte))
            && (rest_of_line.is_empty() || rest_of_line.starts_with('\n'))
            && let [line] = self.lines(next).as_slice()
        {
            comments.beside = Some(line.clone());
            self.waiting.pop_front();
        }
    }

    /// All comments that start before `offset`.
    pub fn before(&mut self, offset: usize) -> Vec<CommentLine> {
        let mut lines = Vec::new();
        while let Some(comment) = self.waiting.pop_front_if(|comment| comment.start < offset) {
            lines.extend(self.follows_blank_line(comment.start).then_some(CommentLine::Blank));
            lines.extend(self.lines(&comment).into_iter().map(CommentLine::Text));
        }
        lines
    }

    fn follows_blank_line(&self, offset: usize) -> bool {
        let before = self.text.as_bytes().iter().take(offset).rev();
        before.take_while(|byte| byte.is_ascii_whitespace()).filter(|byte| **byte == b'\n').count() > 1
    }

    fn lines(&self, comment: &Range<usize>) -> Vec<String> {
        let source = self.text.get(comment.clone()).unwrap_or_default().trim_end();
        match source.strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/")) {
            Some(inside) => block_lines(inside),
            None => vec![line(source)],
        }
    }
}

fn line(source: &str) -> String {
    let text = source.trim_start_matches(if source.starts_with('#') { '#' } else { '/' });
    if text.is_empty() && source.len() > 3 {
        // This is a separator line that is drawn with the comment marker itself.
        return "-".repeat(source.len().min(72));
    }
    text.strip_prefix(' ').unwrap_or(text).to_owned()
}

fn block_lines(inside: &str) -> Vec<String> {
    let mut lines = inside.trim_matches('*').lines().map(str::trim_end);
    let first = lines.next().unwrap_or_default().trim_start();
    let rest: Vec<&str> = lines.collect();
    let filled = || rest.iter().filter(|line| !line.is_empty());
    let is_starred = filled().all(|line| line.trim_start().starts_with('*'));
    let indent = filled().map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or_default();
    let rest = rest.iter().map(|line| match line.trim_start().strip_prefix('*') {
        Some(text) if is_starred => text.strip_prefix(' ').unwrap_or(text),
        _ => line.get(indent..).unwrap_or_default(),
    });
    let joined = std::iter::once(first).chain(rest).collect::<Vec<_>>().join("\n");
    joined.trim_matches('\n').split('\n').map(str::to_owned).collect()
}
