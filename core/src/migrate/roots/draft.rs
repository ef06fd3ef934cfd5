//! A root module that is being edited, and the finished result.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::Direction;

use super::modules::EditedModules;
use super::syntax::{self, EditError, EditResult};
use crate::config::{Address, Body, Declaration, Kind};
use crate::hcl::write;
use crate::instances::{self, BlockKind};
use crate::migrate::plan::Variable;
use crate::migrate::stack::{DeclarationId, ROOT, Stack};
use crate::migrate::text::{alphanumeric_words, code, quoted};
use crate::migrate::transfer::Transfer;
use crate::source::{Content, Diagnostic, numbered};

/// The file for the blocks that only the migration needs.
const MIGRATION_FILE: &str = "migration.tf";

#[derive(Clone)]
pub struct Root {
    pub files: Vec<(String, Content)>,
    /// The variables that the user must set.
    pub missing: Vec<Variable>,
    /// What else the user must do before the root can be applied.
    pub needs: Vec<String>,
    /// Why the root must not be applied at all. The phase then stops.
    pub obstacles: Vec<String>,
    /// What the user must do once, before the first phase.
    pub setup: Option<String>,
}

pub struct Draft<'a> {
    pub stack: &'a Stack,
    pub modules: EditedModules<'a>,
    /// The blocks of `migration.tf`.
    added_blocks: Vec<String>,
    /// The added variables, by name.
    missing: BTreeMap<String, Variable>,
    pub needs: Vec<String>,
    pub obstacles: Vec<String>,
    pub setup: Option<String>,
}

impl<'a> Draft<'a> {
    pub fn new(stack: &'a Stack) -> Self {
        Self {
            stack,
            modules: EditedModules::new(stack),
            added_blocks: Vec::new(),
            missing: BTreeMap::new(),
            needs: Vec::new(),
            obstacles: Vec::new(),
            setup: None,
        }
    }

    pub fn body(&mut self, address: &str) -> EditResult<&mut Body> {
        self.modules.body(self.find(address)?)
    }

    fn find(&self, address: &str) -> EditResult<DeclarationId> {
        self.stack.calls.find(address).ok_or(EditError)
    }

    /// Stops the phase if an edit has failed. A root that lacks an edit could change something live.
    pub fn require(&mut self, subject: &str, result: EditResult) {
        if result.is_err() {
            self.obstacles.push(failed_edit(subject));
        }
    }

    pub fn edit(&mut self, address: &str, edit: impl FnOnce(&mut Body) -> EditResult) {
        let result = self.body(address).and_then(edit);
        self.require(address, result);
    }

    /// Edits the `lifecycle` block of a resource, and adds it if there is none. A remote module cannot have one.
    pub fn edit_lifecycle(&mut self, address: &str, edit: impl FnOnce(&mut Body) -> EditResult) {
        if self.stack.declaration(address).is_none_or(|declaration| declaration.resource().is_some()) {
            self.edit(address, |body| edit(syntax::block(body, "lifecycle")?));
        }
    }

    /// Adds a block to the module that declares `neighbour`.
    pub fn declare_beside(&mut self, neighbour: &str, address: Address, body: Body) -> EditResult {
        self.modules.add(self.find(neighbour)?.call, Kind::Named(address), body);
        Ok(())
    }

    pub fn add_block(&mut self, text: String) {
        self.added_blocks.push(text);
    }

    /// Adds the `moved` and `removed` blocks of a transfer.
    pub fn add_transfer(&mut self, transfer: &Transfer) {
        for (from, to) in &transfer.moves {
            self.add_block(format!("moved {{\nfrom = {from}\nto = {to}\n}}"));
        }
        for block in &transfer.forgotten {
            // Without the lifecycle block, Terraform would destroy the resource.
            self.add_block(format!("removed {{\nfrom = {block}\n\nlifecycle {{\ndestroy = false\n}}\n}}"));
        }
    }

    /// Keeps every plan from changing or replacing the instances of a block. With `prevents_destroy`, no plan can
    /// destroy one either.
    pub fn freeze(&mut self, address: &str, prevents_destroy: bool) {
        self.edit_lifecycle(address, |lifecycle| {
            syntax::remove(lifecycle, &["replace_triggered_by"]);
            if prevents_destroy {
                syntax::set(lifecycle, "prevent_destroy", "true")?;
            }
            syntax::set(lifecycle, "ignore_changes", "all")
        });
    }

