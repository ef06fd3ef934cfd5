//! A file gives the same result however it was saved or pasted. Common mistakes in the input get their own diagnostics.

use twinform_core::api::PythonParser;
use twinform_core::internals::graph::{Graph, is_record};
use twinform_core::internals::source::{Code, MemoryWorkspace, Position};
use twinform_core::internals::{Layout, Target, assist};

use crate::module::{Module, project};
use crate::reports::{Reports, assert_one_message_per_cause, error, mentions, warning};

const HCL: &str = "# Größe\nlocals {\n  größe = \"ü 🙂\"\n}\n\noutput \"a\" {\n  value = local.größe\n}\n";
const JSON: &str = "{\n  \"locals\": { \"größe\": \"ü 🙂\" }\n}\n";
const TYPESCRIPT: &str = "import { TerraformLocal } from \"cdktn\";\n\nnew TerraformLocal(this, \"a\", \"ü 🙂\");\n";
const PYTHON: &str = "from cdktn import TerraformLocal\n\nif True:\n  TerraformLocal(self, \"a\", \"ü 🙂\")\n";
const STATE: &str = r#"{
  "version": 4,
  "terraform_version": "1.9.0",
  "resources": [{ "mode": "managed", "type": "aws_vpc", "name": "größe", "instances": [{}] }]
}
"#;

/// Each way to save `text`: its name, the number of lines that it adds before the text, and the bytes.
fn saved_variants(text: &str) -> Vec<(&'static str, usize, Vec<u8>)> {
    let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    vec![
        ("a byte order mark", 0, format!("\u{feff}{text}").into()),
        ("CRLF", 0, text.replace('\n', "\r\n").into()),
        ("tabs", 0, text.replace("\n  ", "\n\t\t").into()),
        ("no final newline", 0, text.trim_end().into()),
        ("UTF-16LE", 0, utf16(u16::to_le_bytes)),
        ("UTF-16BE", 0, utf16(u16::to_be_bytes)),
        ("a fence", 1, format!("```hcl\n{text}```").into()),
        ("a fence with CRLF", 2, format!("\n~~~\n{text}~~~\n\n").replace('\n', "\r\n").into()),
        ("a fence that is not closed", 1, format!("```\n{text}").into()),
    ]
}

fn json_of(name: &str, bytes: &[u8]) -> String {
    let (_, conversion) = Module::of(&[(name, bytes)]).convert(Target::Json);
    conversion.output.unwrap_or_else(|| panic!("{name}: {:?}", conversion.diagnostics)).main().to_owned()
}

#[test]
fn a_configuration_or_a_program_converts_alike_however_it_is_saved() {
    for (name, text) in [("main.tf", HCL), ("main.tf.json", JSON), ("main.ts", TYPESCRIPT), ("main.py", PYTHON)] {
        let clean = json_of(name, text.as_bytes());
        assert!(clean.contains("ü 🙂"));
        for (variant, _, bytes) in saved_variants(text) {
            assert_eq!(json_of(name, &bytes), clean, "{name} with {variant}");
        }
        assert_eq!(Layout::name_for(&format!("```\n{text}```")), Some(name));
    }
    assert_eq!(json_of("Größe.TF", HCL.as_bytes()), json_of("main.tf", HCL.as_bytes()));
}

#[test]
fn a_called_module_is_read_and_copied_however_it_is_saved() {
    let calling = |name: &str, bytes: &[u8]| {
        Module::of(&[("main.tf", b"module \"m\" { source = \"./m\" }".as_slice()), (name, bytes)])
    };
    let clean = calling("m/main.tf", HCL.as_bytes());
    for (variant, _, bytes) in saved_variants(HCL) {
        let saved = calling("m/main.TF", &bytes);
        assert_eq!(clean.changes(&saved), [], "{variant}");
        let copy = String::from_utf8(saved.converted(&project(Target::Hcl)).files["m/main.tf"].clone()).unwrap();
        assert!(copy.contains("ü 🙂") && !copy.contains(['`', '~']), "{variant}");
    }
    let changes = clean.changes(&calling("m/other.TF", HCL.replace('🙂', "").as_bytes()));
    assert_eq!(Vec::from_iter(changes.iter().map(|change| &change.subject)), ["module m: local.größe"]);
}

#[test]
fn an_imported_file_is_read_however_it_is_saved() {
    for (main, import, other, text) in [
        ("Main.TS", "import { a } from \"./other\";\n", "other.TS", "export const a = \"ü 🙂\";\n"),
        ("Main.PY", "from other import a\n", "other.PY", "a = \"ü 🙂\"\n"),
    ] {
        let program = import.to_owned() + &if main == "Main.TS" { TYPESCRIPT } else { PYTHON }.replace("\"ü 🙂\"", "a");
        for (variant, _, bytes) in saved_variants(text) {
            let module = Module::of(&[(main, program.as_bytes()), (other, &bytes)]);
            assert!(module.converted(&project(Target::Hcl)).text().contains("ü 🙂"), "{other} with {variant}");
        }
    }
}

