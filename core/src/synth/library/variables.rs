//! Declares the variables that stand for outside values, and puts the given values into files that git ignores.
//!
//! This works on the finished stack, so that it sees where a value has ended up, whichever way it took.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value as Json, json};

use super::references::{References, each_text, entries, mentioned, mentioned_in};
use crate::config::Mode;
use crate::schema::Fields;
use crate::source::{Code, Content, Diagnostic, decode, limits, numbered, path};
use crate::synth::machine::{Machine, Node, NodeKind, OutsideValue, Result, Value, Variable, new_outside_token};
use crate::synth::syntax::Shape;

/// The credentials of backends. None of them says where the state is, and Terraform can get each from another source.
const CREDENTIALS: [&str; 19] = [
    "access_key",
    "access_token",
    "client_certificate",
    "client_certificate_password",
    "client_private_key_pem",
    "client_secret",
    "credentials",
    "encryption_key",
    "http_auth",
    "oidc_request_token",
    "oidc_token",
    "password",
    "sas_token",
    "secret_id",
    "secret_key",
    "security_token",
    "sse_customer_key",
    "token",
    "username",
];

/// The name ends like that of a variable file, so Git ignores it. Terraform does not load it by itself.
const BACKEND_FILE: &str = "backend.tfvars.json";

impl<'a> Variable<'a> {
    pub fn new(stack: &'a Node<'a>, name: &'a str, outside: &'a OutsideValue<'a>, value: Option<&'a str>) -> Self {
        Self { stack, name, outside, value, is_in_expression: false, is_in_json: false }
    }

    pub fn is_of(&self, stack: &Node<'a>) -> bool {
        std::ptr::eq(self.stack, stack)
    }

    fn typed(&self, text: &str) -> Json {
        text.parse().ok().filter(|_| self.outside.is_number).map_or_else(|| text.into(), Json::Number)
    }

    fn block(&self, is_sensitive: bool) -> Json {
        let outside = self.outside;
        let type_name = match outside.annotation().filter(|_| outside.content.is_none()) {
            _ if outside.is_number => Some("number".to_owned()),
            Some(annotation) => type_of(&annotation.shape),
            None => Some("string".to_owned()),
        };
        let default = match (outside.default, outside.default.and_then(Value::as_number)) {
            (_, Some(number)) if number.fract() == 0.0 => Some((number as i64).into()),
            (_, Some(number)) => Some(number.into()),
            (Some(Value::Bool(flag)), _) => Some(flag.into()),
            (Some(other), _) => other.as_text().map(|text| self.typed(text)),
            (None, _) => outside
                .annotation()
                .filter(|annotation| annotation.is_optional && self.value.is_none())
                .map(|_| Json::Null),
        };
        let validation = json!([{
            "condition": format!(r#"${{!can(regex("[\"\\\\[:cntrl:]]", var.{}))}}"#, self.name),
            "error_message": "This value goes into a JSON text as it is, so it cannot have a quote, a backslash or a line break.",
        }]);
        let parts = [
            ("description", Some(outside.subject().replace("${", "$ {").into())),
            ("type", type_name.map(Json::from)),
            ("default", default),
            ("sensitive", is_sensitive.then_some(true.into())),
            ("validation", self.is_in_json.then_some(validation)),
        ];
        parts.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}

fn type_of(shape: &Shape) -> Option<String> {
    let element = |shape| type_of(shape).unwrap_or_else(|| "any".to_owned());
    Some(match shape {
        Shape::Text => "string".to_owned(),
        Shape::Number => "number".to_owned(),
        Shape::Bool => "bool".to_owned(),
        Shape::List(inner) => format!("list({})", element(inner)),
        Shape::Map(inner) => format!("map({})", element(inner)),
        _ => return None,
    })
}

/// The variables of one stack, by their references.
pub struct Variables<'m, 'a> {
    m: &'m Machine<'a>,
    all: BTreeMap<String, Variable<'a>>,
}

impl<'m, 'a> Variables<'m, 'a> {
    pub fn of(m: &'m Machine<'a>, stack: &'a Node<'a>) -> Self {
        let all = m
            .library
            .variables
            .borrow()
            .iter()
            .filter(|variable| variable.is_of(stack))
            .map(|variable| (format!("var.{}", variable.name), *variable))
            .collect();
        Self { m, all }
    }

    /// Declares the variables in the stack, and returns the files that hold their values.
    pub fn declare(&self, stack: &mut Json) -> Result<'a, BTreeMap<String, Content>> {
        if self.all.is_empty() {
            return Ok(BTreeMap::new());
        }
        let file = self.values_file()?;
        let credentials = self.take_credentials(stack);
        let mut values = self.take_defaults(stack, &file);
        let (references, used) = (References::of(stack), BTreeSet::from_iter(mentioned(stack)));
        self.inline_constants(stack, &references)?;
        let sensitive = self.sensitive(stack, &references);
        mark_outputs(stack, &references.users_of(sensitive.iter().cloned().collect()));
        for (reference, variable) in self.all.iter().filter(|(reference, _)| used.contains(*reference)) {
            let (name, outside) = (variable.name, variable.outside);
            let remedy = match variable.value {
                Some(_) => format!(
                    "The whole result has its value in {file}, which git ignores. Without that file, set TF_VAR_{name}."
                ),
                None => {
                    format!("Set TF_VAR_{name} for Terraform, or supply the value now (--env {}=VALUE).", outside.name)
                }
            };
            let message = format!("{} is now the Terraform variable {name}.", outside.subject());
            let code = if variable.value.is_some() { Code::ValueBecameVariable } else { Code::VariableNeedsValue };
            self.m.report(Diagnostic::notice(code, outside.span, message, remedy));
            values.extend(variable.value.map(|value| (name.to_owned(), variable.typed(value))));
            let blocks = stack.as_object_mut().map(|object| object.entry("variable").or_insert_with(|| json!({})));
            if let Some(Json::Object(blocks)) = blocks {
                blocks.insert(name.to_owned(), variable.block(sensitive.contains(reference)));
            }
        }
        let files =
            [(file, values), (BACKEND_FILE.to_owned(), credentials)].into_iter().filter(|(_, it)| !it.is_empty());
        Ok(files.map(|(file, values)| (file, Content::Text(format!("{:#}\n", Json::Object(values))))).collect())
    }

    /// The name must be unused, because the project's own variable files are copied too.
    fn values_file(&self) -> Result<'a, String> {
        let is_free = |name: &String| self.m.entry_kind(&path::join(&self.m.context.project.folder, name)).is_none();
        numbered("environment", "-")
            .map(|stem| format!("{stem}.auto.tfvars.json"))
            .find(is_free)
            .ok_or_else(|| self.m.internal("no name is free"))
    }

