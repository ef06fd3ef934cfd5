//! A provider's entry in `required_providers`: the source and the version that its bindings were made for.

use super::interop::{object, under};
use crate::cdk::Library;
use crate::cdk::releases::{ALL_RELEASES, Prebuilt, ProviderVersions};
use crate::config::{Constraint, ProviderSource};
use crate::hcl;
use crate::schema::BUNDLED;
use crate::source::{Code, Diagnostic, path};
use crate::synth::machine::{Bindings, Machine, Node, Outcome, Result, Value};
use crate::synth::manifest::{read_json, read_text, text_at};
use crate::synth::packages::Package;
use crate::synth::project::Dependency;
use crate::synth::remedy::JSON_ROUTE;

/// The work of one search of the table of releases.
const TABLE_WORK: usize = 2_000;

/// The provider of this name in `cdktf.json`.
pub fn stated<'a>(m: &Machine<'a>, name: &str) -> Option<&'a Dependency> {
    let normalized = |name: &str| name.replace(['-', '_'], "");
    m.context.project.providers.iter().find(|provider| normalized(&provider.name) == normalized(name))
}

/// The part of a stack that requires a provider.
pub fn entry<'a>(m: &Machine<'a>, name: &'a str, source: Value<'a>, version: Value<'a>) -> Value<'a> {
    under(m, &["required_providers", name], object(m, [("source", source), ("version", version)]))
}

/// The key of the setting in which a stack records that it has a construct for the provider.
pub fn construct_key<'a>(m: &Machine<'a>, provider: &str) -> &'a str {
    m.keep(format!("<provider {provider}>"))
}

/// The requirement for a resource whose stack has no provider construct, as in a snippet. Without it, Terraform would
/// use the newest provider from HashiCorp.
pub fn implied<'a>(m: &Machine<'a>, resource: &'a Node<'a>, type_name: &'a str) -> Outcome<'a> {
    let untyped = || Some(Bindings { provider: &stated(m, type_name.split('_').next()?)?.name, library: None });
    let bindings = resource.binding().map(|binding| binding.bindings).or_else(untyped);
    let Some(bindings) = bindings.filter(|_| type_name != "terraform_data") else { return Ok(Value::Undefined) };
    let has_construct = resource.stack(m)?.settings.get(construct_key(m, bindings.provider)).is_some();
    if has_construct || !resource.settings.field("provider").is_nullish() {
        return Ok(Value::Undefined);
    }
    let (source, version) = (bindings.source(m), bindings.version(m, resource)?);
    let says_nothing = version.is_none() && ProviderSource::parse(source) == ProviderSource::parse(bindings.provider);
    Ok(if says_nothing { Value::Undefined } else { entry(m, bindings.provider, source.into(), version.into()) })
}

