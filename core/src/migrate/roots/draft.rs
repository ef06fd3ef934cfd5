//! A stack with edits. A module that is called twice can be edited for one call.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::Direction;

use super::{Root, syntax};
use crate::config::{Address, Body, Config, Declaration, Kind};
use crate::graph;
use crate::hcl::write;
use crate::input::is_configuration_file;
use crate::migrate::plan::Variable;
use crate::migrate::stack::Stack;
use crate::migrate::text::quoted;
use crate::migrate::transfer::Transfer;
use crate::source::{Comments, Content, Span, path};

/// It has the blocks that only the migration needs.
const OWN_FILE: &str = "migration.tf";

#[derive(Clone)]
pub struct Draft<'a> {
    pub stack: &'a Stack,
    /// By call. Declarations are only appended, so that their places hold.
    edited: BTreeMap<usize, Config>,
    dropped: BTreeSet<(usize, usize)>,
    own_blocks: Vec<String>,
    /// By their names.
    missing: BTreeMap<String, Variable>,
    pub needs: Vec<String>,
    pub obstacles: Vec<String>,
    pub setup: Option<String>,
}

impl<'a> Draft<'a> {
    pub fn new(stack: &'a Stack) -> Self {
        let (edited, dropped, own_blocks, missing, needs, obstacles, setup) = Default::default();
        Self { stack, edited, dropped, own_blocks, missing, needs, obstacles, setup }
    }

    pub fn config(&mut self, call: usize) -> &mut Config {
        self.edited.entry(call).or_insert_with(|| self.stack.config(call).cloned().unwrap_or_default())
    }

    pub fn body(&mut self, address: &str) -> Option<&mut Body> {
        self.body_at(*self.stack.places.get(address)?)
    }

    fn body_at(&mut self, (call, position): (usize, usize)) -> Option<&mut Body> {
        Some(&mut self.config(call).declarations.get_mut(position)?.body)
    }

    /// Into the module of `neighbour`.
    pub fn declare(&mut self, neighbour: &str, address: Address, body: Body) {
        if let Some(&(call, _)) = self.stack.places.get(neighbour) {
            self.config(call).declarations.push(declaration(address, body));
        }
    }

    pub fn add_block(&mut self, text: String) {
        self.own_blocks.push(text);
    }

    /// Writes its `moved` and `removed` blocks.
    pub fn transfer(&mut self, transfer: &Transfer) {
        for (from, to) in &transfer.moves {
            self.add_block(format!("moved {{\nfrom = {from}\nto = {to}\n}}"));
        }
        for block in &transfer.forgotten {
            // Without the lifecycle block, Terraform would destroy it.
            self.add_block(format!("removed {{\nfrom = {block}\n\nlifecycle {{\ndestroy = false\n}}\n}}"));
        }
    }

    /// No plan can change or replace its instances. With `is_whole`, none can destroy one either.
    pub fn freeze(&mut self, address: &str, is_whole: bool) {
        if let Some(lifecycle) = self.lifecycle(address) {
            syntax::remove(lifecycle, &["replace_triggered_by"]);
            is_whole.then(|| syntax::set(lifecycle, "prevent_destroy", "true"));
            syntax::set(lifecycle, "ignore_changes", "all");
        }
    }

