//! Reads the small files that describe a project, such as `cdktf.json` and `package.json`.

use serde_json::Value;

use crate::source::{Code, Diagnostic, Workspace, decode, limits, path};

pub fn read_text(workspace: &dyn Workspace, file: &str) -> Option<String> {
    workspace.kind(file)?;
    decode(&workspace.read(file, limits::CODE_TEXT_BYTES).ok()?)
}

/// Comments and trailing commas are allowed, as they are in `tsconfig.json`.
pub fn read_json(workspace: &dyn Workspace, file: &str) -> Result<Value, Diagnostic> {
    let mut text = read_text(workspace, file).unwrap_or_default();
    let parsed =
        json_strip_comments::strip(&mut text).map_err(serde_json::Error::io).and_then(|()| serde_json::from_str(&text));
    parsed.map_err(|cause| {
        Diagnostic::error(
            Code::JsonSyntax,
            None,
            format!("{} is not valid JSON: {cause}.", path::file_name(file)),
            "Correct it.",
        )
    })
}

pub fn text_at<'a>(json: &'a Value, pointer: &str) -> Option<&'a str> {
    json.pointer(pointer)?.as_str()
}
