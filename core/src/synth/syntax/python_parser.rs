//! Chooses where Python is parsed: in this program, or in another one.
//!
//! Ruff and its Unicode tables are large, so the page downloads them as a separate module when it first needs them.

use serde::{Deserialize, Serialize};

use super::error::ParseError;
use super::tree::Module;
use super::{depth, python, span_codec};
use crate::source::{Diagnostic, FileId};

/// A way to parse Python. Only a program that names [`Self::BUILT_IN`] or [`answer_python_request`] links Ruff.
#[derive(Debug, Clone, Copy)]
pub struct PythonParser(Backend);

#[derive(Debug, Clone, Copy)]
enum Backend {
    BuiltIn(fn(Option<FileId>, &str) -> Parsed),
    Remote(Exchange),
}

type Exchange = fn(&[u8]) -> Vec<u8>;

type Parsed = Result<Module, ParseError>;

#[derive(Serialize, Deserialize)]
struct Request<'t> {
    text: &'t str,
    /// False for a built-in module, whose nodes have no place.
    has_spans: bool,
}

impl PythonParser {
    pub const BUILT_IN: Self = Self(Backend::BuiltIn(python::parse));

    /// For a job that has no Python to read.
    pub(crate) const ABSENT: Self = Self::remote(|_| Vec::new());

    /// `exchange` must give what [`answer_python_request`] gives for the same bytes. If it cannot, it returns no bytes,
    /// and the evaluation ends with an internal error.
    pub const fn remote(exchange: Exchange) -> Self {
        Self(Backend::Remote(exchange))
    }

    /// `file` is `None` for a built-in module.
    pub(in crate::synth) fn parse(self, file: Option<FileId>, text: &str) -> Result<Module, Diagnostic> {
        let parsed = match self.0 {
            Backend::BuiltIn(parse) => parse(file, text),
            Backend::Remote(exchange) => parse_remotely(exchange, file, text)
                .map_err(|_| Diagnostic::internal("the Python parser gave no readable answer"))?,
        };
        parsed.map_err(|error| error.into_diagnostic(file, "Python"))
    }
}

fn parse_remotely(exchange: Exchange, file: Option<FileId>, text: &str) -> postcard::Result<Parsed> {
    let answer = exchange(&postcard::to_allocvec(&Request { text, has_spans: file.is_some() })?);
    // Decoding recurses as deeply as the tree is nested.
    depth::on_large_stack(|| span_codec::in_file(file.unwrap_or_default(), || postcard::from_bytes(&answer)))
}

/// The other side of [`PythonParser::remote`]. It returns no bytes for a request that it cannot decode.
pub fn answer_python_request(request: &[u8]) -> Vec<u8> {
    let answer = postcard::from_bytes(request).and_then(|Request { text, has_spans }| {
        let parsed = python::parse(has_spans.then(FileId::default), text);
        // Encoding the tree and dropping it both recurse.
        depth::on_large_stack(move || {
            let parsed = parsed;
            postcard::to_allocvec(&parsed)
        })
    });
    answer.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::{Exchange, PythonParser, answer_python_request};
    use crate::source::{Code, FileId, Sources, limits};
    use crate::synth::syntax::depth::on_large_stack;

    const REMOTE: PythonParser = PythonParser::remote(answer_python_request);

    /// It is not the first file, so that a span which has lost its file is noticed.
    fn second_file() -> Option<FileId> {
        let mut sources = Sources::default();
        sources.add("first.py".to_owned(), String::new());
        Some(sources.add("second.py".to_owned(), String::new()))
    }

    /// Asserts that both parsers give the same tree or the same error, and returns the error's code.
    fn compare(file: Option<FileId>, text: &str) -> Option<Code> {
        // Each parser starts on the test's own small stack.
        let (built_in, remote) = (PythonParser::BUILT_IN.parse(file, text), REMOTE.parse(file, text));
        on_large_stack(move || {
            let (built_in, remote) = (built_in, remote);
            assert!(format!("{built_in:?}") == format!("{remote:?}"), "{text}");
            remote.err().map(|error| error.code)
        })
    }

    #[test]
    fn the_remote_parser_gives_the_same_tree() {
        for text in [
            "",
            "    x = 'indented'\r\n    raise E(f'{x!r:>{w}}', b'\\xff', 1e400, 1j, ...)\r\n",
            "'\\N{EM DASH} é'\nmatch p:\n    case [1, *r] | {'k': A(b=None)} if r: assert r\n",
            include_str!("../standard/python/modules/dataclasses.py"),
            include_str!("../standard/python/modules/itertools.py"),
            include_str!("../standard/python/modules/pathlib.py"),
        ] {
            for file in [None, Some(FileId::default()), second_file()] {
                assert_eq!(compare(file, text), None, "{text}");
            }
        }
    }

    #[test]
    fn the_remote_parser_gives_the_same_errors() {
        for text in [")", "x = 1\r\ndef f(:\r\n", "  x = (", "'\\N{NO SUCH NAME}'"] {
            assert_eq!(compare(second_file(), text), Some(Code::ProgramSyntax), "{text}");
        }
        assert_eq!(compare(second_file(), &"(".repeat(limits::CODE_NESTING)), Some(Code::CodeTooComplex));
    }

    #[test]
    fn the_deepest_trees_are_sent_without_a_stack_overflow() {
        for step in ["+a", ".b", " or a"] {
            assert_eq!(compare(second_file(), &format!("a{}", step.repeat(limits::CODE_NESTING))), None, "{step}");
        }
        let blocks: String = (0..150).map(|depth| format!("{}if a:\n", " ".repeat(depth))).collect();
        compare(second_file(), &format!("{blocks}{}pass", " ".repeat(150)));
    }

    #[test]
    fn an_answer_that_cannot_be_decoded_is_an_internal_error() {
        let exchanges: [Exchange; 3] = [
            |_| Vec::new(),
            |_| answer_python_request(&[0xff]),
            |request| answer_python_request(request).into_iter().take(5).collect(),
        ];
        for exchange in exchanges {
            let error = PythonParser::remote(exchange).parse(second_file(), "x = 1").err();
            assert_eq!(error.map(|error| error.code), Some(Code::Internal));
        }
    }
}
