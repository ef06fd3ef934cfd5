//! From a configuration to construct code: first a [`program::File`], then its text in one language.
//!
//! Each part of the configuration takes the library's typed form where that synthesizes the same thing. Where it
//! does not, an expression is left as HCL in a string, and an argument or block is set with `addOverride`.

mod build;
mod declare;
mod express;
mod names;
mod order;
pub mod print;
pub mod program;
mod scope;

use std::collections::BTreeMap;

use indexmap::IndexMap;

use crate::cdk::{self, Library, Providers, STACK_NAME};
use crate::config::{Address, Config};
use crate::source::Comments;
use names::Names;
use program::{Class, Element, File, Package, Statement, StatementKind, Symbol, Value, Variable};
use scope::Scope;

pub struct Options<'a> {
    pub library: Library,
    /// The project's folder of local modules and referenced files, if it has one.
    pub files_folder: Option<&'a str>,
    /// Whether the language keeps a variable name for itself.
    pub is_reserved: fn(&str) -> bool,
}

const STACK_CLASS: &str = "MainStack";

pub fn generate<'a>(config: &'a Config, providers: &'a Providers<'a>, options: &Options<'_>) -> File {
    let mut generator = Generator {
        config,
        providers,
        library: options.library,
        index: config.index(),
        ids: cdk::construct_ids(config),
        names: Names::default(),
        statements: Vec::new(),
        constructs: BTreeMap::new(),
        provider_constructs: BTreeMap::new(),
        references: BTreeMap::new(),
        fits_constructs: BTreeMap::new(),
        scope: Scope::default(),
        overrides: Vec::new(),
        stack_lists: IndexMap::new(),
        floating: Comments::default(),
    };
    generator.declare_all();
    let body = std::mem::take(&mut generator.statements);
    generator.main(options);

    let (body, variable_names) = generator.names.settle(body, options.is_reserved);
    let stack =
        Class { name: STACK_CLASS.to_owned(), base: Some(Symbol::library("TerraformStack")), body, ..Class::default() };
    File {
        library: options.library,
        module: "main".to_owned(),
        header: config.header.clone(),
        classes: vec![stack],
        main: generator.statements,
        variable_names,
        ..File::default()
    }
}

struct Generator<'a> {
    config: &'a Config,
    providers: &'a Providers<'a>,
    library: Library,
    index: BTreeMap<&'a Address, usize>,
    ids: Vec<String>,
    names: Names,
    statements: Vec<Statement>,
    /// What has been declared so far.
    constructs: BTreeMap<&'a Address, Variable>,
    /// By `aws` or `aws.west`.
    provider_constructs: BTreeMap<String, Variable>,
    /// The variables that hold a [`Value::Reference`], by what it names.
    references: BTreeMap<String, Variable>,
    /// Whether the `moved` blocks, and the `import` blocks, become calls on their resources.
    fits_constructs: BTreeMap<&'static str, bool>,
    scope: Scope,
    /// For the construct being declared.
    overrides: Vec<Override>,
    /// Blocks that the stack takes as one list each, by the path to override.
    stack_lists: IndexMap<String, Vec<Element>>,
    /// Comments of things that have no line in the code. The next thing that has one takes them.
    floating: Comments,
}

struct Override {
    path: String,
    value: Value,
    comments: Comments,
}

impl Generator<'_> {
    fn main(&mut self, options: &Options<'_>) {
        let app = self.names.fixed("app");
        let targets = cdk::target_versions(self.config, self.providers.schemas);
        let mut arguments = Vec::new();
        if !targets.is_empty() && self.library == Library::Cdktn {
            let targets = Value::map(targets.iter().map(|(product, range)| (*product, Value::text(range))));
            arguments.push(Value::keywords([("context", Value::map([("targetVersions", targets)]))]));
        }
        self.push(StatementKind::Let(app, Value::New(Symbol::library("App"), arguments)), Comments::default());

        let class = Symbol { package: Package::Here, name: STACK_CLASS.to_owned() };
        let stack = Value::New(class, vec![Value::Variable(app), Value::text(STACK_NAME)]);
        self.push(StatementKind::Run(stack), Comments::default());
        self.push(StatementKind::Run(Value::Variable(app).call("synth", [])), Comments::default());

        if let Some(folder) = options.files_folder {
            let mut to = program::Text::default();
            to.push_value(Value::Variable(app).member("outdir"));
            to.push_literal(&format!("/stacks/{STACK_NAME}"));
            let note = Comments::note("Terraform runs in the stack's folder, and looks for modules and files there.");
            let copy = StatementKind::CopyFolder { from: Value::text(folder), to: Value::Text(to) };
            self.push(copy, Comments { blank_line_before: true, ..note });
        }
    }

    fn push(&mut self, kind: StatementKind, comments: Comments) {
        self.statements.push(Statement { comments, kind });
    }

    /// Lowers something that has a line of its own, and gives it the comments that came loose inside it.
    fn with_comments<T>(&mut self, comments: &Comments, lower: impl FnOnce(&mut Self) -> T) -> (T, Comments) {
        let outer = std::mem::replace(&mut self.floating, comments.clone());
        let lowered = lower(self);
        (lowered, std::mem::replace(&mut self.floating, outer))
    }
}
