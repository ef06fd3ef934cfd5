//! Finds the places where a module names a file or folder that Terraform, a provider or a command reads.

use std::collections::BTreeSet;

use super::file_calls::{file_call, written_path};
use super::pattern::{PathGlob, Pattern};
use super::strings::{StringAnalysis, Values};
use super::tree::{Position, ROOT, Tree};
use crate::cdk::ASSETS_FOLDER;
use crate::config::language::is_local_source;
use crate::config::{Attribute, Body, Call, Declaration, Expr, ExprKind, Item, Kind, Mode, Step};
use crate::hcl;
use crate::input::ModuleBudget;
use crate::source::{EntryKind, Span, Workspace, limits, path};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub path: PathGlob,
    pub usage: Usage,
    pub certainty: Certainty,
    /// For a file function in the root: the start of the path as it is written. This part can be redirected.
    pub written: Option<String>,
    pub span: Span,
}

impl Mention {
    /// The path for a message. A message never shows a value from a variable file.
    pub fn shown(&self) -> &str {
        if self.certainty == Certainty::Fixed { &self.path.fixed } else { "that this path names" }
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
    /// Like `Path`, but the argument reads a whole folder, even if that is the module's own.
    Folder,
    /// A resource writes the file, and so it may hold anything.
    Written,
    /// A command or an argument has a name without a slash. A folder may have that name by chance.
    Word,
    /// The string is a path only if there is such a file.
    File,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// No variable of the root changes the path.
    Fixed,
    /// It is the path for a value that a default, a validation or a variable file gives.
    Known,
    /// It is a path for some other value.
    Possible,
}

/// An argument takes a path if its name ends with one of these words.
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
/// The name of every file function ends with one of these. Only a template that has one is parsed.
const FILE_FUNCTION_ENDINGS: [&str; 8] = ["file(", "fileset(", "fileexists(", "64(", "5(", "1(", "256(", "512("];
const COMMANDS: [&str; 3] = ["command", "commands", "program"];

pub fn find(workspace: &dyn Workspace, tree: &Tree<'_>) -> BTreeSet<Mention> {
    let at = Position { module: ROOT, declaration: 0 };
    let (strings, found, templates) = (StringAnalysis::new(tree), BTreeSet::new(), BTreeSet::new());
    let mut finder = Finder { workspace, tree, strings, at, found, templates, template_span: None };
    // The keys of a backend are not files, and `project::state` handles the states.
    for (at, declaration) in tree.declarations().filter(|(_, declaration)| declaration.kind != Kind::Settings) {
        finder.at = at;
        finder.in_body(&declaration.body, Receiver::of(declaration, at, tree), declaration.keyword() == "module");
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

/// What receives the arguments of a declaration.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Receiver {
    Provider,
    /// A resource that writes the file that its `filename` names.
    FileWriter,
    /// A module that is downloaded. It is not known what it does with an argument.
    RemoteModule,
    /// The arguments are only passed on, so they are followed from where they are used.
    Indirect,
}

impl Receiver {
    fn of(declaration: &Declaration, at: Position, tree: &Tree<'_>) -> Self {
        match (declaration.keyword(), declaration.resource()) {
            (_, Some(resource)) if resource.type_name == "terraform_remote_state" => Self::Indirect,
            (_, Some(resource)) if resource.mode == Mode::Managed && resource.type_name.starts_with("local_") => {
                Self::FileWriter
            }
            ("locals" | "output" | "variable", _) => Self::Indirect,
            ("module", _) if tree.calls.contains_key(&at) => Self::Indirect,
            ("module", _) => Self::RemoteModule,
            _ => Self::Provider,
        }
    }
}

struct Finder<'a> {
    workspace: &'a dyn Workspace,
    tree: &'a Tree<'a>,
    strings: StringAnalysis<'a>,
    at: Position,
    found: BTreeSet<Mention>,
    /// The templates that are being searched.
    templates: BTreeSet<String>,
    /// The path of the outermost of those templates. Messages about its content point there.
    template_span: Option<Span>,
}

impl Finder<'_> {
    fn in_body(&mut self, body: &Body, receiver: Receiver, is_call: bool) {
        for item in &body.items {
            match item {
                Item::Block(block) => self.in_body(&block.body, receiver, false),
                Item::Attribute(_) if item.name() == "description" || is_call && item.name() == "source" => {}
                Item::Attribute(attribute) => {
                    self.in_calls(&attribute.value);
                    self.in_argument(&attribute.name, &attribute.value, body, receiver);
                }
            }
        }
    }

