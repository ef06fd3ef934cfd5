//! Finds every place in a stack that holds a value, what is known about it, and which places it reads.

use std::collections::{BTreeMap, BTreeSet};

use super::likeness::{contains_secret, holds_secret, names_secret};
use super::signs::{has_credentials, is_suspect_path};
use crate::config::{Address, Body, Config, Declaration, Expr, ExprKind, Item, Kind, Part, Reference, Step, language};
use crate::schema::{Field, Fields, Schemas, Type};
use crate::source::Diagnostic;

/// How far below an argument that is not written out a sensitive field is looked for.
const FIELD_DEPTH: usize = 3;

/// A module, with the position of the module that each of its calls leads to, by the name of the call.
pub type Member<'a> = (&'a Config, &'a BTreeMap<String, Result<usize, Diagnostic>>);

/// A module's position, the address of a block in it, and a path in that block. The empty path is the whole block.
pub type Name = (usize, String, String);

/// The path of the place that holds the keys of a block's instances. No argument has it.
pub const KEYS: &str = ".keys";

#[derive(Default)]
pub struct Places<'a> {
    pub positions: BTreeMap<Name, usize>,
    pub all: Vec<Place<'a>>,
    /// Each link has the place that reads, the place that is read, and the kind of use.
    pub links: Vec<(usize, usize, Link)>,
    /// The keys of object literals, except those inside a value that is marked as sensitive.
    pub written_keys: BTreeSet<&'a str>,
    /// The string literals that are assigned to the name of a secret.
    pub named_texts: BTreeSet<&'a str>,
}

#[derive(Default)]
pub struct Place<'a> {
    /// The expressions that set it. There are none if it only holds other places.
    pub written: Vec<&'a Expr>,
    pub signs: Signs,
}

#[derive(Default, Clone, Copy)]
pub struct Signs {
    /// It is marked as sensitive by a variable, an output, a schema or the function `sensitive`.
    pub is_marked: bool,
    /// It is a variable, a local value or an output with the name of a secret.
    pub is_named: bool,
    /// It is an argument or a key that often holds a secret.
    pub is_suspect: bool,
    /// It has a secret that no mark or name reveals: a login in a text, a numeric password, or a `password` that it
    /// reads.
    pub has_secret: bool,
    /// No schema says whether it is sensitive.
    pub lacks_schema: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    /// The value, or a part of it, ends up in the reader.
    Value,
    /// The value ends up in the reader through `each`.
    Each,
    /// The value only chooses what the reader gets, as a condition or an index does.
    Choice,
    /// The reader takes a whole resource or module, and may go on to any of its arguments.
    Whole,
    /// The reader takes what a provider or a remote module computes, which may be one of its arguments.
    Computed,
}

#[derive(Clone, Copy)]
enum Shape<'a> {
    /// The language defines it, or it is a part of a plain value.
    Plain,
    Typed(&'a Type, &'a Fields),
    Unknown,
}

/// The place whose contents are being added.
#[derive(Clone)]
struct Cursor<'a> {
    name: Name,
    position: usize,
    shape: Shape<'a>,
    signs: Signs,
    /// The iterators of the dynamic blocks around it, each with the place of its collection.
    iterators: Vec<(&'a str, usize)>,
}

/// A reference. It is resolved once all places have been found.
struct Read<'a> {
    reader: usize,
    module: usize,
    address: Address,
    steps: &'a [Step],
    link: Link,
}

