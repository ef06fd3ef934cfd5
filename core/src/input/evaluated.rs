//! Reads a stack that was synthesized by evaluating code, and ties its declarations to that code.

use std::collections::{BTreeMap, BTreeSet};

use super::names::STACK_FILE;
use super::reader::Reader;
use super::{Form, Stack, Synthesis, synthesized};
use crate::config::{Address, Config, Kind};
use crate::source::{CommentLine, Sources, Span, path};
use crate::synth::Synthesized;

pub fn read(reader: &mut Reader<'_>, stack: Synthesized) -> Stack {
    let Synthesized { name, folder, json, files, span, origins, with_values, .. } = stack;
    // The stack with the values written out is only for comparisons, so its problems are not reported.
    let with_values = with_values.map(|stack| {
        let mut quiet = Reader { workspace: reader.workspace, sources: reader.sources, diagnostics: &mut Vec::new() };
        Box::new(read(&mut quiet, *stack))
    });
    let (file, path) = (reader.sources.next_id(), path::join(&folder, STACK_FILE));
    let mut config = synthesized::read_config(reader, &path, &json);
    let offsets = follow_code(&mut config, &origins, span, reader.sources);
    reader.sources.redirect(file, offsets);
    Stack {
        name,
        folder,
        config,
        synthesis: Some(Synthesis { json: Some(json), files, is_evaluated: true, with_values }),
    }
}

/// Gives the declarations the order and the comments of the code that made them.
///
/// Returns the offset of each declaration in the JSON, with the place of that code. If no construct made a declaration,
/// that place is the `stack`.
fn follow_code(config: &mut Config, origins: &[(Kind, Span)], stack: Span, sources: &Sources) -> Vec<(usize, Span)> {
    // Several declarations, such as `moved` blocks, may have the same kind. They take its origins in order.
    let mut unclaimed: BTreeMap<&Kind, Vec<(usize, Span)>> = BTreeMap::new();
    for (position, (kind, origin)) in origins.iter().enumerate().rev() {
        unclaimed.entry(kind).or_default().push((position + 1, *origin));
    }
    let (mut ranks, mut offsets, mut commented) = (Vec::new(), vec![(0, stack)], BTreeSet::new());
    for (position, declaration) in config.declarations.iter_mut().enumerate() {
        let (rank, origin) = match (unclaimed.get_mut(&declaration.kind).and_then(Vec::pop), &declaration.kind) {
            (Some((rank, origin)), _) => {
                if commented.insert(origin) {
                    declaration.comments.above.splice(0..0, comment_above(sources, origin));
                }
                (rank, origin)
            }
            (None, Kind::Settings | Kind::Provider(_) | Kind::Named(Address::Variable(_))) => (0, stack),
            (None, _) => (usize::MAX, stack),
        };
        ranks.push((rank, position));
        offsets.push((declaration.span.range().start, origin));
    }
    ranks.sort_unstable();
    config.reorder(ranks.into_iter().map(|(_, position)| position).collect());
    offsets
}

/// The line comments that end just above the line where a construct is made.
fn comment_above(sources: &Sources, origin: Span) -> Vec<CommentLine> {
    let Some(file) = sources.file(origin.file) else { return Vec::new() };
    let marker = if Form::of_code(&file.path) == Some(Form::Python) { "#" } else { "//" };
    let Some(before) = file.text.get(..origin.range().start) else { return Vec::new() };
    let lines = before.rsplit('\n').skip(1).map_while(|line| line.trim().strip_prefix(marker));
    let is_directive = |line: &&str| {
        ["eslint-", "@ts-", "prettier-", "type:", "noqa", "pylint:", "!"].iter().any(|it| line.trim().starts_with(it))
    };
    let text = |line: &str| CommentLine::Text(line.strip_prefix(' ').unwrap_or(line).replace(char::is_control, " "));
    let mut comment: Vec<CommentLine> = lines.filter(|line| !is_directive(line)).map(text).collect();
    comment.reverse();
    comment
}
