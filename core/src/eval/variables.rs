//! The values of input variables: from `.tfvars` files, from the command line, and from their defaults.

use std::collections::{BTreeMap, BTreeSet};

use super::error::Result;
use super::evaluator::Evaluator;
use super::files::Files;
use super::functions::from_json;
use super::scope::EmptyScope;
use super::types::Type;
use super::value::Value;
use crate::config::{Body, Expr, ExprKind, Item, VariableType};
use crate::hcl;
use crate::input::{ModuleBudget, is_variable_file_by_default};
use crate::source::{Code, Diagnostic, Sources, Span, closest, path};

/// At most this many warnings suggest a name, because each suggestion is compared with every variable.
const MOST_SUGGESTIONS: usize = 100;

/// The values that the user gives a root module's variables. The last value for a name wins.
#[derive(Default)]
pub struct Assignments {
    values: BTreeMap<String, Assignment>,
    written: Vec<WrittenName>,
}

/// A name that a variable file gives a value.
struct WrittenName {
    name: String,
    file_name: String,
    /// A JSON file has no spans.
    span: Option<Span>,
}

enum Assignment {
    Value(Value),
    /// The variable's type decides whether this text is a string or an expression.
    CommandLine(String),
}

impl Assignments {
    /// Reads the files that Terraform finds by itself, and then `files`.
    pub fn read(
        evaluator: &Evaluator<'_>,
        files: &[String],
        sources: &mut Sources,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let Files { workspace, folder, .. } = evaluator.files();
        let mut found = workspace.list(folder).unwrap_or_default();
        found.retain(|name| is_variable_file_by_default(name));
        found.sort_by_key(|name| name.to_lowercase().contains(".auto."));
        let mut assignments = Self::default();
        for file in found.iter().map(|name| path::join(folder, name)).chain(files.iter().cloned()) {
            match ModuleBudget::default().read(workspace, &file) {
                Ok(text) if file.to_lowercase().ends_with(".json") => assignments.add_json(&file, &text, diagnostics),
                Ok(text) => {
                    let parsed = hcl::read(sources.next_id(), &text, diagnostics);
                    for attribute in parsed.body.attributes() {
                        assignments.note_written(&attribute.name, &file, Some(attribute.span));
                    }
                    sources.add_variable_file(file, text);
                    assignments.add_body(evaluator, parsed.body, diagnostics);
                }
                Err(diagnostic) => diagnostics.push(diagnostic),
            }
        }
        assignments
    }

    /// Reads the same values as [`Self::read`], for a caller that leaves the problems of the files to the expander.
    pub fn read_quietly(evaluator: &Evaluator<'_>, files: &[String]) -> Self {
        Self::read(evaluator, files, &mut Sources::default(), &mut Vec::new())
    }

    /// Adds names and values, as after `-var`.
    pub fn with_command_line(mut self, variables: &[(String, String)]) -> Self {
        self.values.extend(variables.iter().map(|(name, text)| (name.clone(), Assignment::CommandLine(text.clone()))));
        self
    }

    pub fn names(&self) -> Vec<&str> {
        self.values.keys().map(String::as_str).collect()
    }

    /// Warns of each name in a file that is not declared. Terraform only warns too, and ignores the value.
    pub fn undeclared(&self, declared: &BTreeSet<&str>) -> Vec<Diagnostic> {
        // The user may also have named a file that is read by default.
        let mut seen = BTreeSet::new();
        let undeclared = self.written.iter().filter(|written| !declared.contains(written.name.as_str()));
        let undeclared = undeclared.filter(|written| seen.insert((&written.name, &written.file_name)));
        let warning = |(at, WrittenName { name, file_name, span }): (usize, &WrittenName)| {
            let message = format!("{file_name} gives a value for {name}, but there is no such variable.");
            let near = (at < MOST_SUGGESTIONS).then(|| closest(name, declared.iter().copied())).flatten();
            let remedy = "Terraform ignores the value. Declare the variable, or remove the value.";
            Diagnostic::warning(Code::ValueForUndeclaredVariable, *span, message, remedy).suggesting(near)
        };
        undeclared.enumerate().map(warning).collect()
    }

