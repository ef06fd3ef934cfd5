//! `twinform check`. The conformance suite compares its table of features with Terraform and OpenTofu.

use twinform_core::internals::ModuleTree;
use twinform_core::internals::check::{Files, Report, Rule, check};

use crate::module::Module;

fn report(files: &[(&str, &str)]) -> Report {
    let module = Module::of(files);
    let (workspace, input) = module.read();
    let tree = ModuleTree::read(&workspace, &input, &input.stacks[0]);
    check(&tree, &module.graph(), &module.schemas(), Files::All)
}

fn found(rule: Rule, files: &[(&str, &str)]) -> Vec<String> {
    let findings = report(files).findings.into_iter().filter(|finding| finding.rule == rule);
    findings.map(|finding| finding.diagnostic.message).collect()
}

#[test]
fn a_module_is_checked_inside_and_against_its_call() {
    let files = [
        ("main.tf", "module \"m\" {\n source = \"./m\"\n nmae = 1\n}"),
        ("m/main.tf", "variable \"name\" {}\nvariable \"size\" {}\nresource \"random_id\" \"a\" {}"),
    ];
    assert_eq!(
        found(Rule::Language, &files),
        ["module.m lacks a value for \"size\".", "module.m has no variable \"nmae\"."]
    );
    assert!(found(Rule::Schema, &files).concat().contains("byte_length"));
}

#[test]
fn the_newest_feature_decides_the_versions() {
    let stack = r#"
        terraform { required_version = ">= 1.3" }
        removed {
          from = t.a
          lifecycle { destroy = false }
        }"#;
    assert_eq!(report(&[("main.tf", stack)]).requires.to_string(), "Needs Terraform 1.7 or OpenTofu 1.10");
    assert!(found(Rule::Portability, &[("main.tf", stack)]).concat().starts_with("This allows Terraform 1.3, but"));
}

#[test]
fn features_of_both_tools_together_are_errors() {
    let only_tofu = "output \"a\" { value = urldecode(\"\") }";
    assert_eq!(found(Rule::Portability, &[("main.tf", only_tofu)]), ["Only OpenTofu accepts the function urldecode."]);
    let both = report(&[("main.tf", only_tofu), ("b.tf", "output \"b\" { value = convert(1, string) }")]);
    assert_eq!(both.requires.to_string(), "Neither Terraform nor OpenTofu can run this");
    assert_eq!(both.findings.iter().filter(|finding| finding.diagnostic.is_error()).count(), 2);
}

#[test]
fn a_literal_secret_is_named_and_not_repeated() {
    let stack = r#"
        variable "api_token" { default = "abc123def" }
        resource "t" "a" {
          password        = "hunter2"
          password_length = "12"
          secret_name     = "orders"
          client_secret   = var.api_token
          env             = [{ name = "DB_PASSWORD", value = "hunter2" }]
        }"#;
    let expected =
        ["api_token", "password", "DB_PASSWORD"].map(|name| format!("The secret \"{name}\" is written out."));
    assert_eq!(found(Rule::LiteralSecret, &[("main.tf", stack)]), expected);
}

#[test]
fn a_data_store_needs_a_decision_on_prevent_destroy() {
    let stack = r#"
        resource "aws_s3_bucket" "open" {}
        resource "aws_s3_bucket" "scratch" {
          lifecycle { prevent_destroy = false }
        }
        resource "aws_vpc" "main" {}"#;
    let expected = ["aws_s3_bucket.open holds data, and has no prevent_destroy."];
    assert_eq!(found(Rule::UnprotectedData, &[("main.tf", stack)]), expected);
}

#[test]
fn only_a_child_module_should_not_configure_a_provider() {
    let provider = "provider \"aws\" { region = \"a\" }\n";
    let root = format!("{provider}module \"m\" {{ source = \"./m\" }}");
    let expected = ["The provider aws is configured in a child module."];
    assert_eq!(found(Rule::ProviderInModule, &[("main.tf", &root), ("m/main.tf", provider)]), expected);
}

#[test]
fn an_s3_backend_needs_one_kind_of_lock() {
    for (lock, hints) in
        [("", 1), ("use_lockfile = false", 1), ("use_lockfile = true", 0), ("dynamodb_table = \"a\"", 0)]
    {
        let stack = format!("terraform {{\n backend \"s3\" {{\n bucket = \"a\"\n {lock}\n }}\n}}");
        assert_eq!(found(Rule::UnlockedState, &[("main.tf", &stack)]).len(), hints, "{lock}");
    }
}

#[test]
fn a_function_that_no_release_has_is_found() {
    let files = [("main.tf", "locals { a = [lenght([]), map(\"a\", 1), convert(1, string), core::abs(1)] }")];
    assert_eq!(
        found(Rule::Language, &files),
        ["Terraform has no function \"lenght\".", "Terraform has no function \"map\"."]
    );
}
