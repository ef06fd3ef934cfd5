//! A Terraform module or a program under test, and the layout that all snapshots share.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use twinform_core::api::PythonParser;
use twinform_core::api::{self, CheckRequest, CheckResponse, Session};
use twinform_core::internals::graph::{Graph, Settings};
use twinform_core::internals::schema::Schemas;
use twinform_core::internals::source::{Diagnostic, MemoryWorkspace, Sources, path};
use twinform_core::internals::{
    Cause, Content, Conversion, Difference, Environment, Input, ModuleTree, Operand, Options, RoundTrip, Target,
    is_configuration_file,
};

use crate::reports::Reports;

static BUNDLED: LazyLock<Schemas> = LazyLock::new(|| {
    let mut schemas = Schemas::default();
    for file in entries(&in_project("assets/schemas")) {
        schemas.add_bundled(&fs::read(file).unwrap()).unwrap();
    }
    schemas
});

#[derive(Clone)]
pub struct Module {
    pub files: BTreeMap<String, Vec<u8>>,
    pub environment: Environment,
    folder: &'static str,
}

impl Module {
    pub fn of<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Self {
        let files = files.iter().map(|(name, bytes)| ((*name).to_owned(), bytes.as_ref().to_owned()));
        Self { files: files.collect(), environment: Environment::new(), folder: "" }
    }

    /// Every fixture, by its group and name: `applied-strings`.
    pub fn fixtures() -> BTreeMap<String, Self> {
        let groups = entries(&in_project("tests/fixtures")).into_iter().filter(|entry| entry.is_dir());
        let name = |path: &Path| path.file_prefix().unwrap().to_string_lossy().into_owned();
        let fixtures = groups.flat_map(|group| entries(&group));
        fixtures.map(|path| (format!("{}-{}", name(path.parent().unwrap()), name(&path)), Self::load(&path))).collect()
    }

    fn load(fixture: &Path) -> Self {
        let top = if fixture.is_dir() { fixture } else { fixture.parent().unwrap() };
        let (mut files, mut pending) = (BTreeMap::new(), vec![fixture.to_owned()]);
        while let Some(entry) = pending.pop() {
            if entry.is_dir() {
                pending.extend(entries(&entry));
            } else {
                let name = entry.strip_prefix(top).unwrap().to_string_lossy().replace('\\', "/");
                files.insert(name, fs::read(&entry).unwrap());
            }
        }
        Self { files, environment: Environment::new(), folder: if fixture.join("root").is_dir() { "root" } else { "" } }
    }

    /// The paths of the module's own `.tf` files and their like.
    pub fn configuration_files(&self) -> Vec<&str> {
        let is_own = |file: &&str| path::parent(file) == self.folder && is_configuration_file(path::file_name(file));
        self.files.keys().map(String::as_str).filter(is_own).collect()
    }

    pub fn convert(&self, target: Target) -> (Input, Conversion) {
        self.convert_with(&project(target))
    }

    pub fn convert_with(&self, options: &Options) -> (Input, Conversion) {
        let (workspace, input) = self.read();
        let conversion =
            twinform_core::internals::convert(&workspace, &input, &self.schemas(), options, PythonParser::BUILT_IN);
        (input, conversion)
    }

    /// The diagnostics of a conversion to HCL that writes no project.
    pub fn reports(&self) -> Reports {
        self.reports_with(&Options { target: Target::Hcl, ..Options::default() })
    }

    pub fn reports_with(&self, options: &Options) -> Reports {
        let (input, conversion) = self.convert_with(options);
        assert_eq!(conversion.output.is_none(), conversion.diagnostics.iter().any(Diagnostic::is_error));
        Reports::new(&conversion.diagnostics, &input.sources)
    }

    /// The output as a module of its own. It must have passed the round-trip check.
    #[track_caller]
    pub fn converted(&self, options: &Options) -> Self {
        self.output_of(options, true)
    }

    /// The output as a module of its own, without the round-trip check. A reusable class has no such check.
    #[track_caller]
    pub fn written(&self, options: &Options) -> Self {
        self.output_of(options, false)
    }

    pub fn in_folder(self, folder: &'static str) -> Self {
        Self { folder, ..self }
    }

    #[track_caller]
    fn output_of(&self, options: &Options, is_checked: bool) -> Self {
        let (_, Conversion { diagnostics, output, round_trip, .. }) = self.convert_with(options);
        let output = output.unwrap_or_else(|| panic!("{diagnostics:#?}\n{}", self.text()));
        assert!(
            !is_checked || round_trip == RoundTrip::Verified,
            "{round_trip:?}\n{}\nbecame\n{}",
            self.text(),
            output.main()
        );
        let bytes = |content| match content {
            Content::Text(text) => text.into_bytes(),
            Content::Bytes(bytes) => bytes,
            Content::Copy(source) => self.files[&source].clone(),
        };
        let mut files: BTreeMap<_, _> = output.files.into_iter().map(|file| (file.path, bytes(file.content))).collect();
        files.extend(self.files.get_key_value("schema.json").map(|(name, bytes)| (name.clone(), bytes.clone())));
        Self { files, environment: Environment::new(), folder: "" }
    }