    /// The value that the user gives a variable. `variable` is the body of its declaration.
    pub fn get(&self, name: &str, variable: &Body, evaluator: &Evaluator<'_>) -> Option<Value> {
        let is_text = || variable.value("type").is_none_or(|declared| VariableType::read(declared).is_primitive());
        Some(match self.values.get(name)? {
            Assignment::Value(value) => value.clone(),
            Assignment::CommandLine(text) if is_text() => Value::text(text),
            // Text that is not an expression stays a string, which the variable's type then refuses.
            Assignment::CommandLine(text) => match hcl::read_expression(text, Span::default()) {
                Ok(expr) if expr.as_name().is_none() => constant(&expr, evaluator),
                Ok(_) if text == "null" => Value::Null,
                _ => Value::text(text),
            },
        })
    }

    fn note_written(&mut self, name: &str, file: &str, span: Option<Span>) {
        self.written.push(WrittenName { name: name.to_owned(), file_name: path::file_name(file).to_owned(), span });
    }

    fn add_json(&mut self, file: &str, text: &str, diagnostics: &mut Vec<Diagnostic>) {
        match serde_json::from_str::<BTreeMap<String, serde_json::Value>>(text) {
            Ok(values) => {
                for (name, json) in values {
                    self.note_written(&name, file, None);
                    self.values.insert(name, Assignment::Value(from_json(&json)));
                }
            }
            Err(error) => {
                let message = format!("{} is not a JSON object: see line {}.", path::file_name(file), error.line());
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
                    let value = constant(&attribute.value, evaluator);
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

/// The value of a variable inside its module: the given value or the default, converted to the declared type. It is
/// unknown if there is neither.
pub fn variable_value(variable: &Body, given: Option<Value>, evaluator: &Evaluator<'_>) -> Result<Value> {
    let is_nullable = !variable.sets("nullable") || variable.flag("nullable");
    let value = match (given.filter(|given| is_nullable || !given.is_null()), variable.value("default")) {
        (Some(given), _) => given,
        (None, Some(default)) => evaluator.evaluate(default, &EmptyScope)?,
        (None, None) => Value::Unknown,
    };
    let Some(declared) = variable.value("type") else { return Ok(value) };
    evaluator.spend(value.weight())?;
    declared_type(&VariableType::read(declared), evaluator).convert(&value)
}

fn declared_type(declared: &VariableType, evaluator: &Evaluator<'_>) -> Type {
    let inner = |element: &VariableType| declared_type(element, evaluator);
    match declared {
        VariableType::Any => Type::Any,
        VariableType::String => Type::String,
        VariableType::Number => Type::Number,
        VariableType::Bool => Type::Bool,
        VariableType::List(element) => Type::List(inner(element).into()),
        VariableType::Set(element) => Type::Set(inner(element).into()),
        VariableType::Map(element) => Type::Map(inner(element).into()),
        VariableType::Tuple(elements) => Type::Tuple(elements.iter().map(inner).collect()),
        VariableType::Object(attributes) => Type::Object(BTreeMap::from_iter(attributes.iter().map(|attribute| {
            let default = attribute.default.as_ref().map(|expr| constant(expr, evaluator));
            let default = default.or(attribute.is_optional.then_some(Value::Null));
            (attribute.name.as_str().into(), (inner(&attribute.value), default))
        }))),
    }
}

/// The value of an expression that may refer to nothing. It is unknown if the expression fails.
fn constant(expr: &Expr, evaluator: &Evaluator<'_>) -> Value {
    evaluator.evaluate(expr, &EmptyScope).unwrap_or(Value::Unknown)
}
