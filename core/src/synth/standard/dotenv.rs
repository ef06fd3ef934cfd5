//! Reads `.env` files, as the dotenv package of each language does.

use super::characters::{after, between};
use super::regex::Regex;
use crate::synth::machine::{Machine, Outcome, Result};

/// The groups are the name, a value in each kind of quotes, and a bare value.
const JAVASCRIPT_LINE: &str = concat!(
    r"^\s*(?:export\s+)?([\w.-]+)(?:\s*=[ \t]*|:[ \t]+)",
    r#"(?:'([^']*)'|"((?:[^"]*\\")*?[^"]*)"|`([^`]*)`|([^#\r\n]*))[ \t]*(?:#.*)?$"#,
);
const PYTHON_LINE: &str = concat!(
    r"^[ \t]*(?:export[ \t]+)?([^=#\s]+)[ \t]*=[ \t]*",
    r#"(?:'([^']*)'[ \t]*(?:#.*)?|"((?:[^"]*\\")*?[^"]*)"[ \t]*(?:#.*)?|(?!['"])(.*?)(?:[ \t]+#.*)?)$"#,
);

/// A table of the variables. Their values are concealed.
pub fn parse<'a>(m: &Machine<'a>, text: &str) -> Outcome<'a> {
    let text = m.keep(text.replace("\r\n", "\n"));
    m.dotenv_texts.borrow_mut().push(text);
    let line = Regex::new(m, if m.is_python() { PYTHON_LINE } else { JAVASCRIPT_LINE }, "m")?;
    let variables = m.record([]);
    for found in line.find_all(m, text, usize::MAX)? {
        let name = found.group(1).ok_or_else(|| m.internal("a line of a dotenv file has no name"))?;
        let value = match [2, 3, 4, 5].map(|group| found.group(group)) {
            [Some(single), ..] if m.is_python() => m.text(single.replace(r"\\", r"\")),
            [_, Some(double), ..] if m.is_python() => m.text(unescaped(m, double)?),
            [_, Some(double), ..] => m.text(double.replace(r"\n", "\n").replace(r"\r", "\r")),
            [_, _, Some(bare), _] if m.is_python() => bare.trim().into(),
            [Some(quoted), ..] | [_, _, Some(quoted), _] => quoted.into(),
            [.., bare] => bare.map(str::trim).into(),
        };
        let value = value.as_text().map_or(Ok(value), |text| m.as_variable(name, text))?;
        m.extend(variables, [(name.into(), value)]);
    }
    Ok(variables.into())
}

fn unescaped<'a>(m: &Machine<'a>, mut rest: &str) -> Result<'a, String> {
    let mut text = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        text.push_str(plain);
        text.push_str(match between(escape, 0..1) {
            "n" => "\n",
            "r" => "\r",
            "t" => "\t",
            mark @ ("\\" | "\"" | "'") => mark,
            _ => return Err(m.unsupported("this escape in a .env file")),
        });
        rest = after(escape, 1);
    }
    Ok(text + rest)
}
