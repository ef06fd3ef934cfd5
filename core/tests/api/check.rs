//! `twinform check`. The conformance suite compares its table of features with Terraform and OpenTofu.

use twinform_core::internals::ModuleTree;
use twinform_core::internals::check::{Files, Report, Rule, check};
use twinform_core::internals::source::Code;

use crate::module::Module;
use crate::reports::{Reports, error, hint, notice};

fn report(files: &[(&str, &str)]) -> Report {
    let module = Module::of(files);
    let (workspace, input) = module.read();
    let tree = ModuleTree::read(&workspace, &input, &input.stacks[0]);
    check(&tree, &module.graph(), &module.schemas(), Files::All)
}

fn found(rule: Rule, files: &[(&str, &str)]) -> Reports {
    let findings = report(files).findings.into_iter().filter(|finding| finding.rule == rule);
    let diagnostics = Vec::from_iter(findings.map(|finding| finding.diagnostic));
    Reports::new(&diagnostics, &Module::of(files).graph().sources)
}

#[test]
fn a_module_is_checked_inside_and_against_its_call() {
    let files = [
        ("main.tf", "module \"m\" {\n source = \"./m\"\n nmae = 1\n}"),
        ("m/main.tf", "variable \"name\" {}\nvariable \"size\" {}\nresource \"random_id\" \"a\" {}"),
    ];
    found(Rule::Language, &files).assert_are(&[
        error(Code::MissingModuleInput).with_all(&["module.m", "size"]),
        error(Code::UnknownModuleInput).at("main.tf:3").with_all(&["module.m", "nmae"]),
    ]);
    found(Rule::Schema, &files).assert_has(error(Code::MissingArgument).at("m/main.tf:3").with("byte_length"));
}

#[test]
fn the_newest_feature_decides_the_versions() {
    let stack = r#"
        terraform { required_version = ">= 1.3" }
        removed {
          from = t.a
          lifecycle { destroy = false }
        }"#;
    let requires = report(&[("main.tf", stack)]).requires;
    assert_eq!((requires.terraform.as_deref(), requires.opentofu.as_deref()), (Some("1.7"), Some("1.10")));
    found(Rule::Portability, &[("main.tf", stack)])
        .assert_first(notice(Code::RequiredVersionTooLow).with_all(&["Terraform 1.3", "1.7"]));
}

#[test]
fn mixing_terraform_only_and_opentofu_only_features_is_an_error() {
    let only_tofu = "output \"a\" { value = urldecode(\"\") }";
    found(Rule::Portability, &[("main.tf", only_tofu)])
        .assert_are(&[notice(Code::NonPortableFeature).with_all(&["OpenTofu", "urldecode"])]);
    let requires = report(&[("main.tf", only_tofu)]).requires;
    assert!(requires.terraform.is_none() && requires.opentofu.is_some());
    let both = report(&[("main.tf", only_tofu), ("b.tf", "output \"b\" { value = convert(1, string) }")]);
    assert_eq!((both.requires.terraform, both.requires.opentofu), (None, None));
    assert_eq!(both.findings.iter().filter(|finding| finding.diagnostic.is_error()).count(), 2);
}

#[test]
fn a_literal_secret_is_reported_without_its_value() {
    let stack = r#"
        variable "api_token" { default = "abc123def" }
        resource "t" "a" {
          password        = "hunter2"
          password_length = "12"
          secret_name     = "orders"
          client_secret   = var.api_token
          env             = [{ name = "DB_PASSWORD", value = "hunter2" }]
        }"#;
    let found = found(Rule::Hint(Code::LiteralSecret), &[("main.tf", stack)]);
    found.assert_are(&["api_token", "password", "DB_PASSWORD"].map(|name| hint(Code::LiteralSecret).with(name)));
    assert!(!["abc123def", "hunter2"].iter().any(|secret| format!("{found:?}").contains(secret)), "{found:?}");
}

#[test]
fn a_data_store_needs_a_decision_on_prevent_destroy() {
    let stack = r#"
        resource "aws_s3_bucket" "open" {}
        resource "aws_s3_bucket" "scratch" {
          lifecycle { prevent_destroy = false }
        }
        resource "aws_vpc" "main" {}"#;
    let expected = [hint(Code::UnprotectedData).with_all(&["aws_s3_bucket.open", "prevent_destroy"])];
    found(Rule::Hint(Code::UnprotectedData), &[("main.tf", stack)]).assert_are(&expected);
}

#[test]
fn a_provider_block_in_a_child_module_gets_a_hint() {
    let provider = "provider \"aws\" { region = \"a\" }\n";
    let root = format!("{provider}module \"m\" {{ source = \"./m\" }}");
    let expected = [hint(Code::ProviderInModule).at("m/main.tf:1").with("aws")];
    found(Rule::Hint(Code::ProviderInModule), &[("main.tf", &root), ("m/main.tf", provider)]).assert_are(&expected);
}

#[test]
fn an_s3_backend_needs_one_kind_of_lock() {
    for (lock, hints) in
        [("", 1), ("use_lockfile = false", 1), ("use_lockfile = true", 0), ("dynamodb_table = \"a\"", 0)]
    {
        let stack = format!("terraform {{\n backend \"s3\" {{\n bucket = \"a\"\n {lock}\n }}\n}}");
        assert_eq!(found(Rule::Hint(Code::UnlockedState), &[("main.tf", &stack)]).0.len(), hints, "{lock}");
    }
}

#[test]
fn a_function_that_no_release_has_is_found() {
    let files = [("main.tf", "locals { a = [lenght([]), map(\"a\", 1), convert(1, string), core::abs(1)] }")];
    found(Rule::Language, &files).assert_are(&["lenght", "map"].map(|name| error(Code::UnknownFunction).with(name)));
}
