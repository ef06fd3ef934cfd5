//! Parses files, and assembles them into a configuration.

use super::Form;
use super::listing::lock_file;
use super::names::FileName;
use super::near_miss::{NearMiss, companion, near_miss};
use crate::config::{self, Config, ParsedFile};
use crate::source::{Diagnostic, FileId, Sources, Span, Workspace, path};
use crate::{hcl, json};

/// Where files come from, and where their texts and problems go.
pub struct Reader<'a> {
    pub workspace: &'a dyn Workspace,
    pub sources: &'a mut Sources,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    /// Parses a file as JSON if that is its form, and otherwise as HCL.
    pub fn parse(&mut self, path: &str, text: String, form: Form) -> ParsedFile {
        let (file, text) = self.sources.add_and_borrow(path.to_owned(), text);
        if let Some(error) = wrong_file(file, path, text) {
            self.diagnostics.push(error);
            return ParsedFile::unreadable();
        }
        let read = if form == Form::Json { json::read } else { hcl::read };
        ParsedFile { is_override: is_override(path), ..read(file, text, self.diagnostics) }
    }

    /// Joins the files of the module in a folder, and adds the versions from its lock file.
    pub fn assemble(&mut self, folder: &str, files: Vec<ParsedFile>) -> Config {
        let config = config::assemble(files, self.sources, self.diagnostics);
        // Terraform itself reports a lock file that cannot be read. Here, such a file locks nothing.
        let lock = lock_file(self.workspace, folder).map(|text| hcl::read(FileId::default(), &text, &mut Vec::new()));
        Config { locked: lock.map(|lock| lock.body.locked_versions()).unwrap_or_default(), ..config }
    }
}

/// The error for a file that is not a configuration at all.
pub fn wrong_file(file: FileId, path: &str, text: &str) -> Option<Diagnostic> {
    let NearMiss { code, what, remedy } = companion(path::file_name(path)).or_else(|| near_miss(text))?;
    Some(Diagnostic::error(code, Span::new(file, 0..0), format!("This {what}."), remedy))
}

pub fn is_override(path: &str) -> bool {
    FileName::parse(path::file_name(path)).is_some_and(|name| name.is_override())
}
