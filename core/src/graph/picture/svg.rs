//! The picture as SVG. `assets/styles/picture.css` colours it, on the page and in a file alike.

use std::fmt::Write as _;

use twinform_assets::{PICTURE_STYLES, THEME};

use super::label::Label;
use super::layout::{Drawing, Flow, HEADER, Point, Rectangle};
use super::outline::{Entry, Outline};
use crate::graph::{Action, Graph, Kind};

/// The space between a node's border and its text.
const INSET: f32 = 10.0;
/// Generous estimates of a character's width, because there is no font to measure.
const NAME_CHARACTER: f32 = 7.4;
const CAPTION_CHARACTER: f32 = 6.1;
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
        for (link, route) in
            outline.links.iter().zip(&drawing.routes).filter(|(link, _)| link.is_in_cycle == is_in_cycle)
        {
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
    let marks = [(label.has_error, "faulty"), (label.is_absent, "absent")].into_iter().filter(|(is_on, _)| *is_on);
    let mark = label.marks.iter().copied().find(|mark| *mark != "drift");
    let action = label.most_severe_action().map(Action::name).or(mark).filter(|_| !entry.is_open);
    let classes: Vec<&str> = [shape].into_iter().chain(action).chain(marks.map(|(_, class)| class)).collect();
    _ = write!(svg, "<g class=\"{}\" data-item=\"{item}\" transform=\"translate({x} {y})\">", classes.join(" "));
    let title = Vec::from_iter([node.address.as_str()].into_iter().chain(node.fault.as_deref())).join("\n");
    _ = write!(svg, "<title>{}</title>", escape(&title));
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
    let mut badges: Vec<(&str, String)> = label.action_counts().map(|(action, count)| (action.name(), count)).collect();
    badges.extend(label.has_error.then(|| ("faulty", "!".to_owned())));
    badges.extend(
        Some(("count", label.count.clone())).filter(|(_, count)| !count.is_empty() && label.actions.is_empty()),
    );
    let words = Vec::from_iter(label.marks.iter().map(|mark| (*mark, (*mark).to_owned())));
    let mut line = Line { svg, left, right: width - INSET };
    if label.caption.is_empty() {
        line.write(baseline, "name", &label.name, &[words, badges].concat());
    } else {
        let (upper, lower) = match node.kind.is_container() {
            // A module's counts of actions are long, and its caption is short.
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
    /// Writes the badges at the right, each with its class. The text gets the space that they leave.
    fn write(&mut self, y: f32, class: &str, text: &str, badges: &[(&str, String)]) {
        let Self { svg, left, right } = self;
        let taken: f32 = badges.iter().map(|(_, badge)| (badge.chars().count() + 1) as f32 * NAME_CHARACTER).sum();
        let width = if class == "name" { NAME_CHARACTER } else { CAPTION_CHARACTER };
        let text = escape(&shorten(text, ((*right - *left - taken) / width) as usize));
        _ = write!(svg, "<text class=\"{class}\" x=\"{left}\" y=\"{y}\">{text}</text>");
        if !badges.is_empty() {
            let spans: Vec<String> =
                badges.iter().map(|(class, badge)| format!("<tspan class=\"{class}\">{badge}</tspan>")).collect();
            _ = write!(svg, "<text class=\"badges\" x=\"{right}\" y=\"{y}\">{}</text>", spans.join(" "));
        }
    }
}

/// Cuts out the middle of a name, because its ends say more. An East Asian character takes two columns.
fn shorten(text: &str, columns: usize) -> String {
    let width = |character: &char| unicode_width::UnicodeWidthChar::width(*character).unwrap_or(1);
    if text.chars().map(|character| width(&character)).sum::<usize>() <= columns {
        return text.to_owned();
    }
    let within =
        |mut room: usize| move |character: &char| room.checked_sub(width(character)).map(|left| room = left).is_some();
    let tail: Vec<char> = text.chars().rev().take_while(within(columns / 2)).collect();
    text.chars().take_while(within(columns.saturating_sub(1) / 2)).chain(['…']).chain(tail.into_iter().rev()).collect()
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
        |character: char| character.is_control() && character != '\n' || matches!(character, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_forbidden, "\u{fffd}")
}

/// The styles with the light theme's values in place of CSS variables, which few programs besides browsers understand.
fn plain_styles() -> String {
    let mut pieces = PICTURE_STYLES.split("var(--");
    let opening = String::from_iter(pieces.next());
    let pieces = pieces.filter_map(|piece| piece.split_once(')'));
    let styles = pieces.fold(opening, |styles, (name, rest)| styles + colour(name) + rest);
    styles.lines().filter(|line| !line.is_empty() && !line.starts_with("/*")).map(|line| format!("{line}\n")).collect()
}

/// The light theme's value of a CSS variable. A test checks that the theme has every name in use.
pub fn colour(name: &str) -> &'static str {
    let value = THEME.lines().find_map(|line| line.trim().strip_prefix("--")?.strip_prefix(name)?.strip_prefix(": "));
    let value = value.unwrap_or("black").trim_end_matches(';');
    value.strip_prefix("light-dark(").and_then(|both| both.split(',').next()).unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_theme_has_every_variable_that_a_picture_uses() {
        let in_styles = PICTURE_STYLES.split("var(--").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        let actions = [Action::Create, Action::Update, Action::Replace, Action::Delete].map(Action::name);
        for name in in_styles.chain(actions).chain(["error"]) {
            assert!(THEME.contains(&format!("--{name}: ")), "{name}");
        }
    }
}
