//! `TerraformProvider`, and the source and version that a provider's bindings were made for.

use super::construct::{self, Kind};
use super::element::{self, under};
use super::merge::{merged, snake_keys};
use super::resource::TYPE;
use super::token::Meaning;
use super::{Binding, Found, Node, arguments, attribute, object, options, property, received};
use crate::config::{ProviderSource, Version};
use crate::schema::{self, BUNDLED, Origin};
use crate::source::{Diagnostic, Severity, path};
use crate::synth::machine::{Call, Class, Machine, Native, Outcome, Result, Value};
use crate::synth::project::{Dependency, package_version, read_json, text_at};

const SOURCE: &str = "terraformProviderSource";
const VERSION: &str = "<version>";

/// The prebuilt providers without a bundled schema that are not in HashiCorp's namespace.
const OTHER_SOURCES: [&str; 15] = [
    "cloudflare/cloudflare",
    "databricks/databricks",
    "DataDog/datadog",
    "digitalocean/digitalocean",
    "gitlabhq/gitlab",
    "integrations/github",
    "ionos-cloud/ionoscloud",
    "launchdarkly/launchdarkly",
    "mongodb/mongodbatlas",
    "newrelic/newrelic",
    "okta/okta",
    "opentelekomcloud/opentelekomcloud",
    "PagerDuty/pagerduty",
    "cyrilgdn/postgresql",
    "snowflakedb/snowflake",
];

pub fn class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    construct::subclass(m, "TerraformProvider", element::class(m), begin, member)
}

pub fn begin<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let node = construct::begin(m, call, Kind::Provider)?;
    let options = options(m, call, 2)?;
    let (name, source, version) = match node.binding() {
        Some(binding) => {
            (binding.provider, m.text(source(m, binding.provider)), version(m, binding).map(|it| m.keep(it)).into())
        }
        None => {
            let made_for = options.field("terraformGeneratorMetadata");
            let version = property(m, made_for, "providerVersion")?.given().unwrap_or(property(
                m,
                made_for,
                "providerVersionConstraint",
            )?);
            (m.plain_text(options.field(TYPE))?, options.field(SOURCE), version)
        }
    };
    let alias = options.remove("alias").filter(|_| node.binding().is_some());
    for (setting, value) in [(TYPE, name.into()), (SOURCE, source), (VERSION, version), ("alias", alias.into())] {
        node.settings.set(setting, value);
    }
    arguments::set_all(m, node, options).map(|()| Value::Undefined)
}

/// A provider's getters give what was set.
fn member<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let (Some(node), name) = (this.as_node(), super::name(m, spelled)) else { return Ok(None) };
    match name {
        "functions" => Ok(Some(m.host("ProviderFunctions", function, [("<provider>", node.settings.field(TYPE))]))),
        _ if element::is_reserved(m, this, spelled)? => Ok(None),
        _ if arguments::takes(m, node, name) => received(m, node.inputs.field(name)).map(Some),
        _ => attribute::member(m, this, node.binding().map(|binding| binding.fields), name),
    }
}

fn function<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let run: Native = |m, call| {
        let name =
            format!("provider::{}::{}", m.to_text(call.this.field("<provider>"))?, arguments::derived_name(call.name));
        Ok(Meaning::Call(m.keep(name), m.items(received(m, m.list(call.from(0)))?)?).token(m))
    };
    Ok(attribute::may_be_generated(spelled).then(|| m.native(super::name(m, spelled), this, run)))
}

fn alias<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Result<'a, Option<&'a str>> {
    m.member(node.object, "alias")?.given().map(|alias| m.plain_text(alias)).transpose()
}

/// `aws` or `aws.west`
pub fn address<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Result<'a, &'a str> {
    Ok(alias(m, node)?.map_or(node.setting(TYPE), |alias| m.keep(format!("{}.{alias}", node.setting(TYPE)))))
}