pub fn find<'a>(modules: &[Member<'a>], schemas: &'a Schemas) -> Places<'a> {
    let mut finder = Finder { places: Places::default(), reads: Vec::new() };
    for (module, (config, calls)) in modules.iter().enumerate() {
        let schemas = schemas.for_module(config);
        for (position, declaration) in config.declarations.iter().enumerate() {
            let called = match declaration.address() {
                Some(Address::Module(name)) => calls.get(name).and_then(|called| called.as_ref().ok().copied()),
                _ => None,
            };
            let shape = match (declaration.keyword(), schemas.declaration(declaration)) {
                (_, Some(binding)) => Shape::Typed(&Type::Object, &binding.fields),
                ("resource" | "data" | "ephemeral" | "provider" | "action", _) => Shape::Unknown,
                ("module", _) if called.is_none() => Shape::Unknown,
                _ => Shape::Plain,
            };
            finder.declaration(module, position, declaration, shape);
            for (address, block) in declaration.scoped_data() {
                let fields = schemas.resource(&address, &block.body).map(|binding| &binding.fields);
                let shape = fields.map_or(Shape::Unknown, |fields| Shape::Typed(&Type::Object, fields));
                let whole = finder.start(module, address.to_string(), shape);
                finder.body(&whole, &block.body, "data");
            }
            if let (Some(address), Some(called)) = (declaration.address(), called)
                && let Some((inside, _)) = modules.get(called)
            {
                finder.call(module, &address.to_string(), &declaration.body, called, inside);
            }
        }
    }
    for read in std::mem::take(&mut finder.reads) {
        finder.resolve(&read, modules);
    }
    finder.places
}

struct Finder<'a> {
    places: Places<'a>,
    reads: Vec<Read<'a>>,
}

impl<'a> Finder<'a> {
    fn declaration(&mut self, module: usize, position: usize, declaration: &'a Declaration, shape: Shape<'a>) {
        let owner = declaration.display_address().unwrap_or_else(|| position.to_string());
        let (mut whole, body) = (self.start(module, owner, shape), &declaration.body);
        match &declaration.kind {
            Kind::Named(address @ (Address::Variable(name) | Address::Local(name) | Address::Output(name))) => {
                whole.signs.is_marked = body.flag("sensitive") || body.flag("ephemeral");
                whole.signs.is_named = names_secret(name);
                whole.signs.has_secret = body.value("type").is_some_and(|it| it.contains(has_default_for_secret));
                self.note(&whole);
                // A variable may be given another value, so the parts of its default are not separate places.
                match (address, body.value("default"), body.value("value")) {
                    (Address::Variable(_), Some(default), _) => self.written(&whole, default),
                    (_, _, Some(value)) => self.value(&whole, value),
                    _ => {}
                }
            }
            // A random password is imported by its value.
            Kind::Import => {
                whole.signs.is_suspect =
                    body.value("to").and_then(Expr::dotted_name).is_some_and(|it| names_secret(&it));
                self.body(&whole, body, "import");
            }
            _ => self.body(&whole, body, declaration.keyword()),
        }
    }

    /// Links the arguments of a module call to the variables of the called module, and collects that module's outputs.
    fn call(&mut self, module: usize, owner: &str, body: &Body, called: usize, inside: &Config) {
        let meta = language::meta_arguments("module");
        for argument in body.attributes().filter(|argument| !meta.contains(&argument.name.as_str())) {
            let variable = self.place((called, format!("var.{}", argument.name), String::new()));
            let given = self.place((module, owner.to_owned(), argument.name.clone()));
            self.places.links.push((variable, given, Link::Value));
        }
        let outputs = (called, "output".to_owned(), String::new());
        if !self.places.positions.contains_key(&outputs) {
            let all = self.place(outputs);
            for output in inside.declarations.iter().filter(|it| it.keyword() == "output").flat_map(|it| it.address()) {
                let output = self.place((called, output.to_string(), String::new()));
                self.places.links.push((all, output, Link::Value));
            }
        }
    }

