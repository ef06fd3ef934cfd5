//! Names that generated code must leave alone.

/// Whether a variable must not have this name.
pub fn is_reserved(name: &str) -> bool {
    [KEYWORDS, STRICT_MODE_WORDS, NAMES_IN_USE].iter().any(|words| words.split(' ').any(|word| word == name))
}

const KEYWORDS: &str = "break case catch class const continue debugger default delete do else enum export extends \
    false finally for function if import in instanceof new null return super switch this throw true try typeof var \
    void while with";

const STRICT_MODE_WORDS: &str =
    "arguments await eval implements interface let package private protected public static yield";

/// What the printer itself spells, and what Node.js puts in a module's scope.
const NAMES_IN_USE: &str = "scope id ref cpSync undefined require exports module process global globalThis";

/// Built-in classes that the compiler's output relies on, or that nobody expects to mean something else.
pub const GLOBALS: &[&str] =
    &["Array", "Boolean", "Error", "Function", "JSON", "Number", "Object", "Promise", "Reflect", "String", "Symbol"];
