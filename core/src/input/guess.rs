//! Guesses the form of a text that has no file name. The page asks after every key press, so half a line must not
//! decide.

use super::Form;
use crate::source::record::{Log, has_record_keys};

/// A log that holds a state or a plan counts as the JSON in it.
pub fn form_of(text: &str) -> Option<Form> {
    if is_log_with_record(text) { Some(Form::Json) } else { form_of_source(text) }
}

/// A line of a log may look like code, as `export TF_LOG=1` does. The place of the record then decides.
pub fn is_log_with_record(text: &str) -> bool {
    let log = Log::new(text);
    (log.has_record() || has_record_keys(text)) && (log.has_unquoted_record() || form_of_source(text).is_none())
}

/// The first line that only one language could have decides.
pub fn form_of_source(text: &str) -> Option<Form> {
    let text = &crate::source::without_fence(text.to_owned());
    if text.trim_start().starts_with('{') {
        return Some(Form::Json);
    }
    let (mut rest, mut margin) = (text.as_str(), None);
    while let Some(line) = rest.split_inclusive('\n').next() {
        let code = rest.trim_start_matches([' ', '\t']);
        let indentation = rest.len() - code.len();
        if let Some(comment) = code.strip_prefix("/*") {
            rest = comment.split_once("*/")?.1;
            continue;
        }
        let is_blank = line.trim().is_empty() || code.starts_with('#') || code.starts_with("//");
        // A line with more indentation may be inside a heredoc.
        if !is_blank
            && indentation <= *margin.get_or_insert(indentation)
            && let Some(form) = form_of_line(line.trim(), code)
        {
            return Some(form);
        }
        rest = rest.get(line.len()..)?;
    }
    // `import os` may be the start of a line of TypeScript, so it counts last.
    let is_import = |line: &str| line.strip_prefix("import ").is_some_and(|name| name.starts_with(char::is_alphabetic));
    (text.lines().any(is_import) && text.contains('(')).then_some(Form::Python)
}

/// `onward` is the line with all that follows it.
fn form_of_line(line: &str, onward: &str) -> Option<Form> {
    let (word, rest) = line.split_at(line.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(line.len()));
    let (is_spaced, rest) = (rest.starts_with(' '), rest.trim_start());
    let names_module = rest.contains("from \"") || rest.contains("from '");
    match word {
        "resource" | "data" | "ephemeral" | "variable" | "output" | "provider" | "module" | "check" | "action"
            if rest.starts_with('"') || rest.ends_with('{') && !rest.contains(['=', '(']) =>
        {
            Some(Form::Hcl)
        }
        "terraform" | "locals" | "moved" | "removed" if rest.starts_with('{') => Some(Form::Hcl),
        "import" if names_module || rest.starts_with(['"', '\'', '*']) || rest.contains("require(") => {
            Some(Form::TypeScript)
        }
        "from" if rest.contains(" import ") => Some(Form::Python),
        "class" | "def" if is_spaced && rest.ends_with(':') => Some(Form::Python),
        "def" if is_spaced && rest.contains('(') => Some(Form::Python),
        "class" if is_spaced && rest.contains('{') => Some(Form::TypeScript),
        "const" | "let" | "new" | "export" | "interface" | "enum" | "function" | "abstract"
            if is_spaced && !rest.starts_with('=') && rest.contains(['=', '(', '{']) =>
        {
            Some(Form::TypeScript)
        }
        "" if rest.starts_with('}') && names_module => Some(Form::TypeScript),
        "" if rest.starts_with("\"\"\"") => Some(Form::Python),
        _ => form_of_call(line, onward),
    }
}

/// A snippet may be no more than `Vpc(self, "main")`.
fn form_of_call(line: &str, onward: &str) -> Option<Form> {
    let (callee, _) = line.split_once('(').filter(|(callee, _)| !callee.contains('"'))?;
    let arguments = onward.get(callee.len() + 1..)?.trim_start();
    let takes = |scope: &str| arguments.strip_prefix(scope).is_some_and(|rest| rest.starts_with(','));
    if callee.contains("= new ") || takes("this") {
        Some(Form::TypeScript)
    } else {
        (["self", "stack", "scope"].into_iter().any(takes) && !line.ends_with(';')).then_some(Form::Python)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_unambiguous_line_decides() {
        for (text, form) in [
            ("# from a import b\nlocals {\n  a = <<EOT\nfrom a import b\nEOT\n}", Some(Form::Hcl)),
            ("/*\nconst a = 1\n*/\nresource a b {\n}", Some(Form::Hcl)),
            ("import {\n  to = a.b\n}\nresource \"a\" \"b\" {}", Some(Form::Hcl)),
            ("import {\n  App,\n} from 'cdktf';", Some(Form::TypeScript)),
            ("import * as cdktf from \"cdktf\"", Some(Form::TypeScript)),
            ("    new Vpc(this, \"main\", {});", Some(Form::TypeScript)),
            ("this.vpc = new Vpc(stack, \"main\", {", Some(Form::TypeScript)),
            ("#!/usr/bin/env python\r\nclass Web(TerraformStack):\r\n", Some(Form::Python)),
            ("import cdktf\ncdktf.App()", Some(Form::Python)),
            ("import fs\nconst app = new App();", Some(Form::TypeScript)),
            ("  data = aws.Vpc(\n    self,\n    \"main\")", Some(Form::Python)),
            ("  script = <<-EOT\n    import os\n  EOT\n", None),
            ("import App", None),
        ] {
            assert_eq!(form_of(text), form, "{text}");
        }
    }
}
