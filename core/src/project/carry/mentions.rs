//! The places where a module names a file or folder that Terraform, a provider or a command reads.

use std::collections::BTreeSet;

use super::modules::{Position, Tree};
use super::pattern::{Pattern, Place};
use super::redirect::written_path;
use super::strings::{Strings, Values};
use crate::cdk::ASSETS_FOLDER;
use crate::config::language::is_local_source;
use crate::config::{Attribute, Body, Call, Expr, ExprKind, Item, Kind, Mode, Step};
use crate::hcl;
use crate::input::Room;
use crate::source::{EntryKind, Span, Workspace, limits, path};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub place: Place,
    pub usage: Usage,
    pub certainty: Certainty,
    /// For a file function in the root: the start of the path as it is written, which can be pointed elsewhere.
    pub written: Option<String>,
    pub span: Span,
}

impl Mention {
    /// For a message, which never shows what a variable file gave.
    pub fn shown(&self) -> &str {
        if self.certainty == Certainty::Fixed { &self.place.fixed } else { "that this path names" }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// A function reads the file, and fails without it.
    Read,
    /// A function looks for files, and Terraform goes on if there are none.
    LookedFor,
    /// A provider or a command may read or write the file, or all that is in the folder.
    Path,
    /// As `Path`, for an argument that reads a whole folder, even the module's own.
    Folder,
    /// A resource writes the file, and so it may hold anything.
    Written,
    /// A lone name in a command or in an argument. A folder may have that name by chance.
    Word,
    /// The string is a path only if there is such a file.
    File,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// No variable of the root changes the path.
    Fixed,
    /// It is the path for a value that is written down.
    Known,
    /// It is a path for some other value.
    Possible,
}

/// The last word of an argument's name, where that takes a path.
const PATH_WORDS: [&str; 20] = [
    "chart",
    "context",
    "credentials",
    "dir",
    "directory",
    "dirs",
    "dockerfile",
    "file",
    "filename",
    "files",
    "folder",
    "location",
    "package",
    "path",
    "paths",
    "playbook",
    "repository",
    "script",
    "scripts",
    "source",
];
const FOLDER_ARGUMENTS: [&str; 5] = ["chart", "context", "source_dir", "source_directory", "source_path"];
const COMMANDS: [&str; 3] = ["command", "commands", "program"];

pub fn find(workspace: &dyn Workspace, tree: &Tree<'_>) -> BTreeSet<Mention> {
    let at = Position { module: 0, declaration: 0 };
    let (strings, found, templates) = (Strings::new(tree), BTreeSet::new(), BTreeSet::new());
    let mut finder = Finder { workspace, tree, strings, at, found, templates, template_span: None };
    for (at, declaration) in tree.declarations() {
        finder.at = at;
        let reader = match &declaration.kind {
            // A backend's keys are no files, and `state` sees to the states.
            Kind::Settings => continue,
            _ if declaration.resource().is_some_and(|it| it.type_name == "terraform_remote_state") => Reader::Nobody,
            _ if matches!(declaration.keyword(), "locals" | "output" | "variable") => Reader::Nobody,
            _ if tree.calls.contains_key(&at) => Reader::Nobody,
            _ if declaration.keyword() == "module" => Reader::RemoteModule,
            _ if declaration
                .resource()
                .is_some_and(|it| it.mode == Mode::Managed && it.type_name.starts_with("local_")) =>
            {
                Reader::Writer
            }
            _ => Reader::Provider,
        };
        finder.in_body(&declaration.body, reader, declaration.keyword() == "module");
    }
    finder.found
}

/// The library copies an asset to `assets/<logical ID>/<MD5>`.
pub fn is_asset(place: &str) -> bool {
    let is_hash = |part: &str| part.len() == 32 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    let parts = Vec::from_iter(path::parts(place).filter(|part| *part != "."));
    matches!(parts.as_slice(), [ASSETS_FOLDER, _, hash, ..] if is_hash(hash))
}

pub fn takes_path(argument: &str) -> bool {
    PATH_WORDS.contains(&argument.rsplit('_').next().unwrap_or(argument))
}

/// The call, if it is of a function that reads the file that its first argument names.
pub fn file_call(expr: &Expr) -> Option<(&str, &Call)> {
    let ExprKind::Call(call) = &expr.kind else { return None };
    let name = call.name.trim_start_matches("core::");
    (name.starts_with("file") || name == "templatefile").then_some((name, call))
}

/// Who gets a body's arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reader {
    Provider,
    /// Its `filename` is a file that it writes.
    Writer,
    /// What it does with each is not known.
    RemoteModule,
    /// They are followed from where they are used.
    Nobody,
}

