//! Half-typed and damaged input never panics, and always gives either output or an error that can be acted on.

use std::panic::{self, AssertUnwindSafe};

use fastrand::Rng;
use twinform_core::internals::source::Diagnostic;
use twinform_core::internals::{RoundTrip, Target};

use crate::module::Module;

const SEED: u64 = 1;
const MUTANTS_PER_FILE: usize = 40;
const FRAGMENTS: [&str; 14] = ["\"", "{", "}", "[", "(", "${", "%{", "<<E\n", "/*", "\\", "\n", "\r", ".", "🙂"];

#[test]
fn damaged_fixtures_give_output_or_an_error() {
    for (name, module) in Module::fixtures() {
        for file in module.configuration_files() {
            // Each file has its own generator, so that a new fixture does not change the mutants of the others.
            let mut random = Rng::with_seed(SEED);
            for _ in 0..MUTANTS_PER_FILE {
                let mut mutant = module.clone();
                mutate(mutant.files.get_mut(file).unwrap(), &mut random);
                let target = random.choice([Target::TypeScript, Target::Json, Target::Hcl]).unwrap();
                let outcome = panic::catch_unwind(AssertUnwindSafe(|| check(&mutant, target)));
                assert!(outcome.is_ok(), "{name}, with this {file}:\n{}", String::from_utf8_lossy(&mutant.files[file]));
            }
        }
    }
}

fn mutate(bytes: &mut Vec<u8>, random: &mut Rng) {
    let (here, there) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
    match random.u8(..5) {
        0 => bytes.truncate(here),
        1 => drop(bytes.drain(here..bytes.len().min(here + random.usize(1..8)))),
        2 => bytes.swap(here, there),
        3 => drop(bytes.splice(here..here, random.choice(FRAGMENTS).unwrap().bytes())),
        // Swapping whole lines often keeps the syntax valid, so the damage reaches the later stages.
        _ => {
            let mut lines: Vec<&[u8]> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
            let count = lines.len();
            lines.swap(here % count, there % count);
            *bytes = lines.concat();
        }
    }
}

fn check(mutant: &Module, target: Target) {
    let (input, conversion) = mutant.convert(target);
    assert_eq!(conversion.output.is_none(), conversion.diagnostics.iter().any(Diagnostic::is_error));
    // What Terraform would refuse, such as a resource inside another, may have no faithful JSON.
    if conversion.output.is_some() && (target == Target::Hcl || conversion.diagnostics.is_empty()) {
        assert!(
            matches!(conversion.round_trip, RoundTrip::Verified | RoundTrip::NotChecked(_)),
            "{:?}",
            conversion.round_trip
        );
    }
    for diagnostic in &conversion.diagnostics {
        assert!(!diagnostic.remedy.is_empty(), "no remedy: {diagnostic:?}");
        if let Some(span) = diagnostic.span {
            let file = input.sources.file(span.file).unwrap();
            assert!(span.range().end <= file.text.len(), "points outside its file: {diagnostic:?}");
        }
    }
}
