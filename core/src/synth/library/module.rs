//! Calls of Terraform modules: `TerraformHclModule`, and the classes that are generated for them.

use super::address::{self, PREFIX, address_of, logical_id};
use super::construct::{self, node_of};
use super::interop::{argument, fields, is_truthy, name_argument, object, options, property, received, under};
use super::merge::merged;
use super::token::named_type;
use super::{asset, element, iterator, naming};
use crate::config::Address;
use crate::schema::Type;
use crate::schema::naming::property as property_name;
use crate::source::{Code, path};
use crate::synth::machine::{
    Builtin, Call, Class, Found, Machine, Native, Node, NodeKind, Outcome, Result, Table, Value, Writers, typed,
    typescript_name,
};
use crate::synth::project::Dependency;

/// The static field in which a generated class keeps the source, the version and the names of its module.
const GENERATED: &str = "<module>";
const OWN_OPTIONS: [&str; 4] = ["providers", "dependsOn", "forEach", "skipAssetCreationFromLocalModules"];

pub fn class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    construct::subclass(m, "TerraformModule", element::class(m), begin, member)
}

pub fn hcl_class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    construct::subclass(m, "TerraformHclModule", class(m), begin, |_, _, _| Ok(None))
}

fn generated_for<'a>(node: &Node<'a>) -> Option<&'a Table<'a>> {
    node.object.as_object()?.class.lineage().find_map(|class| class.statics.field(GENERATED).as_table())
}

fn begin<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let node = element::begin(m, call, NodeKind::Module, Writers { fragment, attributes })?;
    let options = options(m, call, 2)?;
    let [providers, dependencies, for_each, stays] = OWN_OPTIONS.map(|name| Value::from(options.remove(name)));
    let stated = generated_for(node).unwrap_or(options);
    let source = m.inlined_text(stated.field("source"))?;
    let is_copied = (source.starts_with("./") || source.starts_with("../")) && !is_truthy(stays);
    let has_variables = call.this.as_object().is_some_and(|object| object.class.is_a("TerraformHclModule"));
    let settings = [
        (PREFIX, "module".into()),
        ("source", if is_copied { asset::module_source(m, node.stack(m)?, source)? } else { source }.into()),
        ("version", m.inlined(stated.field("version"))?),
        ("providers", providers),
        ("dependsOn", address::dependencies(m, dependencies)?),
        ("forEach", for_each),
        ("variables", has_variables.then(|| options.field("variables")).into()),
    ];
    settings.into_iter().for_each(|(name, value)| node.settings.set(name, value));
    m.extend(node.inputs, generated_for(node).into_iter().flat_map(|_| options.entries()));
    Ok(Value::Undefined)
}

pub fn takes(node: &Node<'_>, name: &str) -> bool {
    let is_subclass = node.object.as_object().is_some_and(|object| object.class.syntax.is_some());
    generated_for(node).is_some_and(|module| {
        node.inputs.get(name).is_some()
            || module.field("names").field(name).as_text().is_some()
            || !is_subclass && naming::may_be_generated(name)
    })
}

fn member<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let (Some(node), name) = (this.as_node(), typescript_name(m, spelled)) else { return Ok(None) };
    let run: Native = match name {
        "source" | "version" | "providers" | "variables" => return received(m, node.settings.field(name)).map(Some),
        "_variables" | "_providers" if !m.is_python() => {
            return Ok(Some(node.settings.field(name.trim_start_matches('_'))));
        }
        "inputs" if !m.is_python() && generated_for(node).is_some() && node.inputs.get(name).is_none() => {
            return Err(m.unsupported("the private field inputs of a module's class"));
        }
        "addProvider" => |m, call| {
            node_of(m, call.this)?.add_to(m, "providers", argument(m, call, 0, "provider")?);
            Ok(Value::Undefined)
        },
        "set" => |m, call| {
            let node = node_of(m, call.this)?;
            let variables = node.settings.field("variables").as_table().unwrap_or_else(|| m.record([]));
            m.extend(variables, [(name_argument(m, call, 0, "variable")?.into(), argument(m, call, 1, "value")?)]);
            node.settings.set("variables", variables);
            Ok(Value::Undefined)
        },
        "get" | "getString" | "getNumber" | "getBoolean" | "getList" | "interpolationForOutput" => |m, call| {
            let output = m.inlined_text(call.named(0, "output").given().or(call.keyword("module_output")).into())?;
            let wanted = call.name.strip_prefix("get").and_then(named_type).unwrap_or(Type::Any);
            Ok(typed(m, address::attribute(m, node_of(m, call.this)?, output)?, &wanted))
        },
        _ if generated_for(node).is_none() || element::is_reserved(m, this, spelled)? => return Ok(None),
        _ if name.ends_with("Output") && node.inputs.get(name).is_none() => {
            let output = terraform_name(m, node, name, name.strip_suffix("Output").unwrap_or(name));
            return Ok(Some(typed(m, address::attribute(m, node, output)?, &Type::String)));
        }
        _ => return takes(node, name).then(|| received(m, node.inputs.field(name))).transpose(),
    };
    m.method(name, this, run)
}

