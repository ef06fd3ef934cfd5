//! Splits a large stack along its source files: one plain class for each, which declares its constructs on the stack.
//!
//! Files that need each other share a class, so no import goes in a circle. No address changes.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

use super::generator::Draft;
use super::names::{Names, Role};
use super::program::{Class, Field, File, Package, Parameter, Statement, StatementKind, Symbol, Type, Value, Variable};
use super::prune::prune;
use crate::schema::naming::{pascal_case, snake_case};
use crate::source::{Comments, FileId, Sources, path};

const LARGE_LINE_COUNT: usize = 500;
const FOLDER: &str = "stack";

pub fn is_large(sources: &Sources) -> bool {
    sources.files().map(|file| file.text.lines().count()).sum::<usize>() > LARGE_LINE_COUNT
}

/// The statements of one class. Those of the stack itself, which come last, have no origin.
struct Part {
    origin: Option<FileId>,
    drafts: Vec<Draft>,
}

/// Returns the body of the stack's constructor, and the files that it uses.
pub fn by_source_file(drafts: Vec<Draft>, sources: &Sources, names: &mut Names) -> (Vec<Statement>, Vec<File>) {
    let part_of = group(&drafts, names);
    let part_count = part_of.values().collect::<BTreeSet<_>>().len();
    if part_count < 2 {
        return (names.settle(drafts, &[]), Vec::new());
    }
    let mut parts = distribute(drafts, &part_of, part_count, names);
    let owners: BTreeMap<Variable, usize> = parts
        .iter()
        .enumerate()
        .flat_map(|(index, part)| declared(part, names).map(move |variable| (variable, index)))
        .collect();
    let borrowed: Vec<BTreeSet<Variable>> = parts
        .iter_mut()
        .enumerate()
        .map(|(index, part)| {
            part.drafts
                .iter_mut()
                .flat_map(Draft::variables)
                .filter(|variable| owners.get(variable).is_some_and(|owner| *owner != index))
                .collect()
        })
        .collect();
    let shared: BTreeSet<Variable> = borrowed.iter().flatten().copied().collect();

    let stems = stems(&parts, sources, names);
    let symbol = |index: usize| {
        stems
            .get(index)
            .map(|stem| Symbol { package: Package::Project(format!("{FOLDER}/{stem}")), name: pascal_case(stem) })
    };
    let handle = |index: usize, names: &mut Names| {
        let stem = stems.get(index).cloned().unwrap_or_default();
        names.add(Role::Construct, vec![stem.clone(), format!("{stem}_part")])
    };
    let in_stack: Vec<Variable> = (0..part_count).map(|index| handle(index, names)).collect();

    let (mut files, mut body) = (Vec::new(), Vec::new());
    for (index, (part, borrowed)) in parts.into_iter().zip(&borrowed).enumerate() {
        let needs: BTreeSet<usize> = borrowed.iter().filter_map(|variable| owners.get(variable)).copied().collect();
        let (Some(class), Some(&own)) = (symbol(index), in_stack.get(index)) else {
            body.extend(part.drafts.into_iter().map(|mut draft| {
                draft.kind.visit(&mut |value| {
                    through_handle(value, names, |variable| {
                        in_stack.get(*owners.get(&variable)?).copied().map(Value::Variable)
                    })
                });
                draft
            }));
            continue;
        };
        let stack = names.add(Role::Input, vec!["stack".to_owned()]);
        let handles: BTreeMap<usize, Variable> = needs.iter().map(|&needed| (needed, handle(needed, names))).collect();
        let parameters: Vec<Variable> = std::iter::once(stack).chain(handles.values().copied()).collect();
        let mut statements = names.settle(part.drafts, &parameters);

        let mut fields = Vec::new();
        for statement in &mut statements {
            statement.kind.visit(&mut |value| match value {
                Value::This => *value = Value::Variable(stack),
                _ => through_handle(value, names, |variable| match handles.get(owners.get(&variable)?) {
                    Some(handle) => Some(Value::Variable(*handle)),
                    None => shared.contains(&variable).then_some(Value::This),
                }),
            });
            if let StatementKind::Let(variable, value @ Value::New(..)) = &mut statement.kind
                && shared.contains(variable)
                && let Value::New(class, _) = &value
            {
                let name = names.name(*variable).to_owned();
                fields.push(Field {
                    name: name.clone(),
                    description: String::new(),
                    value: Type::Named(class.clone()),
                });
                statement.kind = StatementKind::SetField(name, std::mem::replace(value, Value::Null));
            }
        }
        let types =
            std::iter::once(Symbol::library("TerraformStack")).chain(needs.iter().filter_map(|&needed| symbol(needed)));
        let parameters = parameters
            .into_iter()
            .zip(types)
            .map(|(variable, class)| Parameter::new(variable, Type::Named(class)))
            .collect();
        let module = if let Package::Project(module) = &class.package { module.clone() } else { String::new() };
        files.push(File {
            module,
            classes: vec![Class { name: class.name.clone(), fields, parameters, body: statements, ..Class::default() }],
            ..File::default()
        });

        let arguments = std::iter::once(Value::This)
            .chain(needs.iter().filter_map(|&needed| in_stack.get(needed).copied().map(Value::Variable)));
        body.push(Draft {
            origin: None,
            comments: Comments::default(),
            kind: StatementKind::Let(own, Value::New(class, arguments.collect())),
        });
    }
    let body = prune(body, names);
    (names.settle(body, &[]), files)
}

