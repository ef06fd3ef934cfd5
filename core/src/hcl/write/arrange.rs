//! Gives the conventional order and spacing to declarations from JSON, which has no author's layout to keep.

use super::body::spans_lines;
use crate::config::language::{self, Reading};
use crate::config::{Attribute, Body, Declaration, Expr, ExprKind, Item, Kind};

/// The paragraphs of a body, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    /// The arguments that repeat the block, or say where it comes from.
    Meta,
    Short,
    Long,
    Blocks,
    Tags,
    Connection,
    Provisioners,
    Lifecycle,
    DependsOn,
}

pub fn arrange(declaration: &mut Declaration) {
    let keyword = declaration.keyword();
    if declaration.kind == Kind::Settings
        && let Some(requirements) = declaration.body.block_mut("required_providers")
    {
        name_sources(&mut requirements.body);
    }
    arrange_body(&mut declaration.body, &[keyword]);
}

fn arrange_body(body: &mut Body, place: &[&str]) {
    for block in body.all_blocks_mut() {
        arrange_body(&mut block.body, &[place, &[&block.keyword]].concat());
    }
    // Blocks of one type, written or dynamic, keep their order among themselves: it can be part of the value.
    let names: indexmap::IndexSet<String> = body.items.iter().map(|item| item.name().to_owned()).collect();
    let first_names = first_names(place);
    let rank = |item: Item| {
        let first = first_names.iter().position(|name| *name == item.name()).unwrap_or(usize::MAX);
        ((section(&item, place), first, names.get_index_of(item.name())), item)
    };
    let mut ranked: Vec<_> = body.items.drain(..).map(rank).collect();
    ranked.sort_by_key(|(rank, _)| *rank);

    let is_compact = matches!(place, ["variable" | "output" | "import"] | ["terraform", "required_providers"]);
    let mut previous = None;
    for ((section, ..), mut item) in ranked {
        let shares_paragraph = section <= Section::Short && previous == Some(section);
        item.comments_mut().blank_line_before = !(shares_paragraph || is_compact && section < Section::Blocks);
        previous = Some(section);
        body.items.push(item);
    }
}

fn section(item: &Item, place: &[&str]) -> Section {
    let is_meta = matches!(place, [keyword] if language::meta_arguments(keyword).contains(&item.name()));
    match (item, item.name()) {
        (_, "depends_on") if language::reading(place, "depends_on") == Reading::Dependency => Section::DependsOn,
        (_, "lifecycle") if is_meta => Section::Lifecycle,
        (_, "provisioner") if is_meta => Section::Provisioners,
        (_, "connection") if is_meta => Section::Connection,
        (Item::Block(_), _) => Section::Blocks,
        (_, "providers") if is_meta => Section::Long,
        _ if is_meta && place != ["provider"] => Section::Meta,
        _ if language::vocabulary(place).is_some() => Section::Short,
        (Item::Attribute(attribute), _) if !spans_lines(attribute, place.len()) => Section::Short,
        (_, "tags") => Section::Tags,
        _ => Section::Long,
    }
}

/// The names that come first in their section.
fn first_names(place: &[&str]) -> &'static [&'static str] {
    match place {
        ["terraform"] => &["required_version", "required_providers"],
        ["terraform", ..] => &[],
        ["variable"] => &["description", "type", "default"],
        ["output"] => &["description", "value"],
        ["import"] => &["for_each", "provider", "to"],
        ["moved"] => &["from"],
        ["check"] => &["data"],
        ["module"] => &["source", "version", "count", "for_each", "providers", "name"],
        ["provider"] => &["alias"],
        [.., "dynamic"] => &["for_each", "iterator"],
        [_, "lifecycle"] => &["precondition"],
        _ => &["count", "for_each", "provider", "name", "description", "from_port", "to_port", "metadata"],
    }
}

/// Puts `source` first, and adds `hashicorp/` to it. The library leaves that default out, but people write it.
fn name_sources(requirements: &mut Body) {
    for item in &mut requirements.items {
        let Item::Attribute(Attribute { value: Expr { kind: ExprKind::Object(entries), .. }, .. }) = item else {
            continue;
        };
        entries.sort_by_key(|entry| entry.key.as_text() != Some("source"));
        if let Some(source) = entries.first_mut().filter(|entry| entry.key.as_text() == Some("source"))
            && let ExprKind::Text(name) = &mut source.value.kind
            && !name.contains('/')
        {
            name.insert_str(0, "hashicorp/");
        }
    }
}
