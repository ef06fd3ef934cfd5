//! Functions on paths, files and templates.

use super::arguments::{Arguments, Function};
use super::encoding::{from_utf8, to_base64};
use crate::eval::files::clean_path;
use crate::eval::{Result, SequenceKind, Value, invalid};
use crate::source::{EntryKind, path};

pub fn function(name: &str) -> Option<Function> {
    Some(match name {
        "basename" => |call| call.texts().map(|[file]| Value::text(base_name(&file))),
        "dirname" => |call| call.texts().map(|[file]| Value::text(folder_name(&file))),
        "file" => |call| from_utf8(call.files.read(call.only()?)?),
        "filebase64" => |call| call.files.read(call.only()?).map(to_base64),
        "fileexists" => |call| match call.files.workspace.kind(&call.files.locate(call.only()?)?) {
            Some(EntryKind::Folder) => invalid("this is a folder"),
            kind => Ok(Value::Bool(kind.is_some())),
        },
        "fileset" => file_set,
        "templatefile" => |call| {
            let [file, variables] = call.exactly()?;
            (call.render)(&from_utf8(call.files.read(file)?)?, variables)
        },
        "templatestring" => |call| call.exactly().and_then(|[template, variables]| (call.render)(template, variables)),
        _ => return None,
    })
}

fn base_name(file: &str) -> &str {
    path::parts(file).next_back().unwrap_or(if file.is_empty() { "." } else { "/" })
}

fn folder_name(file: &str) -> String {
    clean_path(file.trim_end_matches(|character| character != '/'))
}

fn file_set(arguments: &Arguments<'_>) -> Result<Value> {
    let [top, pattern] = arguments.exactly()?;
    let files = arguments.files.glob(&arguments.files.locate(top)?, &pattern.to_text()?)?;
    Ok(Value::sequence(SequenceKind::Set, files.into_iter().map(Value::text)))
}
