//! From a configuration to construct code: first [`program::File`]s, then their text in one language.
//!
//! Each part of the configuration takes the library's typed form where that synthesizes the same thing. Where it
//! does not, an expression is left as HCL in a string, and an argument or block is set with `addOverride`.

mod build;
mod declare;
mod express;
mod generator;
mod names;
mod order;
pub mod print;
pub mod program;
mod prune;
mod reusable;
mod scope;
mod split;
mod unit_test;

use crate::cdk::{self, Library, Providers, STACK_NAME};
use crate::config::Config;
use crate::source::{Comments, Diagnostic, Sources};
use generator::Generator;
use names::Names;
use program::{Class, File, Package, Statement, StatementKind, Symbol, Text, Value};

pub struct Options<'a> {
    pub library: Library,
    /// Make the module a reusable class, which the stack uses under this name.
    pub construct: Option<&'a str>,
    /// The class is made from a root module, whose addresses, variables and outputs the stack takes over.
    pub is_root: bool,
    /// Write the files of a project, and give its tests this module name. Otherwise all is in one file.
    pub test_module: Option<&'a str>,
    /// The project's folder of local modules and referenced files, if it has one.
    pub files_folder: Option<&'a str>,
    /// Whether the language keeps a variable name for itself.
    pub is_reserved: fn(&str) -> bool,
}

const MAIN_MODULE: &str = "main";
const STACK_CLASS: &str = "MainStack";

/// The body of the stack's constructor, and the files of the classes that it uses.
struct Stack {
    body: Vec<Statement>,
    files: Vec<File>,
    /// What it must synthesize.
    expected: Vec<unit_test::Expected>,
}

/// The main file comes first. There is none if the module cannot take the form asked for; `diagnostics` then says why.
pub fn generate(
    config: &Config,
    sources: &Sources,
    providers: &Providers<'_>,
    options: &Options<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<File> {
    let mut names = Names::new(options.is_reserved);
    let stack = match options.construct {
        Some(name) => reusable::generate(config, name, providers, options, &mut names, diagnostics),
        None => Some(stack(config, sources, providers, options, &mut names)),
    };
    let Some(Stack { body, mut files, expected }) = stack else { return Vec::new() };

    let mut main = File {
        module: MAIN_MODULE.to_owned(),
        main: entry_point(config, providers, options, &mut names),
        ..File::default()
    };
    if options.test_module.is_none() {
        for file in files.drain(..) {
            main.records.extend(file.records);
            main.classes.extend(file.classes);
        }
    }
    main.classes.push(Class {
        name: STACK_CLASS.to_owned(),
        base: Some(Symbol::library("TerraformStack")),
        body,
        ..Class::default()
    });
    files.insert(0, main);
    files.extend(options.test_module.and_then(|module| unit_test::file(module, &expected, &mut names)));

    let variable_names = std::rc::Rc::new(program::VariableNames::new(names.finish()));
    let complete = |file| File {
        library: options.library,
        header: config.header.clone(),
        variable_names: variable_names.clone(),
        ..file
    };
    files.into_iter().map(complete).collect()
}

fn stack(
    config: &Config,
    sources: &Sources,
    providers: &Providers<'_>,
    options: &Options<'_>,
    names: &mut Names,
) -> Stack {
    let mut generator = Generator::new(config, providers, options.library, names);
    generator.declare_all();
    let drafts = generator.finish();
    let (body, files) = if options.test_module.is_some() && split::is_large(sources) {
        split::by_source_file(drafts, sources, names)
    } else {
        (names.settle(drafts, &[]), Vec::new())
    };
    let expected = config
        .declarations
        .iter()
        .filter(|_| options.test_module.is_some())
        .filter_map(|declaration| unit_test::Expected::of(declaration, declaration.address()?.name(), providers));
    Stack { body, files, expected: expected.collect() }
}

fn entry_point(config: &Config, providers: &Providers<'_>, options: &Options<'_>, names: &mut Names) -> Vec<Statement> {
    let app = names.fixed("app");
    let targets = cdk::target_versions(config, providers.schemas);
    let mut arguments = Vec::new();
    if !targets.is_empty() && options.library == Library::Cdktn {
        let targets = Value::map(targets.iter().map(|(product, range)| (*product, Value::text(range))));
        arguments.push(Value::keywords([("context", Value::map([("targetVersions", targets)]))]));
    }
    let class = Symbol { package: Package::Here, name: STACK_CLASS.to_owned() };
    let mut statements = vec![
        Statement::new(StatementKind::Let(app, Value::New(Symbol::library("App"), arguments))),
        Statement::new(StatementKind::Run(Value::New(class, vec![Value::Variable(app), Value::text(STACK_NAME)]))),
        Statement::new(StatementKind::Run(Value::Variable(app).call("synth", []))),
    ];
    if let Some(folder) = options.files_folder {
        let mut to = Text::default();
        to.push_value(Value::Variable(app).member("outdir"));
        to.push_literal(&format!("/stacks/{STACK_NAME}"));
        let note = Comments::note("Terraform runs in the stack's folder, and looks for modules and files there.");
        let kind = StatementKind::CopyFolder { from: Value::text(folder), to: Value::Text(to) };
        statements.push(Statement { comments: Comments { blank_line_before: true, ..note }, kind });
    }
    statements
}
