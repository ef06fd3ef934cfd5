//! Neither a message nor the line of source under it shows a secret.

use twinform_core::internals::secrecy::shown_line;
use twinform_core::internals::source::{Diagnostic, Sources, Span};

use super::module;

fn lines(file: &str, text: &str) -> Vec<String> {
    let mut sources = Sources::default();
    let file = sources.add(file.to_owned(), text.to_owned());
    let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(offset, _)| offset + 1));
    starts
        .map(|start| shown_line(&sources, Span::new(file, start..start)).map(|line| line.text).unwrap_or_default())
        .collect()
}

fn messages(diagnostics: &[Diagnostic], sources: &Sources) -> String {
    diagnostics.iter().map(|diagnostic| format!("{:?}", diagnostic.shown(sources))).collect()
}

#[test]
fn names_are_shown_and_values_are_masked() {
    for (file, line, expected) in [
        ("a.tf", r#"resource "aws_s3_bucket" "logs" { # mine"#, r#"resource "aws_s3_bucket" "logs" { #***"#),
        ("a.tf", r#"  name = "é-${lower(var.a["k"])}-b""#, r#"  name = "***${lower(var.a["***"])}***""#),
        ("a.tf", "  count = var.a ? 12 : 1234", "  count = var.a ? 12 : ***"),
        ("a.tf", r#"  source = "../net""#, r#"  source = "../net""#),
        ("a.tf", "  password = random_password.a.result", "  password = random_password.a.result"),
        ("a.tf", "  value = provider::time::rfc3339_parse(1)", "  value = provider::time::rfc3339_parse(1)"),
        ("a.tf", r#"  password = core::upper("x")"#, r#"  password = core::upper("***")"#),
        ("a.tf", "  a = provider::secrets::read(var.b)", "  a = provider::secrets::read(var.b)"),
        ("a.tf", "  value = !var.a", "  value = !var.a"),
        ("a.tf", "  value = 1024 * var.a", "  value = *** * var.a"),
        ("a.tf", "  a = { for k, v in var.secrets : k => v }", "  a = { for k, v in var.secrets : k => v }"),
        ("a.tf", r#"  a = "open"#, "  a = ***"),
        ("a.tf.json", r#"{"a": ["x", "${var.b}"], "c": true}"#, r#"{"a": ["***", "${var.b}"], "c": true}"#),
        ("a.tfvars", "a = { b = true }", "a = ***"),
        ("a.ts", r#"new A(this, "id", { b: 'x', c: `y${d}` });"#, r#"new A(this, "id", { b: '***', c: `***${d}` });"#),
        ("a.ts", r#"import { A } from "@cdktf/provider-aws";"#, r#"import { A } from "@cdktf/provider-aws";"#),
        ("a.py", r#"A(self, "id", b=os.environ["B"], c=f"x")"#, r#"A(self, "id", b=os.environ["B"], c=f"***")"#),
    ] {
        assert_eq!(lines(file, line), [expected]);
    }
}

#[test]
fn no_line_shows_a_value_however_it_is_quoted_or_broken() {
    let configuration = [
        "a = \"x\"hunter\"",
        "a = hunter\"",
        "a = \"x, b = \"hunter\"",
        "a = \"x\\\"hunter\"",
        "a = \"x${hunter\"",
        "a = \"${f(\" hunter\")}\"",
        "a = \"${f(\n1\n)}-hunter\"",
        "a = 'hunter'",
        "a = “hunter”",
        "a = [\n\"hunter\",\n]",
        "a = b ?\n\"hunter\" : c",
        "a = <<-END\r\n  b = hunter ${c\r\n  d = hunter\r\n  END",
        "/* a\nhunter */ b = 1 // hunter",
        "password = hunter",
        "password = !hunter",
        "password = provider::hunter",
        "password = hunter::a(1)",
        "password::hunter",
        "password = hunter => x",
        "value = -hunter ",
        "value = core::upper(\"hunter\")",
        "default = Hunter2",
        "DATABASE=hunter",
        "source = \"git::https://hunter@example.com\"",
        "-----BEGIN PRIVATE KEY-----\nhunter\n-----END PRIVATE KEY-----",
        r#"{"a": "${f(\"hunter\")}", "b": "hunter"}"#,
    ];
    let values =
        ["a = hunter", "a = {\n  hunter = 1\n}", "hunter", "hunter=", "a = <<E\nhunter = 1\nE", "{\"hunter\": 1}"];
    let typescript = ["a = `\nhunter ${b({ c: 1 })}\nhunter`", "this.#a = `\nhunter`", "a = /'/; b = 'hunter'"];
    let python =
        ["a = '''\nhunter\n'''", "a = b // 2; c = \"\"\"\nhunter\"\"\"", "a = 1  # hunter", "a = 'x\\\nhunter'"];
    for (files, texts) in [
        (&["a.tf", "terragrunt.hcl", "<stdin>"][..], &configuration[..]),
        (&["a.auto.tfvars", "a.tfvars.json", ".env", "id_rsa"], &values),
        (&["a.ts"], &typescript),
        (&["a.py"], &python),
    ] {
        for (file, text) in files.iter().flat_map(|file| texts.iter().map(move |text| (file, text))) {
            assert!(!lines(file, text).concat().contains("unter"), "{file}: {:?}", lines(file, text));
        }
    }
}

#[test]
fn masking_keeps_the_column_of_the_underline() {
    let (_, input) = module(&[("main.tf", r#"locals { a = ["a long text", var.b] }"#)]).read();
    let line = shown_line(&input.sources, input.diagnostics[0].span.unwrap()).unwrap();
    assert_eq!((&*line.text, line.marked), (r#"locals { a = ["***********", var.b] }"#, 29..34));
}

#[test]
fn a_message_does_not_quote_a_secret() {
    let lookup = r#"variable "a" {}; resource "t" "a" { count = { b = 1 }[var.a] }"#;
    for files in [
        [("main.tf", r#"resource "t" "a" { password = hunter }"#), ("a", "")],
        [("main.tf", r#"resource "t" "a" { password = my.hunter }"#), ("a", "")],
        [("main.tf", "locals { password = x[hunter_a.b] }"), ("a", "")],
        [("main.tf", lookup), ("terraform.tfvars", r#"a = "hunter""#)],
    ] {
        let graph = module(&files).graph();
        let text = messages(&graph.diagnostics, &graph.sources);
        assert!(graph.diagnostics.iter().any(Diagnostic::is_error) && !text.contains("hunter"), "{text}");
    }
}

#[test]
fn a_reference_beside_a_value_without_quotes_is_named() {
    let (_, input) = module(&[("main.tf", "locals { password = 1234 + var.absent }")]).read();
    let text = messages(&input.diagnostics, &input.sources);
    assert!(text.contains("var.absent") && !text.contains("***"), "{text}");
}

#[test]
fn a_message_does_not_quote_the_environment() {
    let program = "import \"dotenv/config\"\nconst both = (process.env.A + \" \" + process.env.B).toUpperCase()\nthrow new Error(`bad ${both}`)";
    let mut module = module(&[("main.ts", program), (".env", "B='hunter2' # mine")]);
    module.environment.insert("A".to_owned(), Some("hunter1".to_owned()));
    let (_, input) = module.read();
    let text = messages(&input.diagnostics, &input.sources);
    assert!(text.contains("bad <B>") && !text.to_lowercase().contains("hunter"), "{text}");
}

#[test]
fn a_program_that_throws_its_own_secret_does_not_show_it() {
    let (_, input) =
        module(&[("main.py", "db = {'apiKey': 'hunter'}; raise ValueError('bad ' + db['apiKey'])")]).read();
    let text = messages(&input.diagnostics, &input.sources);
    assert!(text.contains("ValueError: bad ***"), "{text}");
}
