//! Splits a large stack along its source files. Each file becomes a plain class that declares its constructs on the stack.
//!
//! Files that need each other share a class, so the imports form no cycle. No address changes.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

use super::candidates::{class_name, plain_or_suffixed};
use super::draft::{Draft, into_statements};
use super::names::{Names, Role};
use super::program::{Class, Field, File, Package, Parameter, Statement, StatementKind, Symbol, Type, Value, Variable};
use super::prune::prune;
use crate::schema::naming::snake_case;
use crate::source::{Comments, FileId, Sources, path};

const LARGE_LINE_COUNT: usize = 500;
const FOLDER: &str = "stack";

pub fn is_large(sources: &Sources) -> bool {
    sources.files().flat_map(|file| file.text.lines()).nth(LARGE_LINE_COUNT).is_some()
}

/// A statement with the variables that it uses.
struct Node {
    draft: Draft,
    uses: Vec<Variable>,
}

/// One of the classes. A part needs only parts with a lower position.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Part {
    position: usize,
    /// The name of its file, in snake_case.
    stem: String,
}

/// The variables through which one constructor reaches other parts.
type Handles<'p> = BTreeMap<&'p Part, Variable>;

/// The constructs that are used outside their own part. Each becomes a field of that part.
#[derive(Default)]
struct Exports<'p> {
    owners: BTreeMap<Variable, &'p Part>,
}

/// Returns the body of the stack's constructor, and the files that it uses.
pub fn by_source_file(drafts: Vec<Draft>, sources: &Sources, names: &mut Names) -> (Vec<Statement>, Vec<File>) {
    let nodes: Vec<Node> = drafts.into_iter().map(Node::new).collect();
    let positions = group_files(&nodes, names);
    if positions.values().all(|position| *position == 0) {
        return (into_statements(drafts_of(nodes), &[], names), Vec::new());
    }
    let (bodies, own) = distribute(nodes, &positions, names);
    let stems = names.distinct(bodies.iter().map(|body| plain_or_suffixed(source_name(body, sources), "part")));
    let parts: Vec<Part> =
        stems.iter().zip(0..).map(|(stem, position)| Part { position, stem: snake_case(stem) }).collect();
    let (exports, needs) = Exports::find(&parts, &bodies, &own, names);

    let handles = handles_for(&parts, names);
    let (mut files, mut body) = (Vec::new(), Vec::new());
    for (((part, handle), nodes), needs) in handles.iter().zip(bodies).zip(needs) {
        let needed = handles.iter().filter(|(other, _)| needs.contains(*other));
        let arguments = std::iter::once(Value::This).chain(needed.map(|(_, handle)| Value::Variable(*handle)));
        let kind = StatementKind::Let(*handle, Value::New(part.class(), arguments.collect()));
        body.push(Draft { origin: None, comments: Comments::default(), kind });
        files.push(part.file(drafts_of(nodes), needs, &exports, names));
    }
    for mut draft in drafts_of(own) {
        draft.kind.visit(&mut |value| exports.read_from_field(value, &handles, names));
        body.push(draft);
    }
    (into_statements(prune(body, names), &[], names), files)
}

impl Node {
    fn new(mut draft: Draft) -> Self {
        let mut uses = Vec::new();
        draft.visit_uses(|variable| uses.push(variable));
        Self { draft, uses }
    }

    /// The variable that it declares, unless that is a reference, which each part declares for itself.
    fn owned_variable(&self, names: &Names) -> Option<Variable> {
        self.draft.declared_variable().filter(|variable| !names.has_role(*variable, Role::Reference))
    }
}

fn drafts_of(nodes: Vec<Node>) -> Vec<Draft> {
    nodes.into_iter().map(|node| node.draft).collect()
}

fn handles_for<'p>(parts: impl IntoIterator<Item = &'p Part>, names: &mut Names) -> Handles<'p> {
    parts.into_iter().map(|part| (part, names.add(Role::Construct, plain_or_suffixed(&part.stem, "part")))).collect()
}

impl Part {
    fn module(&self) -> String {
        format!("{FOLDER}/{}", self.stem)
    }

    fn class(&self) -> Symbol {
        Symbol::new(Package::Project(self.module()), class_name(&self.stem, "Part"))
    }

    fn file(&self, drafts: Vec<Draft>, needs: BTreeSet<&Self>, exports: &Exports<'_>, names: &mut Names) -> File {
        let stack = names.add(Role::Input, vec!["stack".to_owned()]);
        let handles = handles_for(needs, names);
        let mut parameters = vec![Parameter::new(stack, Type::Named(Symbol::library("TerraformStack")))];
        parameters.extend(handles.iter().map(|(part, handle)| Parameter::new(*handle, Type::Named(part.class()))));
        let variables: Vec<Variable> = parameters.iter().map(|parameter| parameter.variable).collect();
        let mut body = into_statements(drafts, &variables, names);

        let mut fields = Vec::new();
        for statement in &mut body {
            statement.kind.visit(&mut |value| match value {
                Value::This => *value = Value::Variable(stack),
                _ => exports.read_from_field(value, &handles, names),
            });
            fields.extend(exports.store_in_field(&mut statement.kind, names));
        }
        let class = Class { name: self.class().name.into_owned(), fields, parameters, body, ..Class::default() };
        File { module: self.module(), classes: vec![class], ..File::default() }
    }
}

