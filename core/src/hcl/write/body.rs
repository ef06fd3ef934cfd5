//! Writes blocks and arguments.

use super::escape::{comment_line, escape_quoted};
use super::expression::{Layout, Writer};
use crate::config::language::{self, Reading};
use crate::config::{Address, Attribute, Body, Declaration, Item};
use crate::source::{CommentLine, Comments};

/// Writes declarations one after another. Neighbouring local values share a block.
pub fn declarations(declarations: &[&Declaration]) -> String {
    let mut writer = Writer::new(Layout::File);
    let is_local = |declaration: &Declaration| matches!(declaration.address(), Some(Address::Local(_)));
    for group in declarations.chunk_by(|first, second| is_local(first) && is_local(second)) {
        match group {
            [only] if !is_local(only) => write_declaration(&mut writer, only),
            locals => write_locals(&mut writer, locals),
        }
        writer.push("\n\n");
    }
    writer.out.text
}

/// Whether an argument takes several lines, inside this many blocks.
pub fn spans_lines(attribute: &Attribute, depth: usize) -> bool {
    let mut writer = Writer::new(Layout::File);
    writer.indent = depth;
    writer.push(&format!("{}{} = ", "  ".repeat(depth), attribute.name));
    writer.assigned(&attribute.value);
    writer.out.text.contains('\n')
}

fn write_declaration<'a>(writer: &mut Writer<'a>, declaration: &'a Declaration) {
    let comments = Comments { blank_line_before: false, ..declaration.comments.clone() };
    writer.commented(&comments, true, &mut |writer| {
        write_block(writer, declaration.keyword(), &declaration.labels(), &declaration.body, &mut Vec::new());
    });
}

fn write_locals<'a>(writer: &mut Writer<'a>, locals: &[&'a Declaration]) {
    let mut comments: Vec<Comments> = locals.iter().map(|local| local.comments.clone()).collect();
    // A comment that an empty line separates from the first value is about the whole block.
    if let Some(Comments { above, .. }) = comments.first_mut()
        && let Some(gap) = above.iter().rposition(|line| *line == CommentLine::Blank)
    {
        above.drain(..=gap).for_each(|line| writer.push(&(comment_line(&line) + "\n")));
    }
    writer.push("locals {");
    writer.indent += 1;
    for (local, comments) in locals.iter().zip(&comments) {
        // `check` reports a local value that has no value.
        let (Some(address), Some(value)) = (local.address(), local.body.value("value")) else { continue };
        writer.gap(true, "");
        writer.commented(comments, true, &mut |writer| {
            writer.out.text.extend([address.name(), " = "]);
            writer.assigned(value);
        });
    }
    writer.indent -= 1;
    writer.push("\n}");
}

/// `place` has the keywords of the blocks around this one.
fn write_block<'a>(
    writer: &mut Writer<'a>,
    keyword: &'a str,
    labels: &[impl AsRef<str>],
    body: &'a Body,
    place: &mut Vec<&'a str>,
) {
    writer.push(keyword);
    for label in labels {
        writer.out.text.extend([" \"", &escape_quoted(label.as_ref()), "\""]);
    }
    writer.push(" {");
    writer.indent += 1;
    place.push(keyword);
    for item in &body.items {
        writer.gap(true, "");
        match item {
            Item::Attribute(attribute) => {
                writer.commented(&attribute.comments, true, &mut |writer| write_attribute(writer, attribute, place));
            }
            Item::Block(block) => writer.commented(&block.comments, true, &mut |writer| {
                write_block(writer, &block.keyword, &block.labels, &block.body, place);
            }),
        }
    }
    place.pop();
    writer.indent -= 1;
    writer.gap(!body.items.is_empty(), "");
    writer.push("}");
}

fn write_attribute<'a>(writer: &mut Writer<'a>, Attribute { name, value, .. }: &'a Attribute, place: &[&str]) {
    let reading = language::reading(place, name);
    writer.has_bare_keys = matches!(reading, Reading::Keyword | Reading::Type);
    writer.out.text.extend([name, " = "]);
    match value.as_name() {
        // `terraform fmt` spells these out.
        Some(bare @ ("list" | "map")) if reading == Reading::Type => writer.out.text.extend([bare, "(any)"]),
        _ => writer.assigned(value),
    }
    writer.has_bare_keys = false;
}
