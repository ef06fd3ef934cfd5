//! Makes the absolute paths of a project's files relative, and carries those files beside the result.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::references;
use crate::config::Kind;
use crate::source::{Code, Content, EntryKind, Span, numbered, path};
use crate::synth::machine::{Machine, Result, Unwind};

/// The stack's folder for these files.
const FOLDER: &str = "files";

const MAY_REPLACE: &str = "changing the path might make a plan replace the resource that uses it";
const FOLDER_VARIABLE: &str = "project_folder";

/// The arguments that name a file which a resource uploads. If the path changes, the resource only uploads the same
/// content again.
const UPLOADS: [&str; 5] = ["chart", "filename", "local_path", "source", "zip_deploy_file"];

/// A module's folder may hold these folders if Git or Terraform has been run there.
const TOOL_FOLDERS: [&str; 2] = [".git", ".terraform"];

pub struct Relocation<'r, 'a> {
    pub m: &'r Machine<'a>,
    pub origins: &'r [(Kind, Span)],
    pub files: &'r mut BTreeMap<String, Content>,
    /// A path starts with the variable for the project's folder.
    pub needs_variable: bool,
}

struct Known<'k> {
    /// The files that Terraform makes itself.
    written: Vec<String>,
    /// The name of the variable for the project's folder.
    variable: &'k str,
}

/// An absolute path in a string.
struct Mention<'t> {
    /// The constant part of the path.
    text: &'t str,
    /// The file-reading function that has this path as its first argument.
    reader: Option<&'t str>,
    /// If only Terraform knows the whole path: how the rest starts and ends.
    pattern: Option<(&'t str, &'t str)>,
    is_whole_string: bool,
}

