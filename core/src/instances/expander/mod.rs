//! The second pass: evaluates the blocks in dependency order, and gives each block its instances.

mod arguments;
mod environment;
mod frames;
mod marks;
mod picks;
mod repetition;
mod reporter;
mod unknowns;
mod validation;
mod values;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::NodeIndex;

use super::block::{Block, BlockGraph, BlockKind, Instance};
use super::key::Key;
use super::outline::{Call, CallId, Declared, Outline};
use crate::config::{Address, Body};
use crate::eval::{Assignments, Evaluator, Sensitivity};
use crate::schema::Schemas;
use crate::secrecy::Secrets;
use crate::source::Diagnostic;
use arguments::ArgumentReader;
use environment::Environment;
use frames::{FrameId, Site};
use repetition::Repeater;
use reporter::Reporter;
use values::BlockValues;

pub struct Inputs<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub assignments: &'a Assignments,
    pub schemas: &'a Schemas,
    pub workspace_name: &'a str,
    pub mode: Mode<'a>,
}

/// The caller's [`super::Purpose`], with what that needs.
#[derive(Clone, Copy)]
pub enum Mode<'a> {
    Check,
    /// The secrets decide which arguments are hidden.
    Compare(&'a Secrets<'a>),
}

pub fn expand<'a>(links: &mut BlockGraph, outline: &'a Outline<'a>, inputs: Inputs<'a>) -> Vec<Diagnostic> {
    let Inputs { evaluator, assignments, schemas, workspace_name, mode } = inputs;
    let Some(root) = outline.calls.root() else { return Vec::new() };
    let mut expander = Expander {
        environment: Environment::new(outline, root, evaluator, schemas, workspace_name),
        reporter: Reporter::new(evaluator),
        repeater: Repeater::new(matches!(mode, Mode::Check)),
        values: BlockValues::new(&outline.calls, assignments),
        mode,
    };
    // A block comes after all that it depends on. In a cycle, a block that has not been evaluated yet is unknown.
    for node in kosaraju_scc(&*links).into_iter().flatten() {
        expander.reporter.begin_block(links, node);
        if let Some(block) = outline.declared.get(&node) {
            expander.expand_block(links, node, block);
        } else if let (Some(&(call, body)), Mode::Compare(_)) = (outline.providers.get(&node), mode) {
            let first = Vec::from_iter(expander.frames_of(call).first().map(|frame| frame.site()));
            links[node].instances = expander.instances(&links[node], &first, body, None);
        }
        expander.reporter.end_block(links, node);
        if let (Some(block), Mode::Check) = (outline.declared.get(&node), mode)
            && links[node].kind == BlockKind::Variable
        {
            let frames = expander.frames_of(block.call);
            validation::validate(&expander.environment, &mut expander.reporter, block, &frames);
        }
    }
    let is_expanded = |node: &NodeIndex| {
        outline.declared.contains_key(node) || matches!(mode, Mode::Compare(_)) && outline.providers.contains_key(node)
    };
    for node in links.node_indices().filter(|node| !is_expanded(node)) {
        repeat_with_module(links, node);
    }
    expander.reporter.diagnostics
}

struct Expander<'a> {
    environment: Environment<'a>,
    reporter: Reporter<'a>,
    repeater: Repeater,
    values: BlockValues<'a>,
    mode: Mode<'a>,
}

impl<'a> Expander<'a> {
    fn expand_block(&mut self, links: &mut BlockGraph, node: NodeIndex, block: &'a Declared<'a>) {
        let Declared { call, address, body } = block;
        let child = self.environment.outline.calls[*call].child(address);
        if let Some(child) = child {
            // A module that has no blocks has not been repeated yet.
            self.frames_of(child);
        }
        let (mut all_sites, mut last_value) = (Vec::new(), None);
        for frame in self.frames_of(*call) {
            let Self { environment, reporter, .. } = self;
            let sites = match (child, address) {
                (Some(child), _) => {
                    environment.frames.children(frame, child).filter_map(|inner| inner.caller.clone()).collect()
                }
                (None, Address::Resource(_) | Address::Module(_)) => {
                    self.repeater.sites(environment, reporter, frame, body, 0)
                }
                (None, _) => vec![frame.site()],
            };
            let value = self.values.of_block(environment, reporter, block, &sites);
            let marks = marks::of_block(environment, block, &sites);
            environment.frames[frame].values.insert(address, value.clone());
            if !matches!(marks, Sensitivity::None) {
                environment.frames[frame].marks.insert(address, marks);
            }
            all_sites.extend(sites);
            last_value = Some(value);
        }
        picks::record(&self.environment, links, node, &all_sites);

        if all_sites.len() == 1 && matches!(address, Address::Variable(_) | Address::Local(_) | Address::Output(_)) {
            links[node].value = last_value;
        }
        links[node].instances = self.instances(&links[node], &all_sites, body, Some(block));
    }

    /// `declared` is `None` for a provider.
    fn instances(&self, block: &Block, sites: &[Site], body: &Body, declared: Option<&Declared<'_>>) -> Vec<Instance> {
        let environment = &self.environment;
        let mut reader = match self.mode {
            Mode::Compare(secrets) if block.kind.is_work() || declared.is_none() => {
                let binding = declared.and_then(|declared| environment.binding(declared.call, &declared.address, body));
                let fields = binding.map(|binding| &binding.fields);
                Some(ArgumentReader::new(body, fields, secrets.hidden_paths(block.module, &block.local)))
            }
            _ => None,
        };
        let instance = |site: &Site| Instance {
            keys: environment.frames.keys(site),
            arguments: reader.as_mut().map(|reader| Box::new(reader.read(environment, site))),
        };
        sites.iter().map(instance).collect()
    }

    /// The instances of a call. They are made on first use, when all that the module's `count` reads has its value.
    fn frames_of(&mut self, call: CallId) -> Vec<FrameId> {
        if let Some(frames) = self.environment.frames.by_call.get(&call) {
            return frames.clone();
        }
        let Call { caller: Some(caller), size, .. } = self.environment.outline.calls[call] else {
            return vec![FrameId::ROOT];
        };
        let (body, mut frames) = (&caller.block.body, Vec::new());
        for outer in self.frames_of(caller.call) {
            let for_each_marks = marks::of_for_each(&self.environment, body, outer);
            for site in self.repeater.sites(&self.environment, &mut self.reporter, outer, body, size) {
                let each_marks = marks::of_each_value(&for_each_marks, &site.key);
                frames.push(self.environment.frames.add(call, caller.name, site, each_marks));
            }
        }
        self.environment.frames.by_call.insert(call, frames.clone());
        frames
    }
}

/// Gives a node inside a module one instance, without arguments, in each instance of that module.
fn repeat_with_module(links: &mut BlockGraph, node: NodeIndex) {
    if let Some(module) = links[node].parent {
        let inside =
            |outer: &Instance| Instance { keys: [outer.keys.as_slice(), &[Key::None]].concat(), arguments: None };
        links[node].instances = links[module].instances.iter().map(inside).collect();
    }
}