    /// No plan changes these arguments of a block. A path that leads into a set or a map stands for the whole of that.
    pub fn ignore<'p>(&mut self, address: &str, paths: impl IntoIterator<Item = &'p str>) {
        let Some(body) = self.stack.declaration(address).map(|it| &it.body) else { return };
        for reference in BTreeSet::from_iter(paths.into_iter().map(|path| syntax::reference(body, path))) {
            self.lifecycle(address).into_iter().for_each(|it| syntax::extend(it, "ignore_changes", &reference));
        }
    }

    /// Whether the module of a block has other calls, which an edit must not reach.
    pub fn is_called_again(&self, address: &str) -> bool {
        let module =
            self.stack.places.get(address).and_then(|(call, _)| self.stack.calls.get(*call)).map(|it| it.module);
        self.stack.calls.iter().filter(|call| Some(call.module) == module).nth(1).is_some()
    }

    /// `None` for a remote module.
    pub fn lifecycle(&mut self, address: &str) -> Option<&mut Body> {
        self.stack.declaration(address)?.resource()?;
        syntax::block(self.body(address)?, "lifecycle")
    }

    /// A new variable of the root, for a value that is not known. Gives its name.
    pub fn ask(&mut self, subject: &str, description: String) -> String {
        let words = subject.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let stem = Vec::from_iter(["blue"].into_iter().chain(words)).join("_").to_lowercase();
        let is_free = |name: &String| {
            !self.missing.contains_key(name) && self.stack.declaration(&format!("var.{name}")).is_none()
        };
        let name = crate::source::numbered(&stem, "_").find(is_free).unwrap_or_default();
        let plain = quoted(&description.replace('`', ""));
        self.add_block(format!("variable \"{name}\" {{\ndescription = {plain}\ntype = string\n}}"));
        self.missing.insert(name.clone(), Variable { name: name.clone(), description });
        name
    }

    /// Hands a variable of the root down to the module of a resource. Gives the reference to it.
    pub fn pass(&mut self, name: &str, to: &str) -> String {
        let mut call = self.stack.places.get(to).map_or(0, |(call, _)| *call);
        while let Some(caller) = self.stack.calls.get(call).and_then(|call| call.caller) {
            let Some(block) = self.body_at(caller).filter(|block| !block.sets(name)) else { break };
            syntax::set(block, name, &format!("var.{name}"));
            self.config(call).declarations.push(declaration(Address::Variable(name.to_owned()), Body::default()));
            call = caller.0;
        }
        format!("var.{name}")
    }

    /// Drops the root's blocks for which `is_dropped` holds.
    pub fn drop_blocks(&mut self, is_dropped: impl Fn(&Declaration) -> bool) {
        let declarations = self.stack.config(0).into_iter().flat_map(|root| root.declarations.iter().enumerate());
        self.dropped.extend(declarations.filter(|(_, it)| is_dropped(it)).map(|(position, _)| (0, position)));
    }

    /// Drops these resources, and all that depends on them.
    pub fn prune(&mut self, gone: &BTreeSet<&str>) {
        let (stack, graph) = (self.stack, &self.stack.graph);
        let start =
            graph.nodes().filter(|(_, node)| gone.contains(node.address.as_str())).map(|(index, _)| index).collect();
        let checks = graph.nodes().filter(|(_, node)| node.kind == graph::Kind::Check).map(|(index, _)| index);
        for node in graph.reach(&start, Direction::Incoming).into_iter().chain(checks).map(|index| &graph[index]) {
            let whole = node.parent.map(|module| &graph[module].address).and_then(|module| stack.places.get(module));
            let place = match node.kind {
                graph::Kind::Module => None,
                graph::Kind::Expansion => whole,
                _ => stack.places.get(&node.address),
            };
            if let Some(&(call, position)) = place {
                self.config(call);
                self.dropped.insert((call, position));
            }
            if let Some((name, block)) = node.local.strip_prefix("var.").zip(whole.and_then(|it| self.body_at(*it))) {
                syntax::remove(block, &[name]);
            }
        }
    }

    /// Drops the `moved` and `import` blocks of the root and of each edited module, which may lead to what was pruned.
    pub fn drop_moves(&mut self) {
        self.config(0);
        for (&call, config) in &self.edited {
            let moves =
                config.declarations.iter().enumerate().filter(|(_, it)| matches!(it.kind, Kind::Moved | Kind::Import));
            self.dropped.extend(moves.map(|(position, _)| (call, position)));
        }
    }

    pub fn finish(mut self) -> Root {
        let (stack, mut files) = (self.stack, self.stack.files.clone());
        for (call, folder) in self.settle_folders() {
            let original = self.original_folder(call);
            if folder != original {
                let inside = starting_with(&stack.files, original);
                files
                    .extend(inside.filter_map(|(file, it)| {
                        Some((path::join(&folder, path::below(file, original)?), it.clone()))
                    }));
            }
            let is_own = |file: &&String| path::parent(file) == folder && is_configuration_file(path::file_name(file));
            for file in Vec::from_iter(starting_with(&files, &folder).map(|(file, _)| file).filter(is_own).cloned()) {
                files.remove(&file);
            }
            let (mut config, mut positions) = (std::mem::take(self.config(call)), 0..);
            config.declarations.retain(|_| positions.next().is_some_and(|at| !self.dropped.contains(&(call, at))));
            files.extend(
                write::files(&config, true)
                    .into_iter()
                    .map(|(name, text)| (path::join(&folder, &name), Content::Text(text))),
            );
        }
        if !self.own_blocks.is_empty() {
            files.insert(OWN_FILE.to_owned(), Content::Text(write::format(&(self.own_blocks.join("\n\n") + "\n"))));
        }
        let unset = stack.unset.iter().map(|name| Variable {
            name: name.clone(),
            description: "The configuration has no value for it.".to_owned(),
        });
        Root {
            files: files.into_iter().collect(),
            missing: unset.chain(self.missing.into_values()).collect(),
            needs: self.needs,
            obstacles: self.obstacles,
            setup: self.setup,
        }
    }

    /// The folder of each call that is written anew. A module with several calls is copied to a sibling folder.
    fn settle_folders(&mut self) -> BTreeMap<usize, String> {
        let (stack, mut counts) = (self.stack, BTreeMap::<usize, usize>::new());
        stack.calls.iter().for_each(|call| *counts.entry(call.module).or_default() += 1);
        let mut folders = BTreeMap::from([(0, String::new())]);
        // A caller comes before what it calls.
        for (position, call) in stack.calls.iter().enumerate().rev() {
            let Some((caller, _)) = call.caller.filter(|_| self.edited.contains_key(&position)) else { continue };
            let original = self.original_folder(position);
            let is_alone = counts.get(&call.module) == Some(&1);
            folders.insert(position, if is_alone { original.to_owned() } else { format!("{original}_call{position}") });
            self.config(caller);
        }
        for (position, call) in stack.calls.iter().enumerate() {
            let Some((block, from)) = call.caller.and_then(|block| Some((block, folders.get(&block.0)?))) else {
                continue;
            };
            let way =
                path::relative(from, folders.get(&position).map_or(self.original_folder(position), String::as_str));
            let source = quoted(&if way.starts_with("../") { way } else { format!("./{way}") });
            self.body_at(block).into_iter().for_each(|body| syntax::set(body, "source", &source));
        }
        folders
    }

    fn original_folder(&self, call: usize) -> &'a str {
        let module = self.stack.calls.get(call).and_then(|call| self.stack.modules.get(call.module));
        module.and_then(|module| module.folder.as_deref()).unwrap_or_default()
    }
}

fn declaration(address: Address, body: Body) -> Declaration {
    Declaration { kind: Kind::Named(address), body, span: Span::default(), comments: Comments::default() }
}

fn starting_with<'a>(
    files: &'a BTreeMap<String, Content>,
    start: &'a str,
) -> impl Iterator<Item = (&'a String, &'a Content)> {
    files.range(start.to_owned()..).take_while(move |(file, _)| file.starts_with(start))
}