    /// Finds the calls of file functions, and paths inside other text, such as a script or a JSON document.
    fn in_calls(&mut self, value: &Expr) {
        // The expressions inside `try` or `can`, and those inside the path of a file function.
        let (mut caught, mut paths) = (BTreeSet::new(), BTreeSet::new());
        let mark = |marks: &mut BTreeSet<_>, expr: &Expr| {
            if !marks.contains(&std::ptr::from_ref(expr)) {
                expr.walk(&mut Vec::new(), &mut |inner, _| _ = marks.insert(std::ptr::from_ref(inner)));
            }
        };
        value.walk(&mut Vec::new(), &mut |expr, _| match (&expr.kind, file_call(expr)) {
            (_, Some((name, call))) => {
                if let Some(path) = call.arguments.first() {
                    mark(&mut paths, &path.value);
                }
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
            for template in values.known.iter().filter_map(Pattern::as_path) {
                self.in_template(&template, names, path.span);
            }
        }
        let usage = if is_caught || matches!(name, "fileexists" | "fileset") { Usage::LookedFor } else { Usage::Read };
        let written = written_path(expr).filter(|_| self.at.module == ROOT && self.templates.is_empty());
        self.add(values, usage, path.span, written, |pattern| vec![pattern.clone()]);
    }

    /// A template can call file functions too.
    fn in_template(&mut self, template: &PathGlob, names: &Expr, span: Span) {
        let file = self.tree.folder(template.anchor).and_then(|folder| path::resolve(folder, &template.fixed));
        let file = file.filter(|file| {
            template.glob.is_none()
                && self.templates.len() < limits::OPEN_TEMPLATES
                && !self.templates.contains(file)
                && self.workspace.kind(file) == Some(EntryKind::File)
        });
        let Some(file) = file else { return };
        // Terraform could not render a template that cannot be read or parsed, so it reads no files through it.
        let Ok(text) = ModuleBudget::default().read(self.workspace, &file) else { return };
        if !FILE_FUNCTION_ENDINGS.iter().any(|ending| text.contains(ending)) {
            return;
        }
        let Ok(mut template) = hcl::read_template(&text, span) else { return };
        template.rewrite(&mut |expr| {
            if file_call(expr).is_some()
                && let ExprKind::Call(call) = &mut expr.kind
                && let Some(path) = call.arguments.first_mut()
            {
                path.value.rewrite(&mut |name| substitute(name, names));
            }
        });
        let outer = self.template_span;
        self.template_span = outer.or(Some(span));
        self.templates.insert(file.clone());
        self.in_calls(&template);
        self.templates.remove(&file);
        self.template_span = outer;
    }

    fn in_argument(&mut self, name: &str, value: &Expr, body: &Body, receiver: Receiver) {
        match &value.kind {
            _ if receiver == Receiver::Indirect || file_call(value).is_some() => {}
            ExprKind::Tuple(elements) => {
                elements.iter().for_each(|element| self.in_argument(name, &element.value, body, receiver))
            }
            // In JSON, a block is written as an object.
            ExprKind::Object(entries) if !matches!(name, "tags" | "labels") => {
                let own = Body { items: Vec::from_iter(value.entry("working_dir").map(working_dir)) };
                for entry in entries {
                    self.in_argument(entry.key.as_text().unwrap_or(name), &entry.value, &own, receiver);
                }
            }
            ExprKind::Object(_) | ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) => {}
            _ if COMMANDS.contains(&name) => self.in_command(value, body.value("working_dir")),
            _ => {
                let Some(usage) = usage_of(name, value, receiver) else { return };
                let values = self.strings.of_each(value, self.at);
                self.add(values, usage, value.span, None, |text| {
                    Vec::from_iter(is_likely_path(text, usage).then(|| text.clone()))
                });
            }
        }
    }

    fn in_command(&mut self, command: &Expr, working_dir: Option<&Expr>) {
        let folders = working_dir.map(|folder| self.strings.of(folder, self.at).known);
        let values = self.strings.of_each(command, self.at);
        self.add(values, Usage::Word, command.span, None, |text| {
            let words = text.words().into_iter().filter(|word| word.as_path().is_some_and(|path| path.is_bounded));
            match &folders {
                Some(folders) => words.flat_map(|word| folders.iter().map(move |folder| word.inside(folder))).collect(),
                None => words.collect(),
            }
        });
    }

    /// `paths_in` gives the paths in one of the values.
    fn add(
        &mut self,
        values: Values,
        usage: Usage,
        span: Span,
        written: Option<String>,
        paths_in: impl Fn(&Pattern) -> Vec<Pattern>,
    ) {
        let span = self.tree.span(self.at.module, self.template_span.unwrap_or(span));
        let with_usage = |pattern: Pattern| {
            let is_word = !pattern.is_anchored() && !pattern.start().contains('/');
            Some((pattern.as_path()?, if usage == Usage::Word && !is_word { Usage::Path } else { usage }))
        };
        let paths =
            |all: &BTreeSet<Pattern>| BTreeSet::from_iter(all.iter().flat_map(&paths_in).filter_map(with_usage));
        let (known, open) = (paths(&values.known), paths(&values.open));
        let mut insert = |(path, usage): &(PathGlob, Usage), certainty| {
            self.found.insert(Mention { path: path.clone(), usage: *usage, certainty, written: written.clone(), span });
        };
        for path in &known {
            let is_fixed = values.open.is_empty() || open.contains(path);
            insert(path, if is_fixed { Certainty::Fixed } else { Certainty::Known });
        }
        for path in open.difference(&known).filter(|(path, _)| path.is_bounded) {
            insert(path, Certainty::Possible);
        }
    }
}

/// How an argument is used, judging by its name and its value. The result is `None` if nothing suggests a path.
fn usage_of(name: &str, value: &Expr, receiver: Receiver) -> Option<Usage> {
    let is_path_text = |text: &str| is_local_source(text) || is_asset(text);
    Some(match name {
        "filename" if receiver == Receiver::FileWriter => Usage::Written,
        _ if FOLDER_ARGUMENTS.contains(&name) => Usage::Folder,
        _ if name.ends_with("dir") || name.ends_with("directory") || name == "source" => Usage::Path,
        _ if takes_path(name) => Usage::Word,
        _ if value.as_text().is_some_and(is_path_text) || starts_from_folder(value) => Usage::Path,
        _ if receiver == Receiver::RemoteModule => Usage::File,
        _ => return None,
    })
}

/// Many such arguments hold a name or an address. So a value with an unknown part counts only if it looks like a path.
fn is_likely_path(text: &Pattern, usage: Usage) -> bool {
    let Some(PathGlob { fixed, glob, .. }) = text.as_path() else { return false };
    let Some(glob) = glob else { return true };
    let has_folder_or_extension = !fixed.is_empty() || path::file_name(&glob).contains('.');
    text.is_anchored() || usage == Usage::Folder || usage != Usage::File && has_folder_or_extension
}

/// Whether the string is built from `path.module`, `path.root` or `path.cwd`.
fn starts_from_folder(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Template(_) => expr.contains(Expr::is_folder),
        ExprKind::Call(call) if matches!(&*call.name, "abspath" | "format" | "join") => expr.contains(Expr::is_folder),
        _ => false,
    }
}

/// Replaces a variable of a template with the value that the call gives it.
fn substitute(name: &mut Expr, names: &Expr) {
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
