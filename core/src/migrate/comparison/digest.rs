//! Hashes a value so that both sides get the same hash if Terraform would see no difference.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use crate::eval::{Operator, SequenceKind, Value};
use crate::migrate::inventory::{Inventory, PerInstance};
use crate::migrate::values::is_unset;
use crate::source::limits;

/// One side of a comparison. A reference is hashed as the instance of blue that it stands for.
pub struct Side<'a> {
    pub inventory: &'a Inventory,
    /// On green's side, the instance of blue for each instance of green.
    counterparts: Option<&'a PerInstance<Option<usize>>>,
    data_sources: RefCell<BTreeMap<Rc<str>, Option<u64>>>,
}

impl<'a> Side<'a> {
    pub fn blue(inventory: &'a Inventory) -> Self {
        Self { inventory, counterparts: None, data_sources: RefCell::default() }
    }

    pub fn green(inventory: &'a Inventory, counterparts: &'a PerInstance<Option<usize>>) -> Self {
        Self { counterparts: Some(counterparts), ..Self::blue(inventory) }
    }

    /// The instance of blue that an address of this side stands for.
    pub fn in_blue(&self, address: &str) -> Option<usize> {
        let at = self.inventory.find(address)?;
        self.counterparts.map_or(Some(at), |counterparts| counterparts[at])
    }

    /// `None` if some part of the value is completely unknown.
    pub fn digest(&self, value: &Value) -> Option<u64> {
        self.hashed(value, false, 0)
    }

    /// A provider converts an argument to its type, so `80` and `"80"` are equal there. As operands of a function they
    /// are not.
    fn hashed(&self, value: &Value, is_operand: bool, depth: usize) -> Option<u64> {
        let inner = |value: &Value| self.hashed(value, is_operand, depth);
        Some(match value.identity() {
            value if is_unset(value) && !is_operand => hash(()),
            Value::Unknown => return None,
            Value::Pending(term) => match &term.content.operator {
                Operator::Name(address) => self.name(address, depth)?,
                operator => {
                    let operands = term.content.operands.iter().map(|it| self.hashed(it, true, depth));
                    hash((operator, operands.collect::<Option<Vec<_>>>()?))
                }
            },
            Value::Sequence(kind, items) => {
                let mut items: Vec<u64> = items.content.iter().map(inner).collect::<Option<_>>()?;
                if *kind == SequenceKind::Set {
                    items.sort_unstable();
                    items.dedup();
                }
                hash(("list", items))
            }
            Value::Mapping(_, entries) => {
                let set = entries
                    .content
                    .iter()
                    .filter(|(_, it)| is_operand || !is_unset(it) || matches!(it, Value::Text(_)));
                hash(("map", set.map(|(key, it)| Some((key, inner(it)?))).collect::<Option<Vec<_>>>()?))
            }
            scalar => hash((
                is_operand.then(|| std::mem::discriminant(scalar)),
                scalar.set_order().1.map(|it| it.to_string()).filter(|_| scalar.to_text().is_err()),
                scalar.to_text().ok(),
            )),
        })
    }

    fn name(&self, address: &Rc<str>, depth: usize) -> Option<u64> {
        let Some(arguments) = self.inventory.data_sources.get(&**address) else {
            let is_new = self.counterparts.is_some() && self.inventory.find(address).is_some();
            return Some(self.in_blue(address).map_or_else(|| hash((is_new, address)), hash));
        };
        if let Some(known) = self.data_sources.borrow().get(address) {
            return *known;
        }
        let digest = (depth < limits::MODULE_DEPTH).then(|| self.hashed(arguments, true, depth + 1)).flatten();
        self.data_sources.borrow_mut().insert(Rc::clone(address), digest);
        digest
    }
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
