//! What the user says about the environment that a program is deployed in.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Environment {
    /// The value of each variable. `None` means that the variable is not set.
    pub given: BTreeMap<String, Option<String>>,
    /// Every variable that is not given is not set.
    pub unset_others: bool,
}

/// How a value from outside the program is treated if the user does not supply it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Unsupplied {
    LeftToTerraform,
    /// The user has said that every variable without a given value is not set.
    TakenAsUnset,
    /// The program cannot be evaluated without the value.
    Needed,
}

/// The values that a program has read or asked for, by their names in an [`Environment`].
pub type UnsuppliedValues = BTreeMap<String, Unsupplied>;

impl Environment {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn insert(&mut self, name: String, value: Option<String>) {
        self.given.insert(name, value);
    }

    /// Adds the `NAME=VALUE` lines of a dotenv file. The error names a line, and never shows it.
    pub fn add_file(&mut self, bytes: &[u8]) -> Result<(), String> {
        let text = crate::source::decode(bytes).ok_or("it is not UTF-8 text")?.replace("\r\n", "\n");
        let (mut rest, mut found) = (text.trim_start(), BTreeMap::new());
        while !rest.is_empty() {
            let error = |what: &str| format!("line {} {what}", text.lines().count() - rest.lines().count() + 1);
            if rest.starts_with('#') {
                rest = first_line(rest).1.trim_start();
                continue;
            }
            let (name, written) = name_of(rest).ok_or_else(|| error("is not NAME=VALUE"))?;
            let (value, after) = value_of(written)
                .ok_or_else(|| error("has a quoted value that is not closed, or has text after the closing quote"))?;
            // Shells and some dotenv packages expand this, and others do not.
            let mut references = value.split("${").skip(1).filter_map(|rest| rest.split(['}', ':']).next());
            if !written.starts_with('\'') && references.any(|other| found.contains_key(other)) {
                return Err(error("refers to another variable; write the value out, or put it in single quotes"));
            }
            found.insert(name.to_owned(), Some(value));
            rest = after.trim_start();
        }
        self.given.append(&mut found);
        Ok(())
    }
}

fn first_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// Splits a text into the name that it starts with and what follows the `=`.
fn name_of(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_once('=')?;
    let name = name.strip_prefix("export ").unwrap_or(name).trim_matches([' ', '\t']);
    let is_name = !name.is_empty()
        && name.chars().all(|character| character.is_ascii_alphanumeric() || "_.-".contains(character));
    let unspaced = rest.trim_start_matches([' ', '\t']);
    is_name.then_some((name, if unspaced.starts_with('#') { rest } else { unspaced }))
}

/// Splits a text into the value that it starts with and the lines after that value.
fn value_of(text: &str) -> Option<(String, &str)> {
    let mut characters = text.chars();
    let Some(quote @ ('"' | '\'' | '`')) = characters.next() else {
        let (line, rest) = first_line(text);
        let value = [" #", "\t#"].iter().fold(line, |line, mark| line.split(mark).next().unwrap_or_default());
        return Some((value.trim().to_owned(), rest));
    };
    let mut value = String::new();
    loop {
        match characters.next()? {
            end if end == quote => break,
            '\\' if quote == '"' => match characters.next()? {
                'n' => value.push('\n'),
                'r' => value.push('\r'),
                escaped @ ('"' | '\\') => value.push(escaped),
                other => value.extend(['\\', other]),
            },
            other => value.push(other),
        }
    }
    let (line, rest) = first_line(characters.as_str());
    line.trim_start().chars().next().is_none_or(|next| next == '#').then_some((value, rest))
}

#[cfg(test)]
mod tests {
    use super::Environment;

    fn read(text: &str) -> Result<Vec<String>, String> {
        let mut environment = Environment::new();
        environment.add_file(text.as_bytes())?;
        Ok(environment.given.into_iter().map(|(name, value)| format!("{name}={}", value.unwrap_or_default())).collect())
    }

    #[test]
    fn a_file_has_comments_quotes_and_values_of_several_lines() {
        let text =
            "\u{feff}# first\r\nexport A = b#c # d\r\n\nB='x\\n\n${A}' # e\nC=\"1\\n\\\"2\\\"\"\nD= # f\nE=a=${b}";
        assert_eq!(read(text), Ok(["A=b#c", "B=x\\n\n${A}", "C=1\n\"2\"", "D=", "E=a=${b}"].map(String::from).into()));
    }

    #[test]
    fn a_line_that_cannot_be_read_is_named_and_not_shown() {
        for line in ["hunter2\nC=d", "B=\"hunter2", "B='hunter'2", "=hunter2", "B=hunter${A}"] {
            let error = read(&format!("A=b\n\n{line}\n")).err().unwrap_or_default();
            assert!(error.contains(" 3 ") && !error.contains("hunter"), "{error}");
        }
    }
}
