//! Names that generated code must leave alone.

use crate::codegen::print::words::is_among;

/// Whether a variable must not have this name.
pub fn is_reserved(name: &str) -> bool {
    [KEYWORDS, STRICT_MODE_WORDS, NAMES_IN_USE].iter().any(|words| is_among(words, name))
}

const KEYWORDS: &str = "break case catch class const continue debugger default delete do else enum export extends \
    false finally for function if import in instanceof new null return super switch this throw true try typeof var \
    void while with";

const STRICT_MODE_WORDS: &str =
    "arguments await eval implements interface let package private protected public static yield";

/// The names that the printer itself writes, and those that Node.js puts in a module's scope.
const NAMES_IN_USE: &str = "scope id ref cpSync undefined require exports module process global globalThis";

/// Built-in classes that the compiler's output relies on, or that nobody expects to mean something else.
pub const GLOBALS: &[&str] =
    &["Array", "Boolean", "Error", "Function", "JSON", "Number", "Object", "Promise", "Reflect", "String", "Symbol"];
