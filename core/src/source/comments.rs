//! The author's comments, free of any language's markers.

/// What the author wrote around one item: a block, an argument or an element.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Comments {
    /// Whether an empty line separates the item, and the comments above it, from what comes before.
    pub blank_line_before: bool,
    pub above: Vec<CommentLine>,
    /// The comment at the end of the item's last line.
    pub beside: Option<String>,
    /// The comments after the last item of a body or collection, where no later item can take them.
    pub below: Vec<CommentLine>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CommentLine {
    /// One line without its marker and the space after that. It may be empty, and holds no `\n`.
    Text(String),
    /// An empty line between comments, or between a comment and its item.
    Blank,
}

impl Comments {
    pub fn note(text: &str) -> Self {
        Self { above: vec![CommentLine::Text(text.to_owned())], ..Self::default() }
    }

    pub fn has_text(&self) -> bool {
        !self.above.is_empty() || self.beside.is_some() || !self.below.is_empty()
    }

    /// Takes over the comments of something that has no line of its own in the output.
    pub fn absorb(&mut self, other: &Self) {
        self.above.extend(other.above.iter().cloned());
        self.above.extend(other.beside.iter().cloned().map(CommentLine::Text));
        self.above.extend(other.below.iter().cloned());
    }
}