impl<'a> Relocation<'_, 'a> {
    pub fn of_stack(mut self, stack: &mut Json) -> Result<'a, ()> {
        let mut written = Vec::new();
        references::each_text(stack, &mut Vec::new(), &mut |trail, text| {
            if let ["data" | "resource", "archive_file", _, "output_path"] = trail {
                written.extend(text.strip_prefix('/').and_then(|text| path::resolve("", text)));
            }
        });
        let is_free = |name: &String| stack.pointer(&format!("/variable/{name}")).is_none();
        let name = numbered(FOLDER_VARIABLE, "_").find(is_free).ok_or_else(|| self.m.internal("no name is free"))?;
        self.visit(stack, &mut Vec::new(), &Known { written, variable: &name })?;
        if self.needs_variable {
            self.declare(stack, &name);
        }
        Ok(())
    }

    /// The value is specific to this computer, so it goes into a file that Git ignores.
    fn declare(&mut self, stack: &mut Json, name: &str) {
        let (context, file) = (&self.m.context, format!("{name}.auto.tfvars.json"));
        let block =
            json!({ "description": "The absolute path of the folder that the program was in.", "type": "string" });
        let blocks = stack.as_object_mut().map(|object| object.entry("variable").or_insert_with(|| json!({})));
        blocks.and_then(Json::as_object_mut).map(|blocks| blocks.insert(name.to_owned(), block));
        let remedy = if context.workspace.is_disk() {
            let values = json!({ name: format!("/{}", context.project.folder) });
            self.files.insert(file.clone(), Content::Text(format!("{values:#}\n")));
            format!(
                "The whole result has its value in {file}, which git ignores. Keep that folder while the result uses it."
            )
        } else {
            format!("Set TF_VAR_{name} to the folder that the program was deployed from.")
        };
        self.m.notice(
            Code::ProjectPathBecameVariable,
            format!("A resource holds the project's absolute path, which is now the Terraform variable {name}."),
            remedy,
        );
    }

    fn visit(&mut self, value: &mut Json, trail: &mut Vec<String>, known: &Known<'_>) -> Result<'a, ()> {
        match value {
            Json::String(text) if text.contains('/') => {
                let keys: Vec<&str> = trail.iter().map(String::as_str).collect();
                *text = self.rewritten(text, &keys, known)?;
            }
            Json::Array(items) => items.iter_mut().try_for_each(|item| self.visit(item, trail, known))?,
            Json::Object(object) => {
                for (key, item) in object {
                    // The path of a state is handled later, together with the state.
                    let is_of_state = trail.is_empty() && key == "terraform" || key == "terraform_remote_state";
                    if key != "//" && !is_of_state {
                        trail.push(key.clone());
                        self.visit(item, trail, known)?;
                        trail.pop();
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn rewritten(&mut self, text: &str, trail: &[&str], known: &Known<'_>) -> Result<'a, String> {
        let folder = &self.m.context.project.folder;
        // Files beside the project share the start of its path.
        let depth = path::parts(folder).count().saturating_sub(1).clamp(1, 2);
        let start = format!("/{}", path::parts(folder).take(depth).collect::<Vec<_>>().join("/"));
        let (mut result, mut done) = (String::new(), 0);
        for (at, _) in text.match_indices(&start) {
            let Some(mention) = Mention::at(text, at, folder).filter(|_| at >= done) else { continue };
            self.m.spend(mention.text.len())?;
            let Some(place) = path::resolve("", mention.text) else { continue };
            let is_written = known.written.contains(&place);
            if self.is_of_project(&mention, &place, is_written)? {
                self.point_at(trail)?;
                result += self.m.substring(text, done..at)?;
                result += &self.relocate(&mention, &place, trail, known)?;
                done = at + mention.text.len();
            }
        }
        Ok(result + self.m.substring(text, done..text.len())?)
    }

    /// A path that the program spells out may be one of a server or a container, or no path at all.
    fn is_of_project(&self, mention: &Mention, place: &str, is_written: bool) -> Result<'a, bool> {
        let (m, project) = (self.m, self.m.context.project);
        let is_inside = path::below(place, &project.folder).is_some();
        let is_unmistakable = is_inside && path::parts(&project.folder).count() > 1;
        let is_above =
            path::below(&project.folder, place).is_some() && mention.pattern.is_none_or(|pattern| pattern.0.is_empty());
        let exists = !is_above && m.entry_kind(place).is_some();
        if !is_unmistakable && !exists && !is_written {
            return Ok(false);
        }
        let sources = m.sources.borrow();
        m.spend(sources.files().map(|file| file.text.len() / 64).sum())?;
        let spells = |code: &str| {
            code.match_indices(mention.text)
                .any(|(at, _)| code.get(..at).unwrap_or_default().ends_with(['"', '\'', '`', ' ']))
        };
        let is_spelled_out = sources.files().any(|file| spells(&file.text));
        Ok(!is_spelled_out || exists && (is_unmistakable || is_inside && mention.reader.is_some()))
    }

    fn point_at(&self, trail: &[&str]) -> Result<'a, ()> {
        self.m.spend(self.origins.len())?;
        let labels = if matches!(trail.first(), Some(&("resource" | "data" | "ephemeral"))) { 3 } else { 2 };
        let ending = trail.iter().take(labels).skip(1).copied().collect::<Vec<_>>().join(".");
        let is_it = |kind: &Kind| match kind {
            Kind::Named(address) => format!(".{address}").ends_with(&format!(".{ending}")),
            other => *other == Kind::Provider(ending.clone()),
        };
        self.origins.iter().find(|(kind, _)| is_it(kind)).inspect(|(_, span)| self.m.span.set(*span));
        Ok(())
    }

    /// Gives the new path.
    fn relocate(&mut self, mention: &Mention, place: &str, trail: &[&str], known: &Known<'_>) -> Result<'a, String> {
        let (m, is_written) = (self.m, known.written.iter().any(|file| file == place));
        let is_module = matches!(trail, ["module", _, "source"]);
        match trail {
            // A command may need anything in the project.
            ["resource", _, _, "provisioner", ..] if mention.reader.is_none() && place == m.context.project.folder => {
                return self.by_variable(mention, place, known);
            }
            _ if mention.reader.is_some() || is_module => {}
            ["data" | "ephemeral" | "provider" | "output", ..]
            | ["resource", _, _, "provisioner" | "connection", ..] => {}
            ["resource", type_name, .., key]
                if mention.is_whole_string
                    && (is_written
                        || UPLOADS.contains(key) && !(type_name.starts_with("local_") && *key == "filename")) =>
            {
                let message = format!("The {key} of this {type_name} was an absolute path, and is now relative.");
                m.notice(Code::PathMadeRelative, message, "Expect a plan to upload the same content again, once.");
            }
            ["resource", ..] => return self.by_variable(mention, place, known),
            _ => return Err(self.refusal(place, MAY_REPLACE)),
        }
        match m.entry_kind(place) {
            _ if is_written => {}
            None if mention.reader == Some("fileexists") => {}
            None => return Err(self.refusal(place, "there is no such file")),
            Some(EntryKind::File) => self.carry(place)?,
            Some(EntryKind::Folder) => self.carry_folder(place, mention.pattern.unwrap_or_default(), is_module)?,
        }
        let slash = if mention.text.ends_with('/') { "/" } else { "" };
        Ok(format!("./{}{slash}", self.new_place(place)))
    }

    /// Keeps the absolute path by means of a variable, because any other path might make a plan replace the resource.
    fn by_variable(&mut self, mention: &Mention, place: &str, known: &Known<'_>) -> Result<'a, String> {
        let folder = &self.m.context.project.folder;
        let rest = mention.text.strip_prefix(&format!("/{folder}")).filter(|_| path::below(place, folder).is_some());
        let rest = rest.ok_or_else(|| self.refusal(place, MAY_REPLACE))?;
        self.needs_variable = true;
        Ok(format!("${{var.{}}}{}{rest}", known.variable, if folder.is_empty() { "/" } else { "" }))
    }

    fn carry_folder(&mut self, folder: &str, (start, end): (&str, &str), is_module: bool) -> Result<'a, ()> {
        let m = self.m;
        if start.is_empty() && path::below(&m.context.project.folder, folder).is_some() {
            return Err(self.refusal(folder, "it is not clear which of the project's files are needed"));
        }
        let top = m.context.workspace.follow_links(folder);
        for name in m
            .list_folder(folder)?
            .into_iter()
            .filter(|name| name.starts_with(start) || start.starts_with(name.as_str()))
        {
            if is_module && TOOL_FOLDERS.contains(&name.as_str()) {
                continue;
            }
            for rest in m.files_below(&path::join(folder, &name))?.iter().map(|rest| path::join(&name, rest)) {
                let file = path::join(folder, &rest);
                if !rest.starts_with(start)
                    || !rest.ends_with(end)
                    || is_module && crate::source::private::is_state_name(&rest)
                {
                    continue;
                }
                if let Content::Copy(source) = m.content_of(&file)
                    && source == file
                    && path::below(&m.context.workspace.follow_links(&file), &top).is_none()
                {
                    return Err(self.refusal(&file, "it is a link out of its folder"));
                }
                self.carry(&file)?;
            }
        }
        Ok(())
    }

    fn carry(&mut self, file: &str) -> Result<'a, ()> {
        if self.m.is_private(file) {
            return Err(self.refusal(file, "that file holds secrets, so it is not copied"));
        }
        self.m.heap.count(file.len() * 2 + 128);
        self.files.insert(self.new_place(file), self.m.content_of(file));
        Ok(())
    }

    fn new_place(&self, place: &str) -> String {
        let way = path::relative(&self.m.context.project.folder, place);
        let parts =
            path::parts(&way).filter(|part| *part != ".").map(|part| if part == ".." { "_parent" } else { part });
        std::iter::once(FOLDER).chain(parts).collect::<Vec<_>>().join("/")
    }

    fn refusal(&self, place: &str, cause: &str) -> Unwind<'a> {
        let shown = path::relative(&self.m.context.project.folder, place);
        let shown = if shown == "." { "the project's folder" } else { &shown };
        self.m.stop(
            Code::AbsolutePathInResult,
            format!("The result would hold the absolute path of {shown}, and {cause}."),
            "Give the path as a Terraform variable, or make it relative to the folder that Terraform runs in.",
        )
    }
}

impl<'t> Mention<'t> {
    fn at(text: &'t str, at: usize, project: &str) -> Option<Self> {
        let (before, rest) = text.split_at_checked(at)?;
        let continues = |character: char| character.is_alphanumeric() || "_-.~/}*".contains(character);
        if before.ends_with(continues) && !before.ends_with("file://") {
            return None;
        }
        let call = before.strip_suffix('"').and_then(|start| start.trim_end().strip_suffix('('));
        let reader = call
            .and_then(|call| call.rsplit(|character: char| !character.is_ascii_alphanumeric()).next())
            .filter(|name| name.starts_with("file") || *name == "templatefile");
        // A path that stands alone may have spaces, and so may the project's own.
        let is_alone = at == 0 && !rest.contains(['\n', '&', ';', '|']) && !rest.contains(" -") || reader.is_some();
        let ends = |character: char| {
            "\"$\\".contains(character) || !is_alone && (character.is_whitespace() || "'`(),;:&|<>".contains(character))
        };
        let own = rest.strip_prefix('/').filter(|path| path.starts_with(project)).map_or(0, |_| project.len() + 1);
        let end = own + rest.get(own..)?.find(ends).unwrap_or(rest.len() - own);
        let (fixed, after) = rest.split_at_checked(end)?;
        let (text, pattern) = if after.starts_with("${") {
            let (folder, start) = fixed.rsplit_once('/')?;
            (folder, Some((start, ending(after))))
        } else if let Some(pattern) = after.strip_prefix("\", \"").filter(|_| reader == Some("fileset")) {
            let pattern = pattern.split('"').next().filter(|pattern| !pattern.contains("${")).unwrap_or_default();
            let is_special = |character: char| "*?[]{}".contains(character);
            (
                fixed,
                Some((pattern.split(is_special).next()?, pattern.rsplit(is_special).next()?.trim_start_matches('/'))),
            )
        } else {
            (fixed, None)
        };
        Some(Self { text, reader, pattern, is_whole_string: at == 0 })
    }
}

/// The constant text after the last interpolation of a path.
fn ending(mut rest: &str) -> &str {
    loop {
        let mut depth = 0_usize;
        let mut closes = |character| {
            depth = (depth + usize::from(character == '{')).saturating_sub(usize::from(character == '}'));
            character == '}' && depth == 0
        };
        let after = rest.find(&mut closes).and_then(|end| rest.get(end + 1..)).unwrap_or_default();
        let (fixed, more) = after.split_at(
            after
                .find(|character: char| character.is_whitespace() || "\"'$)".contains(character))
                .unwrap_or(after.len()),
        );
        if !more.starts_with("${") {
            return fixed;
        }
        rest = more;
    }
}