    /// `keyword` is that of the top-level block, and empty for a nested one.
    fn body(&mut self, around: &Cursor<'a>, body: &'a Body, keyword: &str) {
        for item in &body.items {
            let is_meta = language::meta_arguments(keyword).contains(&item.name());
            let mut inner = self.enter(around, item.name(), is_meta);
            match item {
                // A backend's key is the name of its state.
                Item::Attribute(attribute) if attribute.name == "key" && around.name.2 == "backend" => {}
                Item::Attribute(attribute) => self.value(&inner, &attribute.value),
                Item::Block(block) if keyword == "check" && block.keyword == "data" => {}
                Item::Block(block) => {
                    if let Some(dynamic) = block.as_dynamic() {
                        let mut collection = self.unnamed(&inner, Link::Choice);
                        collection.signs = Signs::default();
                        collection.shape = Shape::Plain;
                        self.written(&collection, &dynamic.for_each.value);
                        inner.iterators.push((dynamic.iterator, collection.position));
                    }
                    self.body(&inner, block.content(), "");
                }
            }
        }
    }

    /// Each entry of an object literal is a separate place.
    fn value(&mut self, at: &Cursor<'a>, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Object(entries) if !at.signs.is_marked && entries.iter().all(|it| it.key.as_text().is_some()) => {
                for (key, value) in entries.iter().filter_map(|entry| Some((entry.key.as_text()?, &entry.value))) {
                    self.places.written_keys.insert(key);
                    let inner = self.enter(at, key, false);
                    self.value(&inner, value);
                }
            }
            ExprKind::Tuple(elements) if !at.signs.is_marked => {
                elements.iter().for_each(|element| self.value(at, &element.value));
            }
            _ => self.written(at, expr),
        }
    }

    fn written(&mut self, at: &Cursor<'a>, expr: &'a Expr) {
        let mut at = at.clone();
        at.signs.is_marked |= matches!(at.shape, Shape::Typed(_, fields) if has_sensitive(fields, FIELD_DEPTH))
            || expr.contains(is_marking);
        let (_, owner, path) = &at.name;
        let dotted = if path.is_empty() { owner } else { path };
        let name = dotted.rsplit_once('.').map_or(dotted.as_str(), |(_, last)| last);
        let (mut suspects, mut named) = (Vec::new(), Vec::from_iter(holds_secret(name).then_some(expr)));
        expr.walk(&mut Vec::new(), &mut |inner, _| {
            at.signs.has_secret |= yields_secret(inner);
            let entries = inner.as_entries().into_iter().flatten();
            named.extend(entries.filter(|it| it.key.as_text().is_some_and(holds_secret)).map(|it| &it.value));
            for entry in inner.as_entries().into_iter().flatten().filter(|_| !at.signs.is_marked) {
                self.places.written_keys.extend(entry.key.as_text());
                suspects.extend(entry.key.as_text().filter(|key| is_suspect_path(key)).map(|_| &entry.value));
            }
        });
        for value in named {
            at.signs.has_secret |= matches!(value.kind, ExprKind::Number(_));
            value.walk(&mut Vec::new(), &mut |inner, _| {
                let members = inner.as_entries().into_iter().flatten().map(|entry| &entry.value);
                let items = if let ExprKind::Tuple(items) = &inner.kind { items.as_slice() } else { &[] };
                let parts = members.chain(items.iter().map(|item| &item.value)).chain([value]);
                self.places.named_texts.extend(parts.filter_map(Expr::as_text));
            });
        }
        self.note(&at);
        self.read(&at, expr);
        for suspect in suspects {
            let mut part = self.unnamed(&at, Link::Value);
            part.signs.is_suspect = true;
            self.note(&part);
            self.read(&part, suspect);
        }
    }

    /// Records an expression, and what it refers to.
    fn read(&mut self, at: &Cursor<'a>, expr: &'a Expr) {
        if let Some(place) = self.places.all.get_mut(at.position) {
            place.written.push(expr);
        }
        let (reader, (module, owner, _), mut choosing) = (at.position, &at.name, BTreeSet::new());
        expr.walk(&mut Vec::new(), &mut |inner, bound| {
            let is_choosing = choosing.contains(&std::ptr::from_ref(inner));
            for chooser in choosers(inner).into_iter().filter(|_| !is_choosing) {
                chooser.walk(&mut Vec::new(), &mut |part, _| _ = choosing.insert(std::ptr::from_ref(part)));
            }
            let or_choice = |link| if is_choosing { Link::Choice } else { link };
            let ExprKind::Name(root, _) = &inner.kind else { return };
            match (inner.reference(bound), at.iterators.iter().rfind(|(name, _)| name == root)) {
                (None, _) => {}
                (_, Some((_, collection))) => self.places.links.push((reader, *collection, or_choice(Link::Value))),
                (Some(Reference::Declared(address, steps)), _) => {
                    self.reads.push(Read { reader, module: *module, address, steps, link: or_choice(Link::Value) });
                }
                (Some(Reference::Provided("each", part, _)), _) if !is_choosing => {
                    let [keys, values] = [KEYS, "for_each"].map(|it| self.place((*module, owner.clone(), it.into())));
                    self.places.links.push((keys, values, Link::Each));
                    self.places.links.push((reader, if part == "key" { keys } else { values }, Link::Each));
                }
                _ => {}
            }
        });
    }

    fn resolve(&mut self, read: &Read<'a>, modules: &[Member<'a>]) {
        let find = |module, owner: &str, path: &str| {
            self.places.positions.get(&(module, owner.to_owned(), path.to_owned())).copied()
        };
        let (owner, attribute) = (read.address.to_string(), first_attribute(read.steps));
        let whole = find(read.module, &owner, "");
        let called = modules.get(read.module).and_then(|(_, calls)| calls.get(read.address.name())?.as_ref().ok());
        let (target, link) = match (&read.address, attribute, called) {
            (Address::Module(_), _, Some(called)) => {
                let output = attribute.and_then(|name| find(*called, &format!("output.{name}"), ""));
                (output.or_else(|| find(*called, "output", "")), read.link)
            }
            (Address::Module(_), ..) => (whole, Link::Computed),
            (Address::Resource(resource), Some(name), _) => {
                let name = if resource.type_name == "terraform_data" && name == "output" { "input" } else { name };
                find(read.module, &owner, name).map_or((whole, Link::Computed), |found| (Some(found), read.link))
            }
            (Address::Resource(_), None, _) => (whole, Link::Whole),
            _ => {
                let (mut path, mut deepest) = (String::new(), whole);
                for key in read.steps.iter().map_while(Step::as_key) {
                    path = joined(&path, key);
                    let Some(found) = find(read.module, &owner, &path) else { break };
                    deepest = Some(found);
                }
                (deepest, read.link)
            }
        };
        self.places.links.extend(target.map(|target| (read.reader, target, link)));
    }

    fn start(&mut self, module: usize, owner: String, shape: Shape<'a>) -> Cursor<'a> {
        let name = (module, owner, String::new());
        Cursor { position: self.place(name.clone()), name, shape, signs: Signs::default(), iterators: Vec::new() }
    }

    fn enter(&mut self, around: &Cursor<'a>, key: &str, is_meta: bool) -> Cursor<'a> {
        let (module, owner, path) = &around.name;
        let name = (*module, owner.clone(), joined(path, key));
        let (shape, is_sensitive) = if is_meta { (Shape::Plain, false) } else { around.shape.member(key) };
        let signs = Signs {
            is_marked: around.signs.is_marked || is_sensitive,
            is_suspect: around.signs.is_suspect || is_suspect_path(&name.2),
            lacks_schema: matches!(shape, Shape::Unknown),
            ..around.signs
        };
        let position = self.place(name.clone());
        self.places.links.push((around.position, position, Link::Value));
        Cursor { name, position, shape, signs, iterators: around.iterators.clone() }
    }

    /// Adds a part of a place that has no path of its own.
    fn unnamed(&mut self, around: &Cursor<'a>, link: Link) -> Cursor<'a> {
        let position = self.places.all.len();
        self.places.all.push(Place::default());
        self.places.links.push((around.position, position, link));
        Cursor { position, ..around.clone() }
    }

    fn place(&mut self, name: Name) -> usize {
        let Places { positions, all, .. } = &mut self.places;
        *positions.entry(name).or_insert_with(|| {
            all.push(Place::default());
            all.len() - 1
        })
    }

    /// Repeated blocks share their places, so signs add up.
    fn note(&mut self, at: &Cursor<'a>) {
        let Some(Place { signs, .. }) = self.places.all.get_mut(at.position) else { return };
        signs.is_marked |= at.signs.is_marked;
        signs.is_named |= at.signs.is_named;
        signs.is_suspect |= at.signs.is_suspect;
        signs.has_secret |= at.signs.has_secret;
        signs.lacks_schema |= at.signs.lacks_schema;
    }
}

impl Shape<'_> {
    /// The shape of a member, and whether the schema marks it as sensitive.
    fn member(self, key: &str) -> (Self, bool) {
        match self {
            Self::Typed(Type::Map(element), fields) => (Self::Typed(element, fields), false),
            Self::Typed(value, fields) if value.holds_objects() => match fields.get(key) {
                Some(field) => (Self::Typed(&field.value, &field.fields), is_sensitive(field)),
                None => (Self::Unknown, false),
            },
            Self::Typed(..) | Self::Plain => (Self::Plain, false),
            Self::Unknown => (Self::Unknown, false),
        }
    }
}

/// Whether an object type gives a default to a key that is named like a secret.
fn has_default_for_secret(object: &Expr) -> bool {
    let has_default = |value: &Expr| matches!(&value.kind, ExprKind::Call(call) if call.arguments.len() > 1);
    let mut entries = object.as_entries().into_iter().flatten();
    entries.any(|entry| entry.key.as_text().is_some_and(holds_secret) && has_default(&entry.value))
}

fn is_marking(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Call(call) if call.name.trim_start_matches("core::") == "sensitive")
}

