//! The stable code of each problem that Twinform reports. `docs/messages.md` explains them to users.
//!
//! A code is named after the problem. Two problems get two codes if the user must do different things about them.
//! Scripts rely on the names, so a name that has been released does not change.

use std::fmt;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        /// Which problem a diagnostic is about.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
        }

        static NAMES: [&str; Code::ALL.len()] = [$($name,)*];
    };
}

codes! {
    // The files and folders that are given.
    UnreadableFile = "unreadable-file",
    FileTooLarge = "file-too-large",
    ModuleTooLarge = "module-too-large",
    InvalidEncoding = "invalid-encoding",
    NoConfiguration = "no-configuration",
    EmptyConfiguration = "empty-configuration",
    BinaryPlan = "binary-plan",
    ArchiveAsInput = "archive-as-input",
    StateOrPlanAsInput = "state-or-plan-as-input",
    CloudformationAsInput = "cloudformation-as-input",
    TerragruntAsInput = "terragrunt-as-input",
    CompanionFileAsInput = "companion-file-as-input",
    WebPageAsInput = "web-page-as-input",
    RichTextAsInput = "rich-text-as-input",
    GitLfsPointer = "git-lfs-pointer",
    UpperCaseFileName = "upper-case-file-name",
    ConflictingTofuFile = "conflicting-tofu-file",
    ShadowedTfFile = "shadowed-tf-file",
    UnlistedStack = "unlisted-stack",
    MissingSynthesizedStack = "missing-synthesized-stack",
    TooManyAssets = "too-many-assets",

    // Text that cannot be parsed.
    HclSyntax = "hcl-syntax",
    UnclosedString = "unclosed-string",
    UnclosedDelimiter = "unclosed-delimiter",
    LegacySyntax = "legacy-syntax",
    InvalidCharacter = "invalid-character",
    LoneCarriageReturn = "lone-carriage-return",
    HeredocLineEndings = "heredoc-line-endings",
    MarkdownFence = "markdown-fence",
    MergeConflict = "merge-conflict",
    ComputedLabel = "computed-label",
    DuplicateArgument = "duplicate-argument",
    DuplicateKey = "duplicate-key",
    ExpressionTooComplex = "expression-too-complex",
    NumberOutOfRange = "number-out-of-range",
    JsonSyntax = "json-syntax",
    ExpectedJsonObject = "expected-json-object",

    // The rules of the Terraform language for blocks.
    UnknownBlockType = "unknown-block-type",
    WrongLabelCount = "wrong-label-count",
    InvalidName = "invalid-name",
    DuplicateDeclaration = "duplicate-declaration",
    DuplicateBlock = "duplicate-block",
    ArgumentOutsideBlock = "argument-outside-block",
    UnknownArgument = "unknown-argument",
    MissingArgument = "missing-argument",
    ArgumentInsteadOfBlock = "argument-instead-of-block",
    BlockInsteadOfArgument = "block-instead-of-argument",
    MixedArgumentAndBlock = "mixed-argument-and-block",
    DynamicBlockNotAllowed = "dynamic-block-not-allowed",
    MalformedDynamicBlock = "malformed-dynamic-block",
    CountAndForEach = "count-and-for-each",
    ExpectedReferenceList = "expected-reference-list",
    NonConstantDefault = "non-constant-default",
    NothingToOverride = "nothing-to-override",
    DefaultConvertedTwice = "default-converted-twice",
    ProvisionerInRemovedBlock = "provisioner-in-removed-block",

    // What an expression refers to or calls.
    UndeclaredVariable = "undeclared-variable",
    UndeclaredLocal = "undeclared-local",
    UndeclaredResource = "undeclared-resource",
    UndeclaredModule = "undeclared-module",
    UndeclaredProviderAlias = "undeclared-provider-alias",
    InvalidProviderReference = "invalid-provider-reference",
    IncompleteReference = "incomplete-reference",
    UnknownBuiltInAttribute = "unknown-built-in-attribute",
    MissingCountOrForEach = "missing-count-or-for-each",
    MisplacedSelf = "misplaced-self",
    DestroyProvisionerReference = "destroy-provisioner-reference",
    MissingInstanceKey = "missing-instance-key",
    UnknownInstanceKey = "unknown-instance-key",
    UnexpectedIndex = "unexpected-index",
    UnknownFunction = "unknown-function",
    WrongArgumentCount = "wrong-argument-count",
    UndeclaredFunctionProvider = "undeclared-function-provider",

    // Variables, `count` and `for_each`.
    InvalidValue = "invalid-value",
    InvalidCount = "invalid-count",
    InvalidForEach = "invalid-for-each",
    SensitiveForEach = "sensitive-for-each",
    InstancesUnknownUntilApply = "instances-unknown-until-apply",
    InvalidVariableValue = "invalid-variable-value",
    FailedValidation = "failed-validation",
    ValueForUndeclaredVariable = "value-for-undeclared-variable",
    InvalidVariableFile = "invalid-variable-file",
    ExpressionInVariableFile = "expression-in-variable-file",
    TooManyInstances = "too-many-instances",
    EvaluationLimit = "evaluation-limit",

    // Calls of local modules.
    MissingModule = "missing-module",
    UnknownModuleSource = "unknown-module-source",
    ModuleCycle = "module-cycle",
    TooManyModules = "too-many-modules",
    UnknownModuleInput = "unknown-module-input",
    MissingModuleInput = "missing-module-input",
    UnknownModuleOutput = "unknown-module-output",

    // Schemas, bindings and releases.
    UnknownResourceType = "unknown-resource-type",
    UnknownAttribute = "unknown-attribute",
    ReadOnlyArgument = "read-only-argument",
    MissingSchema = "missing-schema",
    UncheckedProvider = "unchecked-provider",
    GuessedBlockOrAttribute = "guessed-block-or-attribute",
    NoPrebuiltPackage = "no-prebuilt-package",
    PrebuiltPackageDiffers = "prebuilt-package-differs",
    BindingsVersionMismatch = "bindings-version-mismatch",
    NonPortableFeature = "non-portable-feature",
    IncompatibleFeatures = "incompatible-features",
    RequiredVersionTooLow = "required-version-too-low",

    // The hints of `check`, which are named after their rules.
    LiteralSecret = "literal-secret",
    ProviderInModule = "provider-in-module",
    UnprotectedData = "unprotected-data",
    UnlockedState = "unlocked-state",

    // What the result cannot express, and the round trip.
    InexactDefault = "inexact-default",
    AmbiguousBackendSetting = "ambiguous-backend-setting",
    InvalidConstructName = "invalid-construct-name",
    EphemeralResourceInConstruct = "ephemeral-resource-in-construct",
    CycleInConstruct = "cycle-in-construct",
    StackBlockNeedsConstruct = "stack-block-needs-construct",
    OutputDependencyDropped = "output-dependency-dropped",
    HashedNameKept = "hashed-name-kept",
    RenamedModulePath = "renamed-module-path",
    RoundTripDiffers = "round-trip-differs",
    RoundTripUnreadable = "round-trip-unreadable",
    RoundTripNotChecked = "round-trip-not-checked",

    // The files that a project takes along.
    MissingFile = "missing-file",
    MissingFolder = "missing-folder",
    MissingAsset = "missing-asset",
    PrivateFileNotCopied = "private-file-not-copied",
    LinkedFileNotCopied = "linked-file-not-copied",
    GitFileNotCopied = "git-file-not-copied",
    FileMayBeNeeded = "file-may-be-needed",
    IncompleteFileSet = "incomplete-file-set",
    SettingsFileNotCopied = "settings-file-not-copied",
    UnmatchedInclude = "unmatched-include",
    SecretFileCopied = "secret-file-copied",
    OutsideFileCopied = "outside-file-copied",
    PathOutsideModule = "path-outside-module",
    ComputedSourceOutsideModule = "computed-source-outside-module",
    OutsideFileInJson = "outside-file-in-json",
    ConfigurationReadsItself = "configuration-reads-itself",
    StoredPathChanges = "stored-path-changes",
    TooManyFiles = "too-many-files",
    ChangedFileKept = "changed-file-kept",

    // The states that a project takes along.
    StateCopied = "state-copied",
    StateStaysInPlace = "state-stays-in-place",
    NoState = "no-state",
    StateLocked = "state-locked",
    StateBesideBackend = "state-beside-backend",
    ConflictingStates = "conflicting-states",
    UnclaimedState = "unclaimed-state",
    ComputedStatePath = "computed-state-path",
    RelativeRemoteStatePath = "relative-remote-state-path",
    StateNeedsSameFolder = "state-needs-same-folder",
    PartialModule = "partial-module",

    // TypeScript and Python that cannot be evaluated.
    ProgramSyntax = "program-syntax",
    CodeTooComplex = "code-too-complex",
    ProgramLimit = "program-limit",
    UnsupportedLanguage = "unsupported-language",
    UnsupportedFramework = "unsupported-framework",
    UnsupportedCode = "unsupported-code",
    AmbiguousEntryPoint = "ambiguous-entry-point",
    NoStack = "no-stack",
    MissingImport = "missing-import",
    UnlistedModuleClass = "unlisted-module-class",
    UndefinedName = "undefined-name",
    ProgramFailed = "program-failed",
    UnawaitedWork = "unawaited-work",
    InvalidData = "invalid-data",
    AmbiguousYamlValue = "ambiguous-yaml-value",
    CallNotRun = "call-not-run",
    ReadOutsideFolder = "read-outside-folder",
    UnorderedSet = "unordered-set",
    ReleaseDependentResult = "release-dependent-result",

    // Values that a program takes from outside.
    MissingEnvironmentVariable = "missing-environment-variable",
    MissingOutsideValue = "missing-outside-value",
    EnvironmentVariableMayBeRead = "environment-variable-may-be-read",
    SeveralMissingValues = "several-missing-values",
    InvalidEnvironmentFile = "invalid-environment-file",
    ValueBecameVariable = "value-became-variable",
    VariableNeedsValue = "variable-needs-value",
    DefaultRemoved = "default-removed",
    BackendCredentialRemoved = "backend-credential-removed",
    BackendConnectionString = "backend-connection-string",
    SecretInResult = "secret-in-result",
    SecretInAsset = "secret-in-asset",
    ExpressionInEnvironmentValue = "expression-in-environment-value",
    EnvironmentValueTransformed = "environment-value-transformed",

    // How a program uses the construct library.
    ConstructOutsideStack = "construct-outside-stack",
    InvalidConstructId = "invalid-construct-id",
    DuplicateConstructId = "duplicate-construct-id",
    InvalidConstructValue = "invalid-construct-value",
    ConstructAsValue = "construct-as-value",
    InvalidConstructReference = "invalid-construct-reference",
    ErrorAnnotation = "error-annotation",
    StackCycle = "stack-cycle",
    LateCrossStackReference = "late-cross-stack-reference",
    UnnamedCloudWorkspace = "unnamed-cloud-workspace",
    InvalidMove = "invalid-move",
    IteratorWithoutForEach = "iterator-without-for-each",
    DynamicBlockInList = "dynamic-block-in-list",
    UnescapedQuote = "unescaped-quote",
    TokenInspected = "token-inspected",
    TokenModified = "token-modified",
    TokenArithmetic = "token-arithmetic",
    NumberTokenAfterText = "number-token-after-text",
    LibraryQuirkKept = "library-quirk-kept",
    IgnoredProperty = "ignored-property",
    PropertyNotInSchema = "property-not-in-schema",
    GuessedFromCode = "guessed-from-code",
    GuessedModuleNames = "guessed-module-names",
    GuessedImport = "guessed-import",
    GuessedStackId = "guessed-stack-id",
    UnknownProviderVersion = "unknown-provider-version",
    UnpinnedProvider = "unpinned-provider",
    InvalidAsset = "invalid-asset",
    AssetMayDiffer = "asset-may-differ",
    AbsolutePathInResult = "absolute-path-in-result",
    ProjectPathBecameVariable = "project-path-became-variable",
    PathMadeRelative = "path-made-relative",

    // Graphs, and the states and plans that they are drawn from.
    DependencyCycle = "dependency-cycle",
    PossibleDependencyCycle = "possible-dependency-cycle",
    GraphTooLarge = "graph-too-large",
    PictureTooLarge = "picture-too-large",
    TooManyEdges = "too-many-edges",
    InvalidStateOrPlan = "invalid-state-or-plan",
    StateOrPlanMismatch = "state-or-plan-mismatch",
    FailedPlan = "failed-plan",
    PlanLacksEdges = "plan-lacks-edges",

    // Trees of units and components.
    UnknownTerragruntPath = "unknown-terragrunt-path",
    InvalidTerragruntPath = "invalid-terragrunt-path",
    NestedInclude = "nested-include",
    MissingUnit = "missing-unit",
    MissingUnitSource = "missing-unit-source",
    StacksNestedTooDeeply = "stacks-nested-too-deeply",
    DependencyMayBeDisabled = "dependency-may-be-disabled",
    UnusedUnitTemplate = "unused-unit-template",
    LinkCycle = "link-cycle",
    TooManyFolders = "too-many-folders",
    UndeclaredStackReference = "undeclared-stack-reference",

    // The inputs and options of a migration.
    EmptyBlue = "empty-blue",
    InvalidBlueAddress = "invalid-blue-address",
    StateLacksResource = "state-lacks-resource",
    ConfigurationLacksResource = "configuration-lacks-resource",
    ExpectedState = "expected-state",
    ExpectedPlan = "expected-plan",
    TooManyDependencies = "too-many-dependencies",
    InvalidTemplate = "invalid-template",
    TemplateTooComplex = "template-too-complex",
    TemplateTransform = "template-transform",
    InvalidStackListing = "invalid-stack-listing",
    InvalidVerdictFile = "invalid-verdict-file",
    VerdictForUnknownResource = "verdict-for-unknown-resource",
    VerdictNotAllowed = "verdict-not-allowed",
    VerdictOverruled = "verdict-overruled",
    UnusedAttachment = "unused-attachment",
    InvalidTrafficSteps = "invalid-traffic-steps",
    InvalidSuffix = "invalid-suffix",
    InvalidWorkspaceName = "invalid-workspace-name",
    InvalidDays = "invalid-days",
    InvalidPriceTable = "invalid-price-table",
    InvalidEstimate = "invalid-estimate",
    AmbiguousEstimate = "ambiguous-estimate",
    CurrencyMismatch = "currency-mismatch",
    InvalidMigrationPlan = "invalid-migration-plan",
    UnknownRun = "unknown-run",

    // A broken invariant.
    Internal = "internal-error",
}

impl Code {
    pub fn name(self) -> &'static str {
        NAMES.get(self as usize).copied().unwrap_or_default()
    }
}

// Deriving the traits below would add code for each variant to the page's download.

impl fmt::Debug for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// JSON gets the name. Postcard gets the position, which is not stable, so only messages within one build may hold it.
impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.name().serialize(serializer)
        } else {
            (*self as usize).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let code = if deserializer.is_human_readable() {
            let name = String::deserialize(deserializer)?;
            Self::ALL.iter().find(|code| code.name() == name)
        } else {
            Self::ALL.get(usize::deserialize(deserializer)?)
        };
        code.copied().ok_or_else(|| D::Error::custom("unknown code"))
    }
}
