//! The strings that an expression can give, as far as the module tree and its variable files tell.
//!
//! Where `eval` finds the one value that Terraform would, this finds every value that it might: both branches of a
//! conditional, each element of a loop, and the argument of each call of a module.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::modules::{Position, Tree};
use super::pattern::{Pattern, Piece};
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

/// The collection that each loop of one declaration goes through, by the names that the loop gives.
type Loops<'a> = BTreeMap<&'a str, Vec<(&'a Expr, Option<Select<'static>>)>>;

/// Steps for one expression, and for all.
const STEPS: usize = 50_000;
const ALL_STEPS: usize = limits::EVALUATION_STEPS;

pub struct Strings<'a> {
    tree: &'a Tree<'a>,
    loops: BTreeMap<Position, Rc<Loops<'a>>>,
    /// The root's variables may have any value, and not only those that are written down.
    is_open: bool,
    reads_input: bool,
    steps: usize,
    all_steps: usize,
    depth: usize,
}

/// What an expression can give.
pub struct Values {
    pub known: Patterns,
    /// With any value for the root's variables. Empty if it reads none.
    pub open: Patterns,
}

impl<'a> Strings<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        Self { tree, loops: BTreeMap::new(), is_open: false, reads_input: false, steps: 0, all_steps: 0, depth: 0 }
    }

    /// `at` is the declaration that holds the expression.
    pub fn of(&mut self, expr: &Expr, at: Position) -> Values {
        self.both_ways(|this| this.find(expr, &[], at))
    }

    /// Of a string, or of a list of them.
    pub fn of_each(&mut self, expr: &Expr, at: Position) -> Values {
        self.both_ways(|this| &this.find(expr, &[], at) | &this.find(expr, &[Select::Elements], at))
    }

    /// The paths that a call of `fileset` looks at.
    pub fn of_listing(&mut self, folder: &Expr, glob: &Expr, at: Position) -> Values {
        self.both_ways(|this| {
            let globs = this.find(glob, &[], at).iter().map(Pattern::as_glob).collect();
            let folders = this.find(folder, &[], at);
            let folders = this.product(&folders, &text("/"));
            this.product(&folders, &globs)
        })
    }

    fn both_ways(&mut self, find: impl Fn(&mut Self) -> Patterns) -> Values {
        (self.is_open, self.reads_input, self.steps) = (false, false, 0);
        let known = find(self);
        (self.is_open, self.steps) = (true, 0);
        Values { known, open: if self.reads_input { find(self) } else { Patterns::new() } }
    }

    /// `false` if there is no step left.
    fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps);
        let has_room = self.steps <= STEPS && self.all_steps <= ALL_STEPS;
        self.all_steps += if has_room { steps } else { 0 };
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
                let found = self.any(elements.iter().map(|it| &it.value), rest, at);
                found.into_iter().chain(numbers.take(STEPS).map(|it| Pattern::text(&it.to_string()))).collect()
            }
            (ExprKind::Object(entries), [Select::Keys]) => self.any(entries.iter().map(|it| &it.key), &[], at),
            (ExprKind::Object(entries), [first, rest @ ..]) => {
                self.spend(entries.len() / 16);
                let is_meant = |key: &Expr| match (first, key.as_text()) {
                    (Select::Key(wanted), Some(key)) => key == *wanted,
                    _ => true,
                };
                self.any(entries.iter().filter(|it| is_meant(&it.key)).map(|it| &it.value), rest, at)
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

    /// Each start with each end. If those are too many, the end is unknown.
    fn product(&mut self, starts: &Patterns, ends: &Patterns) -> Patterns {
        let weight = |all: &Patterns| all.iter().map(|it| 1 + it.len() / 64).sum::<usize>();
        let (cost, any) = (weight(starts).saturating_mul(weight(ends)), unknown());
        let ends = if cost <= STEPS / 4 && self.spend(cost) { ends } else { &any };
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
                    (None, rest) => (Select::Elements, rest.get(1..).unwrap_or_default()),
                };
                self.find(collection, &[&[first], rest].concat(), at)
            };
            return loops.iter().flat_map(in_loop).collect();
        }
        match Reference::of(root, steps) {
            Reference::Provided("path", "module", _) => [Piece::Folder(at.module).into()].into(),
            Reference::Provided("path", ..) => [Piece::Folder(0).into()].into(),
            Reference::Declared(address, steps) => match self.tree.find(at.module, &address) {
                Some(declared) => self.of_declared(&address, declared, &selection(steps, select)),
                None => unknown(),
            },
            _ => unknown(),
        }
    }

    fn of_declared(&mut self, address: &Address, at: Position, select: &[Select<'_>]) -> Patterns {
        let Some(body) = self.tree.declaration(at).map(|it| &it.body) else { return unknown() };
        let (argument, rest) = match (address, select) {
            (Address::Variable(name), _) if at.module == 0 => return self.of_input(name, body, select, at),
            (Address::Variable(name), _) => {
                let mut found = Patterns::new();
                for call in self.tree.calls_of(at.module) {
                    found.extend(match self.tree.declaration(*call).and_then(|it| it.body.value(name)) {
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
        for condition in variable.blocks("validation").filter_map(|it| it.body.value("condition")) {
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
        let arguments: Vec<&Expr> = call.arguments.iter().map(|it| &it.value).collect();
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
                let mut texts = format.split('%');
                let start = text(texts.next().unwrap_or_default());
                let values = values.iter().map(Some).chain(std::iter::repeat(None));
                texts.zip(values).fold(start, |start, (after, value)| {
                    let (verb, rest) = after.split_at_checked(1).unwrap_or_default();
                    let (value, rest) = match (verb, value) {
                        ("s" | "v" | "d", Some(value)) => (self.find(value, &[], at), rest),
                        _ => (unknown(), after.split_once(char::is_alphabetic).map_or("", |(_, rest)| rest)),
                    };
                    let start = self.product(&start, &value);
                    self.product(&start, &text(rest))
                })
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
                    let heads =
                        parts.iter().filter_map(|it| if let Part::For { head, .. } = it { Some(head) } else { None });
                    heads.for_each(|head| add_loop(head, loops));
                }
                _ => {}
            }),
        }
    }
}

fn add_loop<'a>(head: &'a Loop, loops: &mut Loops<'a>) {
    let names = [(head.key_name.as_deref(), Select::Keys), (Some(head.value_name.as_str()), Select::Elements)];
    for (name, select) in names {
        name.into_iter().for_each(|name| loops.entry(name).or_default().push((&head.collection, Some(select))));
    }
}

/// The steps that are written, and then those that are asked for.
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
        Some(_) => vec![Select::Keys, Select::Keys],
    }
}

fn text(text: &str) -> Patterns {
    [Pattern::text(text)].into()
}

fn unknown() -> Patterns {
    [Piece::Unknown.into()].into()
}