impl<'p> Exports<'p> {
    /// Also returns the parts that each part needs. `own` has the statements of the stack itself.
    fn find(parts: &'p [Part], bodies: &[Vec<Node>], own: &[Node], names: &Names) -> (Self, Vec<BTreeSet<&'p Part>>) {
        let (mut exports, mut declared, mut needs) = (Self::default(), BTreeMap::new(), Vec::new());
        for (part, body) in parts.iter().zip(bodies) {
            needs.push(exports.add_uses(body, &declared));
            declared.extend(body.iter().filter_map(|node| Some((node.owned_variable(names)?, part))));
        }
        exports.add_uses(own, &declared);
        (exports, needs)
    }

    /// Exports what `body` uses from the earlier parts, and returns those parts.
    fn add_uses(&mut self, body: &[Node], declared: &BTreeMap<Variable, &'p Part>) -> BTreeSet<&'p Part> {
        let mut needs = BTreeSet::new();
        for (variable, part) in body.iter().flat_map(|node| &node.uses).filter_map(|used| declared.get_key_value(used))
        {
            self.owners.insert(*variable, *part);
            needs.insert(*part);
        }
        needs
    }

    /// Replaces an exported variable with its field. The owner is `this` if there is no handle for it.
    fn read_from_field(&self, value: &mut Value, handles: &Handles<'_>, names: &Names) {
        if let Value::Variable(variable) = *value
            && let Some(owner) = self.owners.get(&variable)
        {
            let owner = handles.get(*owner).copied().map_or(Value::This, Value::Variable);
            *value = owner.member(names.name(variable).to_owned());
        }
    }

    /// If the statement declares an exported construct, this makes it set a field, and returns that field.
    fn store_in_field(&self, statement: &mut StatementKind, names: &Names) -> Option<Field> {
        let StatementKind::Let(variable, value) = statement else { return None };
        let (true, Value::New(class, _)) = (self.owners.contains_key(variable), &value) else { return None };
        let name = names.name(*variable).to_owned();
        let field = Field { name: name.clone(), description: String::new(), value: Type::Named(class.clone()) };
        *statement = StatementKind::SetField(name, std::mem::replace(value, Value::Null));
        Some(field)
    }
}

/// The position of the part that each source file belongs to.
fn group_files(nodes: &[Node], names: &Names) -> BTreeMap<FileId, usize> {
    let mut graph = DiGraph::<FileId, ()>::new();
    let (mut vertices, mut declared_in) = (BTreeMap::new(), BTreeMap::new());
    for (node, file) in nodes.iter().filter_map(|node| Some((node, node.draft.origin?))) {
        let vertex = *vertices.entry(file).or_insert_with(|| graph.add_node(file));
        for needed in node.uses.iter().filter_map(|variable| declared_in.get(variable)) {
            graph.update_edge(vertex, *needed, ());
        }
        declared_in.extend(node.owned_variable(names).map(|variable| (variable, vertex)));
    }
    let mut positions = BTreeMap::new();
    for (position, component) in tarjan_scc(&graph).into_iter().enumerate() {
        let files = component.into_iter().filter_map(|vertex| graph.node_weight(vertex));
        positions.extend(files.map(|file| (*file, position)));
    }
    positions
}

/// The statements of each part, and those of the stack itself. Each of them gets its own copy of the references that it
/// uses, because a reference has no effect.
fn distribute(nodes: Vec<Node>, positions: &BTreeMap<FileId, usize>, names: &Names) -> (Vec<Vec<Node>>, Vec<Node>) {
    let (mut bodies, mut own) = (BTreeMap::<usize, Vec<Node>>::new(), Vec::new());
    // Each reference has its declaration here, and the positions of the parts that declare it so far.
    let mut references: BTreeMap<Variable, (StatementKind, BTreeSet<Option<usize>>)> = BTreeMap::new();
    for mut node in nodes {
        let origin = node.draft.origin;
        let position = origin.and_then(|file| positions.get(&file)).copied();
        let body = position.map_or(&mut own, |position| bodies.entry(position).or_default());
        if let Some(variable) = node.draft.declared_variable()
            && names.has_role(variable, Role::Reference)
        {
            references.insert(variable, (node.draft.kind.clone(), BTreeSet::from([position])));
        }
        for variable in &node.uses {
            if let Some((declaration, declared_in)) = references.get_mut(variable)
                && declared_in.insert(position)
            {
                let comments = std::mem::take(&mut node.draft.comments);
                body.push(Node::new(Draft { origin, comments, kind: declaration.clone() }));
            }
        }
        body.push(node);
    }
    (bodies.into_values().collect(), own)
}

/// The name, without extensions, of the source file that most of the statements come from.
fn source_name<'s>(body: &[Node], sources: &'s Sources) -> &'s str {
    let mut counts: BTreeMap<FileId, usize> = BTreeMap::new();
    for file in body.iter().filter_map(|node| node.draft.origin) {
        *counts.entry(file).or_default() += 1;
    }
    let main_file = counts.into_iter().max_by_key(|(_, count)| *count).and_then(|(file, _)| sources.file(file));
    let name = main_file.map_or("", |file| path::file_name(&file.path));
    name.split_once('.').map_or(name, |(stem, _)| stem)
}
