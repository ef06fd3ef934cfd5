//! A problem that the migration has found, and the phases that it stops.

use serde::{Deserialize, Serialize};

use crate::migrate::text::code;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Risk {
    /// `None` only in a `plan.json` that was written before risks had codes.
    #[serde(default)]
    pub code: Option<RiskCode>,
    pub address: Option<String>,
    pub text: String,
    /// The risk stops the phase Build green.
    pub blocks_build: bool,
    /// The risk stops the phase Retire compute.
    pub blocks_retirement: bool,
    /// The risk stops the phase Adopt.
    pub blocks_in_place: bool,
}

/// Which risk it is. `docs/migrating.md` explains each code. Scripts rely on the names, so a released one never
/// changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RiskCode {
    // Blue is not fully known.
    StackListingMissing,
    StackListingIncomplete,
    StackTemplateDiffers,
    StackResourceBusy,
    BlueUnmanaged,
    // It is not known which resources are the same.
    EqualArguments,
    SimilarResources,
    SwappedAddresses,
    UncertainPlace,
    UnknownStackType,
    UnknownInstances,
    // Traffic.
    NoSwitch,
    ManualSwitch,
    WeightVariableTaken,
    // Names and other values that must be unique.
    NameTaken,
    NameTakeover,
    NoFreeName,
    NotRenamed,
    LiteralName,
    ValueCollision,
    OverlappingNetworks,
    // Building green could change something live.
    UnknownType,
    ProvisionerNeedsVerdict,
    ProvisionerRunsAgain,
    SharedSetting,
    ExclusiveResource,
    JoinsLivePool,
    SecondWriter,
    PodsSelected,
    SamePodLabels,
    StaleSelector,
    CreatedAtShift,
    CreatedAtRetirement,
    NeededTooEarly,
    AddedToShared,
    // Shared resources.
    CannotImport,
    EmptyAfterImport,
    CannotFreeze,
    FrozenChange,
    FrozenReference,
    SharedInDuplicate,
    // Data, and the retirement of blue.
    ProtectedReplacement,
    ReplicaDropped,
    DataLostWithParent,
    StartsEmpty,
    DisksNotCopied,
    WriteFreeze,
    VerdictNeeded,
    KeptUsesRetired,
    NoProvider,
}

impl Risk {
    /// The titles that [`Self::blocking`] can return, with the most serious first.
    pub const BLOCKING: [&str; 3] =
        ["Blocks the migration", "Blocks the build of green", "Blocks the retirement of blue"];

    /// A risk of the whole migration. It stops no phase unless one of the `stopping` methods is called.
    pub(crate) fn general(code: RiskCode, text: impl Into<String>) -> Self {
        Self {
            code: Some(code),
            address: None,
            text: text.into(),
            blocks_build: false,
            blocks_retirement: false,
            blocks_in_place: false,
        }
    }

    /// The same, for one resource.
    pub(crate) fn at(address: &str, code: RiskCode, text: impl Into<String>) -> Self {
        Self { address: Some(address.to_owned()), ..Self::general(code, text) }
    }

    pub(crate) fn stopping_build(self) -> Self {
        Self { blocks_build: true, ..self }
    }

    pub(crate) fn stopping_retirement(self) -> Self {
        Self { blocks_retirement: true, ..self }
    }

    pub(crate) fn stopping_in_place(self) -> Self {
        Self { blocks_in_place: true, ..self }
    }

    pub(crate) fn stopping_all(self) -> Self {
        self.stopping_build().stopping_retirement().stopping_in_place()
    }

    pub fn sentence(&self) -> String {
        match &self.address {
            Some(address) => format!("{}: {}", code(address), self.text),
            None => self.text.clone(),
        }
    }

    /// The title of the most serious thing that the risk blocks.
    pub fn blocking(&self) -> Option<&'static str> {
        let flags = [self.blocks_in_place, self.blocks_build, self.blocks_retirement];
        flags.into_iter().zip(Self::BLOCKING).find_map(|(is_set, title)| is_set.then_some(title))
    }
}
