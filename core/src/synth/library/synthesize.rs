//! `app.synth()`: each stack's `cdk.tf.json` and its files.

use std::collections::BTreeMap;

use super::construct::{self, Kind};
use super::element::{self, logical_id, under};
use super::resolve::Resolver;
use super::{Node, asset, backend, fields, merge, object, resource};
use crate::config::{self, Address, Mode};
use crate::source::{Content, Span, path};
use crate::synth::machine::{Machine, Outcome, Result, Value};

pub struct Synthesized {
    pub name: String,
    /// Where the library would write it.
    pub folder: String,
    pub json: String,
    pub files: BTreeMap<String, Content>,
    pub span: Span,
    /// Where the program made each declaration, in the order that it did.
    pub origins: Vec<(config::Kind, Span)>,
}

impl Synthesized {
    pub fn is_empty(&self) -> bool {
        self.origins.iter().all(|(kind, _)| matches!(kind, config::Kind::Provider(_)))
    }
}

pub fn app<'a>(m: &Machine<'a>, app: &'a Node<'a>) -> Result<'a, ()> {
    let stacks: Vec<&Node> = app.walk(m, |_| true)?.into_iter().filter(|node| node.kind == Kind::Stack).collect();
    for stack in &stacks {
        m.span.set(stack.span);
        backend::of_stack(m, stack)?;
        for node in stack.elements(m)?.into_iter().filter(|_| stacks.len() > 1) {
            Resolver::new(m, stack).preparing().resolve(element::fragment(m, node)?)?;
        }
    }
    let output = m.locate(app.settings.field("outdir"))?;
    for (position, stack) in stacks.iter().enumerate() {
        m.span.set(stack.span);
        if stacks.iter().take(position).any(|other| other.id == stack.id) {
            return Err(m.stop(
                format!("Two stacks are named {}, and one would overwrite the other.", stack.id),
                "Rename one.",
            ));
        }
        m.library.is_in_aspect.set(true);
        construct::apply_aspects(m, stack, &[])?;
        m.library.is_in_aspect.set(false);
        let configuration = stack.overridden(m, ["toTerraform", "to_terraform"], &[])?;
        let mut json = to_json(m, configuration.map_or_else(|| self::configuration(m, stack), Ok)?, 0)?;
        json.sort_all_objects();
        let json = format!("{json:#}\n");
        warn_of_written_files(m, &json)?;
        let (name, folder) = (stack.id.to_owned(), path::join(&output, &format!("stacks/{}", stack.id)));
        let (files, origins) = (asset::files(m, stack)?, origins(m, stack)?);
        let mut synthesized = m.library.synthesized.borrow_mut();
        synthesized.retain(|earlier| earlier.name != name);
        synthesized.push(Synthesized { name, folder, json, files, span: stack.span, origins });
    }
    Ok(())
}

/// A stack's `toTerraform`.
pub fn configuration<'a>(m: &Machine<'a>, stack: &'a Node<'a>) -> Outcome<'a> {
    let (resolver, elements) = (Resolver::new(m, stack), stack.elements(m)?);
    let mut parts = vec![under(m, &["//"], notes(m, stack, &elements)?)];
    for node in elements {
        m.library.has_met_secret.set(false);
        let is_constant = matches!(node.kind, Kind::Backend | Kind::Variable);
        parts.push(if is_constant { resolver.constant() } else { resolver }.resolve(element::fragment(m, node)?)?);
        // Terraform refuses an output that would show a sensitive variable.
        if node.kind == Kind::Output && m.library.has_met_secret.get() {
            parts.push(under(m, &["output", logical_id(m, node)?, "sensitive"], true));
        }
    }
    m.span.set(stack.span);
    let mut whole = merge::merged(m, parts)?;
    if !stack.overrides.is_empty() {
        whole =
            merge::merged(m, [resolver.resolve(merge::merged(m, [whole.into(), stack.overrides.into()])?.into())?])?;
    }
    if !stack.variables.is_empty() {
        whole.set("variable", merge::merged(m, [whole.field("variable"), (&stack.variables).into()])?);
    }
    Ok(whole.into())
}

