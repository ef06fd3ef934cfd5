//! Resources, data sources and ephemeral resources: their meta-arguments, moves and imports.

use super::address::{self, PREFIX, TYPE, address, address_of, logical_id};
use super::construct::{self, node_of};
use super::element::{self, META_ARGUMENTS};
use super::interop::{argument, fields, is_truthy, mapped, name_argument, object, options, property, under};
use super::merge::{merged, snake_keys};
use super::{arguments, attribute, iterator, requirement};
use crate::config::Mode;
use crate::source::Code;
use crate::synth::machine::{
    Call, Class, Found, Machine, Native, Node, NodeKind, Outcome, Result, Value, Writers, typescript_name,
};

const IMPORT: &str = "<import>";
/// The setting for a move. It has `from` and `to`, or the `target` and `index` that `to` will be made from.
const MOVE: &str = "<move>";
const IS_MOVED_AWAY: &str = "<has left>";

pub fn class<'a>(m: &Machine<'a>, mode: Mode) -> &'a Class<'a> {
    let (name, initialize): (&str, Native) = match mode {
        Mode::Managed => ("TerraformResource", |m, call| begin(m, call, Mode::Managed)),
        Mode::Data => ("TerraformDataSource", |m, call| begin(m, call, Mode::Data)),
        Mode::Ephemeral => ("TerraformEphemeralResource", |m, call| begin(m, call, Mode::Ephemeral)),
    };
    construct::subclass(m, name, element::class(m), initialize, member)
}

/// This is also the constructor of a binding.
pub fn begin<'a>(m: &Machine<'a>, call: &Call<'a>, mode: Mode) -> Outcome<'a> {
    let node = element::begin(m, call, NodeKind::Resource(mode), Writers { fragment, attributes: arguments::written })?;
    let options = options(m, call, 2)?;
    let type_name =
        node.binding().map_or_else(|| m.inlined_text(options.field(TYPE)), |binding| Ok(binding.type_name))?;
    node.settings.set(TYPE, type_name);
    node.settings
        .set(PREFIX, if mode == Mode::Managed { type_name } else { m.keep(format!("{}.{type_name}", mode.keyword())) });
    for name in META_ARGUMENTS {
        node.settings.set(name, options.remove(name));
    }
    node.settings.set("dependsOn", address::dependencies(m, node.settings.field("dependsOn"))?);
    arguments::set_all(m, node, options).map(|()| Value::Undefined)
}

fn member<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let (Some(node), name) = (this.as_node(), typescript_name(m, spelled)) else { return Ok(None) };
    let run: Native = match name {
        "importFrom" => |m, call| {
            let import = [("id", argument(m, call, 0, "id")?), ("provider", call.named(1, "provider"))];
            node_of(m, call.this)?.settings.set(IMPORT, object(m, import));
            Ok(Value::Undefined)
        },
        "addMoveTarget" => |m, call| {
            node_of(m, call.this)?
                .stack(m)?
                .settings
                .set(target_key(m, name_argument(m, call, 0, "move_target")?), call.this);
            Ok(Value::Undefined)
        },
        "moveTo" => |m, call| {
            let target = [
                ("target", name_argument(m, call, 0, "move_target")?.into()),
                ("index", m.inlined(argument(m, call, 1, "index")?)?),
            ];
            set_move(m, call, target, true)
        },
        "moveToId" => |m, call| {
            set_move(
                m,
                call,
                [("from", address(m, node_of(m, call.this)?)?.into()), ("to", name_argument(m, call, 0, "id")?.into())],
                true,
            )
        },
        "moveFromId" => |m, call| {
            set_move(
                m,
                call,
                [("from", name_argument(m, call, 0, "id")?.into()), ("to", address(m, node_of(m, call.this)?)?.into())],
                false,
            )
        },
        "hasResourceMove" => |m, call| Ok(node_of(m, call.this)?.settings.field(MOVE)),
        _ if element::is_reserved(m, this, spelled)? => return Ok(None),
        _ => return attribute::member(m, this, node.binding().map(|binding| binding.fields), name),
    };
    m.method(name, this, run)
}

fn target_key<'a>(m: &Machine<'a>, target: &str) -> &'a str {
    m.keep(format!("<move target {target}>"))
}

fn set_move<'a>(m: &Machine<'a>, call: &Call<'a>, parts: [(&'a str, Value<'a>); 2], leaves: bool) -> Outcome<'a> {
    let node = node_of(m, call.this)?;
    if node.settings.get(MOVE).is_some() {
        return Err(m.refuse(Code::InvalidMove, format!("{} is moved twice.", node.path)));
    }
    node.settings.set(MOVE, object(m, parts));
    node.settings.set(IS_MOVED_AWAY, leaves);
    Ok(Value::Undefined)
}