#[test]
fn variable_files_and_units_may_have_upper_case_extensions() {
    let counted = "variable \"n\" {}\nresource \"terraform_data\" \"a\" { count = var.n }";
    for name in ["terraform.TFVARS", "a.auto.TFVARS"] {
        let module = Module::of(&[("main.tf", counted), (name, "n = 3")]);
        assert!(module.graph().nodes().any(|(_, node)| node.instances.len() == 3), "{name}");
        assert!(module.converted(&project(Target::Hcl)).files.contains_key(&name.to_lowercase()));
    }
    let units = [("a/terragrunt.HCL", "dependency \"b\" { config_path = \"../b\" }"), ("b/terragrunt.HCL", "")];
    let graph = Graph::of_other(&MemoryWorkspace::from_iter(units), "").unwrap();
    assert_eq!((graph.nodes().count(), graph.diagnostics), (2, Vec::new()));
}

#[test]
fn a_common_mistake_outside_hcl_gets_its_own_diagnostic() {
    let cases = [
        ("main.py", "a = 1\n<<<<<<< HEAD\n", "conflict", error(Code::MergeConflict)),
        ("main.ts", "let a;\n<<<<<<< HEAD\n", "conflict", error(Code::MergeConflict)),
        ("main.tf.json", "{\n<<<<<<< HEAD\n", "conflict", error(Code::MergeConflict)),
        ("main.py", "a =\u{a0}1\n", "invisible", error(Code::InvalidCharacter).with("U+00A0")),
        ("main.tf.json", "{\u{a0}}", "invisible", error(Code::InvalidCharacter).with("U+00A0")),
        ("main.py", "a = “b”\n", "curly quote", error(Code::InvalidCharacter)),
        ("main.ts", "let a = “b”;\n", "curly quote", error(Code::InvalidCharacter)),
        ("main.tf.json", "{ “locals”: {} }", "curly quote", error(Code::InvalidCharacter)),
        ("main.tf.json", "{ \"locals\": {},\n}", "last comma", error(Code::JsonSyntax)),
        ("main.tf.json", "{ \"locals\": [{}, ] }", "last comma", error(Code::JsonSyntax)),
        (
            "main.ts",
            "import * as aws from \"@pulumi/aws\";\n",
            "Pulumi",
            error(Code::UnsupportedFramework).with("Pulumi"),
        ),
        ("main.py", "import aws_cdk\n", "AWS CDK", error(Code::UnsupportedFramework).with("AWS CDK")),
        (".terraform.lock.hcl", "provider \"a/b/c\" {}", "lock file", error(Code::CompanionFileAsInput)),
        ("prod.tfvars", "a = 1", "variable file", error(Code::CompanionFileAsInput)),
        ("cdktf.json", "{ \"app\": \"\" }", "settings", error(Code::CompanionFileAsInput)),
        ("main.tf.json", "{ \"locals\": {}, 1 }", "no key", error(Code::JsonSyntax)),
    ];
    assert_one_message_per_cause(&cases.map(|(name, text, cause, expected)| {
        let workspace = MemoryWorkspace::from_iter([(name, text)]);
        let mut input = twinform_core::internals::read(&workspace, name, None);
        while input.evaluate(&workspace, &Default::default(), &Default::default(), PythonParser::BUILT_IN) {}
        (cause, Reports::new(&input.diagnostics, &input.sources).assert_first(expected).message.clone())
    }));
}

#[test]
fn a_state_has_one_graph_however_it_is_saved() {
    for (variant, _, bytes) in saved_variants(STATE) {
        let graph = Graph::of_other(&MemoryWorkspace::from_iter([("STATE.JSON", bytes)]), "STATE.JSON").unwrap();
        assert_eq!(Vec::from_iter(graph.nodes().map(|(_, node)| &node.address)), ["aws_vpc.größe"], "{variant}");
    }
}

#[test]
fn a_state_or_a_plan_is_recognized_whichever_key_comes_first() {
    let plan = include_str!("../../../assets/examples/drift/plan.json");
    let state = include_str!("../../../assets/examples/blue-green/blue/terraform.tfstate");
    for text in [plan, state] {
        let mut entries: Vec<(String, serde_json::Value)> =
            serde_json::from_str::<serde_json::Map<_, _>>(text).unwrap().into_iter().collect();
        for _ in 0..entries.len() {
            let written: Vec<_> = entries.iter().map(|(key, value)| format!("\"{key}\": {value:#}")).collect();
            let reordered = format!("{{{}}}", written.join(",\n"));
            assert!(is_record("a.json", reordered.as_bytes()), "{} first", entries[0].0);
            entries.rotate_left(1);
        }
    }
}

#[test]
fn other_json_with_a_key_of_a_state_is_not_a_state() {
    for text in [
        r#"{"variables": {"a": 1}, "terraform_version": "1.9.0"}"#,
        r#"{"resources": [{"type": "Microsoft.Web/sites"}], "outputs": {}}"#,
        r#"{"locals": {"lineage": "a", "root_module": {}}}"#,
    ] {
        assert!(!is_record("a.json", text.as_bytes()), "{text}");
    }
}

