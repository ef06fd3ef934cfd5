//! Writes blocks and arguments.

use super::{Layout, Writer, comment_line, escape_quoted};
use crate::config::language::{self, Reading};
use crate::config::{Address, Attribute, Body, Declaration, Item};
use crate::source::{CommentLine, Comments};

/// Declarations one after another, with neighbouring local values in one block.
pub fn declarations(declarations: &[&Declaration]) -> String {
    let mut writer = Writer::new(Layout::File);
    let is_local = |declaration: &Declaration| matches!(declaration.address(), Some(Address::Local(_)));
    for group in declarations.chunk_by(|first, second| is_local(first) && is_local(second)) {
        match group {
            [only] if !is_local(only) => writer.declaration(only),
            locals => writer.locals(locals),
        }
        writer.push("\n\n");
    }
    writer.out.text
}

/// Whether an argument takes several lines, inside this many blocks.
pub fn spans_lines(attribute: &Attribute, depth: usize) -> bool {
    let mut writer = Writer { indent: depth, ..Writer::new(Layout::File) };
    writer.push(&format!("{}{} = ", "  ".repeat(depth), attribute.name));
    writer.assigned(&attribute.value);
    writer.out.text.contains('\n')
}

impl<'a> Writer<'a> {
    fn declaration(&mut self, declaration: &'a Declaration) {
        let comments = Comments { blank_line_before: false, ..declaration.comments.clone() };
        self.commented(&comments, true, &mut |this| {
            this.block(&mut vec![declaration.keyword()], &declaration.labels(), &declaration.body)
        });
    }

    fn locals(&mut self, locals: &[&'a Declaration]) {
        let mut comments: Vec<Comments> = locals.iter().map(|local| local.comments.clone()).collect();
        // What an empty line parts from the first value is about more than that value.
        if let Some(Comments { above, .. }) = comments.first_mut()
            && let Some(gap) = above.iter().rposition(|line| *line == CommentLine::Blank)
        {
            above.drain(..=gap).for_each(|line| self.push(&(comment_line(&line) + "\n")));
        }
        self.push("locals {");
        self.indent += 1;
        for (local, comments) in locals.iter().zip(&comments) {
            let (Some(address), Some(value)) = (local.address(), local.body.value("value")) else { continue };
            self.gap(true, "");
            self.commented(comments, true, &mut |this| {
                this.push(&format!("{} = ", address.name()));
                this.assigned(value);
            });
        }
        self.indent -= 1;
        self.push("\n}");
    }

    fn block(&mut self, place: &mut Vec<&'a str>, labels: &[impl AsRef<str>], body: &'a Body) {
        self.push(place.last().copied().unwrap_or_default());
        labels.iter().for_each(|label| self.push(&format!(" \"{}\"", escape_quoted(label.as_ref()))));
        self.push(" {");
        self.indent += 1;
        for item in &body.items {
            self.gap(true, "");
            match item {
                Item::Attribute(attribute) => {
                    self.commented(&attribute.comments, true, &mut |this| this.attribute(attribute, place))
                }
                Item::Block(block) => {
                    place.push(&block.keyword);
                    self.commented(&block.comments, true, &mut |this| this.block(place, &block.labels, &block.body));
                    place.pop();
                }
            }
        }
        self.indent -= 1;
        self.gap(!body.items.is_empty(), "");
        self.push("}");
    }

    fn attribute(&mut self, Attribute { name, value, .. }: &'a Attribute, place: &[&str]) {
        let reading = language::reading(place, name);
        self.has_bare_keys = matches!(reading, Reading::Keyword | Reading::Type);
        self.push(&format!("{name} = "));
        match value.as_name() {
            // `terraform fmt` spells these out.
            Some(bare @ ("list" | "map")) if reading == Reading::Type => self.push(&format!("{bare}(any)")),
            _ => self.assigned(value),
        }
        self.has_bare_keys = false;
    }
}