/// Whether it is a text with a secret in it, or takes one out of another value by its key.
fn yields_secret(expr: &Expr) -> bool {
    let is_secret = |text: &str| has_credentials(text) || contains_secret(text);
    match &expr.kind {
        ExprKind::Text(text) => is_secret(text),
        ExprKind::Template(parts) => parts.iter().any(|part| matches!(part, Part::Text(text) if is_secret(text))),
        ExprKind::Name(_, steps) => steps.iter().skip(1).filter_map(Step::as_key).any(holds_secret),
        ExprKind::Traversal(_, steps) => steps.iter().filter_map(Step::as_key).any(holds_secret),
        ExprKind::Call(call) if call.name == "lookup" => {
            call.arguments.get(1).and_then(|key| key.value.as_text()).is_some_and(holds_secret)
        }
        _ => false,
    }
}

fn is_sensitive(field: &Field) -> bool {
    field.is_sensitive || field.is_write_only
}

fn has_sensitive(fields: &Fields, depth: usize) -> bool {
    depth > 0 && fields.iter().any(|field| is_sensitive(field) || has_sensitive(&field.fields, depth - 1))
}

/// The parts of an expression that only choose its value: its conditions and indexes.
fn choosers(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Conditional { condition, .. } => vec![condition],
        ExprKind::For(each) => each.condition.iter().collect(),
        ExprKind::Name(_, steps) | ExprKind::Traversal(_, steps) => {
            steps.iter().filter_map(|step| if let Step::Index(key) = step { Some(key) } else { None }).collect()
        }
        _ => Vec::new(),
    }
}

/// The first attribute that is read from a resource or a module, after the key of its instance.
fn first_attribute(steps: &[Step]) -> Option<&str> {
    match steps {
        [Step::Attribute(name), ..] | [Step::Index(_), Step::Attribute(name), ..] => Some(name),
        [Step::Splat(each), ..] => first_attribute(each),
        _ => None,
    }
}

fn joined(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}