#[test]
fn an_error_keeps_its_column() {
    let filler = "🙂".repeat(200);
    for (variant, lines, bytes) in saved_variants(&format!("locals {{\n  a = [\"ü{filler}\", var.b]\n}}\n")) {
        let (input, conversion) = Module::of(&[("main.tf", bytes)]).convert(Target::Json);
        let start = input.sources.locate(conversion.diagnostics[0].span.unwrap()).unwrap().start;
        assert_eq!(start, Position { line: 2 + lines, column: 213, utf16_offset: 412 }, "{variant}");
    }
}

#[test]
fn a_common_mistake_in_a_tf_file_gets_its_own_diagnostic() {
    let vpc = |body: &str| format!("resource \"aws_vpc\" \"a\" {{\n  {body}\n}}\n");
    let cases = [
        (&*vpc("tags {\n    \"a/b\" = 1\n  }"), "quoted name", error(Code::LegacySyntax)),
        (&vpc("tags {\n    a = 1\n  }"), "map as block", warning(Code::BlockInsteadOfArgument).with("0.11")),
        (&vpc("cidr_block = \"a\","), "comma", error(Code::LegacySyntax)),
        (&vpc("count = 0x10"), "hexadecimal", error(Code::LegacySyntax)),
        (&vpc("<<<<<<< HEAD"), "conflict", error(Code::MergeConflict)),
        ("variable \"a\" {\n  type = \"string\"\n}", "quoted type", error(Code::LegacySyntax)),
        ("locals\n{\n}\n", "brace on the next line", error(Code::HclSyntax).with("{")),
        ("locals ]\n", "no brace", error(Code::HclSyntax)),
        ("locals {}\n```\nMore text\n", "fence", error(Code::MarkdownFence)),
        (
            "PK\u{3}\u{4}\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\u{6}\0\0\0tfplan",
            "binary plan",
            error(Code::BinaryPlan),
        ),
        ("PK\u{3}\u{4}\0\0main.tf", "archive", error(Code::ArchiveAsInput)),
        (STATE, "state", error(Code::StateOrPlanAsInput)),
        ("\nTerraform will perform the following actions:\n", "printed plan", error(Code::StateOrPlanAsInput)),
        ("  # a.b will be created\n  + resource \"a\" \"b\" {\n", "printed plan", error(Code::StateOrPlanAsInput)),
        ("{\"@level\":\"info\"}\n{\"@level\":\"info\"}\n", "log", error(Code::StateOrPlanAsInput).with("plan -json")),
        ("data.a.b: Reading...\n", "printed plan", error(Code::StateOrPlanAsInput)),
        ("Acquiring state lock. This may take a few moments...\n", "printed plan", error(Code::StateOrPlanAsInput)),
        (
            "/*\n * A licence\n */\npackage com.example;\n",
            "Java or C#",
            error(Code::UnsupportedLanguage).with_all(&["Java", "C#"]),
        ),
        ("---\nResources:\n  A:\n    Type: AWS::S3::Bucket\n", "template", error(Code::CloudformationAsInput)),
        ("include \"root\" {\n}\n", "Terragrunt", error(Code::TerragruntAsInput)),
        ("package main\n\nimport \"fmt\"\n", "Go", error(Code::UnsupportedLanguage).with("Go")),
        ("using System;\n", "Java or C#", error(Code::UnsupportedLanguage).with_all(&["Java", "C#"])),
        ("\n\n<!DOCTYPE html>\n", "web page", error(Code::WebPageAsInput)),
        ("version https://git-lfs.github.com/spec/v1\n", "pointer", error(Code::GitLfsPointer)),
        ("{\\rtf1\\ansi}", "rich text", error(Code::RichTextAsInput)),
    ];
    assert_one_message_per_cause(&cases.map(|(text, cause, expected)| {
        let reports = Module::of(&[("main.tf", text)]).reports_with(&project(Target::TypeScript));
        (cause, reports.assert_first(expected).message.clone())
    }));
}

#[test]
fn formatting_changes_only_the_spaces_between_tokens() {
    let messy = "locals{\r\n\r\n\r\na=1e-3 // one\r\n\tlong=<<-EOT\r\n   b  =  1\r\n EOT\r\n/* c */\r\n}";
    let neat = "locals {\r\n\r\n\r\n  a    = 1e-3 // one\r\n  long = <<-EOT\r\n   b  =  1\r\n EOT\r\n  /* c */\r\n}";
    assert_eq!(assist::reformat(messy).as_deref(), Ok(neat));
    let refusal = assist::reformat("\nlocals {").unwrap_err();
    let reports = Module::of(&[("main.tf", "\nlocals {")]).reports();
    let message = &reports.assert_first(error(Code::UnclosedDelimiter)).message;
    assert!(mentions(&refusal, "2") && refusal.contains(message), "{refusal}");
}