fn terraform_name<'a>(m: &Machine<'a>, node: &Node<'a>, property: &str, stem: &str) -> &'a str {
    let module = Value::from(generated_for(node));
    module.field("names").field(property).as_text().unwrap_or_else(|| {
        let source = module.field("source").as_text().unwrap_or_default();
        let message =
            format!("The module {source} is not among the files, so its names are derived from those in the code.");
        m.notice(
            Code::GuessedModuleNames,
            message,
            "Check the names that have digits or capitals. Terraform's validate reports a wrong one.",
        );
        m.keep(naming::derived_name(stem))
    })
}

fn attributes<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    let inputs = node.inputs.fields().into_iter().map(|(name, value)| (terraform_name(m, node, name, name), value));
    Ok(object(m, fields(m, node.settings.field("variables"))?.into_iter().chain(inputs)))
}

fn fragment<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    let passed = |given: Value<'a>| {
        let (provider, alias) = match given.as_node() {
            Some(provider) => (provider, String::new()),
            None => (
                node_of(m, given.field("provider"))?,
                format!(".{}", m.inlined_text(property(m, given, "moduleAlias")?)?),
            ),
        };
        Ok((m.keep(format!("{}{alias}", provider.setting(address::TYPE))), address_of(m, provider.object)?))
    };
    let providers: Vec<_> = node.listed("providers").into_iter().map(passed).collect::<Result<_>>()?;
    let own = [
        ("source", node.settings.field("source")),
        ("version", node.settings.field("version")),
        ("providers", node.settings.field("providers").given().map(|_| object(m, providers)).into()),
        ("depends_on", node.settings.field("dependsOn")),
        ("for_each", iterator::for_each(m, node.settings.field("forEach"))?),
    ];
    let arguments = object(m, fields(m, element::attributes(m, node)?)?.into_iter().chain(own));
    Ok(under(
        m,
        &["module", logical_id(m, node)?],
        merged(m, [arguments, node.overrides.into(), element::metadata(m, node)?])?,
    ))
}

fn normalized(text: &str) -> String {
    text.to_lowercase().replace(|character: char| !character.is_ascii_alphanumeric(), "")
}

/// Whether a Python package of this name holds the class of a module in `cdktf.json`.
pub fn is_stated(m: &Machine<'_>, package: &str) -> bool {
    let names = |module: &Dependency| {
        [
            normalized(&module.name),
            normalized(path::parts(&module.source).next().unwrap_or_default()),
            normalized(&module.source),
        ]
    };
    m.context.project.modules.iter().flat_map(names).any(|name| name == normalized(package))
}

/// The generated package at a path below the bindings' folder.
pub fn package<'a>(m: &Machine<'a>, place: &str) -> Value<'a> {
    m.built_in_module(&format!("modules/{place}"), |m, this, name| {
        let Value::Module(module) = this else { return Ok(None) };
        let place = module.name.trim_start_matches("modules/");
        match name.chars().next() {
            Some(first) if first.is_uppercase() => generated_class(m, place, name).map(Some),
            _ => Ok(naming::may_be_generated(name).then(|| package(m, &path::join(place, name)))),
        }
    })
}

fn generated_class<'a>(m: &Machine<'a>, place: &str, name: &'a str) -> Outcome<'a> {
    let modules = &m.context.project.modules;
    let is_named = |module: &&Dependency, wanted: &str| {
        [&module.name, &module.source].into_iter().any(|name| normalized(name) == normalized(wanted))
    };
    let is_in_place = |module: &&Dependency| {
        normalized(&module.source).starts_with(&normalized(path::parts(place).next().unwrap_or_default()))
    };
    let found = modules.iter().filter(|module| is_named(module, name)).max_by_key(is_in_place);
    let Some(module) = found.or_else(|| modules.iter().find(|module| is_named(module, path::file_name(place)))) else {
        return Err(m.stop(
            Code::UnlistedModuleClass,
            format!("cdktf.json lists no module for the class {name}."),
            "Give the whole project's folder.",
        ));
    };
    Ok(m.singleton(&format!("module class {}", module.name), || {
        let class = m.new_class(name, Some(class(m)), Builtin { initialize: Some(begin), ..Builtin::default() });
        let stated = [
            ("source", module.source.as_str().into()),
            ("version", module.version.as_deref().into()),
            ("names", names(m, module)),
        ];
        class.statics.set(GENERATED, object(m, stated));
        class.into()
    }))
}

/// Terraform's name for each property, if the module's own files are at hand.
fn names<'a>(m: &Machine<'a>, module: &Dependency) -> Value<'a> {
    let workspace = m.context.workspace;
    let folder = path::resolve(&m.context.project.folder, &module.source).filter(|_| module.source.starts_with('.'));
    let config = folder.map(|folder| (m.context.read_module)(workspace, &folder)).unwrap_or_default();
    let entry = |address: &Address| match address {
        Address::Variable(name) => Some((m.keep(property_name(name)), m.text(name))),
        Address::Output(name) => Some((m.keep(crate::schema::naming::camel_case(name) + "Output"), m.text(name))),
        _ => None,
    };
    object(m, config.declarations.iter().filter_map(|declaration| entry(declaration.address()?)))
}
