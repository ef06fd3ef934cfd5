//! The places where a module names a file or folder.

use std::collections::BTreeSet;

use crate::config::language::is_local_source;
use crate::config::{Body, Declaration, Expr, ExprKind, Item, Part, Step};
use crate::source::Span;

#[derive(Debug, Clone)]
pub struct Mention {
    pub anchor: Anchor,
    /// Relative to the anchor. Of a path that is partly computed, this is the folder that it must lie in.
    pub path: String,
    pub kind: Kind,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    /// The folder of the module that mentions it.
    Module,
    /// The folder that Terraform runs in.
    Root,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    ModuleSource,
    /// The argument of a function that reads it, so only its contents matter.
    Read {
        must_exist: bool,
    },
    /// A path, which the provider may read or write.
    Path,
    /// A string that is a path only if there is a file of that name.
    MaybeFile,
    /// A path whose folder is not written out, so that any string may name it. It has no `path`.
    Computed {
        /// Terraform goes on if nothing is there.
        may_be_absent: bool,
    },
    /// A value that is made of the absolute path of the folder that Terraform runs in. It has no `path`.
    WorkingFolder,
}

pub fn in_declaration(declaration: &Declaration) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let source = declaration.body.value("source").filter(|_| declaration.keyword() == "module");
    if let Some(source @ Expr { kind: ExprKind::Text(path), .. }) =
        source.filter(|source| source.as_text().is_some_and(is_local_source))
    {
        mentions.push(Mention {
            anchor: Anchor::Module,
            path: path.clone(),
            kind: Kind::ModuleSource,
            span: source.span,
        });
    }
    // A backend's keys and prefixes are no files.
    if declaration.keyword() != "terraform" {
        in_body(&declaration.body, &mut mentions);
    }
    mentions.retain(|mention| {
        mention.kind == Kind::ModuleSource || source.is_none_or(|source| source.span != mention.span)
    });
    mentions
}

pub fn in_body(body: &Body, mentions: &mut Vec<Mention>) {
    for item in &body.items {
        match item {
            Item::Block(block) => in_body(&block.body, mentions),
            Item::Attribute(attribute) if attribute.name == "description" => {}
            Item::Attribute(attribute) => {
                // What a function or template has accounted for is not looked at again on its own.
                let mut seen: Vec<&Expr> = Vec::new();
                mentions.extend(working_folder(&attribute.value));
                if attribute.name.ends_with("dir") || matches!(&*attribute.name, "chart" | "context") {
                    mentions.extend(computed(&attribute.value, false));
                }
                attribute.value.walk(&mut Vec::new(), &mut |expr, _| {
                    if let Some((argument, mention)) = read_by(expr) {
                        seen.push(argument);
                        seen.extend(template_values(argument));
                        mentions.push(mention);
                    } else if let Some(position) = seen.iter().rposition(|earlier| std::ptr::eq(*earlier, expr)) {
                        seen.swap_remove(position);
                    } else {
                        let call = file_call(expr);
                        mentions.extend(call.and_then(|(name, argument)| computed(argument, may_be_absent(name))));
                        seen.extend(template_values(expr).filter(|value| anchor_of(value).is_some()));
                        in_string(expr, &attribute.name, mentions);
                    }
                });
            }
        }
    }
}

/// The path argument of a call that reads files, and what it names.
pub fn read_by(expr: &Expr) -> Option<(&Expr, Mention)> {
    let (name, argument) = file_call(expr)?;
    let (anchor, text, is_open) = match &argument.kind {
        ExprKind::Text(text) => (Anchor::Root, text.as_str(), false),
        ExprKind::Template(parts) => match parts.as_slice() {
            [Part::Text(text), ..] => (Anchor::Root, text.as_str(), true),
            [Part::Value(start), Part::Text(text), rest @ ..] => {
                (anchor_of(start)?, text.strip_prefix('/')?, !rest.is_empty())
            }
            _ => return None,
        },
        _ => (anchor_of(argument)?, "", false),
    };
    let path = if is_open { folder_of(text) } else { text }.to_owned();
    let must_exist = !is_open && !may_be_absent(name);
    is_relative(text)
        .then_some((argument, Mention { anchor, path, kind: Kind::Read { must_exist }, span: argument.span }))
}

/// The name of a function that reads files, and its path argument.
fn file_call(expr: &Expr) -> Option<(&str, &Expr)> {
    let ExprKind::Call(call) = &expr.kind else { return None };
    let argument = call.arguments.first().filter(|_| call.name.starts_with("file") || call.name == "templatefile")?;
    Some((&call.name, &argument.value))
}

