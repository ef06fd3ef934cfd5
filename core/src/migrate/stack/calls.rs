//! The calls of a stack's local modules, and an index of what each call declares.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::config::{Address, Config, Declaration, Kind};
use crate::migrate::expressions::source;
use crate::migrate::moves::{Moves, without_keys};
use crate::modules::Module;
use crate::source::Diagnostic;

/// The root module counts as the first call.
pub const ROOT: usize = 0;

/// A caller always comes before the calls that it makes.
pub struct Calls {
    calls: Vec<Call>,
    declarations: BTreeMap<String, DeclarationId>,
    pub moves: Moves,
    /// The blocks that `import` blocks import into.
    imported: BTreeSet<String>,
    /// The blocks and modules that `removed` blocks leave running.
    forgotten: BTreeSet<String>,
}

pub struct Call {
    module: Rc<Module>,
    /// The module's folder among the stack's files.
    pub folder: String,
    /// The `module` block that makes this call. The root has none.
    pub caller: Option<DeclarationId>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct DeclarationId {
    pub call: usize,
    /// The position among the declarations of the module.
    pub position: usize,
}

impl Call {
    pub fn config(&self) -> &Config {
        &self.module.config
    }

    /// Whether other calls use the same module, so that an edit of its files would affect them too.
    pub fn shares_module(&self) -> bool {
        Rc::strong_count(&self.module) > 1
    }
}

impl Calls {
    /// The first of `modules` is the root.
    pub(super) fn new(modules: Vec<Module>) -> Result<Self, Diagnostic> {
        let mut calls = Self {
            calls: Vec::new(),
            declarations: BTreeMap::new(),
            moves: Moves::default(),
            imported: BTreeSet::new(),
            forgotten: BTreeSet::new(),
        };
        calls.add(&Vec::from_iter(modules.into_iter().map(Rc::new)), 0, "", None)?;
        Ok(calls)
    }

    /// `prefix` is how the addresses inside this call start.
    fn add(
        &mut self,
        modules: &[Rc<Module>],
        module: usize,
        prefix: &str,
        caller: Option<DeclarationId>,
    ) -> Result<(), Diagnostic> {
        let found = modules.get(module).and_then(|module| Some((module, module.folder.clone()?)));
        let (module, folder) = found.ok_or_else(|| Diagnostic::internal("a module of the migration has no folder"))?;
        let (call, mut inner_calls) = (self.calls.len(), Vec::new());
        self.calls.push(Call { module: Rc::clone(module), folder, caller });
        self.moves.add(prefix, &module.config);
        for (position, declaration) in module.config.declarations.iter().enumerate() {
            self.note_import_or_removal(prefix, declaration);
            let provider = || declaration.provider_name().map(|name| format!("provider.{name}"));
            let Some(local) = declaration.address().map(ToString::to_string).or_else(provider) else { continue };
            let id = DeclarationId { call, position };
            if let Some(Address::Module(name)) = declaration.address()
                && let Some(&Ok(inner)) = module.calls.get(name)
            {
                inner_calls.push((inner, format!("{prefix}{local}."), id));
            }
            self.declarations.insert(format!("{prefix}{local}"), id);
        }
        inner_calls.into_iter().try_for_each(|(inner, prefix, id)| self.add(modules, inner, &prefix, Some(id)))
    }

    fn note_import_or_removal(&mut self, prefix: &str, Declaration { kind, body, .. }: &Declaration) {
        let block = |argument: &str| Some(format!("{prefix}{}", without_keys(&source(body.value(argument)?))));
        match kind {
            Kind::Import => self.imported.extend(block("to")),
            Kind::Removed if !body.blocks("lifecycle").any(|lifecycle| lifecycle.body.flag("destroy")) => {
                self.forgotten.extend(block("from"));
            }
            _ => {}
        }
    }

    /// Each call, with its position.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, &Call)> {
        self.calls.iter().enumerate()
    }

    /// Finds a declaration by the address of its node in the graph.
    pub fn find(&self, address: &str) -> Option<DeclarationId> {
        self.declarations.get(address).copied()
    }

    /// Whether an `import` block imports into this block.
    pub fn imports(&self, block: &str) -> bool {
        self.imported.contains(block)
    }

    /// Whether a `removed` block leaves this block, or a module around it, running.
    pub fn forgets(&self, block: &str) -> bool {
        let modules = block.match_indices('.').filter_map(|(end, _)| block.get(..end));
        modules.chain([block]).any(|address| self.forgotten.contains(address))
    }
}

impl std::ops::Index<usize> for Calls {
    type Output = Call;

    #[expect(clippy::indexing_slicing, reason = "the root always exists, and only this type gives out other positions")]
    fn index(&self, call: usize) -> &Call {
        &self.calls[call]
    }
}
