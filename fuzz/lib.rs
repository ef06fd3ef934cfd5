//! Gives any bytes to one reader, and runs the steps that follow it. Nothing may panic, hang or exhaust the memory.

use std::sync::LazyLock;

use twinform_core::api::{OptionValue, PythonParser};
use twinform_core::internals::graph::{DEFAULT_PARALLELISM, Graph, Memory, Picture, Settings, View};
use twinform_core::internals::migrate::{self, Blue, Configuration};
use twinform_core::internals::schema::{Provider, Schemas};
use twinform_core::internals::source::{Diagnostic, MemoryWorkspace, decode};
use twinform_core::internals::{Environment, Input, ModuleTree, Options, Target, assist, check};

const GREEN: &str = "resource \"aws_sqs_queue\" \"jobs\" {\n  name = \"jobs\"\n}\n";

static SCHEMAS: LazyLock<Schemas> = LazyLock::new(|| {
    let mut schemas = Schemas::default();
    ["aws", "random", "null"]
        .iter()
        .for_each(|name| schemas.add_bundled(twinform_assets::schema(name).unwrap()).unwrap());
    schemas
});

pub fn read(reader: &str, bytes: &[u8]) {
    match reader {
        "hcl" => {
            _ = decode(bytes).map(|text| assist::reformat(&text));
            convert("main.tf", bytes);
        }
        "json" => convert("main.tf.json", bytes),
        "typescript" => convert("main.ts", bytes),
        "python" => convert("main.py", bytes),
        "units" => ["terragrunt.hcl", "terragrunt.stack.hcl", "a.tfcomponent.hcl"]
            .iter()
            .for_each(|name| draw_other(name, bytes)),
        "record" => {
            draw_other("a.tfstate", bytes);
            plan("a.tfstate", bytes);
        }
        "template" => plan("a.yaml", bytes),
        "tables" => {
            _ = (Schemas::default().add_json(bytes), Provider::from_compact(bytes), migrate::read_verdicts(bytes));
            ["prices.csv", "infracost.json"].iter().for_each(|name| plan(name, bytes));
        }
        _ => panic!("there is no reader {reader}"),
    }
}

fn input(workspace: &MemoryWorkspace, path: &str) -> Input {
    let mut input = twinform_core::internals::read(workspace, path, None);
    while input.evaluate(workspace, &SCHEMAS, &Environment::new(), PythonParser::BUILT_IN) {}
    input
}

fn convert(name: &str, bytes: &[u8]) {
    let workspace = MemoryWorkspace::from_iter([(name, bytes)]);
    let input = input(&workspace, name);
    let target = Target::ALL[bytes.len() % Target::ALL.len()];
    let conversion = twinform_core::internals::convert(
        &workspace,
        &input,
        &SCHEMAS,
        &Options { target, ..Options::default() },
        PythonParser::BUILT_IN,
    );
    assert_eq!(conversion.output.is_none(), conversion.diagnostics.iter().any(Diagnostic::is_error));
    for diagnostic in &conversion.diagnostics {
        diagnostic.shown(&input.sources);
        let line = diagnostic.span.and_then(|span| twinform_core::internals::secrecy::shown_line(&input.sources, span));
        assert!(line.is_none_or(|line| line.text.get(line.marked).is_some()));
    }
    if let Some(stack) = input.stacks.first() {
        let tree = ModuleTree::read(&workspace, &input, stack);
        let graph = Graph::of_stack(&workspace, &tree, &SCHEMAS, &Settings::default());
        check::check(&tree, &graph, &SCHEMAS, check::Files::All);
        draw(graph);
    }
}

fn draw_other(name: &str, bytes: &[u8]) {
    Graph::of_other(&MemoryWorkspace::from_iter([(name, bytes)]), name).into_iter().for_each(draw);
}

fn draw(graph: Graph) {
    let picture = Picture::new(graph.into(), &View { instances: true, ..View::default() });
    picture.json(DEFAULT_PARALLELISM, &str::to_owned);
    picture.svg(&mut Memory::default());
}

fn plan(name: &str, bytes: &[u8]) {
    let workspace = MemoryWorkspace::from_iter([(name, bytes), ("green/main.tf", GREEN.as_bytes())]);
    let input = input(&workspace, "green");
    let green = Configuration { input: &input, stack: &input.stacks[0] };
    let (usual, file) = (migrate::Options::default(), Some(name.to_owned()));
    let (blue, options) = match name {
        "prices.csv" => (Blue::Configuration(green), migrate::Options { prices: file, ..usual }),
        "infracost.json" => (Blue::Configuration(green), migrate::Options { estimates: [None, file], ..usual }),
        _ => (Blue::File(name), usual),
    };
    if let Ok(migration) = migrate::migrate(&workspace, blue, green, &SCHEMAS, &options) {
        _ = migrate::verify(&migration.plan.json(), "02-build-green/green", &workspace, name, false);
    }
}