fn may_be_absent(function: &str) -> bool {
    matches!(function, "fileexists" | "fileset")
}

fn computed(path: &Expr, may_be_absent: bool) -> Option<Mention> {
    let start = match &path.kind {
        ExprKind::Template(parts) => {
            if let Some(Part::Value(start)) = parts.first() {
                start
            } else {
                return None;
            }
        }
        _ => path,
    };
    let mention =
        Mention { anchor: Anchor::Root, path: String::new(), kind: Kind::Computed { may_be_absent }, span: path.span };
    (start.as_text().is_none() && anchor_of(start).is_none()).then_some(mention)
}

/// Where it only leads to a file that is read, it makes no difference.
fn working_folder(value: &Expr) -> Option<Mention> {
    let is_absolute = |expr: &Expr| match &expr.kind {
        ExprKind::Call(call) => {
            call.name == "abspath" && call.arguments.iter().any(|it| it.value.as_text().is_none_or(is_relative))
        }
        ExprKind::Name(root, steps) => root == "path" && steps.first().and_then(Step::as_attribute) == Some("cwd"),
        _ => false,
    };
    let (mut read, mut found) = (BTreeSet::new(), None);
    value.walk(&mut Vec::new(), &mut |expr, _| {
        if let Some((_, path)) = file_call(expr) {
            path.walk(&mut Vec::new(), &mut |inner, _| _ = read.insert(std::ptr::from_ref(inner)));
        } else if is_absolute(expr) && !read.contains(&std::ptr::from_ref(expr)) {
            found.get_or_insert(expr.span);
        }
    });
    found.map(|span| Mention { anchor: Anchor::Root, path: String::new(), kind: Kind::WorkingFolder, span })
}

fn in_string(expr: &Expr, argument: &str, mentions: &mut Vec<Mention>) {
    let mut add =
        |anchor, path: &str, kind| mentions.push(Mention { anchor, path: path.to_owned(), kind, span: expr.span });
    let is_command = matches!(argument, "command" | "program");
    let is_about_paths =
        || is_command || ["dir", "path", "source", "chart", "context"].iter().any(|word| argument.contains(word));
    let mut plain = |text: &str| {
        let words: Vec<&str> = if is_command { text.split(ends_path).collect() } else { vec![text] };
        let paths = words.into_iter().filter(|word| {
            is_relative(word) && word.len() < 256 && word.contains(char::is_alphanumeric) && !word.contains('\n')
        });
        paths.for_each(|path| {
            add(
                Anchor::Root,
                path,
                if is_about_paths() || is_local_source(path) { Kind::Path } else { Kind::MaybeFile },
            )
        });
    };
    match &expr.kind {
        ExprKind::Text(text) => plain(text),
        ExprKind::Template(parts) => {
            for (index, part) in parts.iter().enumerate() {
                match part {
                    Part::Text(text) if is_command => plain(text),
                    Part::Text(text) if index == 0 => plain(folder_of(text)),
                    _ => {}
                }
            }
            for (index, part) in parts.iter().enumerate() {
                let Part::Value(start) = part else { continue };
                let Some(anchor) = anchor_of(start) else { continue };
                let after = if let Some(Part::Text(text)) = parts.get(index + 1) { text.as_str() } else { "" };
                let path = after.split(ends_path).next().unwrap_or_default();
                let is_open = path == after && index + 2 < parts.len() || path.contains('*');
                add(anchor, if is_open { folder_of(path) } else { path }.trim_start_matches('/'), Kind::Path);
            }
        }
        _ => anchor_of(expr).into_iter().for_each(|anchor| add(anchor, "", Kind::Path)),
    }
}

fn anchor_of(expr: &Expr) -> Option<Anchor> {
    let ExprKind::Name(root, _) = &expr.kind else { return None };
    match expr.dotted_name().filter(|_| root == "path")?.as_str() {
        "path.module" => Some(Anchor::Module),
        _ => Some(Anchor::Root),
    }
}

fn template_values(expr: &Expr) -> impl Iterator<Item = &Expr> {
    let parts = if let ExprKind::Template(parts) = &expr.kind { parts.as_slice() } else { &[] };
    parts.iter().filter_map(|part| if let Part::Value(value) = part { Some(value) } else { None })
}

/// The folders that are known at the start of a path or pattern.
fn folder_of(start: &str) -> &str {
    let known = start.split('*').next().unwrap_or_default();
    known.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn ends_path(letter: char) -> bool {
    letter.is_whitespace() || "\"';&|<>=,()".contains(letter)
}

fn is_relative(path: &str) -> bool {
    !path.starts_with(['/', '~', '\\']) && !path.contains(':')
}
