//! Splits a large stack along its source files: one plain class for each, which declares its constructs on the stack.
//!
//! Files that need each other share a class, so no import goes in a circle. No address changes.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

use super::generator::Draft;
use super::names::{Names, Role, class_name};
use super::program::{Class, Field, File, Package, Parameter, Statement, StatementKind, Symbol, Type, Value, Variable};
use super::prune::prune;
use crate::schema::naming::snake_case;
use crate::source::{Comments, FileId, Sources, path};

const LARGE_LINE_COUNT: usize = 500;
const FOLDER: &str = "stack";

pub fn is_large(sources: &Sources) -> bool {
    sources.files().map(|file| file.text.lines().count()).sum::<usize>() > LARGE_LINE_COUNT
}

/// The statements of one class. Those of the stack itself come last, and have no origin.
type Part = Vec<Draft>;

/// Returns the body of the stack's constructor, and the files that it uses.
pub fn by_source_file(drafts: Vec<Draft>, sources: &Sources, names: &mut Names) -> (Vec<Statement>, Vec<File>) {
    let part_of = group(&drafts, names);
    let part_count = part_of.values().collect::<BTreeSet<_>>().len();
    if part_count < 2 {
        return (names.settle(drafts, &[]), Vec::new());
    }
    let mut parts = distribute(drafts, &part_of, part_count, names);
    let split = Split::new(&mut parts, sources, names);
    let own = parts.pop().unwrap_or_default();

    let handles = split.handles(0..part_count, names);
    let (mut files, mut body) = (Vec::new(), Vec::new());
    for (part, (&index, &handle)) in parts.into_iter().zip(&handles) {
        files.push(split.file(index, part, names));
        let needed = split.needs(index).filter_map(|needed| handles.get(&needed).copied().map(Value::Variable));
        let made = Value::New(split.class(index), std::iter::once(Value::This).chain(needed).collect());
        body.push(Draft { origin: None, comments: Comments::default(), kind: StatementKind::Let(handle, made) });
    }
    for mut draft in own {
        draft.kind.visit(&mut |value| split.reach(value, &handles, names));
        body.push(draft);
    }
    let body = prune(body, names);
    (names.settle(body, &[]), files)
}

/// What the parts are called, and what they need of each other. A part is known by its position.
struct Split {
    stems: Vec<String>,
    /// The part that declares each construct which another part uses.
    shared: BTreeMap<Variable, usize>,
    needs: Vec<BTreeSet<usize>>,
}

impl Split {
    fn new(parts: &mut [Part], sources: &Sources, names: &mut Names) -> Self {
        let (mut owners, mut shared, mut needs) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for (index, part) in parts.iter_mut().enumerate() {
            let used = part.iter_mut().flat_map(Draft::variables);
            let borrowed: BTreeMap<Variable, usize> =
                used.filter_map(|variable| Some((variable, *owners.get(&variable)?))).collect();
            needs.push(borrowed.values().copied().collect());
            shared.extend(borrowed);
            let constructs =
                part.iter().filter_map(Draft::declares).filter(|variable| names.role(*variable) != Role::Reference);
            owners.extend(constructs.map(|variable| (variable, index)));
        }
        Self { stems: stems(parts, sources, names), shared, needs }
    }

    fn stem(&self, index: usize) -> &str {
        self.stems.get(index).map_or("", String::as_str)
    }

    fn module(&self, index: usize) -> String {
        format!("{FOLDER}/{}", self.stem(index))
    }

    fn class(&self, index: usize) -> Symbol {
        Symbol { package: Package::Project(self.module(index)), name: class_name(self.stem(index), "Part") }
    }

    fn needs(&self, index: usize) -> impl Iterator<Item = usize> {
        self.needs.get(index).into_iter().flatten().copied()
    }

    /// The variables through which one constructor reaches these parts.
    fn handles(&self, parts: impl Iterator<Item = usize>, names: &mut Names) -> BTreeMap<usize, Variable> {
        let wish = |index| vec![self.stem(index).to_owned(), format!("{}_part", self.stem(index))];
        parts.map(|index| (index, names.add(Role::Construct, wish(index)))).collect()
    }

    /// Makes the use of a shared construct that of a field: of another part if there is a handle for it, else of this one.
    fn reach(&self, value: &mut Value, handles: &BTreeMap<usize, Variable>, names: &Names) {
        if let Value::Variable(variable) = *value
            && let Some(owner) = self.shared.get(&variable)
        {
            *value = handles.get(owner).copied().map_or(Value::This, Value::Variable).member(names.name(variable));
        }
    }

    fn file(&self, index: usize, part: Part, names: &mut Names) -> File {
        let stack = names.add(Role::Input, vec!["stack".to_owned()]);
        let handles = self.handles(self.needs(index), names);
        let needed = handles.iter().map(|(&needed, &handle)| (handle, self.class(needed)));
        let parameters = std::iter::once((stack, Symbol::library("TerraformStack"))).chain(needed);
        let parameters: Vec<Parameter> =
            parameters.map(|(variable, class)| Parameter::new(variable, Type::Named(class))).collect();
        let mut body = names.settle(part, &parameters.iter().map(|parameter| parameter.variable).collect::<Vec<_>>());

        let mut fields = Vec::new();
        for statement in &mut body {
            statement.kind.visit(&mut |value| match value {
                Value::This => *value = Value::Variable(stack),
                _ => self.reach(value, &handles, names),
            });
            if let StatementKind::Let(variable, value) = &mut statement.kind
                && let (true, Value::New(class, _)) = (self.shared.contains_key(variable), &value)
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
        let class = Class { name: self.class(index).name, fields, parameters, body, ..Class::default() };
        File { module: self.module(index), classes: vec![class], ..File::default() }
    }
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
    let mut parts: Vec<Part> = (0..=part_count).map(|_| Part::new()).collect();
    let mut references: BTreeMap<Variable, (Draft, BTreeSet<usize>)> = BTreeMap::new();
    for mut draft in drafts {
        let index = draft.origin.and_then(|file| part_of.get(&file)).copied().unwrap_or(part_count);
        let Some(part) = parts.get_mut(index) else { continue };
        if let Some(variable) = draft.declares().filter(|variable| names.role(*variable) == Role::Reference) {
            references.insert(variable, (draft.clone(), BTreeSet::from([index])));
        }
        for variable in draft.variables() {
            if let Some((declaration, has)) = references.get_mut(&variable)
                && has.insert(index)
            {
                part.push(Draft {
                    origin: draft.origin,
                    comments: std::mem::take(&mut draft.comments),
                    ..declaration.clone()
                });
            }
        }
        part.push(draft);
    }
    parts
}

/// A name for each part's file, after the source file that gives it most.
fn stems(parts: &[Part], sources: &Sources, names: &mut Names) -> Vec<String> {
    let wish = |file: FileId| {
        let name = sources.file(file).map_or("", |file| path::file_name(&file.path));
        let stem = name.split('.').next().unwrap_or_default();
        vec![stem.to_owned(), format!("{stem}_part")]
    };
    let wishes: Vec<Vec<String>> = parts.iter().filter_map(main_origin).map(wish).collect();
    names.distinct(wishes).iter().map(|name| snake_case(name)).collect()
}

fn main_origin(part: &Part) -> Option<FileId> {
    let mut counts: BTreeMap<FileId, usize> = BTreeMap::new();
    part.iter().filter_map(|draft| draft.origin).for_each(|file| *counts.entry(file).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(file, _)| file)
}
