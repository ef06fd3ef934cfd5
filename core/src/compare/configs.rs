//! Compares two configurations, without the files and modules around them.

use std::collections::BTreeMap;

use super::difference::{Cause, Difference};
use super::search::{self, Side};
use super::{declarations, renames};
use crate::config::{Config, Renames};
use crate::schema::Schemas;
use crate::secrecy::Secrets;
use crate::source::Sources;

/// The modules that the configurations call are not known here, so the arguments of those calls may be hidden as
/// secrets.
pub(crate) fn configs(first: (Config, &Sources), second: (Config, &Sources), schemas: &Schemas) -> Vec<Difference> {
    let (prepared, sources, calls) =
        (Prepared::new([first.0, second.0], schemas), [first.1, second.1], BTreeMap::new());
    // A round trip seldom finds a change, so the first pass does not work out the secrets.
    let found = prepared.differences(sources.map(|sources| Side { sources, secrets: None }));
    if found.iter().all(|difference| difference.cause != Cause::Change) {
        return found;
    }
    let [first_config, second_config] = &prepared.configs;
    let both = [(first_config, first.1), (second_config, second.1)];
    let secrets = both.map(|(config, sources)| (sources, Secrets::new(&[(config, &calls)], sources, schemas, &[])));
    prepared.differences(secrets.each_ref().map(|(sources, secrets)| Side { sources, secrets: Some(secrets) }))
}

/// Two configurations, each with the renames that lead from it to the other.
pub struct Prepared<'a> {
    configs: [Config; 2],
    renames: [Renames; 2],
    schemas: &'a Schemas,
}

impl<'a> Prepared<'a> {
    pub fn new([mut first, mut second]: [Config; 2], schemas: &'a Schemas) -> Self {
        let renames = [renames::follow(&first, &mut second), renames::follow(&second, &mut first)];
        let mut configs = [first, second];
        configs.iter_mut().for_each(|config| declarations::prepare(config, schemas));
        Self { configs, renames, schemas }
    }

    pub fn differences(&self, sides: [Side<'_>; 2]) -> Vec<Difference> {
        let Self { configs: [first, second], renames: [forward, backward], schemas } = self;
        let (first, second) =
            (declarations::read(first, schemas, forward), declarations::read(second, schemas, backward));
        search::between(first, second, sides)
    }
}
