//! The packages of provider bindings, prebuilt or generated. Their code is never read. Their contents come from a
//! schema, or else from the generator's naming rules.

use super::construct::make;
use super::interop::{argument, object, options};
use super::requirement::{self, schema_source};
use super::{address, module, naming, provider, resource};
use crate::cdk::Library;
use crate::config::{Mode, ProviderSource};
use crate::schema::naming::{camel_case, is_reserved_class, pascal_case};
use crate::schema::{self, BUNDLED, GIVE_SCHEMA, Origin, Provider};
use crate::source::{Code, path};
use crate::synth::machine::{
    Binding, Bindings, Builtin, Call, Class, Found, Machine, Module, Native, Outcome, Result, Unwind, Value,
    typescript_name,
};

/// Identifies a module of bindings. The module's name encodes this: `generated/aws/s3-bucket`, or `cdktf/aws/s3-bucket`
/// for a prebuilt one.
#[derive(Clone, Copy)]
struct Place<'a> {
    library: Option<Library>,
    provider: &'a str,
    /// Empty for a provider's top module.
    folder: &'a str,
}

/// `@cdktf/provider-aws/lib/s3-bucket` or `cdktf_cdktf_provider_aws`
pub fn prebuilt<'a>(m: &Machine<'a>, name: &str) -> Option<Value<'a>> {
    let (library, provider, rest) = prebuilt_provider(name)?;
    Some(Place { library: Some(library), provider: local_name(m, provider), folder: m.keep(folder_of(rest)) }.module(m))
}

fn prebuilt_provider(import: &str) -> Option<(Library, &str, &str)> {
    let prefixes = ["@cdktf/provider-", "@cdktn/provider-", "cdktf_cdktf_provider_", "cdktn_provider_"];
    let rest = prefixes.into_iter().find_map(|prefix| import.strip_prefix(prefix))?;
    let (provider, rest) = rest.split_once(['/', '.']).unwrap_or((rest, ""));
    let is_archived = import.trim_start_matches('@').starts_with(Library::Cdktf.name());
    Some((if is_archived { Library::Cdktf } else { Library::Cdktn }, provider, rest))
}

fn folder_of(rest: &str) -> &str {
    path::parts(rest)
        .map(|part| part.trim_end_matches(".js"))
        .find(|part| !matches!(*part, "lib" | "index"))
        .unwrap_or_default()
}

fn local_name<'a>(m: &Machine<'a>, spelled: &str) -> &'a str {
    let usual = if spelled == "googlebeta" { "google-beta".to_owned() } else { spelled.replace('_', "-") };
    requirement::stated(m, spelled).map_or_else(|| m.keep(usual), |provider| &provider.name)
}

/// The generated bindings at a workspace path. `exists` says that there is a file of code.
pub fn generated<'a>(m: &Machine<'a>, place: &str, exists: bool) -> Option<Value<'a>> {
    let root = &m.context.project.bindings;
    if m.is_python() {
        let is_root = place == root || !exists && path::file_name(place) == path::file_name(root);
        let stated = path::below(place, root)
            .filter(|name| requirement::stated(m, name).is_some() || module::is_stated(m, name));
        return if is_root {
            Some(m.built_in_module("imports", in_python_root))
        } else {
            stated.map(|name| in_root(m, name))
        };
    }
    let rest = path::below(place, root).or_else(|| Some(place.split_once(".gen/")?.1))?;
    match rest.split_once('/')? {
        ("providers", rest) => {
            let (provider, rest) = rest.split_once('/').unwrap_or((rest, ""));
            Some(Place { library: None, provider: m.keep(provider), folder: m.keep(folder_of(rest)) }.module(m))
        }
        // If the file of a module's class exists, it is evaluated. It is small, and it has the real names of the
        // inputs.
        ("modules", rest) if !exists => Some(module::package(m, rest)),
        _ => None,
    }
}

fn in_python_root<'a>(m: &Machine<'a>, _: Value<'a>, name: &'a str) -> Found<'a> {
    Ok((!name.starts_with("__")).then(|| in_root(m, name)))
}

fn in_root<'a>(m: &Machine<'a>, name: &str) -> Value<'a> {
    if requirement::stated(m, name).is_none() && module::is_stated(m, name) {
        return module::package(m, name);
    }
    Place { library: None, provider: local_name(m, name), folder: "" }.module(m)
}

/// Requests all the schemas for a file at once, because each request restarts the evaluation.
pub fn request_schemas<'a>(m: &Machine<'a>, imports: &[String]) -> Result<'a, ()> {
    let bindings = |import: &String| {
        let generated =
            || import.split_once("providers/").or(import.split_once("imports."))?.1.split(['/', '.']).next();
        let prebuilt = prebuilt_provider(import);
        let provider = local_name(m, prebuilt.map(|(_, provider, _)| provider).or_else(generated)?);
        Some(Bindings { provider, library: prebuilt.map(|(library, ..)| library) })
    };
    let source = |bindings| m.spend(1).map(|()| schema_source(m, bindings));
    request(m, imports.iter().filter_map(bindings).map(source).collect::<Result<Vec<_>>>()?)
}

