//! The picture as SVG. `assets/styles/picture.css` colours it, on the page and in a file alike.

use std::fmt::Write as _;

use twinform_assets::{PICTURE_STYLES, THEME};

use super::label::Label;
use super::layout::{Drawing, Flow, HEADER, Point, Rectangle};
use super::outline::{Entry, Outline};
use crate::graph::{Action, Graph, Kind};

/// Between a node's edge and its text.
const INSET: f32 = 10.0;
/// Generous widths of a letter, since no font is at hand to measure.
const NAME_LETTER: f32 = 7.4;
const CAPTION_LETTER: f32 = 6.1;
/// How far an edge swings out where it turns round.
const TURN: f32 = 26.0;

pub fn write(graph: &Graph, outline: &Outline, drawing: &Drawing, stands_alone: bool) -> String {
    let Point { x: width, y: height } = drawing.size;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"picture\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\">\n"
    );
    if stands_alone {
        _ = writeln!(svg, "<style>\n{}</style><rect class=\"paper\" width=\"100%\" height=\"100%\"/>", plain_styles());
    }
    let items = || outline.entries.iter().zip(&drawing.areas).enumerate();
    for (item, (entry, area)) in items().filter(|(_, (entry, _))| entry.is_open) {
        write_item(&mut svg, graph, item, entry, *area);
    }
    // A cycle's edges lie on top.
    for is_in_cycle in [false, true] {
        for (link, route) in outline.links.iter().zip(&drawing.routes).filter(|(it, _)| it.is_in_cycle == is_in_cycle) {
            let (class, from, to) = (if is_in_cycle { "edge faulty" } else { "edge" }, link.from, link.to);
            _ = writeln!(
                svg,
                "<path class=\"{class}\" data-from=\"{from}\" data-to=\"{to}\" d=\"{}\"/>",
                path(route, drawing.flow)
            );
        }
    }
    for (item, (entry, area)) in items().filter(|(_, (entry, _))| !entry.is_open) {
        write_item(&mut svg, graph, item, entry, *area);
    }
    svg + "</svg>\n"
}

fn write_item(
    svg: &mut String,
    graph: &Graph,
    item: usize,
    entry: &Entry,
    Rectangle { x, y, width, height }: Rectangle,
) {
    let (node, label) = (&graph[entry.node], Label::new(graph, entry));
    let shape = match node.kind {
        _ if entry.is_open => "box",
        Kind::Data | Kind::Ephemeral => "node data",
        Kind::Module | Kind::RemoteModule | Kind::Folder => "node module",
        kind if kind.is_work() => "node",
        _ => "node value",
    };
    let marks = [(label.is_faulty, "faulty"), (label.is_absent, "absent")].into_iter().filter(|(is_on, _)| *is_on);
    let mark = label.marks.iter().copied().find(|mark| *mark != "drift");
    let action = label.gravest().map(Action::name).or(mark).filter(|_| !entry.is_open);
    let classes: Vec<&str> = [shape].into_iter().chain(action).chain(marks.map(|(_, class)| class)).collect();
    _ = write!(svg, "<g class=\"{}\" data-item=\"{item}\" transform=\"translate({x} {y})\">", classes.join(" "));
    let fault = node.fault.as_ref().map(|fault| format!("\n{fault}")).unwrap_or_default();
    _ = write!(svg, "<title>{}</title>", escape(&format!("{}{fault}", node.address)));
    let radius = if shape == "node value" { height / 2.0 } else { 6.0 };
    _ = write!(svg, "<rect width=\"{width}\" height=\"{height}\" rx=\"{radius}\"/>");

    let baseline = match height {
        _ if entry.is_open => HEADER / 2.0 + 4.0,
        _ if label.caption.is_empty() => height / 2.0 + 4.0,
        _ => 18.0,
    };
    let mut left = INSET;
    if node.kind.is_container() {
        let (arrow, top) = (if entry.is_open { "m-4 -2l4 4l4 -4" } else { "m-2 -4l4 4l-4 4" }, baseline - 16.0);
        _ = write!(svg, "<g class=\"fold\"><rect x=\"2\" y=\"{top}\" width=\"24\" height=\"24\" rx=\"4\"/>");
        _ = write!(svg, "<path d=\"M14 {}{arrow}\"/></g>", baseline - 4.0);
        left = 26.0;
    }
    let mut badges: Vec<(&str, String)> = label.tallies().map(|(action, tally)| (action.name(), tally)).collect();
    badges.extend(label.is_faulty.then(|| ("faulty", "!".to_owned())));
    badges.extend(
        Some(("count", label.count.clone())).filter(|(_, count)| !count.is_empty() && label.actions.is_empty()),
    );
    let words = Vec::from_iter(label.marks.iter().map(|mark| (*mark, (*mark).to_owned())));
    let mut line = Line { svg, left, right: width - INSET };
    if label.caption.is_empty() {
        line.write(baseline, "name", &label.name, &[words, badges].concat());
    } else {
        let (upper, lower) = match node.kind.is_container() {
            // A module's tallies are long, and its caption is short.
            true => (words, badges),
            false if label.name.len() > label.caption.len() + 8 => (Vec::new(), [words, badges].concat()),
            false => (badges, words),
        };
        line.write(baseline, "name", &label.name, &upper);
        line.write(baseline + 15.0, "caption", &label.caption, &lower);
    }
    svg.push_str("</g>\n");
}