/// What the library notes about a stack.
fn notes<'a>(m: &Machine<'a>, stack: &'a Node<'a>, elements: &[&'a Node<'a>]) -> Outcome<'a> {
    let cdktf = m.setting.project.packages(m.setting.workspace).cdktf();
    let version = cdktf.map_or_else(|| m.library.library().version().to_owned(), |it| it.to_string());
    let mut metadata =
        vec![object(m, [("version", m.text(version)), ("stackName", stack.id.into()), ("backend", "local".into())])];
    let mut outputs = Vec::new();
    for node in std::iter::once(&stack).chain(elements) {
        let group = match node.kind {
            Kind::Stack => "stack",
            Kind::Provider | Kind::Resource(_) => node.setting(resource::TYPE),
            Kind::Local => "local",
            Kind::Output => "output",
            Kind::Module => m.keep(format!("module.{}", node.setting("source"))),
            Kind::Backend => "backend",
            Kind::RemoteState => "terraform_remote_state",
            _ => "",
        };
        if !group.is_empty() && !node.overrides.is_empty() {
            metadata.push(under(
                m,
                &["overrides", group],
                m.texts(node.overrides.fields().into_iter().map(|(key, _)| key)),
            ));
        }
        match node.kind {
            Kind::Output => outputs.push(under(m, &node.path.split('/').collect::<Vec<_>>(), logical_id(m, node)?)),
            Kind::Backend => metadata.push(backend::metadata(m, node)),
            Kind::Resource(_) | Kind::Import => metadata.push(resource::metadata(m, node)?),
            _ => {}
        }
    }
    Ok(object(m, [("metadata", merge::merged(m, metadata)?.into()), ("outputs", merge::merged(m, outputs)?.into())]))
}

fn to_json<'a>(m: &Machine<'a>, value: Value<'a>, depth: usize) -> Result<'a, serde_json::Value> {
    // The tree, and the indentation in the copies of its text.
    m.heap.count(32 + 4 * depth);
    let inner = |item| m.nested(|| to_json(m, item, depth + 1));
    Ok(match (value, value.as_number()) {
        (_, Some(number)) if number.fract() == 0.0 && number.abs() < 2f64.powi(53) => (number as i64).into(),
        (_, Some(number)) => number.into(),
        (Value::Bool(flag), _) => flag.into(),
        (Value::Text(text), _) => {
            m.heap.count(text.len() * 4);
            text.into()
        }
        (Value::List(list), _) => list.to_vec().into_iter().map(inner).collect::<Result<_>>()?,
        (Value::Table(_), _) => {
            let entries = fields(m, value)?.into_iter().filter(|(_, item)| !item.is_undefined());
            entries
                .inspect(|(key, _)| m.heap.count(key.len() * 4))
                .map(|(key, item)| Ok((key, inner(item)?)))
                .collect::<Result<_>>()?
        }
        _ => serde_json::Value::Null,
    })
}

fn origins<'a>(m: &Machine<'a>, stack: &'a Node<'a>) -> Result<'a, Vec<(config::Kind, Span)>> {
    let nodes = m.library.nodes.borrow().clone();
    m.spend(nodes.len())?;
    let mut origins = Vec::new();
    for node in nodes.into_iter().filter(|node| node.stack(m).is_ok_and(|home| std::ptr::eq(home, stack))) {
        let name = || logical_id(m, node).map(str::to_owned);
        let address = match node.kind {
            Kind::Resource(mode) => Address::resource(mode, node.setting(resource::TYPE), &name()?),
            Kind::RemoteState => Address::resource(Mode::Data, "terraform_remote_state", &name()?),
            Kind::Variable => Address::Variable(name()?),
            Kind::Local => Address::Local(name()?),
            Kind::Output => Address::Output(name()?),
            Kind::Module => Address::Module(name()?),
            Kind::Provider => {
                origins.push((config::Kind::Provider(node.setting(resource::TYPE).to_owned()), node.span));
                continue;
            }
            _ => continue,
        };
        origins.push((config::Kind::Named(address), node.span));
    }
    Ok(origins)
}

fn warn_of_written_files<'a>(m: &Machine<'a>, json: &str) -> Result<'a, ()> {
    let written = Vec::from_iter(m.written.borrow().keys().filter(|file| !file.contains(asset::GATHERED)).cloned());
    m.spend(written.len().saturating_mul(json.len() / 256))?;
    for file in written.into_iter().filter(|file| json.contains(&format!("/{file}"))) {
        let message = format!("The configuration needs {}, which the program writes when it runs.", m.shown(&file));
        m.warn(message, "Run the program once, and keep that file.");
    }
    Ok(())
}
