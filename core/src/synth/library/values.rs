//! Variables, local values and outputs.

use super::address::{self, ID_OVERRIDE, PREFIX, address_of, logical_id};
use super::construct::{self, node_of};
use super::element;
use super::interop::{self, argument, fields, is_truthy, mapped, object, options, property, under};
use super::merge::{is_plain_table, merged, snake_keys};
use super::token::named_type;
use crate::schema::Type;
use crate::schema::naming::pascal_case;
use crate::synth::machine::{
    Class, Found, Machine, Native, Node, NodeKind, Outcome, Result, Value, Writers, is_unresolved, typed,
    typescript_name,
};

const VARIABLE_SETTINGS: [&str; 6] = ["default", "description", "type", "sensitive", "nullable", "validation"];

pub fn variable_class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    let initialize: Native = |m, call| {
        let node = element::begin(m, call, NodeKind::Variable, Writers { fragment, attributes })?;
        m.extend(&node.settings, options(m, call, 2)?.entries());
        node.settings.set(PREFIX, "var");
        Ok(Value::Undefined)
    };
    construct::subclass(m, "TerraformVariable", element::class(m), initialize, member)
}

pub fn local_class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    let initialize: Native = |m, call| {
        let node = element::begin(m, call, NodeKind::Local, Writers { fragment, attributes: element::write_nothing })?;
        node.settings.set("expression", argument(m, call, 2, "expression")?);
        node.settings.set(PREFIX, "local");
        Ok(Value::Undefined)
    };
    construct::subclass(m, "TerraformLocal", element::class(m), initialize, member)
}

pub fn output_class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    let initialize: Native = |m, call| {
        let node = element::begin(m, call, NodeKind::Output, Writers { fragment, attributes })?;
        m.extend(&node.settings, options(m, call, 2)?.entries());
        node.settings.set(ID_OVERRIDE, is_truthy(node.settings.field("staticId")).then_some(node.id));
        Ok(Value::Undefined)
    };
    construct::subclass(m, "TerraformOutput", element::class(m), initialize, |m, this, spelled| match this.as_node() {
        Some(node) if typescript_name(m, spelled) == "staticId" => Ok(Some((logical_id(m, node)? == node.id).into())),
        _ => Ok(None),
    })
}

fn member<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let (Some(node), name) = (this.as_node(), typescript_name(m, spelled)) else { return Ok(None) };
    let word = match (node.kind, name) {
        (_, "toString") => return m.method(name, this, |m, call| address_of(m, call.this)),
        (NodeKind::Variable, "addValidation") => {
            return m.method(name, this, |m, call| {
                node_of(m, call.this)?.add_to(m, "validation", options(m, call, 0)?.into());
                Ok(Value::Undefined)
            });
        }
        (NodeKind::Variable, _) if VARIABLE_SETTINGS.contains(&name) => return Ok(Some(node.settings.field(name))),
        (NodeKind::Variable, "value") | (NodeKind::Local, "expression") => Some(String::new()),
        (NodeKind::Variable, _) => name.strip_suffix("Value").map(pascal_case),
        _ => name.strip_prefix("as").map(str::to_owned),
    };
    let wanted: Option<Type> = word.as_deref().and_then(named_type);
    wanted.map(|wanted| Ok(typed(m, address::reference(m, node, "")?, &wanted))).transpose()
}

fn fragment<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    let (keyword, body) = match node.kind {
        NodeKind::Local => ("locals", node.settings.field("expression")),
        NodeKind::Variable => {
            ("variable", merged(m, [snake_keys(m, element::attributes(m, node)?)?, node.overrides.into()])?.into())
        }
        _ => ("output", merged(m, [element::attributes(m, node)?, node.overrides.into()])?.into()),
    };
    Ok(under(m, &[keyword, logical_id(m, node)?], body))
}

fn attributes<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    let setting = |name: &'a str| (name, node.settings.field(name));
    if node.kind == NodeKind::Output {
        let value = with_addresses(m, node.settings.field("value"))?;
        let dependencies = mapped(m, node.settings.field("dependsOn"), &|construct| address_of(m, construct))?;
        let description = m.inlined(node.settings.field("description"))?;
        return Ok(object(
            m,
            [("value", value), ("description", description), setting("sensitive"), ("depends_on", dependencies)],
        ));
    }
    let rule = |rule| {
        Ok(object(
            m,
            [("condition", property(m, rule, "condition")?), ("error_message", property(m, rule, "errorMessage")?)],
        ))
    };
    let own = [("validation", mapped(m, node.settings.field("validation"), &rule)?)];
    Ok(object(m, VARIABLE_SETTINGS.map(setting).into_iter().chain(own)))
}

/// In an output, a construct stands for its address.
fn with_addresses<'a>(m: &Machine<'a>, value: Value<'a>) -> Outcome<'a> {
    m.nested(|| match value {
        _ if is_unresolved(m, value) => Ok(value),
        _ if value.as_node().is_some_and(|node| node.kind.is_element()) => address_of(m, value),
        _ if is_plain_table(value) => {
            let entries = fields(m, value)?.into_iter().map(|(key, item)| Ok((key, with_addresses(m, item)?)));
            Ok(object(m, entries.collect::<Result<Vec<_>>>()?))
        }
        _ => mapped(m, value, &|item| with_addresses(m, item)),
    })
}

/// `VariableType`
pub fn type_statics<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let run: Native = match name {
        "list" | "map" | "set" => {
            |m, call| Ok(m.text(format!("{}({})", call.name, interop::name_argument(m, call, 0, "type")?)))
        }
        "tuple" => |m, call| Ok(m.text(format!("tuple({})", m.join(call.from(0), ", ")?))),
        "object" => |m, call| {
            let attribute = |(key, value): (&'a str, Value<'a>)| m.join([key.into(), value], "=").map(Value::Text);
            let attributes: Result<Vec<_>> =
                fields(m, call.named(0, "attributes"))?.into_iter().map(attribute).collect();
            Ok(m.text(format!("object({{{}}})", m.join(attributes?, ", ")?)))
        },
        _ => {
            let constant = name.to_lowercase();
            let spelled =
                constant.split_once('_').map_or(constant.clone(), |(outer, inner)| format!("{outer}({inner})"));
            let is_type = |word: &str| ["STRING", "NUMBER", "BOOL", "ANY", "LIST", "MAP", "SET"].contains(&word);
            return Ok(name.split('_').all(is_type).then(|| m.text(spelled)));
        }
    };
    m.method(name, this, run)
}
