//! Times the conversions of each file named, and the parser's own library on the same text. `./dev bench` reads the output.

use std::hint::black_box;
use std::time::Instant;

use serde_json::json;
use twinform_core::api::{self, ConvertRequest, MemoryWorkspace, RoundTripStatus, Session, Target, path};

/// As in the command line.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const RUNS: usize = 201;

fn main() {
    let mut session = Session::complete();
    for file in std::env::args().skip(1).filter(|argument| !argument.starts_with('-')) {
        let (name, text) = (path::file_name(&file), std::fs::read_to_string(&file).unwrap());
        let workspace = MemoryWorkspace::from_iter([(name, text.as_str())]);
        let targets: &[Target] =
            if name.ends_with(".tf") { &[Target::TypeScript, Target::Python, Target::Json] } else { &[Target::Hcl] };
        for &target in targets {
            let [checked, unchecked] = [true, false]
                .map(|checks| median_milliseconds(|| convert(&mut session, &workspace, name, target, checks)));
            // It comes last, because a processor that has just been idle takes twice as long over it.
            let parse = median_milliseconds(|| bare_parse(name, &text));
            let title = format!("{name} to {}", target.title());
            println!(
                "{}",
                json!({ "title": title, "parse": parse, "toCode": target.is_code(), "checked": checked, "unchecked": unchecked })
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

fn convert(session: &mut Session, workspace: &MemoryWorkspace, name: &str, to: Target, checks: bool) {
    let mut request = ConvertRequest { to, skips_round_trip: !checks, ..ConvertRequest::default() };
    request.input.path = name.to_owned();
    let response = api::convert(session, workspace, &request).unwrap();
    assert!(response.text.is_some() && (response.round_trip == RoundTripStatus::Verified) == checks);
}

fn median_milliseconds(mut work: impl FnMut()) -> f64 {
    let mut times = [(); RUNS].map(|()| {
        let start = Instant::now();
        work();
        start.elapsed()
    });
    times.sort();
    times[RUNS / 2].as_secs_f64() * 1e3
}
