//! Functions on files and templates. A file that is not at hand may exist where Terraform runs, so its content is unknown.

use std::collections::BTreeSet;

use md5::{Digest, Md5};

use super::encoding::{from_utf8, to_base64};
use super::{Arguments, Function};
use crate::config::Step;
use crate::eval::{Evaluator, Fault, Result, Scope, SequenceKind, Value, invalid};
use crate::hcl;
use crate::source::{EntryKind, Span, limits, path};

/// What a look at the workspace costs, in steps.
const LOOK: usize = 200;

pub fn function(name: &str) -> Option<Function> {
    Some(match name {
        "basename" => |it| {
            it.texts().map(|[file]| {
                Value::text(path::parts(&file).next_back().unwrap_or(if file.is_empty() { "." } else { "/" }))
            })
        },
        "dirname" => {
            |it| it.texts().map(|[file]| Value::text(clean_path(file.trim_end_matches(|letter| letter != '/'))))
        }
        "file" => |it| from_utf8(read(it, it.only()?)?),
        "filebase64" => |it| read(it, it.only()?).map(to_base64),
        "fileexists" => |it| match it.evaluator.workspace.kind(&locate(it, it.only()?)?) {
            Some(EntryKind::Folder) => invalid("this is a folder"),
            kind => Ok(Value::Bool(kind.is_some())),
        },
        "fileset" => file_set,
        "templatefile" => |it| {
            let [file, names] = it.exactly()?;
            render(it, &from_utf8(read(it, file)?)?, names)
        },
        "templatestring" => |it| it.exactly().and_then(|[template, names]| render(it, template, names)),
        _ => return None,
    })
}

impl Evaluator<'_> {
    /// A hash of the file or folder at this path, if it is at hand. It tells whether two paths lead to equal content.
    pub fn file_digest(&self, file: &Value) -> Option<Value> {
        // The root's own folder has the configuration in it, which is compared in another way.
        let top = locate(&Arguments { values: &[], evaluator: self }, file).ok().filter(|top| top != self.folder)?;
        let (mut hasher, mut pending) = (Md5::new(), vec![String::new()]);
        while let Some(place) = pending.pop() {
            let whole = path::join(&top, &place);
            if self.workspace.kind(&whole)? == EntryKind::File {
                let bytes = self.workspace.read(&whole, limits::ASSET_BYTES).ok()?;
                self.spend(LOOK + bytes.len() / 1024).ok()?;
                hasher.update(place);
                hasher.update(Md5::digest(bytes));
            } else {
                self.spend(LOOK).ok().filter(|()| path::parts(&place).count() < limits::NESTING)?;
                let names = BTreeSet::from_iter(self.workspace.list(&whole).ok()?);
                pending.extend(names.iter().map(|name| path::join(&place, name)));
            }
        }
        Some(Value::text(hex::encode(hasher.finalize())))
    }
}

/// The shortest path to the same place, as Go's `filepath.Clean` gives it.
pub fn clean_path(file: &str) -> String {
    let (is_absolute, mut parts) = (file.starts_with('/'), Vec::new());
    for part in path::parts(file).filter(|part| *part != ".") {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() && !is_absolute {
            parts.push(part);
        }
    }
    match parts.join("/") {
        rest if is_absolute => format!("/{rest}"),
        rest if rest.is_empty() => ".".to_owned(),
        rest => rest,
    }
}

/// An absolute path names a place on the machine that runs Terraform.
fn locate(arguments: &Arguments<'_>, file: &Value) -> Result<String> {
    arguments.evaluator.spend(LOOK)?;
    let file = Some(file.to_text()?).filter(|file| !file.starts_with(['/', '~']));
    file.and_then(|file| path::resolve(arguments.evaluator.folder, &file)).ok_or(Fault::Unknown)
}

fn read(arguments: &Arguments<'_>, file: &Value) -> Result<Vec<u8>> {
    let (file, workspace) = (locate(arguments, file)?, arguments.evaluator.workspace);
    let bytes = workspace.kind(&file).and_then(|_| workspace.read(&file, limits::MODULE_BYTES).ok());
    let bytes = bytes.ok_or(Fault::Unknown)?;
    arguments.evaluator.spend(bytes.len() / 16).and_then(|()| super::fits(bytes.len())).map(|()| bytes)
}

fn file_set(arguments: &Arguments<'_>) -> Result<Value> {
    let [top, pattern] = arguments.exactly()?;
    let (top, pattern, workspace) =
        (locate(arguments, top)?, clean_path(&pattern.to_text()?), arguments.evaluator.workspace);
    if pattern.starts_with(['/', '!']) || pattern.starts_with("..") || workspace.kind(&top).is_none() {
        return Err(Fault::Unknown);
    }
    let deepest = if pattern.contains("**") { limits::NESTING } else { path::parts(&pattern).count() };
    let (mut files, mut pending) = (Vec::new(), vec![String::new()]);
    while let Some(place) = pending.pop() {
        arguments.evaluator.spend(LOOK)?;
        match workspace.kind(&path::join(&top, &place)) {
            Some(EntryKind::File) if fast_glob::glob_match(&pattern, &place) => files.push(Value::text(place)),
            Some(EntryKind::Folder) if path::parts(&place).count() < deepest => {
                let names = workspace.list(&path::join(&top, &place)).map_err(|_| Fault::Unknown)?;
                pending.extend(names.iter().map(|name| path::join(&place, name)));
            }
            _ => {}
        }
    }
    Ok(Value::sequence(SequenceKind::Set, files))
}

fn render(arguments: &Arguments<'_>, template: &Value, names: &Value) -> Result<Value> {
    let (evaluator, text) = (arguments.evaluator, template.to_text()?);
    names.entries()?;
    evaluator.spend(text.len())?;
    let template =
        hcl::read_template(&text, Span::default()).or_else(|_| invalid("the template has a syntax error"))?;
    let open = evaluator.open_templates.get();
    if open == limits::OPEN_TEMPLATES {
        return Err(Fault::Unknown);
    }
    evaluator.open_templates.set(open + 1);
    let result = evaluator.evaluate(&template, &Names(names));
    evaluator.open_templates.set(open);
    result
}

struct Names<'a>(&'a Value);

impl Scope for Names<'_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        (self.0.attribute(root).unwrap_or_default(), steps)
    }
}