struct Finder<'a> {
    workspace: &'a dyn Workspace,
    tree: &'a Tree<'a>,
    strings: Strings<'a>,
    at: Position,
    found: BTreeSet<Mention>,
    /// The templates that are being searched.
    templates: BTreeSet<String>,
    template_span: Option<Span>,
}

impl Finder<'_> {
    fn in_body(&mut self, body: &Body, reader: Reader, is_call: bool) {
        for item in &body.items {
            match item {
                Item::Block(block) => self.in_body(&block.body, reader, false),
                Item::Attribute(it) if it.name == "description" || is_call && it.name == "source" => {}
                Item::Attribute(attribute) => {
                    self.in_calls(&attribute.value);
                    self.in_argument(&attribute.name, &attribute.value, body, reader);
                }
            }
        }
    }

    /// Calls of file functions, and paths inside other text, such as a script or a JSON document.
    fn in_calls(&mut self, value: &Expr) {
        let (mut caught, mut paths) = (BTreeSet::new(), BTreeSet::new());
        let mark = |marks: &mut BTreeSet<_>, expr: &Expr| {
            if !marks.contains(&std::ptr::from_ref(expr)) {
                expr.walk(&mut Vec::new(), &mut |inner, _| _ = marks.insert(std::ptr::from_ref(inner)));
            }
        };
        value.walk(&mut Vec::new(), &mut |expr, _| match (&expr.kind, file_call(expr)) {
            (_, Some((name, call))) => {
                call.arguments.first().into_iter().for_each(|it| mark(&mut paths, &it.value));
                self.in_call(name, call, expr, caught.contains(&std::ptr::from_ref(expr)));
            }
            (ExprKind::Call(call), _) if matches!(&*call.name, "try" | "can") => mark(&mut caught, expr),
            (ExprKind::Template(_) | ExprKind::Call(_), _)
                if !paths.contains(&std::ptr::from_ref(expr)) && starts_from_folder(expr) =>
            {
                let values = self.strings.of(expr, self.at);
                self.add(values, Usage::File, expr.span, None, |text| {
                    text.words().into_iter().filter(Pattern::is_anchored).collect()
                });
            }
            _ => {}
        });
    }

    fn in_call(&mut self, name: &str, call: &Call, expr: &Expr, is_caught: bool) {
        let (path, second) = match call.arguments.as_slice() {
            [path] => (&path.value, None),
            [path, second] => (&path.value, Some(&second.value)),
            _ => return,
        };
        let values = match second.filter(|_| name == "fileset") {
            Some(glob) => self.strings.of_listing(path, glob, self.at),
            None => self.strings.of(path, self.at),
        };
        if let Some(names) = second.filter(|_| name == "templatefile") {
            values.known.iter().filter_map(Pattern::place).for_each(|it| self.in_template(&it, names, path.span));
        }
        let usage = if is_caught || matches!(name, "fileexists" | "fileset") { Usage::LookedFor } else { Usage::Read };
        let written = written_path(expr).filter(|_| self.at.module == 0 && self.templates.is_empty());
        self.add(values, usage, path.span, written, |it| vec![it.clone()]);
    }

    /// A template can call file functions too.
    fn in_template(&mut self, place: &Place, names: &Expr, span: Span) {
        let file = path::resolve(self.tree.folder(place.anchor), &place.fixed).filter(|file| {
            place.glob.is_none()
                && self.templates.len() < limits::OPEN_TEMPLATES
                && !self.templates.contains(file)
                && self.workspace.kind(file) == Some(EntryKind::File)
        });
        let Some(file) = file else { return };
        let text = Room::default().read(self.workspace, &file).unwrap_or_default();
        let is_searched = ["file(", "fileset(", "fileexists(", "64(", "5(", "1(", "256(", "512("];
        let parsed = is_searched.iter().any(|it| text.contains(it)).then(|| hcl::read_template(&text, span));
        let Some(Ok(mut template)) = parsed else { return };
        template.rewrite(&mut |expr| {
            if file_call(expr).is_some()
                && let ExprKind::Call(call) = &mut expr.kind
            {
                call.arguments.iter_mut().take(1).for_each(|it| it.value.rewrite(&mut |name| give(name, names)));
            }
        });
        let outer = self.template_span;
        self.template_span = outer.or(Some(span));
        self.templates.insert(file.clone());
        self.in_calls(&template);
        self.templates.remove(&file);
        self.template_span = outer;
    }

    fn in_argument(&mut self, name: &str, value: &Expr, body: &Body, reader: Reader) {
        match &value.kind {
            _ if reader == Reader::Nobody || file_call(value).is_some() => {}
            ExprKind::Tuple(elements) => elements.iter().for_each(|it| self.in_argument(name, &it.value, body, reader)),
            // In JSON, a block is written as an object.
            ExprKind::Object(entries) if !matches!(name, "tags" | "labels") => {
                let own = Body { items: Vec::from_iter(value.entry("working_dir").map(working_dir)) };
                for entry in entries {
                    self.in_argument(entry.key.as_text().unwrap_or(name), &entry.value, &own, reader);
                }
            }
            ExprKind::Object(_) | ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) => {}
            _ if COMMANDS.contains(&name) => {
                let folders = body.value("working_dir").map(|it| self.strings.of(it, self.at).known);
                let values = self.strings.of_each(value, self.at);
                self.add(values, Usage::Word, value.span, None, |command| {
                    let words = command.words().into_iter().filter(|it| it.place().is_some_and(|it| it.is_bounded));
                    match &folders {
                        Some(folders) => {
                            words.flat_map(|word| Vec::from_iter(folders.iter().map(|it| word.inside(it)))).collect()
                        }
                        None => words.collect(),
                    }
                });
            }
            _ => {
                let usage = match () {
                    () if name == "filename" && reader == Reader::Writer => Usage::Written,
                    () if FOLDER_ARGUMENTS.contains(&name) => Usage::Folder,
                    () if name.ends_with("dir") || name.ends_with("directory") || name == "source" => Usage::Path,
                    () if takes_path(name) => Usage::Word,
                    () if value.as_text().is_some_and(is_local_source) || starts_from_folder(value) => Usage::Path,
                    () if value.as_text().is_some_and(is_asset) => Usage::Path,
                    () if reader == Reader::RemoteModule => Usage::File,
                    () => return,
                };
                let values = self.strings.of_each(value, self.at);
                // Many such arguments hold a name or an address, so a part that is not known needs a sign of a path.
                self.add(values, usage, value.span, None, |text| {
                    let is_likely = |place: Place| {
                        let has_extension = place.glob.as_ref().is_none_or(|it| path::file_name(it).contains('.'));
                        text.is_anchored()
                            || usage != Usage::File && (has_extension || !place.fixed.is_empty())
                            || place.glob.is_none()
                            || usage == Usage::Folder
                    };
                    Vec::from_iter(text.place().is_some_and(is_likely).then(|| text.clone()))
                });
            }
        }
    }

    /// `paths` gives the paths in a value.
    fn add(
        &mut self,
        values: Values,
        usage: Usage,
        span: Span,
        written: Option<String>,
        paths: impl Fn(&Pattern) -> Vec<Pattern>,
    ) {
        let span = self.tree.span(self.at.module, self.template_span.unwrap_or(span));
        let place = |path: Pattern| {
            let is_word = !path.is_anchored() && !path.start().contains('/');
            Some((path.place()?, if usage == Usage::Word && !is_word { Usage::Path } else { usage }))
        };
        let places = |all: &BTreeSet<Pattern>| BTreeSet::from_iter(all.iter().flat_map(&paths).filter_map(place));
        let (known, open) = (places(&values.known), places(&values.open));
        let mention = |(place, usage): &(Place, Usage), certainty| Mention {
            place: place.clone(),
            usage: *usage,
            certainty,
            written: written.clone(),
            span,
        };
        for place in &known {
            let is_fixed = values.open.is_empty() || open.contains(place);
            self.found.insert(mention(place, if is_fixed { Certainty::Fixed } else { Certainty::Known }));
        }
        self.found
            .extend(open.difference(&known).filter(|(it, _)| it.is_bounded).map(|it| mention(it, Certainty::Possible)));
    }
}

/// Whether `path.module` or its like is one of the parts that it is put together from.
fn starts_from_folder(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Template(_) => expr.contains(Expr::is_folder),
        ExprKind::Call(call) if matches!(&*call.name, "abspath" | "format" | "join") => expr.contains(Expr::is_folder),
        _ => false,
    }
}

/// Replaces a template's name with the value that the call gives it.
fn give(name: &mut Expr, names: &Expr) {
    let ExprKind::Name(root, steps) = &name.kind else { return };
    let (source, first) = match names.as_entries() {
        Some(_) => (names.entry(root), None),
        None => (Some(names), Some(Step::Attribute(root.clone()))),
    };
    if let Some(source) = source {
        name.kind = ExprKind::Traversal(source.clone().into(), first.into_iter().chain(steps.clone()).collect());
    }
}

fn working_dir(value: &Expr) -> Item {
    Item::Attribute(Attribute::new("working_dir", value.clone()))
}
