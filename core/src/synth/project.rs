//! What the files around a program say about it: `cdktf.json`, `tsconfig.json` and the package manifests.

use std::sync::OnceLock;

use serde_json::{Map, Value};

use super::command::Command;
use super::language::Language;
use super::manifest::{read_json, text_at};
use super::packages::Packages;
use super::remedy::JSON_ROUTE;
use crate::source::{Code, Diagnostic, EntryKind, Workspace, path};

pub const SETTINGS_FILE: &str = "cdktf.json";

#[derive(Debug, Clone)]
pub struct Project {
    pub language: Language,
    pub entry: String,
    /// The folder that the program runs in.
    pub folder: String,
    /// The folder that the user gave, or the folder of the file that the user gave.
    pub given: String,
    /// The program has no `cdktf.json`, so it may be a snippet that leaves out its imports and its stack.
    pub is_snippet: bool,
    pub command: Command,
    pub context: Map<String, Value>,
    /// `cdktf.json` has a context. Even an empty one replaces a context from the environment.
    pub has_context: bool,
    pub providers: Vec<Dependency>,
    pub modules: Vec<Dependency>,
    /// The folder of the generated bindings.
    pub bindings: String,
    pub output: Option<String>,
    /// They are read on first use, so that a build without the evaluator has no readers of lock files.
    packages: OnceLock<Packages>,
    /// Each pattern of `tsconfig.json`, and the places that it stands for.
    aliases: Vec<(String, Vec<String>)>,
}

/// A provider or a module of `cdktf.json`.
#[derive(Debug, Clone)]
pub struct Dependency {
    pub name: String,
    pub source: String,
    pub version: Option<String>,
}

impl Project {
    /// The entry file of the project in a folder. `None` if the folder holds no code.
    pub fn entry_in(workspace: &dyn Workspace, folder: &str, holds_module: bool) -> Option<Result<String, Diagnostic>> {
        let is_file = |place: &String| workspace.kind(place) == Some(EntryKind::File);
        let has_settings = is_file(&path::join(folder, SETTINGS_FILE));
        if holds_module && !has_settings {
            return None;
        }
        let settings = read_json(workspace, &path::join(folder, SETTINGS_FILE)).unwrap_or_default();
        let words = text_at(&settings, "/app").unwrap_or_default().split([' ', '"', '\'']);
        // The command may name the compiled file, so look for its source too.
        let sources = words.flat_map(|word| {
            let stem = word.strip_suffix(".js").unwrap_or(word);
            let unbuilt = stem.trim_start_matches("./").split_once('/').map_or(stem, |(_, rest)| rest);
            let module = word.replace('.', "/");
            let sources = [format!("{stem}.ts"), format!("{unbuilt}.ts"), format!("src/{unbuilt}.ts"), word.to_owned()];
            sources.into_iter().chain([format!("{module}.py"), format!("{module}/__main__.py")])
        });
        let usual = ["main.ts", "main.py", "src/main.ts", "main.js", "index.ts", "app.ts", "app.py"].map(str::to_owned);
        let mut candidates = sources.chain(usual.clone()).filter(|name| Language::of_file(name).is_some());
        let named = candidates.find_map(|name| path::resolve(folder, &name).filter(is_file));
        let mut code = workspace.list(folder).unwrap_or_default();
        code.retain(|name| Language::of_file(name).is_some() && !name.starts_with('.'));
        let in_other_case = || code.iter().find(|name| usual.contains(&name.to_lowercase()));
        let named = named.or_else(|| in_other_case().map(|name| path::join(folder, name)));
        let language = text_at(&settings, "/language").filter(|language| !matches!(*language, "typescript" | "python"));
        let failure = |code, message: String, remedy: &str| Some(Err(Diagnostic::error(code, None, message, remedy)));
        match (language, named, code.as_slice()) {
            (Some(language), ..) => failure(
                Code::UnsupportedLanguage,
                format!("Twinform reads TypeScript and Python, and this project is in {language}."),
                JSON_ROUTE,
            ),
            (_, Some(entry), _) => Some(Ok(entry)),
            (_, _, [only]) => Some(Ok(path::join(folder, only))),
            (_, _, []) if holds_module || !has_settings => None,
            _ => failure(
                Code::AmbiguousEntryPoint,
                "It is not clear which file this program starts with.".to_owned(),
                "Give that file, or name it main.ts or main.py.",
            ),
        }
    }