pub fn fragment<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    let arguments = snake_keys(m, arguments::with_dynamic_blocks(m, element::attributes(m, node)?)?)?;
    let block =
        merged(m, [arguments, node.overrides.into(), object(m, alias(m, node)?.map(|alias| ("alias", alias.into())))])?;
    let requirement = object(m, [("source", node.settings.field(SOURCE)), ("version", node.settings.field(VERSION))]);
    let name = node.setting(TYPE);
    warn_without_version(m, node);
    Ok(object(
        m,
        [
            ("terraform", under(m, &["required_providers", name], requirement)),
            ("provider", under(m, &[name], m.list([block.into()]))),
        ],
    ))
}

/// An override that sets the version, or removes it, leaves nothing to ask.
fn warn_without_version<'a>(m: &Machine<'a>, node: &'a Node<'a>) {
    let stack = std::iter::successors(Some(node), |node| node.scope).find(|node| node.kind == Kind::Stack);
    let overridden = ["terraform", "required_providers", node.setting(TYPE), "version"]
        .into_iter()
        .try_fold(stack.map(|stack| stack.overrides).into(), |value: Value<'a>, key| value.as_table()?.get(key));
    if node.binding().is_some() && node.settings.field(VERSION).given().is_none() && overridden.is_none() {
        let message =
            format!("The project's files do not say which version of {} its bindings are for.", node.setting(SOURCE));
        let severity = if m.setting.project.is_loose { Severity::Notice } else { Severity::Warning };
        let remedy = "Check the source in required_providers, and pin the version that you run.";
        m.say(Diagnostic::new(severity, node.span, message, remedy));
    }
}

pub fn stated<'a>(m: &Machine<'a>, name: &str) -> Option<&'a Dependency> {
    m.setting
        .project
        .providers
        .iter()
        .find(|provider| provider.name.replace(['-', '_'], "") == name.replace(['-', '_'], ""))
}

pub fn source(m: &Machine<'_>, name: &str) -> String {
    let given = m.setting.schemas.providers().map(|provider| provider.source.as_str());
    let known = given.chain(BUNDLED).chain(OTHER_SOURCES).find(|source| path::file_name(source) == name);
    stated(m, name)
        .map(|provider| provider.source.as_str())
        .or(known)
        .map_or_else(|| format!("hashicorp/{name}"), str::to_owned)
}

/// The version that the bindings pin, from what is installed. Or else the constraint that they were made from.
fn version(m: &Machine<'_>, binding: &Binding<'_>) -> Option<String> {
    let (project, name) = (m.setting.project, binding.provider);
    let read = |folder: &str, file: &str| read_json(m.setting.workspace, &path::join(folder, file)).unwrap_or_default();
    let source = ProviderSource::parse(&source(m, name));
    if binding.is_prebuilt {
        let library = m.library.library();
        let package = library.npm_package(&name.replace('-', ""));
        let installed = read(&project.folder, &format!("node_modules/{package}/package.json"));
        let listed = if m.is_python() { library.python_package(name) } else { package };
        let wanted = package_version(m.setting.workspace, &project.folder, &listed, "");
        let is_wanted = |edition: &&schema::Edition| matches!(&edition.origin, Origin::Package { library: of, version } if of == library.name() && Version::parse(version) == wanted);
        let edition = m.setting.schemas.provider(&source).and_then(|provider| provider.editions.iter().find(is_wanted));
        let pinned = text_at(&installed, &format!("/{}/provider/version", library.name())).and_then(Version::parse);
        pinned.or(edition.and_then(|edition| edition.provider.version)).map(|version| version.to_string())
    } else {
        let versions = read(&project.bindings, "versions.json");
        let pinned = versions.as_object().into_iter().flatten().find(|(of, _)| ProviderSource::parse(of) == source);
        pinned.and_then(|(_, version)| version.as_str().map(str::to_owned)).or_else(|| stated(m, name)?.version.clone())
    }
}