    /// Keeps every plan from changing these arguments of a block. A path into a set or a map stands for all of it.
    pub fn ignore<'p>(&mut self, address: &str, paths: impl IntoIterator<Item = &'p str>) {
        let Some(declaration) = self.stack.declaration(address) else { return self.require(address, Err(EditError)) };
        for reference in BTreeSet::from_iter(paths.into_iter().map(|path| syntax::reference(&declaration.body, path))) {
            self.edit_lifecycle(address, |lifecycle| syntax::extend(lifecycle, "ignore_changes", &reference));
        }
    }

    /// Adds a root variable for a value that is not known, and returns its name.
    pub fn add_variable(&mut self, subject: &str, description: String) -> String {
        let stem = Vec::from_iter(["blue"].into_iter().chain(alphanumeric_words(subject))).join("_").to_lowercase();
        let is_free = |name: &String| {
            !self.missing.contains_key(name) && self.stack.declaration(&format!("var.{name}")).is_none()
        };
        // There is no end to the numbered names, so one is always free.
        let name = numbered(&stem, "_").find(is_free).unwrap_or_else(|| stem.clone());
        let plain = quoted(&description.replace('`', ""));
        self.add_block(format!("variable \"{name}\" {{\ndescription = {plain}\ntype = string\n}}"));
        self.missing.insert(name.clone(), Variable { name: name.clone(), description });
        name
    }

    /// Passes a root variable down to the module that declares `resource`, and returns the reference to it.
    pub fn pass_variable(&mut self, name: &str, resource: &str) -> EditResult<String> {
        let (mut call, reference) = (self.find(resource)?.call, format!("var.{name}"));
        while let Some(caller) = self.stack.calls[call].caller {
            let module_block = self.modules.body(caller)?;
            if module_block.sets(name) {
                break;
            }
            syntax::set(module_block, name, &reference)?;
            self.modules.add(call, Kind::Named(Address::Variable(name.to_owned())), Body::default());
            call = caller.call;
        }
        Ok(reference)
    }

    pub fn drop_root_blocks(&mut self, is_dropped: impl Fn(&Declaration) -> bool) {
        for (position, declaration) in self.stack.root().declarations.iter().enumerate() {
            if is_dropped(declaration) {
                self.modules.drop_declaration(DeclarationId { call: ROOT, position });
            }
        }
    }

    /// Drops these resources, all that depends on them, and every `check` block.
    pub fn prune(&mut self, addresses: &BTreeSet<&str>) {
        let (calls, expansion) = (&self.stack.calls, &self.stack.expansion);
        let start =
            expansion.nodes().filter(|(_, node)| addresses.contains(node.address.as_str())).map(|(index, _)| index);
        let checks = expansion.nodes().filter(|(_, node)| node.kind == BlockKind::Check).map(|(index, _)| index);
        for node in instances::reach(&expansion.links, &start.collect(), Direction::Incoming)
            .into_iter()
            .chain(checks)
            .map(|index| &expansion[index])
        {
            let module_block = node.parent.and_then(|module| calls.find(&expansion[module].address));
            let dropped = match node.kind {
                BlockKind::Module => None,
                BlockKind::Expansion => module_block,
                _ => calls.find(&node.address),
            };
            if let Some(id) = dropped {
                self.modules.drop_declaration(id);
            }
            // The call must no longer set a variable that is dropped from its module.
            let result = module_block.map_or(Ok(()), |id| {
                let body = self.modules.body(id)?;
                syntax::remove(body, node.local.strip_prefix("var.").as_slice());
                Ok(())
            });
            self.require(&node.address, result);
        }
    }

    pub fn finish(mut self) -> Root {
        let mut files = self.modules.into_files().unwrap_or_else(|_| {
            self.obstacles.push(failed_edit("module"));
            BTreeMap::new()
        });
        if !self.added_blocks.is_empty() {
            let text = write::format(&(self.added_blocks.join("\n\n") + "\n"));
            files.insert(MIGRATION_FILE.to_owned(), Content::Text(text));
        }
        let unset = self.stack.unset_variables.iter().map(|name| Variable {
            name: name.clone(),
            description: "The configuration has no value for this variable.".to_owned(),
        });
        Root {
            files: files.into_iter().collect(),
            missing: unset.chain(self.missing.into_values()).collect(),
            needs: self.needs,
            obstacles: self.obstacles,
            setup: self.setup,
        }
    }
}

fn failed_edit(subject: &str) -> String {
    let error = Diagnostic::internal(format!("it could not edit {} for this phase", code(subject)));
    format!("{} {}", error.message, error.remedy)
}