    pub fn new(workspace: &dyn Workspace, entry: &str, language: Language, given: &str) -> Result<Self, Diagnostic> {
        let has_settings = |folder: &&str| workspace.kind(&path::join(folder, SETTINGS_FILE)).is_some();
        let is_named = Language::of_file(entry).is_some();
        let home = path::ancestors(given).find(has_settings).filter(|_| is_named);
        let folder = home.unwrap_or(given);
        let settings = home.map(|home| read_json(workspace, &path::join(home, SETTINGS_FILE))).transpose()?;
        let settings = settings.unwrap_or_default();
        let dependencies = |key: &str, parse: fn(&str) -> Dependency| -> Vec<Dependency> {
            let listed = settings.get(key).and_then(Value::as_array).into_iter().flatten();
            listed.filter_map(|entry| Dependency::listed(entry, parse)).collect()
        };
        let usual_bindings = if language == Language::Python { "imports" } else { ".gen" };
        Ok(Self {
            language,
            entry: entry.to_owned(),
            folder: folder.to_owned(),
            given: given.to_owned(),
            is_snippet: home.is_none(),
            command: Command::parse(text_at(&settings, "/app").unwrap_or_default(), entry, |name| {
                let package = read_json(workspace, &path::join(folder, "package.json")).ok()?;
                package.get("scripts")?.get(name)?.as_str().map(str::to_owned)
            }),
            context: settings.get("context").and_then(Value::as_object).cloned().unwrap_or_default(),
            has_context: settings.get("context").is_some(),
            providers: dependencies("terraformProviders", Dependency::provider),
            modules: dependencies("terraformModules", Dependency::module),
            bindings: path::resolve(folder, text_at(&settings, "/codeMakerOutput").unwrap_or(usual_bindings))
                .unwrap_or_default(),
            output: text_at(&settings, "/output").map(str::to_owned),
            packages: OnceLock::new(),
            aliases: aliases(workspace, folder),
        })
    }

    pub(super) fn packages(&self, workspace: &dyn Workspace) -> &Packages {
        self.packages.get_or_init(|| Packages::read(workspace, &self.folder, self.language))
    }

    /// The places that an import of a package's name may stand for.
    pub fn aliased(&self, name: &str) -> Vec<String> {
        let matching = self.aliases.iter().filter_map(|(pattern, places)| {
            let rest = match pattern.split_once('*') {
                Some((start, end)) => name.strip_prefix(start)?.strip_suffix(end)?,
                None => name.strip_prefix(pattern).filter(|rest| rest.is_empty())?,
            };
            Some(places.iter().filter_map(move |place| path::resolve("", &place.replace('*', rest))))
        });
        matching.flatten().collect()
    }
}

impl Dependency {
    fn listed(entry: &Value, parse: fn(&str) -> Self) -> Option<Self> {
        let short = parse(entry.as_str().or(text_at(entry, "/source")).or(text_at(entry, "/name"))?);
        let field = |pointer| text_at(entry, pointer).map(str::to_owned);
        Some(Self {
            name: field("/name").unwrap_or(short.name),
            source: field("/source").unwrap_or(short.source),
            version: field("/version").or(short.version),
        })
    }

    /// `hashicorp/aws@~> 5.0`
    fn provider(text: &str) -> Self {
        let (source, version) = text.split_once('@').map_or((text, None), |(source, it)| (source, Some(it.trim())));
        Self {
            name: path::file_name(source).to_lowercase(),
            source: source.to_owned(),
            version: version.map(str::to_owned),
        }
    }

    /// A module from a registry is named after the part before its provider. Any other is named after its folder.
    fn module(text: &str) -> Self {
        let is_registry = !text.starts_with('.') && !text.contains(':') && !text.starts_with("github.com");
        let whole = Self { name: String::new(), source: text.to_owned(), version: None };
        let short = if is_registry { Self::provider(text) } else { whole };
        let place = short.source.split('?').next().unwrap_or_default().trim_end_matches(".git");
        let name = path::parts(place).rev().nth(usize::from(is_registry && !place.contains("//")));
        Self { name: name.unwrap_or_default().to_owned(), ..short }
    }
}

fn aliases(workspace: &dyn Workspace, folder: &str) -> Vec<(String, Vec<String>)> {
    let settings = read_json(workspace, &path::join(folder, "tsconfig.json")).unwrap_or_default();
    let base = text_at(&settings, "/compilerOptions/baseUrl");
    let place = |target: &str| format!("{folder}/{}/{target}", base.unwrap_or_default());
    let places =
        |targets: &Value| targets.as_array().into_iter().flatten().filter_map(Value::as_str).map(place).collect();
    let paths = settings.pointer("/compilerOptions/paths").and_then(Value::as_object).into_iter().flatten();
    let mut aliases: Vec<_> = paths.map(|(pattern, targets)| (pattern.clone(), places(targets))).collect();
    aliases.sort_by_key(|(pattern, _)| std::cmp::Reverse(pattern.find('*').unwrap_or(usize::MAX)));
    aliases.extend(base.map(|_| ("*".to_owned(), vec![place("*")])));
    aliases
}
