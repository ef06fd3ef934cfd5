//! Files, places in them, and the diagnostics about those places.

mod accesses;
mod code;
mod comments;
mod diagnostic;
mod encoding;
mod files;
pub mod ignored;
pub mod limits;
mod option_value;
mod overlay;
mod pasted;
pub mod path;
pub mod private;
pub(crate) mod record;
mod span;
mod spelling;
mod words;
mod workspace;

pub use accesses::Accesses;
pub use code::Code;
pub use comments::{CommentLine, Comments};
pub use diagnostic::{Diagnostic, Severity};
pub use encoding::decode;
pub(crate) use files::Hidden;
pub use files::{SourceFile, Sources};
pub use option_value::OptionValue;
pub use overlay::{Content, Overlay};
pub(crate) use pasted::{explain_syntax_error, without_fence};
pub use span::{FileId, Location, Position, Span};
pub use spelling::closest;
pub(crate) use words::with_number;
pub use words::{counted, numbered};
pub use workspace::{EntryKind, MemoryWorkspace, Workspace};