fn request<'a>(m: &Machine<'a>, sources: impl IntoIterator<Item = ProviderSource>) -> Result<'a, ()> {
    let sources: Vec<ProviderSource> =
        sources.into_iter().filter(|source| m.context.schemas.provider(source).is_none()).collect();
    let bundled = BUNDLED.into_iter().filter(|bundled| sources.iter().any(|source| source.as_str() == *bundled));
    let names: Vec<&str> = bundled.map(path::file_name).filter(|name| !m.context.requested.contains(name)).collect();
    if names.is_empty() { Ok(()) } else { Err(Unwind::NeedsSchemas(names.into())) }
}

/// Whether a name is likely to come from a module that was imported with `*`.
pub fn may_have<'a>(m: &Machine<'a>, module: &'a Module<'a>, name: &str) -> bool {
    Place::of(module).is_none_or(|place| match place.folder {
        "" => place.find(m, name).is_ok_and(|found| found.is_some()),
        folder => name.to_lowercase().contains(&camel_case(folder).to_lowercase()),
    })
}

/// The class of this name among a bundled provider's, for a snippet without imports.
pub fn guess<'a>(m: &Machine<'a>, provider: &'a str, name: &'a str) -> Found<'a> {
    let place = Place { library: None, provider, folder: "" };
    place.find(m, name)?.map(|_| place.class(m, name)).transpose()
}

impl<'a> Place<'a> {
    fn module(self, m: &Machine<'a>) -> Value<'a> {
        let origin = self.library.map_or("generated", Library::name);
        m.built_in_module(&format!("{origin}/{}/{}", self.provider, self.folder), |m, this, name| {
            let Value::Module(module) = this else { return Ok(None) };
            let Some(place) = Self::of(module).filter(|_| !name.starts_with("__") && name != "then") else {
                return Ok(None);
            };
            let is_class = name.starts_with(char::is_uppercase);
            m.library
                .has_flat_imports
                .update(|is_flat| is_flat || place.folder.is_empty() && name.ends_with("Provider"));
            Ok(Some(if is_class { place.class(m, name)? } else { Self { folder: name, ..place }.module(m) }))
        })
    }

    fn of(module: &'a Module<'a>) -> Option<Self> {
        let (origin, rest) = module.name.split_once('/').filter(|_| module.is_built_in())?;
        let library = [Library::Cdktn, Library::Cdktf].into_iter().find(|library| library.name() == origin);
        let (provider, folder) = rest.split_once('/').filter(|_| library.is_some() || origin == "generated")?;
        Some(Self { library, provider, folder })
    }

    fn bindings(self) -> Bindings<'a> {
        Bindings { provider: self.provider, library: self.library }
    }

    /// The editions of the provider's classes, with the one that the program most likely has first.
    fn editions(self, m: &Machine<'a>) -> Result<'a, Vec<&'a Provider>> {
        let source = schema_source(m, self.bindings());
        request(m, [source.clone()])?;
        let Some(provider) = m.context.schemas.provider(&source) else { return Ok(Vec::new()) };
        let likeliest = provider.editions.iter().filter(|edition| match &edition.origin {
            Origin::Package { library, .. } => self.library.is_some_and(|own| own.name() == library),
            Origin::CdktfGenerator => self.library.is_none() && m.library.library() == Library::Cdktf,
        });
        Ok(likeliest.map(|edition| &edition.provider).chain(provider.with_editions()).collect())
    }

