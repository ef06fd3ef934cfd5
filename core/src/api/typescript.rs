//! Generates the npm library's types from the requests and responses. `INSTA_UPDATE=always` rewrites the file.

#![expect(clippy::disallowed_methods, reason = "the generated file is on disk")]

use ts_rs::{Config, TS};

use super::picture::Flow;
use super::plan::Verdict;
use super::*;

const FILE: &str = "../assets/library/api.ts";

fn declarations() -> String {
    let mut text =
        "// Generated from core/src/api/ by the test in core/src/api/typescript.rs. Do not edit.\n".to_owned();
    macro_rules! declare {
        ($($type:ty),*) => { $(text += &format!("\nexport {}\n", <$type>::decl(&Config::new()));)* };
    }
    declare!(Target, Form, Library, Bindings, Shape, GraphFormat, Flow, Tool, Verdict, Severity, RoundTripStatus);
    declare!(Problem, ReadOptions, InputOptions);
    declare!(ConvertRequest, ConvertResponse, ConvertedStack);
    declare!(DiffRequest, DiffResponse, DiffRow, DiffValue);
    declare!(GraphRequest, GraphResponse);
    declare!(CheckRequest, CheckResponse, Finding, CheckedStack);
    declare!(MigrateRequest, MigrateResponse);
    declare!(VerifyRequest, VerifyResponse);
    text.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

#[test]
fn the_library_has_the_types_of_the_core() {
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(FILE, declarations()).unwrap();
    }
    assert!(std::fs::read_to_string(FILE).unwrap() == declarations(), "run the tests with INSTA_UPDATE=always");
}