impl<'a> Bindings<'a> {
    pub fn source(self, m: &Machine<'a>) -> &'a str {
        let known = self.remembered(m, "source", || {
            let of_package = self.library.and_then(|library| {
                let table = Prebuilt::of(library, self.provider);
                let known = self.made_from(m).map(|versions| versions.source).or(table.source);
                let Some((installed, _)) = self.package(m).and_then(|package| package.provider.as_ref()) else {
                    return known.map(str::to_owned);
                };
                // The table spells the source as the package's classes do.
                let installed = ProviderSource::parse(installed);
                let spelled = known.filter(|known| ProviderSource::parse(known) == installed);
                Some(spelled.unwrap_or(installed.as_str()).to_owned())
            });
            let likely = || {
                let given = m.context.schemas.providers().map(|provider| provider.source.as_str());
                let with_schema = given.chain(BUNDLED).find(|source| path::file_name(source) == self.provider);
                with_schema.or_else(|| Prebuilt::of(Library::Cdktn, self.provider).source)
            };
            of_package.or_else(|| {
                let source = stated(m, self.provider).map(|provider| provider.source.as_str()).or_else(likely);
                source.map(str::to_owned)
            })
        });
        known.unwrap_or_else(|| m.keep(format!("hashicorp/{}", self.provider)))
    }

    /// The version that the bindings pin, or a constraint that admits it, as far as the project's own files tell.
    pub fn stated_version(self, m: &Machine<'a>) -> Option<&'a str> {
        self.remembered(m, "version", || {
            if self.library.is_some() {
                let installed = self.package(m)?.provider.as_ref().map(|(_, version)| version.to_string());
                return installed.or_else(|| Some(self.made_from(m)?.to_string()));
            }
            let versions = read_json(m.context.workspace, &path::join(&m.context.project.bindings, "versions.json"));
            let (versions, source) = (versions.unwrap_or_default(), ProviderSource::parse(self.source(m)));
            let pinned = versions.as_object().into_iter().flatten().find(|(of, _)| ProviderSource::parse(of) == source);
            pinned
                .and_then(|(_, it)| it.as_str().map(str::to_owned))
                .or_else(|| stated(m, self.provider)?.version.clone())
        })
    }

    /// The provider's version for the stack of `node`. In a project, it is an error if the version cannot be known.
    pub fn version(self, m: &Machine<'a>, node: &'a Node<'a>) -> Result<'a, Option<&'a str>> {
        let (stack, stated) = (node.stack(m)?, self.stated_version(m));
        if stated.is_some_and(|version| !Constraint::parse(version).is_open()) {
            return Ok(stated);
        }
        let app = stack.outwards().last().unwrap_or(stack);
        let folder = path::join(&m.locate(app.settings.field("outdir"))?, &format!("stacks/{}", stack.id));
        let version = self.remembered(m, &folder, || self.last_used(m, &folder)).or(stated);
        // An override that sets the version, or removes it, leaves nothing to ask.
        let overridden = ["terraform", "required_providers", self.provider, "version"]
            .into_iter()
            .try_fold(stack.overrides.into(), |value: Value<'a>, key| value.as_table()?.get(key));
        if version.is_none() && overridden.is_none() {
            m.report(self.without_version(m, node));
        }
        Ok(version)
    }

    /// What Terraform locked or the library wrote in the stack's folder, or else what `cdktf.json` asks for.
    fn last_used(self, m: &Machine<'a>, folder: &str) -> Option<String> {
        let source = ProviderSource::parse(self.source(m));
        let read = |folder: &str, name: &str| {
            let text = read_text(m.context.workspace, &path::join(folder, name))?;
            m.spend(text.len() / 4).ok().map(|()| text)
        };
        let locked = [folder, &m.context.project.folder].into_iter().filter_map(|folder| {
            let lock = hcl::read(Default::default(), &read(folder, ".terraform.lock.hcl")?, &mut Vec::new());
            Some(lock.body.locked_versions().get(&source)?.to_string())
        });
        let synthesized = std::iter::once_with(|| {
            let stack: serde_json::Value = serde_json::from_str(&read(folder, "cdk.tf.json")?).ok()?;
            let entry = stack.pointer("/terraform/required_providers")?.get(self.provider)?;
            let is_same = ProviderSource::parse(text_at(entry, "/source").unwrap_or(self.provider)) == source;
            text_at(entry, "/version").filter(|_| is_same).map(str::to_owned)
        });
        let asked = stated(m, self.provider).and_then(|provider| provider.version.clone());
        // A version that is older than the project now allows is left over from before an upgrade.
        let oldest = match self.library.zip(self.package(m)) {
            Some((library, package)) => Prebuilt::of(library, self.provider)
                .of_release(*package.releases.start())
                .map(|versions| versions.lowest),
            None => asked.as_deref().and_then(|version| Constraint::parse(version).lowest()),
        };
        locked.chain(synthesized.flatten()).chain(asked).find(|version| {
            let constraint = Constraint::parse(version);
            let is_current = |oldest| constraint.admits(oldest) || constraint.lowest() >= Some(oldest);
            !constraint.is_open() && oldest.is_none_or(is_current)
        })
    }

    fn without_version(self, m: &Machine<'a>, node: &Node<'a>) -> Diagnostic {
        let (source, package) = (self.source(m), self.package(m));
        let message = format!("The project's files do not say which version of {source} its bindings are for.");
        let has_project = !m.context.project.is_snippet || package.is_some();
        match self.library {
            _ if !has_project => Diagnostic::notice(
                Code::UnpinnedProvider,
                node.span,
                format!("This code is not in a project, so {source} has no version constraint."),
                "If it is deployed, give the project's folder, or pin the version that you run.",
            ),
            Some(library) => {
                let name = if m.is_python() {
                    library.python_package(self.provider)
                } else {
                    library.npm_package(self.provider)
                };
                let step = match package.map(|package| &package.releases) {
                    Some(releases) if releases.start() == releases.end() => {
                        format!("Twinform does not know {name} {}. Install the project's packages", releases.start())
                    }
                    Some(releases) if *releases != ALL_RELEASES => {
                        format!(
                            "The version range for {name} is too wide to tell. Add the lock file, or name the release that you use"
                        )
                    }
                    _ => format!("Add the manifest or the lock file that names your release of {name}"),
                };
                let remedy =
                    format!("{step}, or add \"{source}@VERSION\" to terraformProviders in cdktf.json. {JSON_ROUTE}");
                Diagnostic::error(Code::UnknownProviderVersion, node.span, message, remedy)
            }
            None if stated(m, self.provider).is_some() => Diagnostic::notice(
                Code::UnpinnedProvider,
                node.span,
                format!("cdktf.json allows any version of {source}, and so does the result."),
                "Pin the version that you run.",
            ),
            None => {
                let remedy = format!("Add \"{source}@VERSION\" to terraformProviders in cdktf.json. {JSON_ROUTE}");
                Diagnostic::error(Code::UnknownProviderVersion, node.span, message, remedy)
            }
        }
    }

    fn package(self, m: &Machine<'a>) -> Option<&'a Package> {
        m.context.project.packages(m.context.workspace).get(&self.library?.npm_package(self.provider))
    }

    fn made_from(self, m: &Machine<'a>) -> Option<ProviderVersions> {
        Prebuilt::of(self.library?, self.provider).made_from(&self.package(m)?.releases)
    }

    /// Caches an answer, because every resource asks the same questions.
    fn remembered(self, m: &Machine<'a>, question: &str, answer: impl FnOnce() -> Option<String>) -> Option<&'a str> {
        let key = format!("bindings {:?} {} {question}", self.library, self.provider);
        let remembered = m.singleton(&key, || {
            m.work.update(|work| work.saturating_add(TABLE_WORK));
            answer().map(|text| m.keep(text)).into()
        });
        remembered.as_text()
    }
}

/// The source of the schema to use. `google-beta` has the resources of `google` with more arguments, so it falls back
/// to that.
pub fn schema_source<'a>(m: &Machine<'a>, bindings: Bindings<'a>) -> ProviderSource {
    let source = ProviderSource::parse(bindings.source(m));
    let has_own = source.name() != "google-beta" || m.context.schemas.provider(&source).is_some();
    if has_own { source } else { ProviderSource::parse("google") }
}

/// Whether the project's version of a provider may have arguments that the schema at hand lacks. Within a major
/// version, a provider only gains them.
pub fn may_have_more<'a>(m: &Machine<'a>, bindings: Bindings<'a>) -> bool {
    let own = bindings.stated_version(m).and_then(|version| Constraint::parse(version).lowest());
    let at_hand = m.context.schemas.provider(&schema_source(m, bindings)).and_then(|provider| provider.version);
    own.zip(at_hand).is_some_and(|(own, at_hand)| own.major() != at_hand.major() || own > at_hand)
}
