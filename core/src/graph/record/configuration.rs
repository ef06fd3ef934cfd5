//! A plan's copy of the configuration, as modules whose arguments hold nothing but references.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::address::mode_named;
use crate::config::{Address, Attribute, Body, Declaration, Element, Expr, ExprKind, Item, Kind};
use crate::hcl;
use crate::modules::Module;
use crate::source::{Comments, Span};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Configuration {
    provider_config: BTreeMap<String, Block>,
    root_module: ShownModule,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ShownModule {
    variables: BTreeMap<String, Block>,
    resources: Vec<Block>,
    module_calls: BTreeMap<String, Block>,
    outputs: BTreeMap<String, Block>,
}

/// The fields of every kind of block.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    mode: String,
    /// This is a string for a resource, but may be any JSON for a variable.
    #[serde(rename = "type")]
    type_name: Value,
    name: String,
    alias: Option<String>,
    module_address: Option<String>,
    provider_config_key: Option<String>,
    source: Option<String>,
    module: ShownModule,
    expressions: BTreeMap<String, Value>,
    expression: Option<Value>,
    count_expression: Option<Value>,
    for_each_expression: Option<Value>,
    provisioners: Option<Value>,
    depends_on: Vec<String>,
}

impl Configuration {
    /// The names of the arguments that each managed resource sets, by its address.
    pub fn arguments(&self) -> BTreeMap<String, BTreeSet<&str>> {
        let (mut all, mut pending) = (BTreeMap::new(), vec![(String::new(), &self.root_module)]);
        while let Some((prefix, module)) = pending.pop() {
            for block in module.resources.iter().filter(|block| block.mode == "managed") {
                let address = format!("{prefix}{}.{}", block.resource_type(), block.name);
                all.insert(address, block.expressions.keys().map(String::as_str).collect());
            }
            pending.extend(
                module.module_calls.iter().map(|(name, call)| (format!("{prefix}module.{name}."), &call.module)),
            );
        }
        all
    }
}

/// The modules of a plan's configuration, the root first.
pub fn modules(Configuration { provider_config, root_module }: Configuration) -> Vec<Module> {
    let mut modules = Vec::new();
    add(root_module, &mut modules);
    let providers = provider_config.values().filter(|block| block.module_address.is_none());
    let providers = providers.filter(|block| !block.expressions.is_empty() || block.alias.is_some());
    if let Some(root) = modules.first_mut() {
        root.config.declarations.extend(providers.map(|block| block.declaration(Kind::Provider(block.name.clone()))));
    }
    modules
}

/// The written modules, completed with the plan's copy of each module whose files are not in the workspace.
pub fn merge(written: &[Module], planned: Vec<Module>) -> Vec<Module> {
    let mut modules = written.to_vec();
    modules.extend(planned.into_iter().map(|mut module| {
        module.calls.values_mut().flatten().for_each(|position| *position += written.len());
        module
    }));
    let mut pairs = Vec::from_iter((!written.is_empty()).then_some((0, written.len())));
    while let Some((own, copy)) = pairs.pop() {
        let Some(calls) = modules.get(copy).map(|copy| copy.calls.clone()) else { continue };
        let Some(module) = modules.get_mut(own).filter(|_| own < written.len()) else { continue };
        for (name, planned) in calls {
            match (module.calls.get(&name), planned) {
                (Some(Ok(own)), Ok(copy)) => pairs.push((*own, copy)),
                (_, planned) => drop(module.calls.insert(name, planned)),
            }
        }
    }
    modules
}

fn add(shown: ShownModule, modules: &mut Vec<Module>) -> usize {
    let (position, mut module) = (modules.len(), Module::default());
    modules.push(Module::default());
    let variables = shown.variables.iter().map(|(name, block)| (Address::Variable(name.clone()), block));
    let resources = shown
        .resources
        .iter()
        .map(|block| (Address::resource(mode_named(&block.mode), block.resource_type(), &block.name), block));
    let calls = shown.module_calls.iter().map(|(name, block)| (Address::Module(name.clone()), block));
    let outputs = shown.outputs.iter().map(|(name, block)| (Address::Output(name.clone()), block));
    let blocks = variables.chain(resources).chain(calls).chain(outputs);
    module.config.declarations = blocks.map(|(address, block)| block.declaration(Kind::Named(address))).collect();
    module.calls = shown.module_calls.into_iter().map(|(name, call)| (name, Ok(add(call.module, modules)))).collect();
    if let Some(slot) = modules.get_mut(position) {
        *slot = module;
    }
    position
}

impl Block {
    /// A resource without a type matches no instance, because every address in a plan has a type.
    fn resource_type(&self) -> &str {
        self.type_name.as_str().unwrap_or("")
    }

    fn declaration(&self, kind: Kind) -> Declaration {
        let special = [
            ("value", &self.expression),
            ("count", &self.count_expression),
            ("for_each", &self.for_each_expression),
            ("provisioner", &self.provisioners),
        ];
        let special = special.into_iter().filter_map(|(name, json)| Some((name, json.as_ref()?)));
        let arguments = self.expressions.iter().map(|(name, json)| (name.as_str(), json)).chain(special);
        let mut values: Vec<(&str, Expr)> = arguments.map(|(name, json)| (name, tuple(references(json)))).collect();
        if !self.depends_on.is_empty() {
            values.push(("depends_on", tuple(self.depends_on.iter().map(String::as_str))));
        }
        let provider =
            self.provider_config_key.as_ref().and_then(|key| hcl::read_expression(key, Span::default()).ok());
        values.extend(provider.map(|provider| ("provider", provider)));
        for (name, text) in [("alias", &self.alias), ("source", &self.source)] {
            values.extend(text.as_ref().map(|text| (name, Expr::text(text, Span::default()))));
        }
        let items = values.into_iter().map(|(name, value)| Item::Attribute(Attribute::new(name, value))).collect();
        Declaration { kind, body: Body { items }, span: Span::default(), comments: Comments::default() }
    }
}

/// The references of an expression, or of all the expressions in nested blocks.
fn references(json: &Value) -> Vec<&str> {
    match (json, json.get("references")) {
        (_, Some(Value::Array(listed))) if listed.iter().all(Value::is_string) => {
            // Each reference is followed by its shorter forms, and `module.a` alone would mean the whole module.
            let mut references: Vec<&str> = listed.iter().filter_map(Value::as_str).collect();
            references.dedup_by(|next, kept| kept.strip_prefix(*next).is_some_and(|rest| rest.starts_with(['.', '['])));
            references
        }
        (Value::Object(members), _) => members
            .iter()
            .filter(|(key, _)| *key != "constant_value")
            .flat_map(|(_, member)| references(member))
            .collect(),
        (Value::Array(blocks), _) => blocks.iter().flat_map(references).collect(),
        _ => Vec::new(),
    }
}

fn tuple<'a>(references: impl IntoIterator<Item = &'a str>) -> Expr {
    let references = references.into_iter().filter_map(|text| hcl::read_expression(text, Span::default()).ok());
    Expr::new(ExprKind::Tuple(references.map(Element::new).collect()), Span::default())
}