    /// Which classes have an `A` at their end depends on the provider's version, so a type's own folder decides first.
    fn find(self, m: &Machine<'a>, class: &str) -> Result<'a, Option<(Option<Mode>, &'a str, &'a schema::Binding)>> {
        let editions = self.editions(m)?;
        let (mode, derived) = self.derive(class);
        let by_type = |name: &str| {
            editions.iter().find_map(|provider| match mode {
                Some(mode) => provider.resources.get(mode, name).map(|(name, it)| (Some(mode), name, it)),
                None => Some((None, self.provider, &provider.configuration)),
            })
        };
        let by_class = || {
            editions.iter().find_map(|provider| match provider.resources.with_class(class) {
                Some((mode, name, binding)) => Some((Some(mode), name, binding)),
                None => {
                    (provider.configuration.class == class).then_some((None, self.provider, &provider.configuration))
                }
            })
        };
        let without_suffix = || by_type(&self.derive(class.strip_suffix('A')?).1);
        Ok(by_type(&derived).or_else(by_class).or_else(without_suffix))
    }

    /// The type that the generator would give this class.
    fn derive(self, class: &str) -> (Option<Mode>, String) {
        let is_named = |name: &str| pascal_case(name).eq_ignore_ascii_case(class);
        if is_named(&format!("{}_provider", self.provider)) {
            return (None, self.provider.to_owned());
        }
        // A folder keeps the breaks around digits, which a class's name loses.
        let is_own_folder = self.folder.contains('-') && is_named(self.folder);
        let name = if is_own_folder { self.folder.replace('-', "_") } else { naming::derived_name(class) };
        let prefix = format!("{}_", self.provider.trim_end_matches("-beta").replace('-', "_"));
        let of_mode = |mode: Mode| {
            Some((mode, name.strip_prefix(&format!("{}_", mode.keyword())).filter(|rest| rest.starts_with(&prefix))?))
        };
        let plain =
            name.strip_suffix("_resource").filter(|stem| is_reserved_class(stem) || *stem == "index").unwrap_or(&name);
        match of_mode(Mode::Data).or(of_mode(Mode::Ephemeral)) {
            Some((mode, name)) => (Some(mode), name.to_owned()),
            None if self.provider.ends_with("-beta") => (Some(Mode::Managed), name),
            None => (Some(Mode::Managed), format!("{prefix}{plain}")),
        }
    }

    fn class(self, m: &Machine<'a>, name: &'a str) -> Outcome<'a> {
        let key = format!("binding {:?} {} {name}", self.library, self.provider);
        if let Some(class) = m.find_singleton(&key) {
            return Ok(class);
        }
        m.spend(2_000)?;
        let (mode, type_name, fields) = match self.find(m, name)? {
            Some((mode, type_name, binding)) => (mode, type_name, Some(&binding.fields)),
            None => {
                let (mode, type_name) = self.derive(name);
                (mode, m.keep(type_name), None)
            }
        };
        let binding = Binding { bindings: self.bindings(), type_name, mode, fields };
        Ok(m.singleton(&key, || class(m, name, binding).into()))
    }
}

/// The class of a binding. In Python the name may be that of a struct, which is known only when it is called.
pub fn class<'a>(m: &Machine<'a>, name: &'a str, binding: Binding<'a>) -> &'a Class<'a> {
    let make: Native = |m, call| {
        let is_construct = [Some(call.at(0)), call.keyword("scope"), call.keyword("scope_")]
            .into_iter()
            .flatten()
            .any(|argument| argument.as_node().is_some());
        call.other_keywords();
        let passed = Call::new(call.from(0), call.keywords.clone());
        match call.this.as_class() {
            Some(class) if is_construct || !call.positional.is_empty() => m.construct(class, passed),
            _ => options(m, &passed, 0).map(Value::from),
        }
    };
    let base = binding.mode.map_or_else(|| provider::class(m), |mode| resource::class(m, mode));
    let builtin = Builtin {
        make: m.is_python().then_some(make),
        initialize: Some(initialize),
        statics: Some(statics),
        binding: Some(m.store(binding)),
        ..Builtin::default()
    };
    m.new_class(name, Some(base), builtin)
}

fn binding_of<'a>(m: &Machine<'a>, class: Option<&'a Class<'a>>) -> Result<'a, &'a Binding<'a>> {
    class
        .and_then(|class| class.lineage().find_map(|ancestor| ancestor.builtin.binding))
        .ok_or_else(|| m.unsupported("this use of a binding"))
}

fn initialize<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let binding = binding_of(m, call.this.as_object().map(|object| object.class))?;
    if binding.fields.is_none() {
        let source = schema_source(m, binding.bindings);
        let what = match m.context.schemas.provider(&source) {
            Some(_) => format!("The schema of {source} has no {}", binding.type_name),
            None => format!("There is no schema for {source}"),
        };
        m.warn(
            Code::GuessedFromCode,
            format!("{what}, so Terraform's names are derived from those in the code."),
            format!("To be sure, {GIVE_SCHEMA}."),
        );
    }
    binding.mode.map_or_else(|| provider::begin(m, call), |mode| resource::begin(m, call, mode))
}

fn statics<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let binding = binding_of(m, this.as_class())?;
    let import: Native = |m, call| {
        let type_name = binding_of(m, call.this.as_class())?.type_name.into();
        let options = [
            (address::TYPE, type_name),
            ("importId", argument(m, call, 2, "import_from_id")?),
            ("provider", call.named(3, "provider")),
        ];
        Ok(make(
            m,
            resource::importable_class(m),
            [call.named(0, "scope"), call.named(1, "import_to_id"), object(m, options)],
        )?
        .object)
    };
    match typescript_name(m, spelled) {
        "tfResourceType" | "TF_RESOURCE_TYPE" => Ok(Some(binding.type_name.into())),
        "generateConfigForImport" => m.method(spelled, this, import),
        // In 0.7, the namespaces of aws had names like `EC2`.
        name if name.starts_with(char::is_uppercase) => {
            let Bindings { provider, library } = binding.bindings;
            Place { library, provider, folder: "" }.class(m, name).map(Some)
        }
        _ => Ok(None),
    }
}
