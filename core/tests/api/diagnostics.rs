//! The diagnostics for bad input, as snapshots. Each broken block gets a place, a message and a remedy.

use twinform_core::internals::Target;
use twinform_core::internals::source::Code;

use crate::module::Module;
use crate::reports::notice;

fn check(name: &str, hcl: &str) {
    check_files(name, &[("main.tf", hcl.trim_start())]);
}

fn check_files<B: AsRef<[u8]>>(name: &str, files: &[(&str, B)]) {
    Module::of(files).assert_snapshot(&format!("diagnostics-{name}"), Target::TypeScript);
}

#[test]
fn each_broken_block_has_its_own_syntax_error() {
    check(
        "syntax",
        r#"
resource "random_pet" "no_value" {
  length =
}

resource "random_pet" "open_string" {
  prefix = "web
}

resource "random_pet" "fine" {}

locals {
  no_comma = ["é🙂" "b"]
}

variable "no_equals" {
  default "x"
}

output "open_block" {
  value = random_pet.no_value.id
"#,
    );
}

#[test]
fn unclosed_text_is_reported_where_it_opens() {
    check_files(
        "unclosed",
        &[
            ("comment.tf", "locals {}\n/* never closed\n"),
            ("heredoc.tf", "locals {\n  a = <<TEXT\n  never closed\n}\n"),
            ("interpolation.tf", "locals {\n  b = \"${upper(\"x\")\"\n}\n"),
        ],
    );
}

#[test]
fn json_errors_have_places_too() {
    check_files(
        "json",
        &[
            ("comma.tf.json", "{\n  \"locals\": { \"a\": 1, }\n}\n"),
            ("shape.tf.json", "{\n  \"resource\": { \"random_pet\": 1 }\n}\n"),
            ("template.tf.json", "{\n  \"locals\": { \"b\": \"${1 +}\" }\n}\n"),
        ],
    );
}

#[test]
fn misspelt_names_get_suggestions() {
    check(
        "misspelt",
        r#"
resource "aws_instanse" "type" {}

data "aws_amii" "type" {}

resource "aws_instance" "argument" {
  instanse_type = "t3.micro"

  root_block_devise {}

  metadata_options {
    http_token = "required"
  }
}

resorce "random_pet" "keyword" {}

variable "argument" {
  defualt = 1
}
"#,
    );
}

#[test]
fn missing_arguments_are_named() {
    check(
        "missing",
        r#"
resource "random_integer" "arguments" {}

resource "aws_s3_bucket_versioning" "block" {
  bucket = "logs"
}

resource "aws_s3_bucket_versioning" "nested" {
  bucket = "logs"
  versioning_configuration {}
}

module "source" {}

output "value" {}
"#,
    );
}

#[test]
fn undeclared_references_are_reported_in_every_file() {
    let outputs = r#"output "all" {
  value = [
    var.regoin,
    local.absent,
    random_pet.sever.id,
    data.random_pet.server.id,
    module.network.id,
    "${count.index} ${each.key}",
  ]
}
"#;
    let main = r#"variable "region" {}

resource "random_pet" "server" {
  provider   = random.absent
  depends_on = [random_pet.absent]
}
"#;
    check_files("undeclared", &[("main.tf", main), ("outputs.tf", outputs)]);
}

#[test]
fn what_terraform_refuses_is_refused() {
    check(
        "invalid",
        r#"
resource "random_pet" "twice" {}
resource "random_pet" "twice" {}

resource "random_pet" {}

resource "random_pet" "both" {
  count    = 1
  for_each = {}
}

resource "aws_security_group" "no_content" {
  dynamic "ingress" {
    for_each = []
  }
}

locals {
  repeated = 1
  repeated = 2
}
"#,
    );
}

#[test]
fn an_override_needs_an_original() {
    check_files("override", &[("main.tf", "locals {}\n"), ("override.tf", "variable \"absent\" {}\n")]);
}

#[test]
fn an_argument_that_the_schema_lacks_is_carried_over_with_a_warning() {
    check(
        "newer-argument",
        r#"
resource "random_pet" "server" {
  length     = 2
  vocabulary = "birds"

  grammar {
    plural = true
  }
}
"#,
    );
}

#[test]
fn an_untyped_default_that_the_library_cannot_hold_is_an_error() {
    check(
        "inexact-default",
        r#"
variable "limits" {
  default = { most = 18446744073709551615 }
}
"#,
    );
}

#[test]
fn files_that_were_not_supplied_are_named() {
    check(
        "not-supplied",
        r#"
module "network" {
  source = "./network"
  script = file("${path.module}/boot.sh")
}
"#,
    );
}

#[test]
fn input_that_is_no_configuration_is_refused() {
    check_files("no-configuration", &[("notes.txt", "")]);
    check_files("not-utf-8", &[("main.tf", b"# caf\xe9\n")]);
}

#[test]
fn an_empty_file_has_a_notice() {
    for name in ["main.tf", "main.tf.json"] {
        Module::of(&[(name, "")]).reports().assert_are(&[notice(Code::EmptyConfiguration)]);
    }
}

#[test]
fn deep_nesting_is_an_error_and_no_stack_overflow() {
    let brackets = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let sources = [
        ("main.tf", format!("locals {{\n  deep = {brackets}\n}}\n")),
        ("main.tf", format!("locals {{\n  deep = {}true\n}}\n", "!".repeat(100_000))),
        ("main.tf.json", format!(r#"{{"locals": {{"deep": {brackets}}}}}"#)),
    ];
    for source in sources {
        let (_, conversion) = Module::of(&[source]).convert(Target::TypeScript);
        assert!(conversion.output.is_none());
        assert_eq!(conversion.diagnostics.len(), 1);
    }
}
