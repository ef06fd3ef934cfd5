//! The picture for Graphviz and for Mermaid, which lay it out themselves.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use super::label::Label;
use super::layout::Flow;
use super::outline::{Entry, Outline};
use super::svg::colour;
use crate::graph::{Action, Graph, Kind};

pub fn dot(graph: &Graph, outline: &Outline, flow: Flow) -> String {
    let mut text =
        format!("digraph {{\n  rankdir = {}\n  compound = true\n  fontname = \"sans-serif\"\n", heading(flow));
    text += "  node [shape = box, style = rounded, fontname = \"sans-serif\"]\n";
    let id = |entry: &Entry| dot_quoted(&graph[entry.node].address);
    let opening = |item: usize, entry: &Entry| {
        let label = Label::new(graph, entry);
        let words =
            lines(&label).iter().map(|line| dot_escaped(line).replace('&', "&amp;")).collect::<Vec<_>>().join("\\n");
        let mut attributes = format!("label = \"{words}\"");
        if let Some(name) = colour_name(&label) {
            _ = write!(attributes, " color = \"{}\"", colour(name));
        }
        match graph[entry.node].kind {
            // An edge can only end at a node, so each cluster has one that is not drawn.
            _ if entry.is_open => {
                format!("subgraph cluster_{item} {{ {attributes} {} [shape = point, style = invis]", id(entry))
            }
            Kind::Data | Kind::Ephemeral => format!("{} [{attributes} style = \"rounded,dashed\"]", id(entry)),
            _ => format!("{} [{attributes}]", id(entry)),
        }
    };
    write_nested(&mut text, &children(outline), None, 1, &opening, "}");
    for link in &outline.links {
        let [from, to] = outline.ends(link);
        let ends = [("ltail", link.from, from), ("lhead", link.to, to)];
        let clipped = ends.into_iter().filter(|(.., entry)| entry.is_open);
        let mut attributes: Vec<String> = clipped.map(|(end, item, _)| format!("{end} = cluster_{item}")).collect();
        attributes.extend(link.is_in_cycle.then(|| format!("color = \"{}\"", colour("error"))));
        let attributes = if attributes.is_empty() { String::new() } else { format!(" [{}]", attributes.join(" ")) };
        _ = writeln!(text, "  {} -> {}{attributes}", id(from), id(to));
    }
    text + "}\n"
}

pub fn mermaid(graph: &Graph, outline: &Outline, flow: Flow) -> String {
    let mut text = format!("flowchart {}\n", heading(flow));
    let opening = |item: usize, entry: &Entry| {
        let words = lines(&Label::new(graph, entry));
        let words = words.iter().map(|line| mermaid_escaped(line)).collect::<Vec<_>>().join("<br>");
        match graph[entry.node].kind {
            _ if entry.is_open => format!("subgraph n{item}[\"{words}\"]"),
            Kind::Data | Kind::Ephemeral => format!("n{item}[/\"{words}\"/]"),
            Kind::Module | Kind::RemoteModule | Kind::Folder => format!("n{item}[[\"{words}\"]]"),
            kind if kind.is_work() => format!("n{item}(\"{words}\")"),
            _ => format!("n{item}([\"{words}\"])"),
        }
    };
    write_nested(&mut text, &children(outline), None, 1, &opening, "end");
    for link in &outline.links {
        _ = writeln!(text, "  n{} {} n{}", link.from, if link.is_in_cycle { "==>" } else { "-->" }, link.to);
    }
    for (item, entry) in outline.entries.iter().enumerate() {
        if let Some(name) = colour_name(&Label::new(graph, entry)) {
            _ = writeln!(text, "  style n{item} stroke:{},stroke-width:2px", colour(name));
        }
    }
    text
}

/// The edges point against the flow.
fn heading(flow: Flow) -> &'static str {
    if flow == Flow::Down { "BT" } else { "RL" }
}

/// The items inside each box, with their entries. The items at the top are under `None`.
type Children<'a> = BTreeMap<Option<usize>, Vec<(usize, &'a Entry)>>;

fn children(outline: &Outline) -> Children<'_> {
    let mut children = Children::new();
    for (item, entry) in outline.entries.iter().enumerate() {
        children.entry(entry.parent).or_default().push((item, entry));
    }
    children
}

fn write_nested(
    text: &mut String,
    children: &Children<'_>,
    parent: Option<usize>,
    depth: usize,
    opening: &dyn Fn(usize, &Entry) -> String,
    closing: &str,
) {
    let margin = "  ".repeat(depth);
    for &(item, entry) in children.get(&parent).into_iter().flatten() {
        _ = writeln!(text, "{margin}{}", opening(item, entry));
        if entry.is_open {
            write_nested(text, children, Some(item), depth + 1, opening, closing);
            _ = writeln!(text, "{margin}{closing}");
        }
    }
}

fn lines(label: &Label) -> Vec<String> {
    let mut words = vec![label.name.clone(), label.count.clone()];
    words
        .extend(label.action_counts().map(|(_, count)| count).chain(label.marks.iter().map(|mark| (*mark).to_owned())));
    words.retain(|word| !word.is_empty());
    [words.join(" "), label.caption.clone()].into_iter().filter(|line| !line.is_empty()).collect()
}

fn colour_name(label: &Label) -> Option<&'static str> {
    if label.has_error {
        Some("error")
    } else {
        label.most_severe_action().filter(|action| *action >= Action::Create).map(Action::name)
    }
}

fn dot_quoted(text: &str) -> String {
    format!("\"{}\"", dot_escaped(text))
}

fn dot_escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, "\u{fffd}")
}

/// A label is read as Markdown and as HTML, where an underscore between two letters is harmless.
fn mermaid_escaped(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let is_word =
        |at: Option<usize>| at.and_then(|at| characters.get(at)).is_some_and(|character| character.is_alphanumeric());
    let escape = |(at, character): (usize, &char)| match character {
        '_' | '.' | '-' if is_word(at.checked_sub(1)) && is_word(Some(at + 1)) => character.to_string(),
        _ if character.is_alphanumeric() || matches!(character, ' ' | '/' | '×' | '?') => character.to_string(),
        _ => format!("#{};", u32::from(*character)),
    };
    characters.iter().enumerate().map(escape).collect()
}