fn fragment<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    let NodeKind::Resource(mode) = node.kind else { return Err(m.internal("a resource has no mode")) };
    let setting = |name: &str| node.settings.field(name);
    if !setting("forEach").is_nullish() && !setting("count").is_undefined() {
        return Err(m.refuse(Code::CountAndForEach, format!("{} has both count and forEach.", node.path)));
    }
    let is_managed = mode == Mode::Managed;
    let meta_arguments = [
        ("depends_on", setting("dependsOn")),
        ("count", iterator::count(setting("count"))),
        ("provider", address_of(m, setting("provider"))?),
        ("lifecycle", lifecycle(m, setting("lifecycle"))?),
        ("for_each", iterator::for_each(m, setting("forEach"))?),
        ("connection", is_managed.then(|| setting("connection")).into()),
    ];
    let provisioners = mapped(m, is_managed.then(|| setting("provisioners")).into(), &|provisioner| {
        let arguments = fields(m, provisioner)?.into_iter().filter(|(key, _)| *key != "type");
        Ok(under(m, &[m.inlined_text(provisioner.field("type"))?], snake_keys(m, object(m, arguments))?))
    })?;
    let parts = [
        arguments::with_dynamic_blocks(m, element::attributes(m, node)?)?,
        snake_keys(m, object(m, meta_arguments))?,
        under(m, &["provisioner"], provisioners),
        node.overrides.into(),
        element::metadata(m, node)?,
    ];
    let block = under(m, &[node.setting(TYPE), logical_id(m, node)?], merged(m, parts)?);
    let block = Some(block).filter(|_| !setting(IS_MOVED_AWAY).is_true());
    let required = requirement::implied(m, node, node.setting(TYPE))?.given().map(|entry| ("terraform", entry));
    let own = [(mode.keyword(), block.into()), ("moved", moved(m, node)?), ("import", import(m, node)?)];
    Ok(object(m, own.into_iter().chain(required)))
}

fn lifecycle<'a>(m: &Machine<'a>, given: Value<'a>) -> Outcome<'a> {
    let trigger = |item: Value<'a>| if item.as_text().is_some() { Ok(item) } else { address_of(m, item) };
    let entry = |(key, value): (&'a str, Value<'a>)| match typescript_name(m, key) {
        "replaceTriggeredBy" => Ok((key, mapped(m, value, &trigger)?)),
        _ => Ok((key, value)),
    };
    let entries: Result<Vec<_>> = fields(m, given)?.into_iter().map(entry).collect();
    entries.map(|entries| given.given().map(|_| object(m, entries)).into())
}

fn moved<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    let Some(given) = node.settings.get(MOVE) else { return Ok(Value::Undefined) };
    let Some(target) = given.field("target").as_text() else { return Ok(m.list([given])) };
    let goal = node
        .stack(m)?
        .settings
        .field(target_key(m, target))
        .as_node()
        .filter(|goal| goal.setting(TYPE) == node.setting(TYPE));
    let goal = goal.ok_or_else(|| {
        m.refuse(Code::InvalidMove, format!("No {} has the move target \"{target}\".", node.setting(TYPE)))
    })?;
    // The library treats the index 0 as no index.
    let index = match given.field("index") {
        Value::Text(key) if !key.is_empty() => format!("[\"{key}\"]"),
        index if is_truthy(index) => format!("[{}]", m.javascript_text(index)?),
        _ => String::new(),
    };
    Ok(m.list([object(
        m,
        [("from", address(m, node)?.into()), ("to", m.text(format!("{}{index}", address(m, goal)?)))],
    )]))
}

fn import<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    let Some(given) = node.settings.get(IMPORT) else { return Ok(Value::Undefined) };
    let provider = address_of(m, given.field("provider"))?;
    Ok(m.list([object(m, [("to", address(m, node)?.into()), ("id", given.field("id")), ("provider", provider)])]))
}

pub fn metadata<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    let names = m.texts([logical_id(m, node)?]);
    let if_set = |setting: &str| node.settings.get(setting).map(|_| under(m, &[node.setting(TYPE)], names)).into();
    let noted = match node.kind {
        NodeKind::Import => vec![("importsGeneratingConfiguration", names)],
        _ => vec![("imports", if_set(IMPORT)), ("moved", if_set(MOVE))],
    };
    Ok(object(m, noted.into_iter().filter(|(_, value): &(_, Value)| !value.is_undefined())))
}

pub fn importable_class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    let initialize: Native = |m, call| {
        let node = element::begin(
            m,
            call,
            NodeKind::Import,
            Writers { fragment: import_fragment, attributes: element::write_nothing },
        )?;
        let options = options(m, call, 2)?;
        node.settings.set(PREFIX, m.inlined_text(options.field(TYPE))?);
        node.settings.set(
            IMPORT,
            object(m, [("id", options.field("importId")), ("provider", property(m, options.into(), "provider")?)]),
        );
        Ok(Value::Undefined)
    };
    construct::subclass(m, "ImportableResource", element::class(m), initialize, |_, _, _| Ok(None))
}

fn import_fragment<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    Ok(under(m, &["import"], import(m, node)?))
}

/// The aspect that moves resources from the names they had before cdktf 0.17.
pub fn migration_member<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let run: Native = |m, call| {
        let node = node_of(m, call.named(0, "node"))?;
        if node.kind != NodeKind::Resource(Mode::Managed) {
            return Ok(Value::Undefined);
        }
        let old = crate::cdk::logical_id_with(&node.path.split('/').collect::<Vec<_>>(), false);
        let parts = [("from", m.text(format!("{}.{old}", node.setting(TYPE)))), ("to", address(m, node)?.into())];
        set_move(m, &Call::default().on(node.object), parts, false)
    };
    Ok((name == "visit").then(|| m.native(name, this, run)))
}
