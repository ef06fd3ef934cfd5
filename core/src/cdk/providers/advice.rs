//! What the user should know about the bindings that were chosen.

use indexmap::IndexSet;

use super::{BoundProvider, Providers};
use crate::cdk::Bindings;
use crate::schema::GIVE_SCHEMA;
use crate::source::{Code, Diagnostic};

/// How many gaps a warning names.
const NAMED_GAPS: usize = 4;

impl Providers<'_> {
    /// At most one diagnostic for each provider.
    pub fn advice(&self) -> impl Iterator<Item = Diagnostic> {
        self.bound.values().filter_map(|provider| {
            self.without_package(provider).or_else(|| self.lacking(provider)).or_else(|| not_admitted(provider))
        })
    }

    fn without_package(&self, provider: &BoundProvider<'_>) -> Option<Diagnostic> {
        let (library, requirement) = (self.library.name(), provider.requirement);
        (self.wanted == Some(Bindings::Prebuilt) && provider.bindings == Bindings::Generated).then(|| {
            Diagnostic::warning(
                Code::NoPrebuiltPackage,
                requirement.span,
                format!("No prebuilt package is known for {}, so its bindings are generated.", requirement.source),
                format!("Run \"{library} get\" before you run the code."),
            )
        })
    }

    fn lacking(&self, provider: &BoundProvider<'_>) -> Option<Diagnostic> {
        let (first, package_version, version) = (provider.gaps.first()?, provider.package_version?, provider.version?);
        let subjects: IndexSet<&str> = provider.gaps.iter().map(|gap| gap.subject.as_str()).collect();
        let mut list = subjects.iter().copied().take(NAMED_GAPS).collect::<Vec<_>>().join(", ");
        if subjects.len() > NAMED_GAPS {
            list += &format!(" and {} more", subjects.len() - NAMED_GAPS);
        }
        let package = self.library.npm_package(provider.requirement.source.name());
        Some(Diagnostic::warning(
            Code::PrebuiltPackageDiffers,
            first.span,
            format!(
                "{package} {package_version} is made from provider version {version}, which lacks or differs in {list}."
            ),
            format!(
                "Those parts are carried over without types, and version {version} is not pinned. \
                 Generated bindings may fit better."
            ),
        ))
    }
}

fn not_admitted(provider: &BoundProvider<'_>) -> Option<Diagnostic> {
    let (requirement, version) = (provider.requirement, provider.version.filter(|_| !provider.is_admitted())?);
    let reason = match requirement.locked {
        Some(locked) if requirement.constraint.admits(version) => format!("the lock file names {locked}"),
        _ => format!("the configuration asks for \"{}\"", requirement.constraint),
    };
    Some(Diagnostic::notice(
        Code::BindingsVersionMismatch,
        requirement.span,
        format!("The classes for {} are for version {version}, but {reason}.", requirement.source),
        format!("The result still uses your version. To generate classes for it, {GIVE_SCHEMA}."),
    ))
}
