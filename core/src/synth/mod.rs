//! Evaluates construct code without running it, and gives what the library would synthesize.
//!
//! Each layer imports only from the layers above it in this table:
//!
//! | Layer | Job |
//! | --- | --- |
//! | `project`, `packages`, `environment`, `evaluation` and the other small files | The inputs and the result |
//! | `syntax` | Parses either language into one tree |
//! | `machine` | Evaluates the tree |
//! | `standard`, `library` | The languages' standard libraries, and the CDK. Neither imports the other |
//! | `run`, `missing`, `search`, `runs`, `program` | Run the machine with both libraries until the result is certain |

mod command;
mod environment;
mod evaluation;
mod language;
mod library;
mod machine;
mod manifest;
mod missing;
mod packages;
mod program;
mod project;
mod remedy;
mod run;
mod runs;
mod search;
mod standard;
mod syntax;

pub use environment::{Environment, Unsupplied, UnsuppliedValues};
pub use evaluation::Synthesized;
pub use language::Language;
pub use packages::leads_to_version;
pub use program::Program;
pub use project::{Project, SETTINGS_FILE};
pub use syntax::{PythonParser, answer_python_request};
