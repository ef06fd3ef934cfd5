//! Reads a file as text, however it was saved or pasted.

use crate::source::record::is_binary_plan;
use crate::source::{Code, Diagnostic, Workspace, decode, limits, path, without_fence};

/// What remains of a module's limits, after the files that have been read.
pub struct ModuleBudget {
    bytes: usize,
    signs: usize,
}

impl Default for ModuleBudget {
    fn default() -> Self {
        Self { bytes: limits::MODULE_BYTES, signs: limits::MODULE_PUNCTUATION }
    }
}

impl ModuleBudget {
    /// Reads a file of HCL or of Terraform's JSON.
    pub fn read(&mut self, workspace: &dyn Workspace, file: &str) -> Result<String, Diagnostic> {
        let too_large = |excess: String| {
            let message = format!("With {}, this module has more than {excess}.", path::file_name(file));
            Diagnostic::error(Code::ModuleTooLarge, None, message, "Split it into several modules.")
        };
        let bytes = read_bytes(workspace, file, self.bytes)?;
        let room = self.bytes.checked_sub(bytes.len());
        self.bytes = room.ok_or_else(|| too_large(format!("{} MiB", limits::MODULE_BYTES >> 20)))?;
        let room = self.signs.checked_sub(bytes.chunk_by(u8::eq).map(signs_in).sum());
        self.signs = room.ok_or_else(|| too_large(format!("{} lines, items and steps", limits::MODULE_PUNCTUATION)))?;
        as_text(file, &bytes)
    }
}

/// How much a run of equal bytes counts towards [`limits::MODULE_PUNCTUATION`]. A line of dashes or stars in a comment counts
/// once.
fn signs_in(run: &[u8]) -> usize {
    match run {
        [b'\n' | b',' | b'.' | b'(' | b'[' | b'{' | b'!', ..] => run.len(),
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>' | b'&' | b'|' | b'?', ..] | [b'=', b'='] => 1,
        _ => 0,
    }
}

pub fn read_text(workspace: &dyn Workspace, file: &str, limit: usize) -> Result<String, Diagnostic> {
    let bytes = read_bytes(workspace, file, limit)?;
    if bytes.len() > limit {
        let message = format!("{} is larger than {} MiB.", path::file_name(file), limit >> 20);
        return Err(Diagnostic::error(Code::FileTooLarge, None, message, "Check that it is the file that you mean."));
    }
    as_text(file, &bytes)
}

fn read_bytes(workspace: &dyn Workspace, file: &str, limit: usize) -> Result<Vec<u8>, Diagnostic> {
    workspace.read(file, limit).map_err(|cause| unreadable(file, &cause))
}

pub fn unreadable(place: &str, cause: &str) -> Diagnostic {
    let message = format!("{} cannot be read: {cause}.", path::file_name(place));
    Diagnostic::error(Code::UnreadableFile, None, message, "Check its path and its permissions.")
}

fn as_text(file: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    decode(bytes).map(without_fence).ok_or_else(|| {
        let (code, cause, remedy) = match bytes {
            _ if is_binary_plan(bytes) => (
                Code::BinaryPlan,
                "is a binary plan",
                "Give the configuration. To draw the plan, give the output of \"terraform show -json\".",
            ),
            [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..] => (Code::ArchiveAsInput, "is an archive", "Unpack it first."),
            _ => (Code::InvalidEncoding, "is not UTF-8 text", "Save it as UTF-8, which Terraform needs too."),
        };
        Diagnostic::error(code, None, format!("{} {cause}.", path::file_name(file)), remedy)
    })
}
