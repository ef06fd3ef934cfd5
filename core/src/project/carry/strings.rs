//! Finds the strings that an expression can give, judging by the module tree and its variable files.
//!
//! `eval` finds the one value that Terraform would compute. This finds every value that it might compute: both branches
//! of a conditional, each element of a loop, and the argument of each call of a module.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::pattern::{Pattern, Piece};
use super::tree::{Position, ROOT, Tree};
use crate::config::{Address, Body, Call, Expr, ExprKind, Item, Loop, Part, Reference, Step};
use crate::source::limits;

type Patterns = BTreeSet<Pattern>;

/// A step from a value to what is inside it.
#[derive(Clone, Copy)]
enum Select<'s> {
    Key(&'s str),
    Elements,
    Keys,
}

/// The collection that each loop of one declaration goes through, by the names of the loop's variables. The step is
/// absent for `each` and for an iterator, which have a `key` and a `value`.
type Loops<'a> = BTreeMap<&'a str, Vec<(&'a Expr, Option<Select<'static>>)>>;

/// The limit for one expression.
const MAX_STEPS: usize = 50_000;
/// The limit for all expressions together.
const MAX_TOTAL_STEPS: usize = limits::EVALUATION_STEPS;

pub struct StringAnalysis<'a> {
    tree: &'a Tree<'a>,
    loops: BTreeMap<Position, Rc<Loops<'a>>>,
    /// The root's variables may have any value, and not only those that the files give.
    is_open: bool,
    reads_input: bool,
    steps: usize,
    total_steps: usize,
    depth: usize,
}

/// What an expression can give.
pub struct Values {
    /// The results for the values that the files give to the root's variables.
    pub known: Patterns,
    /// The results for any values of those variables. It is empty if the expression reads none of them.
    pub open: Patterns,
}

