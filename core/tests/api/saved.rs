//! Files as people save and paste them give what a clean file gives. Near misses are named.

use twinform_core::graph::Graph;
use twinform_core::source::{MemoryWorkspace, Position};
use twinform_core::{Layout, Target, assist};

use crate::module::Module;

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

/// Each way of saving, with the lines that it puts before the text.
fn savings(text: &str) -> Vec<(&'static str, usize, Vec<u8>)> {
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
        for (saving, _, bytes) in savings(text) {
            assert_eq!(json_of(name, &bytes), clean, "{name} with {saving}");
        }
        assert_eq!(Layout::name_for(&format!("```\n{text}```")), Some(name));
    }
    assert_eq!(json_of("Größe.TF", HCL.as_bytes()), json_of("main.tf", HCL.as_bytes()));
}

#[test]
fn a_state_has_one_graph_however_it_is_saved() {
    for (saving, _, bytes) in savings(STATE) {
        let graph = Graph::of_other(&MemoryWorkspace::from_iter([("STATE.JSON", bytes)]), "STATE.JSON").unwrap();
        assert_eq!(Vec::from_iter(graph.nodes().map(|(_, node)| &node.address)), ["aws_vpc.größe"], "{saving}");
    }
}

#[test]
fn an_error_keeps_its_column() {
    let filler = "🙂".repeat(200);
    for (saving, lines, bytes) in savings(&format!("locals {{\n  a = [\"ü{filler}\", var.b]\n}}\n")) {
        let (input, conversion) = Module::of(&[("main.tf", bytes)]).convert(Target::Json);
        let start = input.sources.locate(conversion.diagnostics[0].span.unwrap()).unwrap().start;
        assert_eq!(start, Position { line: 2 + lines, column: 213, utf16_offset: 412 }, "{saving}");
    }
}

#[test]
fn a_near_miss_is_named() {
    let vpc = |body: &str| format!("resource \"aws_vpc\" \"a\" {{\n  {body}\n}}\n");
    for (text, cause) in [
        (&*vpc("tags {\n    \"a/b\" = 1\n  }"), "A name in quotes is Terraform 0.11 syntax."),
        (&vpc("tags {\n    a = 1\n  }"), "A block for a map is Terraform 0.11 syntax."),
        (&vpc("cidr_block = \"a\","), "A comma after an argument is Terraform 0.11 syntax."),
        (&vpc("count = 0x10"), "A hexadecimal number is Terraform 0.11 syntax."),
        (&vpc("<<<<<<< HEAD"), "This is a merge conflict."),
        ("variable \"a\" {\n  type = \"string\"\n}", "A type in quotes is Terraform 0.11 syntax."),
        ("locals\n{\n}\n", "The \"{\" is not on this line."),
        ("locals {}\n```\nMore text\n", "This is a fence of Markdown."),
        ("PK\u{3}\u{4}\0\0tfplan", "is a binary plan."),
        ("PK\u{3}\u{4}\0\0main.tf", "is an archive."),
        (STATE, "is a state or a plan."),
        ("\nTerraform will perform the following actions:\n", "is the text of a plan."),
        ("  # a.b will be created\n  + resource \"a\" \"b\" {\n", "is the text of a plan."),
        ("{\"@level\":\"info\"}\n{\"@level\":\"info\"}\n", "is the log of \"plan -json\"."),
        ("---\nResources:\n  A:\n    Type: AWS::S3::Bucket\n", "is a CloudFormation template."),
        ("include \"root\" {\n}\n", "is a Terragrunt file."),
        ("package main\n\nimport \"fmt\"\n", "is a Go program."),
        ("using System;\n", "is a Java or C# program."),
        ("\n\n<!DOCTYPE html>\n", "is a web page."),
        ("version https://git-lfs.github.com/spec/v1\n", "is a pointer of Git LFS."),
        ("{\\rtf1\\ansi}", "is rich text."),
    ] {
        let (_, conversion) = Module::of(&[("main.tf", text)]).convert(Target::TypeScript);
        let first = &conversion.diagnostics[0].message;
        assert!(first.ends_with(cause), "{text:?} gives {first:?}");
    }
}

#[test]
fn formatting_changes_only_the_spaces_between_tokens() {
    let messy = "locals{\r\n\r\n\r\na=1e-3 // one\r\n\tlong=<<-EOT\r\n   b  =  1\r\n EOT\r\n/* c */\r\n}";
    let neat = "locals {\r\n\r\n\r\n  a    = 1e-3 // one\r\n  long = <<-EOT\r\n   b  =  1\r\n EOT\r\n  /* c */\r\n}";
    assert_eq!(assist::reformat(messy).as_deref(), Ok(neat));
    assert_eq!(assist::reformat("\nlocals {"), Err("Line 2 has an error: This \"{\" is never closed.".to_owned()));
}
