//! Times the conversions of each file named, and the parser's own library on the same text. `./dev bench` reads the output.

use std::hint::black_box;
use std::time::Instant;

use serde_json::json;
use twinform_core::schema::Schemas;
use twinform_core::source::{MemoryWorkspace, path};
use twinform_core::{Environment, Options, RoundTrip, Target};

/// As in the command line.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const RUNS: usize = 201;

fn main() {
    let mut schemas = Schemas::default();
    schemas.add_bundled(twinform_assets::schema("aws").unwrap()).unwrap();
    for file in std::env::args().skip(1).filter(|argument| !argument.starts_with('-')) {
        let (name, text) = (path::file_name(&file), std::fs::read_to_string(&file).unwrap());
        let workspace = MemoryWorkspace::from_iter([(name, text.as_str())]);
        let targets: &[Target] =
            if name.ends_with(".tf") { &[Target::TypeScript, Target::Python, Target::Json] } else { &[Target::Hcl] };
        for &target in targets {
            let conversion = median_milliseconds(|| convert(&workspace, name, &schemas, target));
            // Second, because a processor that has just been idle takes twice as long over it.
            let parse = median_milliseconds(|| bare_parse(name, &text));
            println!(
                "{}",
                json!({ "title": format!("{name} to {target:?}"), "parse": parse, "conversion": conversion })
            );
        }
    }
}

fn bare_parse(name: &str, text: &str) {
    match name.rsplit('.').next() {
        Some("tf") => drop(black_box(hcl_edit::parser::parse_body(text).unwrap())),
        Some("py") => drop(black_box(ruff_python_parser::parse_module(text).unwrap())),
        Some("ts") => {
            drop(black_box(oxc_parser::Parser::new(&Default::default(), text, oxc_span::SourceType::ts()).parse()))
        }
        _ => drop(black_box(serde_json::from_str::<serde_json::Value>(text).unwrap())),
    }
}

fn convert(workspace: &MemoryWorkspace, name: &str, schemas: &Schemas, target: Target) {
    let mut input = twinform_core::read(workspace, name, None);
    while input.evaluate(workspace, schemas, &Environment::new()) {}
    let conversion = twinform_core::convert(workspace, &input, schemas, &Options { target, ..Options::default() });
    assert_eq!(conversion.round_trip, RoundTrip::Verified);
}

fn median_milliseconds(work: impl Fn()) -> f64 {
    let mut times = [(); RUNS].map(|()| {
        let start = Instant::now();
        work();
        start.elapsed()
    });
    times.sort();
    times[RUNS / 2].as_secs_f64() * 1e3
}
