//! The picture for Graphviz and for Mermaid, which lay it out themselves.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use super::label::Label;
use super::outline::{Entry, Outline};
use super::svg::colour;
use crate::graph::{Action, Flow, Graph, Kind};

pub fn dot(graph: &Graph, outline: &Outline, flow: Flow) -> String {
    let mut text =
        format!("digraph {{\n  rankdir = {}\n  compound = true\n  fontname = \"sans-serif\"\n", heading(flow));
    text += "  node [shape = box, style = rounded, fontname = \"sans-serif\"]\n";
    let id =
        |item: usize| outline.entries.get(item).map(|entry| dot_quoted(&graph[entry.node].address)).unwrap_or_default();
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
                format!("subgraph cluster_{item} {{ {attributes} {} [shape = point, style = invis]", id(item))
            }
            Kind::Data | Kind::Ephemeral => format!("{} [{attributes} style = \"rounded,dashed\"]", id(item)),
            _ => format!("{} [{attributes}]", id(item)),
        }
    };
    write_nested(&mut text, outline, &children(outline), None, &opening, "}");
    for link in &outline.links {
        let is_open = |item: usize| outline.entries.get(item).is_some_and(|entry| entry.is_open);
        let clipped = [("ltail", link.from), ("lhead", link.to)].into_iter().filter(|(_, item)| is_open(*item));
        let mut attributes: Vec<String> = clipped.map(|(end, item)| format!("{end} = cluster_{item}")).collect();
        attributes.extend(link.is_in_cycle.then(|| format!("color = \"{}\"", colour("error"))));
        let attributes = if attributes.is_empty() { String::new() } else { format!(" [{}]", attributes.join(" ")) };
        _ = writeln!(text, "  {} -> {}{attributes}", id(link.from), id(link.to));
    }
    text + "}\n"
}

pub fn mermaid(graph: &Graph, outline: &Outline, flow: Flow) -> String {
    let mut text = format!("flowchart {}\n", heading(flow));
    let labels: Vec<Label> = outline.entries.iter().map(|entry| Label::new(graph, entry)).collect();
    let opening = |item: usize, entry: &Entry| {
        let words = labels.get(item).map(lines).unwrap_or_default();
        let words = words.iter().map(|line| mermaid_escaped(line)).collect::<Vec<_>>().join("<br>");
        match graph[entry.node].kind {
            _ if entry.is_open => format!("subgraph n{item}[\"{words}\"]"),
            Kind::Data | Kind::Ephemeral => format!("n{item}[/\"{words}\"/]"),
            Kind::Module | Kind::RemoteModule | Kind::Folder => format!("n{item}[[\"{words}\"]]"),
            kind if kind.is_work() => format!("n{item}(\"{words}\")"),
            _ => format!("n{item}([\"{words}\"])"),
        }
    };
    write_nested(&mut text, outline, &children(outline), None, &opening, "end");
    for link in &outline.links {
        _ = writeln!(text, "  n{} {} n{}", link.from, if link.is_in_cycle { "==>" } else { "-->" }, link.to);
    }
    for (item, name) in labels.iter().enumerate().filter_map(|(item, label)| Some((item, colour_name(label)?))) {
        _ = writeln!(text, "  style n{item} stroke:{},stroke-width:2px", colour(name));
    }
    text
}

/// The edges point against the flow.
fn heading(flow: Flow) -> &'static str {
    if flow == Flow::Down { "BT" } else { "RL" }
}

fn children(outline: &Outline) -> BTreeMap<Option<usize>, Vec<usize>> {
    let mut children: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    outline.entries.iter().enumerate().for_each(|(item, entry)| children.entry(entry.parent).or_default().push(item));
    children
}

fn write_nested(
    text: &mut String,
    outline: &Outline,
    children: &BTreeMap<Option<usize>, Vec<usize>>,
    parent: Option<usize>,
    opening: &dyn Fn(usize, &Entry) -> String,
    closing: &str,
) {
    let margin = "  ".repeat(1 + std::iter::successors(parent, |item| outline.entries.get(*item)?.parent).count());
    for (item, entry) in
        children.get(&parent).into_iter().flatten().filter_map(|it| Some((*it, outline.entries.get(*it)?)))
    {
        _ = writeln!(text, "{margin}{}", opening(item, entry));
        if entry.is_open {
            write_nested(text, outline, children, Some(item), opening, closing);
            _ = writeln!(text, "{margin}{closing}");
        }
    }
}

fn lines(label: &Label) -> Vec<String> {
    let mut words = vec![label.name.clone(), label.count.clone()];
    words.extend(label.tallies().map(|(_, tally)| tally).chain(label.marks.iter().map(|mark| (*mark).to_owned())));
    words.retain(|word| !word.is_empty());
    [words.join(" "), label.caption.clone()].into_iter().filter(|line| !line.is_empty()).collect()
}

fn colour_name(label: &Label) -> Option<&'static str> {
    if label.is_faulty { Some("error") } else { label.gravest().filter(|it| *it >= Action::Create).map(Action::name) }
}

fn dot_quoted(text: &str) -> String {
    format!("\"{}\"", dot_escaped(text))
}

fn dot_escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, "\u{fffd}")
}

/// A label is read as Markdown and as HTML, where an underscore between two letters is harmless.
fn mermaid_escaped(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    let is_word = |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(|letter| letter.is_alphanumeric());
    let escape = |(at, letter): (usize, &char)| match letter {
        '_' | '.' | '-' if is_word(at.checked_sub(1)) && is_word(Some(at + 1)) => letter.to_string(),
        _ if letter.is_alphanumeric() || matches!(letter, ' ' | '/' | '×' | '?') => letter.to_string(),
        _ => format!("#{};", u32::from(*letter)),
    };
    letters.iter().enumerate().map(escape).collect()
}