struct Line<'a> {
    svg: &'a mut String,
    left: f32,
    right: f32,
}

impl Line<'_> {
    /// The badges are at the right, each with its class, and the text has the room that they leave.
    fn write(&mut self, y: f32, class: &str, text: &str, badges: &[(&str, String)]) {
        let Self { svg, left, right } = self;
        let taken: f32 = badges.iter().map(|(_, badge)| (badge.chars().count() + 1) as f32 * NAME_LETTER).sum();
        let letter = if class == "name" { NAME_LETTER } else { CAPTION_LETTER };
        let text = escape(&shorten(text, ((*right - *left - taken) / letter) as usize));
        _ = write!(svg, "<text class=\"{class}\" x=\"{left}\" y=\"{y}\">{text}</text>");
        if !badges.is_empty() {
            let spans: Vec<String> =
                badges.iter().map(|(class, it)| format!("<tspan class=\"{class}\">{it}</tspan>")).collect();
            _ = write!(svg, "<text class=\"badges\" x=\"{right}\" y=\"{y}\">{}</text>", spans.join(" "));
        }
    }
}

/// Both ends of a name tell more than its middle. A letter of East Asia takes two places.
fn shorten(text: &str, places: usize) -> String {
    let width = |letter: &char| unicode_width::UnicodeWidthChar::width(*letter).unwrap_or(1);
    if text.chars().map(|letter| width(&letter)).sum::<usize>() <= places {
        return text.to_owned();
    }
    let within =
        |mut room: usize| move |letter: &char| room.checked_sub(width(letter)).map(|left| room = left).is_some();
    let tail: Vec<char> = text.chars().rev().take_while(within(places / 2)).collect();
    text.chars().take_while(within(places.saturating_sub(1) / 2)).chain(['…']).chain(tail.into_iter().rev()).collect()
}

/// A route starts leftwards. It ends in an arrowhead that is part of the line, so that both take one colour.
fn path(route: &[Point], flow: Flow) -> String {
    let Some((&first, rest)) = route.split_first() else { return String::new() };
    let pair = |x: f32, y: f32| {
        let Point { x, y } = flow.mirror(Point { x, y });
        format!("{x} {y}")
    };
    let (mut path, mut from, mut heading) = (format!("M{}", pair(first.x, first.y)), first, -1.0);
    for (at, &to) in rest.iter().enumerate() {
        if to.y != from.y {
            let bend = if to.x == from.x { from.x + heading * TURN } else { (from.x + to.x) / 2.0 };
            heading *= if to.x == from.x { -1.0 } else { 1.0 };
            _ = write!(path, "C{} {} {}", pair(bend, from.y), pair(bend, to.y), pair(to.x, to.y));
        } else if rest.get(at + 1).is_none_or(|next| next.y != to.y) {
            _ = write!(path, "L{}", pair(to.x, to.y));
        }
        from = to;
    }
    format!("{path}m{}l{}l{}", pair(6.0, -3.5), pair(-5.0, 3.5), pair(5.0, 3.5))
}

fn escape(text: &str) -> String {
    let is_forbidden =
        |letter: char| letter.is_control() && letter != '\n' || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_forbidden, "\u{fffd}")
}

/// With the light theme's values in place of its names, which few programs besides browsers understand.
fn plain_styles() -> String {
    let mut pieces = PICTURE_STYLES.split("var(--");
    let opening = pieces.next().unwrap_or_default().to_owned();
    let pieces = pieces.filter_map(|piece| piece.split_once(')'));
    let styles = pieces.fold(opening, |styles, (name, rest)| styles + colour(name) + rest);
    styles.lines().filter(|line| !line.is_empty() && !line.starts_with("/*")).map(|line| format!("{line}\n")).collect()
}

/// The light theme's value of this name.
pub fn colour(name: &str) -> &'static str {
    let value = THEME.lines().find_map(|line| line.trim().strip_prefix("--")?.strip_prefix(name)?.strip_prefix(": "));
    let value = value.unwrap_or_default().trim_end_matches(';');
    value.strip_prefix("light-dark(").and_then(|both| both.split(',').next()).unwrap_or(value)
}
