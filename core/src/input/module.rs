//! Reads the module in a folder, or one file of any form.

use super::listing::configuration_files;
use super::names::{FileName, HCL_STACK_FILE, is_stack_file};
use super::near_miss::near_miss;
use super::reader::Reader;
use super::text::ModuleBudget;
use super::{Form, Stack, guess, synthesized};
use crate::json;
use crate::source::{Diagnostic, EntryKind, path};
use crate::synth::Language;

pub enum Contents {
    Stack(Box<Stack>),
    /// The path is a file of code, with this text.
    Program(Language, String),
}

struct File {
    path: String,
    text: String,
    form: Form,
}

/// `stated` says what a single file is, whatever its name.
pub fn read(reader: &mut Reader<'_>, place: &str, stated: Option<Form>) -> Result<Contents, Diagnostic> {
    let (folder, names, stated) = match reader.workspace.kind(place) {
        Some(EntryKind::File) => (path::parent(place), vec![path::file_name(place).to_owned()], stated),
        _ => (place, configuration_files(reader.workspace, place, reader.diagnostics)?, None),
    };
    let mut room = ModuleBudget::default();
    let read_file = |name: String| {
        let path = path::join(folder, &name);
        let text = room.read(reader.workspace, &path)?;
        Ok(File { form: form_of(&name, &text, stated), path, text })
    };
    let files: Vec<File> = names.into_iter().map(read_file).collect::<Result<_, Diagnostic>>()?;
    Ok(match <[File; 1]>::try_from(files) {
        Ok([file]) => read_single(reader, folder, file),
        Err(files) => Contents::Stack(plain_module(reader, folder, files).into()),
    })
}

/// A single file may also be a program, or a stack that the library has synthesized.
fn read_single(reader: &mut Reader<'_>, folder: &str, file: File) -> Contents {
    let is_stack_file = is_stack_file(path::file_name(&file.path));
    let stack_name = if file.form == Form::Json { json::stack_name(&file.text) } else { None };
    let stack = match (file.form, stack_name) {
        (Form::TypeScript, _) if near_miss(&file.text).is_none() => {
            return Contents::Program(Language::TypeScript, file.text);
        }
        (Form::Python, _) if near_miss(&file.text).is_none() => return Contents::Program(Language::Python, file.text),
        (Form::Json, Some(name)) => synthesized::read_json(reader, name, &file.path, file.text),
        (Form::Json, None) if is_stack_file => {
            synthesized::read_json(reader, path::file_name(folder).to_owned(), &file.path, file.text)
        }
        _ if is_stack_file => synthesized::with_metadata(plain_module(reader, folder, vec![file]), reader),
        _ => plain_module(reader, folder, vec![file]),
    };
    Contents::Stack(stack.into())
}

fn plain_module(reader: &mut Reader<'_>, folder: &str, files: Vec<File>) -> Stack {
    let parsed = files.into_iter().map(|file| reader.parse(&file.path, file.text, file.form)).collect();
    let config = reader.assemble(folder, parsed);
    Stack { name: path::file_name(folder).to_owned(), folder: folder.to_owned(), config, synthesis: None }
}

fn form_of(name: &str, text: &str, stated: Option<Form>) -> Form {
    if name.eq_ignore_ascii_case(HCL_STACK_FILE) && text.trim_start().starts_with('{') {
        return Form::Json;
    }
    let by_name = || FileName::parse(name).map(|name| name.form).or(Form::of_code(name));
    stated.or_else(by_name).or_else(|| guess::form_of(text)).unwrap_or(Form::Hcl)
}