/// The part of each file. A part needs only those before it.
fn group(drafts: &[Draft], names: &Names) -> BTreeMap<FileId, usize> {
    let mut graph = DiGraph::<FileId, ()>::new();
    let mut nodes = BTreeMap::new();
    let mut declared_in = BTreeMap::new();
    for (draft, file) in drafts.iter().filter_map(|draft| Some((draft, draft.origin?))) {
        let node = *nodes.entry(file).or_insert_with(|| graph.add_node(file));
        for needed in draft.clone().variables().iter().filter_map(|variable| declared_in.get(variable)) {
            graph.update_edge(node, *needed, ());
        }
        declared_in.extend(
            draft
                .declares()
                .filter(|variable| names.role(*variable) != Role::Reference)
                .map(|variable| (variable, node)),
        );
    }
    let components = tarjan_scc(&graph).into_iter().enumerate();
    components
        .flat_map(|(index, nodes)| nodes.into_iter().map(move |node| (node, index)))
        .filter_map(|(node, index)| Some((*graph.node_weight(node)?, index)))
        .collect()
}

/// A bare reference costs nothing to declare again, so each part that uses one gets its own.
fn distribute(drafts: Vec<Draft>, part_of: &BTreeMap<FileId, usize>, part_count: usize, names: &Names) -> Vec<Part> {
    let mut parts: Vec<Part> = (0..=part_count).map(|_| Part { origin: None, drafts: Vec::new() }).collect();
    let mut references: BTreeMap<Variable, (Draft, BTreeSet<usize>)> = BTreeMap::new();
    for mut draft in drafts {
        let index = draft.origin.and_then(|file| part_of.get(&file)).copied().unwrap_or(part_count);
        let Some(part) = parts.get_mut(index) else { continue };
        part.origin = part.origin.or(draft.origin);
        if let Some(variable) = draft.declares().filter(|variable| names.role(*variable) == Role::Reference) {
            references.insert(variable, (draft.clone(), BTreeSet::from([index])));
        }
        for variable in draft.variables() {
            if let Some((declaration, has)) = references.get_mut(&variable)
                && has.insert(index)
            {
                part.drafts.push(Draft { comments: std::mem::take(&mut draft.comments), ..declaration.clone() });
            }
        }
        part.drafts.push(draft);
    }
    parts
}

/// The constructs that a part declares.
fn declared(part: &Part, names: &Names) -> impl Iterator<Item = Variable> + use<> {
    let constructs =
        part.drafts.iter().filter_map(Draft::declares).filter(|variable| names.role(*variable) != Role::Reference);
    constructs.collect::<Vec<_>>().into_iter()
}

/// A name for each part's file, after its first source file.
fn stems(parts: &[Part], sources: &Sources, names: &mut Names) -> Vec<String> {
    let wish = |file: FileId| {
        let name = sources.file(file).map_or("", |file| path::file_name(&file.path));
        let stem = name.split('.').next().unwrap_or_default();
        // The class of a file called main_stack would hide the stack's own.
        vec![
            if pascal_case(stem) == super::STACK_CLASS { format!("{stem}_part") } else { stem.to_owned() },
            format!("{stem}_part"),
        ]
    };
    let wishes: Vec<Vec<String>> = parts.iter().filter_map(|part| part.origin).map(wish).collect();
    names.distinct(wishes).iter().map(|name| snake_case(name)).collect()
}

/// Makes a variable a field of whatever `holder` gives for it.
fn through_handle(value: &mut Value, names: &Names, holder: impl Fn(Variable) -> Option<Value>) {
    if let Value::Variable(variable) = *value
        && let Some(holder) = holder(variable)
    {
        *value = holder.member(names.name(variable));
    }
}
