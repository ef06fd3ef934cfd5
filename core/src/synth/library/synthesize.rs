//! `app.synth()`: each stack's `cdk.tf.json` and its files.

use std::collections::BTreeMap;

use super::address::{self, logical_id};
use super::interop::{fields, object, under};
use super::paths::Relocation;
use super::resolve::Resolver;
use super::variables::Variables;
use super::{asset, backend, construct, element, merge, resource};
use crate::config::{self, Address, Mode};
use crate::source::{Code, Span, path};
use crate::synth::evaluation::Synthesized;
use crate::synth::machine::{Machine, Node, NodeKind, Outcome, Result, Value};
use crate::synth::remedy::JSON_ROUTE;

pub fn app<'a>(m: &Machine<'a>, app: &'a Node<'a>) -> Result<'a, ()> {
    if let Some(span) = m.unawaited.get() {
        m.span.set(span);
        let message =
            "The program does not wait for this async work, so Node may synthesize before the work has ended.";
        return Err(m.stop(Code::UnawaitedWork, message, format!("Await it. Or else: {JSON_ROUTE}")));
    }
    let stacks: Vec<&Node> = app.walk(m, |_| true)?.into_iter().filter(|node| node.kind == NodeKind::Stack).collect();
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
                Code::DuplicateConstructId,
                format!("Two stacks are named {}, and one would overwrite the other.", stack.id),
                "Rename one.",
            ));
        }
        let result = synthesize_stack(m, stack, &output)?;
        let mut synthesized = m.library.synthesized.borrow_mut();
        synthesized.retain(|earlier| earlier.name != result.name);
        synthesized.push(result);
    }
    Ok(())
}

/// `output` is the app's output folder.
fn synthesize_stack<'a>(m: &Machine<'a>, stack: &'a Node<'a>, output: &str) -> Result<'a, Synthesized> {
    m.library.is_in_aspect.set(true);
    construct::apply_aspects(m, stack, &[])?;
    m.library.is_in_aspect.set(false);
    let configuration = stack.overridden(m, ["toTerraform", "to_terraform"], &[])?;
    let mut json = to_json(m, configuration.map_or_else(|| self::configuration(m, stack), Ok)?, 0)?;
    let (origins, variables) = (origins(m, stack)?, Variables::of(m, stack));
    let is_real = m.context.assumptions.inlines_all;
    let is_compared = is_real || !m.outside.given.contents.borrow().is_empty();
    let outline = if is_compared { variables.outline(&json) } else { serde_json::Value::Null };
    let mut files = BTreeMap::new();
    if !is_real {
        files = variables.declare(&mut json)?;
        files.extend(asset::files(m, stack)?);
        Relocation { m, origins: &origins, files: &mut files, needs_variable: false }.of_stack(&mut json)?;
    }
    json.sort_all_objects();
    let json = serde_json::to_string_pretty(&json).map_err(|_| m.internal("a stack cannot be written"))? + "\n";
    let (name, folder) = (stack.id.to_owned(), path::join(output, &format!("stacks/{}", stack.id)));
    Ok(Synthesized { name, folder, json, files, span: stack.span, origins, with_values: None, outline })
}

/// A stack's `toTerraform`.
pub fn configuration<'a>(m: &Machine<'a>, stack: &'a Node<'a>) -> Outcome<'a> {
    let (resolver, elements) = (Resolver::new(m, stack), stack.elements(m)?);
    let mut parts = vec![under(m, &["//"], stack_metadata(m, stack, &elements)?)];
    for node in elements {
        parts.push(resolver.resolve(element::fragment(m, node)?)?);
    }
    m.span.set(stack.span);
    let mut whole = merge::merged(m, parts)?;
    if !stack.overrides.is_empty() {
        whole =
            merge::merged(m, [resolver.resolve(merge::merged(m, [whole.into(), stack.overrides.into()])?.into())?])?;
    }
    Ok(whole.into())
}

/// The metadata that the library writes about a stack.
fn stack_metadata<'a>(m: &Machine<'a>, stack: &'a Node<'a>, elements: &[&'a Node<'a>]) -> Outcome<'a> {
    let cdktf = m.context.project.packages(m.context.workspace).cdktf();
    let version = cdktf.map_or_else(|| m.library.library().version().to_owned(), |version| version.to_string());
    let mut metadata =
        vec![object(m, [("version", m.text(version)), ("stackName", stack.id.into()), ("backend", "local".into())])];
    let mut outputs = Vec::new();
    for node in std::iter::once(&stack).chain(elements) {
        let group = match node.kind {
            NodeKind::Stack => "stack",
            NodeKind::Provider | NodeKind::Resource(_) => node.setting(address::TYPE),
            NodeKind::Local => "local",
            NodeKind::Output => "output",
            NodeKind::Module => m.keep(format!("module.{}", node.setting("source"))),
            NodeKind::Backend => "backend",
            NodeKind::RemoteState => "terraform_remote_state",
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
            NodeKind::Output => outputs.push(under(m, &node.path.split('/').collect::<Vec<_>>(), logical_id(m, node)?)),
            NodeKind::Backend => metadata.push(backend::metadata(m, node)),
            NodeKind::Resource(_) | NodeKind::Import => metadata.push(resource::metadata(m, node)?),
            _ => {}
        }
    }
    Ok(object(m, [("metadata", merge::merged(m, metadata)?.into()), ("outputs", merge::merged(m, outputs)?.into())]))
}

fn to_json<'a>(m: &Machine<'a>, value: Value<'a>, depth: usize) -> Result<'a, serde_json::Value> {
    // This counts the node of the tree, and its indentation in each copy of the text.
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
            NodeKind::Resource(mode) => Address::resource(mode, node.setting(address::TYPE), &name()?),
            NodeKind::RemoteState => Address::resource(Mode::Data, "terraform_remote_state", &name()?),
            NodeKind::Variable => Address::Variable(name()?),
            NodeKind::Local => Address::Local(name()?),
            NodeKind::Output => Address::Output(name()?),
            NodeKind::Module => Address::Module(name()?),
            NodeKind::Provider => {
                origins.push((config::Kind::Provider(node.setting(address::TYPE).to_owned()), node.span));
                continue;
            }
            _ => continue,
        };
        origins.push((config::Kind::Named(address), node.span));
    }
    Ok(origins)
}