    fn used_in(&self, value: &Json) -> Vec<Variable<'a>> {
        mentioned(value).iter().filter_map(|reference| self.all.get(reference).copied()).collect()
    }

    /// The value with the given contents in place of the variables, as the library would have written it.
    fn as_given(&self, value: &Json) -> Json {
        match value {
            Json::String(text) => {
                let mut written = text.clone();
                let with_content = |variable: Variable<'a>| Some((variable, variable.outside.content?));
                for (variable, content) in self.used_in(value).into_iter().filter_map(with_content) {
                    let name = variable.name;
                    if *text == format!("${{var.{name}}}") {
                        return variable.typed(content);
                    }
                    for reference in
                        [format!("var.{name}"), format!("tostring(var.{name})"), format!("tonumber(var.{name})")]
                    {
                        written = written.replace(&format!("${{{reference}}}"), content);
                    }
                }
                written.into()
            }
            Json::Array(items) => items.iter().map(|item| self.as_given(item)).collect(),
            Json::Object(object) => {
                let key = |key: &str| scalar_text(&self.as_given(&key.into()));
                object.iter().map(|(name, item)| (key(name), self.as_given(item))).collect()
            }
            other => other.clone(),
        }
    }

    /// The form of a stack that is compared with the run that has the real values. Null stands for a string that cannot
    /// be compared.
    pub fn outline(&self, stack: &Json) -> Json {
        let parts = entries(Some(stack)).filter(|(key, _)| !matches!(key.as_str(), "terraform" | "variable"));
        parts.map(|(key, value)| (key.clone(), self.comparable(value))).collect()
    }

    fn comparable(&self, value: &Json) -> Json {
        match value {
            Json::Array(items) => items.iter().map(|item| self.comparable(item)).collect(),
            Json::Object(_) => entries(Some(value))
                .map(|(key, item)| (scalar_text(&self.as_given(&key.as_str().into())), self.comparable(item)))
                .collect(),
            _ if self.used_in(value).iter().any(|variable| variable.is_in_expression && variable.value.is_some()) => {
                Json::Null
            }
            _ => scalar_text(&self.as_given(value)).into(),
        }
    }

    /// Terraform allows no variable in a backend, and `init` takes credentials from a file.
    fn take_credentials(&self, stack: &mut Json) -> Map<String, Json> {
        let mut given = Map::new();
        let body = match stack.pointer("/terraform/cloud") {
            Some(_) => stack.pointer_mut("/terraform/cloud"),
            None => stack
                .pointer_mut("/terraform/backend")
                .and_then(|backends| backends.as_object_mut()?.values_mut().next()),
        };
        let Some(Json::Object(body)) = body else { return given };
        let takes_file = !body.contains_key("organization");
        for name in CREDENTIALS {
            let variables = body.get(name).map(|value| self.used_in(value)).unwrap_or_default();
            let Some((first, value)) = variables.first().and_then(|first| Some((first, body.remove(name)?))) else {
                continue;
            };
            let remedy = if takes_file && variables.iter().all(|variable| variable.value.is_some()) {
                given.insert(name.to_owned(), self.as_given(&value));
                format!(
                    "The whole result has it in {BACKEND_FILE}, which git ignores. Run init with -backend-config={BACKEND_FILE}."
                )
            } else {
                "Give it to Terraform in the environment, or log in.".to_owned()
            };
            let message =
                format!("The backend's {name} is left out, since it is a credential from {}.", first.outside.name);
            self.m.report(Diagnostic::warning(Code::BackendCredentialRemoved, first.outside.span, message, remedy));
        }
        given
    }

    /// A default cannot refer to a variable. One that is made of given values becomes the variable's value.
    fn take_defaults(&self, stack: &mut Json, file: &str) -> Map<String, Json> {
        let mut values = Map::new();
        for (name, body) in stack.get_mut("variable").and_then(Json::as_object_mut).into_iter().flatten() {
            let variables = body.get("default").map(|default| self.used_in(default)).unwrap_or_default();
            // The program's fallback may be what is deployed.
            let Some(first) =
                variables.first().filter(|_| variables.iter().all(|variable| variable.outside.default.is_none()))
            else {
                continue;
            };
            let Some(default) = body.as_object_mut().and_then(|body| body.remove("default")) else { continue };
            let needs_value = variables.iter().any(|variable| variable.value.is_none());
            let code = if needs_value { Code::VariableNeedsValue } else { Code::DefaultRemoved };
            let remedy = if needs_value {
                format!(
                    "Set TF_VAR_{name} for Terraform, or supply the value now (--env {}=VALUE).",
                    first.outside.name
                )
            } else if self.is_set_by_project(name) {
                "The project's variable files set it.".to_owned()
            } else {
                let stated = self.m.context.environment.given.get(&format!("TF_VAR_{name}")).cloned().flatten();
                let value = self.as_given(&default);
                values.insert(name.clone(), stated.filter(|_| value.is_string()).map_or(value, Json::from));
                format!(
                    "The whole result has its value in {file}, which git ignores. Without that file, set TF_VAR_{name}."
                )
            };
            let message =
                format!("The variable {name} has no default now, since that came from {}.", first.outside.name);
            self.m.report(Diagnostic::notice(code, first.outside.span, message, remedy));
        }
        values
    }

    /// Whether the project's variable files set a variable. A value in the generated file could override that, which
    /// the default did not.
    fn is_set_by_project(&self, variable: &str) -> bool {
        let (workspace, folder) = (self.m.context.workspace, &self.m.context.project.folder);
        let is_loaded = |name: &String| {
            let stem = name.strip_suffix(".json").unwrap_or(name);
            stem == "terraform.tfvars" || stem.ends_with(".auto.tfvars")
        };
        workspace.list(folder).unwrap_or_default().into_iter().filter(is_loaded).any(|name| {
            let bytes = workspace.read(&path::join(folder, &name), limits::MODULE_BYTES).unwrap_or_default();
            let text = decode(&bytes).unwrap_or_default();
            let read = if name.ends_with(".json") { crate::json::read } else { crate::hcl::read };
            read(Default::default(), &text, &mut Vec::new()).body.attribute(variable).is_some()
        })
    }

    /// Inlines or asks for each value that is used where Terraform allows no variable, or whose default would decide
    /// which instances exist.
    fn inline_constants(&self, stack: &Json, references: &References) -> Result<'a, ()> {
        let (mut constants, mut repeating) = (Vec::new(), Vec::new());
        each_text(stack, &mut Vec::new(), &mut |trail, text| match trail {
            ["resource", _, _, "count" | "for_each", ..] | ["module", _, "count" | "for_each", ..] => {
                repeating.extend(mentioned_in(text));
            }
            _ if is_constant(trail) => {
                constants.extend(mentioned_in(text).map(|reference| (reference, trail.last() == Some(&"conn_str"))))
            }
            _ => {}
        });
        let has_default = |reference: &String| {
            self.all
                .get(reference)
                .is_some_and(|variable| variable.outside.default.is_some() && variable.outside.annotation().is_none())
        };
        constants.extend(
            references.sources_of(repeating).into_iter().filter(has_default).map(|reference| (reference, false)),
        );
        for (variable, is_login) in constants.iter().filter_map(|(it, is_login)| Some((self.all.get(it)?, *is_login))) {
            self.m.span.set(variable.outside.span);
            if is_login && variable.value.is_some() {
                let message =
                    "The backend's conn_str comes from the environment. It holds a login, and says where the state is.";
                return Err(self.m.stop(
                    Code::BackendConnectionString,
                    message,
                    "Take it out of the program, and give it to Terraform as PG_CONN_STR.",
                ));
            }
            self.m.inlined(new_outside_token(self.m, variable.outside))?;
        }
        Ok(())
    }

    /// The variables to mark as sensitive. Terraform refuses a sensitive value in some places. It also plans an update
    /// when a resource's argument becomes sensitive, so a given value that a resource stores is marked only if the
    /// schema already hides that argument.
    fn sensitive(&self, stack: &Json, references: &References) -> BTreeSet<String> {
        let nodes = self.m.library.nodes.borrow();
        let bindings = nodes
            .iter()
            .filter(|node| node.kind == NodeKind::Resource(Mode::Managed))
            .filter_map(|node| node.binding());
        let schemas = BTreeMap::from_iter(bindings.filter_map(|binding| Some((binding.type_name, binding.fields?))));
        let (mut refusing, mut stored) = (Vec::new(), Vec::new());
        each_text(stack, &mut Vec::new(), &mut |trail, text| match trail {
            _ if trail.iter().any(|key| matches!(*key, "count" | "for_each")) => refusing.extend(mentioned_in(text)),
            ["import", ..] => refusing.extend(mentioned_in(text)),
            ["resource", _, _, "provisioner" | "connection", ..] => {}
            ["resource", type_name, _, path @ ..]
                if schemas.get(type_name).is_some_and(|fields| hides(fields, path)) => {}
            ["resource" | "module", ..] => stored.extend(mentioned_in(text)),
            _ => {}
        });
        let (refused, stored) = (references.sources_of(refusing), references.sources_of(stored));
        let is_sensitive = |(reference, variable): &(&String, &Variable)| {
            variable.outside.may_be_secret()
                && !refused.contains(*reference)
                && (variable.value.is_none() || !stored.contains(*reference))
        };
        self.all.iter().filter(is_sensitive).map(|(reference, _)| reference.clone()).collect()
    }
}

