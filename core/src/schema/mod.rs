//! Provider schemas, with the names that the library's generator gives to everything in them.

mod attributes;
mod binding;
mod blocks;
mod built_in;
mod check;
mod columns;
mod compact;
mod conform;
mod field;
mod gaps;
mod generator;
mod lookup;
pub mod naming;
mod provider;
mod published;
mod resources;

use crate::config::Config;
use crate::source::Diagnostic;

pub use attributes::missing_attributes;
pub use binding::Binding;
pub use blocks::choose_blocks;
pub(crate) use blocks::is_map_name;
pub use built_in::{BUILT_IN_PROVIDER, TERRAFORM_DATA};
use check::ForConversion;
pub use check::{GIVE_SCHEMA, Validator, check_blocks};
pub use conform::{as_body, conform};
pub use field::{Field, Fields, Form, Presence, Property, Type};
pub use gaps::{Gap, gaps};
pub use lookup::{BUNDLED, ModuleSchemas, Schemas};
pub use naming::StructName;
pub use provider::{Edition, Origin, Provider};
pub use resources::Resources;

/// Runs all the checks of a conversion that need schemas.
pub fn check(config: &Config, schemas: &ModuleSchemas<'_>, diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.extend(check::missing_schemas(schemas));
    diagnostics.extend(check_blocks(config, schemas, &ForConversion));
    diagnostics
        .extend(missing_attributes(config, schemas, &ForConversion).into_iter().map(|missing| missing.diagnostic));
}
