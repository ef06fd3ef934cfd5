//! The values of input variables: from `.tfvars` files, from the command line, and from their defaults.

use std::collections::{BTreeMap, BTreeSet};

use super::functions::from_json;
use super::{Evaluator, Nothing, Result, Type, Value};
use crate::config::{Body, ExprKind, Item, VariableType};
use crate::hcl;
use crate::input::{Room, is_variable_file_by_default};
use crate::source::{Code, Diagnostic, Sources, Span, closest, path};

/// Each costs a look at every variable.
const MOST_SUGGESTIONS: usize = 100;

/// What the user gives for a root module's variables. The last value for a name holds.
#[derive(Default)]
pub struct Assignments {
    values: BTreeMap<String, Assignment>,
    /// Each name that a file gives, with the name of that file. JSON has no spans.
    written: Vec<(String, String, Option<Span>)>,
}

enum Assignment {
    Value(Value),
    /// From the command line. The variable's type decides whether it is a string or an expression.
    Typed(String),
}

impl Assignments {
    /// Reads the files that Terraform finds by itself, and then `files`.
    pub fn read(
        evaluator: &Evaluator<'_>,
        files: &[String],
        sources: &mut Sources,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut found = evaluator.workspace.list(evaluator.folder).unwrap_or_default();
        found.retain(|name| is_variable_file_by_default(name));
        found.sort_by_key(|name| name.to_lowercase().contains(".auto."));
        let mut assignments = Self::default();
        for file in found.iter().map(|name| path::join(evaluator.folder, name)).chain(files.iter().cloned()) {
            match Room::default().read(evaluator.workspace, &file) {
                Ok(text) if file.to_lowercase().ends_with(".json") => assignments.add_json(&file, &text, diagnostics),
                Ok(text) => {
                    let parsed = hcl::read(sources.next_id(), &text, diagnostics);
                    let name = path::file_name(&file);
                    let written = parsed.body.attributes().map(|it| (it.name.clone(), name.to_owned(), Some(it.span)));
                    assignments.written.extend(written);
                    sources.add_variable_file(file, text);
                    assignments.add_body(evaluator, parsed.body, diagnostics);
                }
                Err(diagnostic) => diagnostics.push(diagnostic),
            }
        }
        assignments
    }

    pub fn assign(&mut self, name: &str, text: &str) {
        self.values.insert(name.to_owned(), Assignment::Typed(text.to_owned()));
    }

    pub fn names(&self) -> Vec<&str> {
        self.values.keys().map(String::as_str).collect()
    }

    /// Terraform only warns of such a name in a file, and goes on without the value.
    pub fn undeclared(&self, declared: &BTreeSet<&str>) -> Vec<Diagnostic> {
        // A file that is read unasked may have been named too.
        let mut seen = BTreeSet::new();
        let undeclared = self
            .written
            .iter()
            .filter(|(name, file, _)| !declared.contains(name.as_str()) && seen.insert((name, file)));
        let warning = |(at, (name, file, span)): (usize, &(String, String, Option<Span>))| {
            let message = format!("{file} gives a value for {name}, but there is no such variable.");
            let near = (at < MOST_SUGGESTIONS).then(|| closest(name, declared.iter().copied())).flatten();
            Diagnostic::warning(
                Code::ValueForUndeclaredVariable,
                *span,
                message,
                "Terraform ignores the value. Declare the variable, or take it out.",
            )
            .suggesting(near)
        };
        undeclared.enumerate().map(warning).collect()
    }

    /// `variable` is the body of its declaration.
    pub fn get(&self, name: &str, variable: &Body, evaluator: &Evaluator<'_>) -> Option<Value> {
        let is_text = || variable.value("type").is_none_or(|declared| VariableType::read(declared).is_primitive());
        Some(match self.values.get(name)? {
            Assignment::Value(value) => value.clone(),
            Assignment::Typed(text) if is_text() => Value::text(text),
            // Text that is no expression stays text, which the variable's type then refuses.
            Assignment::Typed(text) => match hcl::read_expression(text, Span::default()) {
                Ok(expr) if expr.as_name().is_none() => evaluator.evaluate(&expr, &Nothing).unwrap_or_default(),
                Ok(_) if text == "null" => Value::Null,
                _ => Value::text(text),
            },
        })
    }

    fn add_json(&mut self, file: &str, text: &str, diagnostics: &mut Vec<Diagnostic>) {
        match serde_json::from_str::<BTreeMap<String, serde_json::Value>>(text) {
            Ok(values) => {
                self.written.extend(values.keys().map(|name| (name.clone(), path::file_name(file).to_owned(), None)));
                self.values.extend(values.into_iter().map(|(name, it)| (name, Assignment::Value(from_json(&it)))));
            }
            Err(error) => {
                let message = format!("{} is no JSON object: see line {}.", path::file_name(file), error.line());
                diagnostics.push(Diagnostic::error(
                    Code::InvalidVariableFile,
                    None,
                    message,
                    "Write one key for each variable.",
                ));
            }
        }
    }

    fn add_body(&mut self, evaluator: &Evaluator<'_>, body: Body, diagnostics: &mut Vec<Diagnostic>) {
        for item in body.items {
            match item {
                Item::Attribute(attribute) => {
                    let value = evaluator.evaluate(&attribute.value, &Nothing).unwrap_or_default();
                    let mut is_constant = true;
                    attribute.value.walk(&mut Vec::new(), &mut |expr, bound| {
                        is_constant &= expr.reference(bound).is_none() && !matches!(expr.kind, ExprKind::Call(_));
                    });
                    if !is_constant {
                        let message = "A variable file cannot refer to anything, or call a function.";
                        let remedy = "Write the value out. If it is text, put it in quotes.";
                        diagnostics.push(Diagnostic::error(
                            Code::ExpressionInVariableFile,
                            attribute.value.span,
                            message,
                            remedy,
                        ));
                    }
                    self.values.insert(attribute.name, Assignment::Value(value));
                }
                Item::Block(block) => {
                    let remedy = "Write each value as: name = value";
                    diagnostics.push(Diagnostic::error(
                        Code::InvalidVariableFile,
                        block.span,
                        "A variable file cannot hold a block.",
                        remedy,
                    ));
                }
            }
        }
    }
}

/// What a module sees of a variable that is given this value, or none. Without a default either, it is unknown.
pub fn variable_value(variable: &Body, given: Option<Value>, evaluator: &Evaluator<'_>) -> Result<Value> {
    let is_nullable = !variable.sets("nullable") || variable.flag("nullable");
    let value = match (given.filter(|given| is_nullable || !given.is_null()), variable.value("default")) {
        (Some(given), _) => given,
        (None, Some(default)) => evaluator.evaluate(default, &Nothing)?,
        (None, None) => Value::Unknown,
    };
    let Some(declared) = variable.value("type") else { return Ok(value) };
    evaluator.spend(value.weight())?;
    Type::of_variable(&VariableType::read(declared), evaluator).convert(&value)
}