    /// The differences from `other`, without those that the construct library adds by itself.
    #[track_caller]
    pub fn changes(&self, other: &Self) -> Vec<Difference> {
        let sides = [self.read(), other.read()];
        let [first, second] = sides.each_ref().map(|(workspace, input)| {
            assert!(!input.diagnostics.iter().any(Diagnostic::is_error), "{:#?}", input.diagnostics);
            Operand { workspace, sources: &input.sources, stack: &input.stacks[0] }
        });
        let found = twinform_core::internals::compare(first, second, &self.schemas());
        found.into_iter().filter(|difference| difference.cause == Cause::Change).collect()
    }

    pub fn read(&self) -> (MemoryWorkspace, Input) {
        let workspace: MemoryWorkspace = self.files.clone().into_iter().collect();
        let mut input = twinform_core::internals::read(&workspace, self.folder, None);
        while input.evaluate(&workspace, &self.schemas(), &self.environment, PythonParser::BUILT_IN) {}
        (workspace, input)
    }

    pub fn check(&self) -> CheckResponse {
        thread_local!(static SESSION: RefCell<Session> = RefCell::new(Session::complete()));
        let workspace: MemoryWorkspace = self.files.clone().into_iter().collect();
        let mut request = CheckRequest { reading: self.environment.clone().into(), ..CheckRequest::default() };
        request.input.path = self.folder.to_owned();
        SESSION.with_borrow_mut(|shared| {
            let mut own = self.files.get("schema.json").map(|schema| {
                let mut session = shared.clone();
                session.add_schema_json(schema).unwrap();
                session
            });
            api::check(own.as_mut().unwrap_or(shared), &workspace, &request).unwrap()
        })
    }

    pub fn graph(&self) -> Graph {
        self.graph_with(&Settings::default())
    }

    pub fn graph_with(&self, settings: &Settings) -> Graph {
        let (workspace, input) = self.read();
        let tree = ModuleTree::with_values(
            &workspace,
            &input,
            &input.stacks[0],
            &settings.variable_files,
            &settings.variables,
        );
        let mut graph = Graph::of_stack(&workspace, &tree, &self.schemas(), settings);
        graph.diagnostics.extend(input.diagnostics.iter().cloned().chain(tree.diagnostics));
        graph
    }

    pub fn schemas(&self) -> Cow<'static, Schemas> {
        let mut schemas = Cow::Borrowed(&*BUNDLED);
        if let Some(given) = self.files.get("schema.json") {
            schemas.to_mut().add_json(given).unwrap();
        }
        schemas
    }

    /// The text of all its configuration files.
    pub fn text(&self) -> String {
        self.configuration_files().iter().map(|file| String::from_utf8_lossy(&self.files[*file])).collect()
    }

    /// Checks the input, the diagnostics and the output against the snapshot of this name.
    pub fn assert_snapshot(&self, name: &str, target: Target) {
        self.assert_snapshot_with(name, &project(target));
    }

    pub fn assert_snapshot_with(&self, name: &str, options: &Options) {
        let (input, Conversion { diagnostics, output, .. }) = self.convert_with(options);
        let mut shown = String::new();
        let mut section = |title: &str, text: &str| shown += &format!("──── {title}\n{}\n\n", text.trim_end());
        let programs = self.files.keys().map(String::as_str).filter(|file| matches!(*file, "main.ts" | "main.py"));
        for file in self.configuration_files().into_iter().chain(programs) {
            section(file, &String::from_utf8_lossy(&self.files[file]));
        }
        for diagnostic in &diagnostics {
            section(&heading(diagnostic, &input.sources), &format!("{}\n{}", diagnostic.message, diagnostic.remedy));
        }
        match output {
            Some(output) => {
                // Every output folder has these two files, so no snapshot lists them.
                let files = output.files.iter().filter(|file| !matches!(&*file.path, ".gitignore" | ".twinform-files"));
                let paths: Vec<&str> = files.clone().map(|file| file.path.as_str()).collect();
                section(&format!("output: {}", paths.join(", ")), output.main());
                for file in files.skip(1).filter(|_| options.target == Target::Hcl) {
                    if let Content::Text(text) = &file.content {
                        section(&file.path, text);
                    }
                }
            }
            None => section("no output", ""),
        }
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(name, shown);
        });
    }
}

pub fn project(target: Target) -> Options {
    Options { target, whole_project: true, ..Options::default() }
}

fn heading(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let title = format!("{:?} {}", diagnostic.severity, diagnostic.code.name());
    match diagnostic.span.and_then(|span| sources.locate(span)) {
        Some(at) => format!("{title} at {}:{}:{}", at.path, at.start.line, at.start.column),
        None => title,
    }
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}
