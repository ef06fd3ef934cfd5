//! Puts a stack into the files of an app, with an entry point and a unit test.

use std::rc::Rc;

use super::candidates::{MAIN_MODULE, STACK_CLASS};
use super::names::Names;
use super::program::{Class, File, Package, Statement, StatementKind, Symbol, Text, Value};
use super::unit_test::{self, Expected};
use crate::cdk::{self, Library, Providers, STACK_NAME};
use crate::config::Config;
use crate::source::Comments;

pub struct CodeOptions<'a> {
    pub library: Library,
    /// The module name of the unit test, if a whole project is written. Without it, all the code is in one file.
    pub test_module: Option<&'a str>,
    /// The project's folder of local modules and referenced files, if it has one.
    pub files_folder: Option<&'a str>,
    /// Whether the language reserves a variable name.
    pub is_reserved: fn(&str) -> bool,
}

pub struct Stack {
    /// The body of the stack's constructor.
    pub body: Vec<Statement>,
    /// The files of the classes that the body uses.
    pub files: Vec<File>,
    /// What the unit test expects the stack to synthesize.
    pub expected: Vec<Expected>,
}

/// All the files of the app. The main file comes first.
pub fn files(
    stack: Stack,
    mut names: Names,
    config: &Config,
    providers: &Providers<'_>,
    options: &CodeOptions<'_>,
) -> Vec<File> {
    let Stack { body, mut files, expected } = stack;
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
    files.extend(options.test_module.and_then(|module| unit_test::file(module, expected, &mut names)));

    let variable_names = Rc::new(names.finish());
    for file in &mut files {
        file.library = options.library;
        file.header.clone_from(&config.header);
        file.variable_names = Rc::clone(&variable_names);
    }
    files
}

fn entry_point(
    config: &Config,
    providers: &Providers<'_>,
    options: &CodeOptions<'_>,
    names: &mut Names,
) -> Vec<Statement> {
    let app = names.add_named("app");
    let settings = Vec::from_iter(app_settings(config, providers, options.library));
    let stack = Symbol::new(Package::Here, STACK_CLASS);
    let mut statements = vec![
        Statement::new(StatementKind::Let(app, Value::New(Symbol::library("App"), settings))),
        Statement::new(StatementKind::Run(Value::New(stack, vec![Value::Variable(app), Value::text(STACK_NAME)]))),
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

/// The argument of `App`, if it needs one.
fn app_settings(config: &Config, providers: &Providers<'_>, library: Library) -> Option<Value> {
    if library != Library::Cdktn {
        return None;
    }
    let targets = cdk::target_versions(config, providers.schemas);
    (!targets.is_empty()).then(|| {
        let targets = Value::map(targets.iter().map(|(product, range)| (*product, Value::text(range))));
        Value::keywords([("context", Value::map([("targetVersions", targets)]))])
    })
}