fn hides(fields: &Fields, path: &[&str]) -> bool {
    let Some((first, rest)) = path.split_first() else { return false };
    fields.iter().any(|field| field.name == *first && (field.is_sensitive || hides(&field.fields, rest)))
}

/// Terraform refuses an output that would show a sensitive value.
fn mark_outputs(stack: &mut Json, sensitive: &BTreeSet<String>) {
    for body in stack.get_mut("output").and_then(Json::as_object_mut).into_iter().flat_map(Map::values_mut) {
        let is_sensitive =
            body.get("value").into_iter().flat_map(mentioned).any(|reference| sensitive.contains(&reference));
        if let (true, Json::Object(body)) = (is_sensitive, body) {
            body.insert("sensitive".to_owned(), true.into());
        }
    }
}

fn is_constant(trail: &[&str]) -> bool {
    match trail {
        ["variable", _, "validation", ..] => false,
        ["terraform" | "variable" | "moved" | "removed", ..] => true,
        ["import", "to" | "provider", ..] | ["provider", _, "alias" | "version", ..] => true,
        ["module", _, "source" | "version" | "providers" | "depends_on", ..] => true,
        ["output", _, "description" | "sensitive" | "depends_on", ..] => true,
        ["resource" | "data" | "ephemeral", _, _, "provider" | "depends_on", ..] => true,
        ["resource" | "data" | "ephemeral", _, _, "lifecycle", rule, ..] => !rule.ends_with("condition"),
        ["resource", _, _, "provisioner", _, "when" | "on_failure"] => true,
        // A key that is a label, or the name of an argument.
        [] | [_] | ["resource" | "data" | "ephemeral" | "module" | "output" | "provider", _] => true,
        ["resource" | "data" | "ephemeral", _, _] => true,
        _ => false,
    }
}

fn scalar_text(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