impl<'a> StringAnalysis<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        Self { tree, loops: BTreeMap::new(), is_open: false, reads_input: false, steps: 0, total_steps: 0, depth: 0 }
    }

    /// `at` is the declaration that holds the expression.
    pub fn of(&mut self, expr: &Expr, at: Position) -> Values {
        self.known_and_open(|this| this.find(expr, &[], at))
    }

    /// The values of a string, or of the elements of a list of strings.
    pub fn of_each(&mut self, expr: &Expr, at: Position) -> Values {
        self.known_and_open(|this| &this.find(expr, &[], at) | &this.find(expr, &[Select::Elements], at))
    }

    /// The paths that a call of `fileset` looks at.
    pub fn of_listing(&mut self, folder: &Expr, glob: &Expr, at: Position) -> Values {
        self.known_and_open(|this| {
            let globs = this.find(glob, &[], at).iter().map(Pattern::as_glob).collect();
            let folders = this.find(folder, &[], at);
            let folders = this.product(&folders, &text("/"));
            this.product(&folders, &globs)
        })
    }

    fn known_and_open(&mut self, find: impl Fn(&mut Self) -> Patterns) -> Values {
        (self.is_open, self.reads_input, self.steps) = (false, false, 0);
        let known = find(self);
        (self.is_open, self.steps) = (true, 0);
        Values { known, open: if self.reads_input { find(self) } else { Patterns::new() } }
    }

    /// Returns `false` if a limit has been reached.
    fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps);
        let has_room = self.steps <= MAX_STEPS && self.total_steps <= MAX_TOTAL_STEPS;
        self.total_steps += if has_room { steps } else { 0 };
        has_room
    }

    fn find(&mut self, expr: &Expr, select: &[Select<'_>], at: Position) -> Patterns {
        if let (Some(literal), []) = (expr.literal_as_string(), select) {
            self.spend(1 + literal.len() / 64);
            return text(&literal);
        }
        if self.depth >= limits::NESTING || !self.spend(1) {
            return unknown();
        }
        self.depth += 1;
        let found = self.in_expression(expr, select, at);
        self.depth -= 1;
        found
    }

    fn any<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr>, select: &[Select<'_>], at: Position) -> Patterns {
        let mut found = Patterns::new();
        for expr in all {
            if !self.spend(1) {
                return &found | &unknown();
            }
            found.extend(self.find(expr, select, at));
        }
        found
    }

    fn in_expression(&mut self, expr: &Expr, select: &[Select<'_>], at: Position) -> Patterns {
        match (&expr.kind, select) {
            (ExprKind::Template(parts), []) => self.in_template(parts, at),
            (ExprKind::Tuple(elements), [first, rest @ ..]) => {
                // The keys of a set are its elements, and those of a list are numbers.
                let numbers = (0..elements.len()).filter(|_| matches!(first, Select::Keys));
                let found = self.any(elements.iter().map(|element| &element.value), rest, at);
                found
                    .into_iter()
                    .chain(numbers.take(MAX_STEPS).map(|number| Pattern::text(&number.to_string())))
                    .collect()
            }
            (ExprKind::Object(entries), [Select::Keys]) => self.any(entries.iter().map(|entry| &entry.key), &[], at),
            (ExprKind::Object(entries), [first, rest @ ..]) => {
                self.spend(entries.len() / 16);
                let may_be_selected = |key: &Expr| match (first, key.as_text()) {
                    (Select::Key(wanted), Some(key)) => key == *wanted,
                    _ => true,
                };
                self.any(entries.iter().filter(|entry| may_be_selected(&entry.key)).map(|entry| &entry.value), rest, at)
            }
            (ExprKind::Name(root, steps), _) => self.of_name(root, steps, select, at),
            (ExprKind::Traversal(source, steps), _) => self.find(source, &selection(steps, select), at),
            (ExprKind::Conditional { then, otherwise, .. }, _) => self.any([&**then, otherwise], select, at),
            (ExprKind::For(each), [Select::Keys]) => self.find(each.key.as_ref().unwrap_or(&each.value), &[], at),
            (ExprKind::For(each), [_, rest @ ..]) if !each.groups => self.find(&each.value, rest, at),
            (ExprKind::Call(call), _) if !call.expands => self.of_call(call, select, at),
            (ExprKind::Call(_) | ExprKind::Unary(..) | ExprKind::Binary(..), _) | (ExprKind::For(_), [_, ..]) => {
                unknown()
            }
            _ => Patterns::new(),
        }
    }

    fn in_template(&mut self, parts: &[Part], at: Position) -> Patterns {
        parts.iter().fold(text(""), |start, part| {
            let next = match part {
                Part::Text(literal) => text(literal),
                Part::Value(value) => self.find(value, &[], at),
                Part::If { then, otherwise, .. } => &self.in_template(then, at) | &self.in_template(otherwise, at),
                Part::For { body, .. } => self.in_template(body, at),
            };
            self.product(&start, &if next.is_empty() { unknown() } else { next })
        })
    }

    /// Joins each start with each end. If there would be too many results, the end becomes unknown.
    fn product(&mut self, starts: &Patterns, ends: &Patterns) -> Patterns {
        let weight = |all: &Patterns| all.iter().map(|pattern| 1 + pattern.len() / 64).sum::<usize>();
        let (cost, any) = (weight(starts).saturating_mul(weight(ends)), unknown());
        let ends = if cost <= MAX_STEPS / 4 && self.spend(cost) { ends } else { &any };
        if !self.spend(starts.len()) && weight(starts) > 64 {
            return unknown();
        }
        starts.iter().flat_map(|start| ends.iter().map(|end| start.followed_by(end))).collect()
    }

    fn of_name(&mut self, root: &str, steps: &[Step], select: &[Select<'_>], at: Position) -> Patterns {
        let loops = self.loops_of(at);
        if let Some(loops) = loops.get(root) {
            let select = selection(steps, select);
            let in_loop = |(collection, own): &(&Expr, Option<Select<'_>>)| {
                let (first, rest) = match (own, select.as_slice()) {
                    (Some(own), rest) => (*own, rest),
                    (None, [Select::Key("key"), rest @ ..]) => (Select::Keys, rest),
                    (None, [_value, rest @ ..]) => (Select::Elements, rest),
                    (None, rest @ []) => (Select::Elements, rest),
                };
                self.find(collection, &[&[first], rest].concat(), at)
            };
            return loops.iter().flat_map(in_loop).collect();
        }
        match Reference::of(root, steps) {
            Reference::Provided("path", "module", _) => [Piece::Folder(at.module).into()].into(),
            Reference::Provided("path", ..) => [Piece::Folder(ROOT).into()].into(),
            Reference::Declared(address, steps) => match self.tree.find(at.module, &address) {
                Some(declared) => self.of_declared(&address, declared, &selection(steps, select)),
                None => unknown(),
            },
            _ => unknown(),
        }
    }

    fn of_declared(&mut self, address: &Address, at: Position, select: &[Select<'_>]) -> Patterns {
        let Some(body) = self.tree.declaration(at).map(|declaration| &declaration.body) else { return unknown() };
        let (argument, rest) = match (address, select) {
            (Address::Variable(name), _) if at.module == ROOT => return self.of_input(name, body, select, at),
            (Address::Variable(name), _) => {
                let mut found = Patterns::new();
                for call in self.tree.calls_of(at.module) {
                    found.extend(match self.tree.declaration(*call).and_then(|block| block.body.value(name)) {
                        _ if !self.spend(1) => return &found | &unknown(),
                        Some(given) if !given.is_null() => self.find(given, select, *call),
                        _ => self.any(body.value("default"), select, at),
                    });
                }
                return found;
            }
            (Address::Local(_), _) => ("value", select),
            (
                Address::Resource(_),
                [Select::Key(name), rest @ ..] | [Select::Elements, Select::Key(name), rest @ ..],
            ) => (*name, rest),
            _ => return unknown(),
        };
        body.value(argument).map_or_else(unknown, |value| self.find(value, rest, at))
    }

    /// A variable of the root has its default, a value from a variable file, or one that its validation lists.
    fn of_input(&mut self, name: &str, variable: &Body, select: &[Select<'_>], at: Position) -> Patterns {
        self.reads_input = true;
        if self.is_open {
            return unknown();
        }
        let written = self.tree.values.get(name).into_iter().flatten().chain(variable.value("default"));
        let mut found = self.any(written, select, at);
        for condition in variable.blocks("validation").filter_map(|block| block.body.value("condition")) {
            if let ExprKind::Call(call) = &condition.kind
                && let ("contains", [listed, tested], []) = (&*call.name, call.arguments.as_slice(), select)
                && tested.value.dotted_name() == Some(format!("var.{name}"))
            {
                found.extend(self.find(&listed.value, &[Select::Elements], at));
            }
        }
        found.remove(&Pattern::default());
        if found.is_empty() { unknown() } else { found }
    }

    fn of_call(&mut self, call: &Call, select: &[Select<'_>], at: Position) -> Patterns {
        let arguments: Vec<&Expr> = call.arguments.iter().map(|argument| &argument.value).collect();
        let inside = |first| [&[first], select].concat();
        match (call.name.trim_start_matches("core::"), arguments.as_slice(), select) {
            ("toset" | "setunion", all, [_, rest @ ..]) => {
                self.any(all.to_vec(), &[&[Select::Elements], rest].concat(), at)
            }
            (
                "abspath" | "coalesce" | "coalescelist" | "compact" | "concat" | "distinct" | "merge" | "nonsensitive"
                | "pathexpand" | "reverse" | "sensitive" | "sort" | "tolist" | "tomap" | "tostring" | "try" | "values",
                all,
                _,
            ) => self.any(all.to_vec(), select, at),
            ("keys", [map], [_]) => self.find(map, &[Select::Keys], at),
            ("element" | "one", [list, ..], _) => self.find(list, &inside(Select::Elements), at),
            ("lookup", [map, key, default @ ..], _) => {
                let found = self.find(map, &inside(key.as_text().map_or(Select::Elements, Select::Key)), at);
                &found | &self.any(default.to_vec(), select, at)
            }
            ("fileset", [_, glob], [_]) => self.find(glob, &[], at).iter().map(Pattern::as_glob).collect(),
            ("format", [format, values @ ..], []) if let Some(format) = format.as_text() => {
                self.of_format(format, values, at)
            }
            ("join", [separator, list], [])
                if let Some((separator, list)) = separator.as_text().zip(list.as_elements()) =>
            {
                list.iter().enumerate().fold(text(""), |start, (position, element)| {
                    let start = self.product(&start, &text(if position == 0 { "" } else { separator }));
                    let next = self.find(&element.value, &[], at);
                    self.product(&start, &next)
                })
            }
            _ => unknown(),
        }
    }

    fn of_format(&mut self, format: &str, values: &[&Expr], at: Position) -> Patterns {
        let Some((literal, verbs)) = format.split_once('%') else { return text(format) };
        let (mut result, mut values) = (text(literal), values.iter());
        for verb_and_literal in verbs.split('%') {
            let (value, literal) = match (verb_and_literal.strip_prefix(['s', 'v', 'd']), values.next()) {
                (Some(literal), Some(value)) => (self.find(value, &[], at), literal),
                _ => (unknown(), verb_and_literal.split_once(char::is_alphabetic).map_or("", |(_, literal)| literal)),
            };
            result = self.product(&result, &value);
            result = self.product(&result, &text(literal));
        }
        result
    }

    fn loops_of(&mut self, at: Position) -> Rc<Loops<'a>> {
        let tree = self.tree;
        let found = self.loops.entry(at).or_insert_with(|| {
            let mut loops = Loops::new();
            if let Some(declaration) = tree.declaration(at) {
                loops.extend(declaration.body.value("for_each").map(|collection| ("each", vec![(collection, None)])));
                add_loops(&declaration.body, &mut loops);
            }
            loops.into()
        });
        Rc::clone(found)
    }
}

fn add_loops<'a>(body: &'a Body, loops: &mut Loops<'a>) {
    for item in &body.items {
        match item {
            Item::Block(block) => {
                if let Some(dynamic) = block.as_dynamic() {
                    loops.entry(dynamic.iterator).or_default().push((&dynamic.for_each.value, None));
                }
                add_loops(&block.body, loops);
            }
            Item::Attribute(attribute) => attribute.value.walk(&mut Vec::new(), &mut |expr, _| match &expr.kind {
                ExprKind::For(each) => add_loop(&each.head, loops),
                ExprKind::Template(parts) => {
                    let heads = parts
                        .iter()
                        .filter_map(|part| if let Part::For { head, .. } = part { Some(head) } else { None });
                    heads.for_each(|head| add_loop(head, loops));
                }
                _ => {}
            }),
        }
    }
}

fn add_loop<'a>(head: &'a Loop, loops: &mut Loops<'a>) {
    if let Some(name) = &head.key_name {
        loops.entry(name).or_default().push((&head.collection, Some(Select::Keys)));
    }
    loops.entry(&head.value_name).or_default().push((&head.collection, Some(Select::Elements)));
}

/// The steps of a traversal, followed by the steps that the caller asks for.
fn selection<'s>(steps: &'s [Step], then: &[Select<'s>]) -> Vec<Select<'s>> {
    match steps.split_first() {
        None => then.to_vec(),
        // The step after a splat picks one of its results.
        Some((Step::Splat(each), rest)) => {
            let after = selection(rest, then);
            [vec![Select::Elements], selection(each, after.get(1..).unwrap_or_default())].concat()
        }
        Some((step, rest)) if steps.len() <= limits::NESTING => {
            [vec![step.as_key().map_or(Select::Elements, Select::Key)], selection(rest, then)].concat()
        }
        // There are too many steps to follow. A key has no keys, so this selects no known string.
        Some(_) => vec![Select::Keys, Select::Keys],
    }
}

fn text(text: &str) -> Patterns {
    [Pattern::text(text)].into()
}

fn unknown() -> Patterns {
    [Piece::Unknown.into()].into()
}
