//! Large input converts, and input that exceeds a limit is refused with an error for that limit.

use twinform_core::internals::source::{Code, limits};
use twinform_core::internals::{Options, RoundTrip, Target};

use crate::module::{Module, project};
use crate::reports::{Expected, Reports, error};

fn repeat(count: usize, make: impl Fn(usize) -> String) -> String {
    (0..count).map(make).collect()
}

#[track_caller]
fn assert_refused(module: &Module, expected: Expected) {
    module.reports_with(&project(Target::Json)).assert_has(expected);
}

#[test]
fn a_large_object_keeps_its_entries_comments_and_the_places_of_its_errors() {
    let entries = |end: &str| {
        repeat(400, |index| {
            format!("    # c{index}\n    fork{} = \"${{{index}}}\"{end}    k{index} = {index}{end}", index % 390)
        })
    };
    for end in ["\n", ",\n", ", "] {
        let inner = entries(end);
        let text = format!("locals {{\n  a = {{\n{inner}    b = {{\n{inner}    # last\n    }}\n  }}\n}}\n");
        let hcl =
            Module::of(&[("main.tf", &text)]).converted(&Options { target: Target::Hcl, ..Options::default() }).text();
        let words = |text: &str| text.replace([' ', '\n', ',', '"', '$', '{', '}'], "");
        assert_eq!(words(&hcl), words(&text));
    }
    let text = format!("locals {{\n  a = {{\n{0}    b = 1 2\n{0}  }}\n}}\n", entries("\n"));
    let (input, conversion) = Module::of(&[("main.tf", text)]).convert(Target::Json);
    assert_eq!(input.sources.describe(conversion.diagnostics[0].span.unwrap()), "main.tf:1203");
}

#[test]
fn many_mentions_of_one_folder_count_its_files_once() {
    let locals = repeat(300, |index| format!("  a{index} = \"${{path.module}}/files/${{var.name}}\"\n"));
    let mut module = Module::of(&[("main.tf", format!("variable \"name\" {{}}\nlocals {{\n{locals}}}\n"))]);
    module.files.extend((0..100).map(|index| (format!("files/{index}.txt"), Vec::new())));
    assert!(module.converted(&project(Target::Hcl)).files.contains_key("files/99.txt"));
}

#[test]
fn thousands_of_imports_pass_the_round_trip() {
    let block = |index| {
        format!(
            "resource \"terraform_data\" \"a{index}\" {{}}\nimport {{\n  to = terraform_data.a{index}\n  id = \"a\"\n}}\n"
        )
    };
    Module::of(&[("main.tf", repeat(4_000, block))]).converted(&project(Target::TypeScript));
}

#[test]
fn too_many_values_are_refused() {
    for (item, signs) in [("1,", 1), ("1 + 1 - 1 * 1 == 1,", 5), ("!!true || false,", 4)] {
        let text = format!("locals {{\n  a = [{}]\n}}\n", item.repeat(limits::MODULE_PUNCTUATION / signs));
        assert_refused(&Module::of(&[("main.tf", text)]), error(Code::ModuleTooLarge).with(limits::MODULE_PUNCTUATION));
    }
}

#[test]
fn a_line_of_dashes_in_a_comment_does_not_count_as_operators() {
    let text = format!("# {}\n", "-".repeat(100)).repeat(limits::MODULE_PUNCTUATION / 99) + "locals {\n  a = 1\n}\n";
    assert_eq!(Module::of(&[("main.tf", text)]).convert(Target::Json).1.round_trip, RoundTrip::Verified);
}

#[test]
fn modules_that_are_nested_too_deeply_are_refused_in_whichever_order_they_are_met() {
    let call = |name: &str, source: &str| format!("module \"{name}\" {{\n  source = \"{source}\"\n}}\n");
    let mut module =
        Module::of(&[("main.tf", call("end", "./m20") + &call("start", "./m0")), ("m40/main.tf", String::new())]);
    module
        .files
        .extend((0..40).map(|index| (format!("m{index}/main.tf"), call("next", &format!("../m{}", index + 1)).into())));
    let expected = error(Code::TooManyModules).with(limits::MODULE_DEPTH);
    Reports::of_graph(&module.graph()).assert_has(expected.clone());
    assert_refused(&module, expected);
}

#[test]
fn code_that_would_exhaust_the_stack_or_the_memory_is_refused() {
    let stack = "import { App, TerraformStack } from \"cdktn\";\nconst stack = new TerraformStack(new App(), \"a\");\n";
    for (name, text, expected) in [
        ("main.ts", format!("{stack}const a = (1{});", "\n-1".repeat(200_000)), error(Code::CodeTooComplex)),
        ("main.ts", format!("{stack}{}", "if (stack);else ".repeat(200_000)), error(Code::CodeTooComplex)),
        (
            "main.ts",
            format!("{stack}stack.addOverride(\".\".repeat(5e6), 1);"),
            error(Code::ProgramLimit).with(limits::CODE_MEMORY >> 20),
        ),
        ("main.py", format!("import cdktn\na = (1{})", "\nand 1\n* 1".repeat(200_000)), error(Code::CodeTooComplex)),
        (
            "main.py",
            format!("import cdktn\nwith {}a: pass", "a, ".repeat(200_000)),
            error(Code::UnsupportedCode).at("main.py:2"),
        ),
        ("main.py", format!("import cdktn\n{}def a(): pass", "@a\n".repeat(200_000)), error(Code::UnsupportedCode)),
    ] {
        assert_refused(&Module::of(&[(name, text)]), expected);
    }
}

#[test]
fn stacks_that_each_need_all_earlier_ones_are_read() {
    let program = "import { App, TerraformStack } from \"cdktn\";\nconst [app, all] = [new App(), []];
        for (let at = 0; at < 40; at++) {
          const stack = new TerraformStack(app, `s${at}`);
          all.forEach((earlier) => stack.addDependency(earlier));
          all.push(stack);
        }
        all[39].dependsOn(new TerraformStack(app, \"apart\"));\napp.synth();";
    assert_eq!(Module::of(&[("main.ts", program)]).read().1.stacks.len(), 41);
}

#[test]
fn too_many_declarations_or_constructs_are_refused() {
    let locals = repeat(limits::DECLARATIONS + 1, |index| format!("a{index} = 1\n"));
    assert_refused(
        &Module::of(&[("main.tf", format!("locals {{\n{locals}}}\n"))]),
        error(Code::ModuleTooLarge).with(limits::DECLARATIONS),
    );
    let endless = "import { Construct } from \"constructs\";\nfor (let a = 0; ; a++) new Construct(this, `c${a}`);";
    assert_refused(&Module::of(&[("main.ts", endless)]), error(Code::ProgramLimit).with(limits::CONSTRUCTS));
}

#[test]
fn output_that_exceeds_a_limit_is_unchecked_and_not_a_failed_round_trip() {
    // In JSON, each item gets a line and a comma, so only the output exceeds the limit.
    let list = format!("[{}]", "1,".repeat(limits::MODULE_PUNCTUATION / 2));
    let template = format!("\"{}\"", "${terraform.workspace}-".repeat(limits::CODE_NESTING));
    for (value, target) in [(list, Target::Json), (template, Target::TypeScript)] {
        let (_, conversion) = Module::of(&[("main.tf", format!("locals {{\n  a = {value}\n}}\n"))]).convert(target);
        assert!(conversion.output.is_some());
        assert_eq!(conversion.round_trip.code(), Some(Code::RoundTripNotChecked));
    }
}
