//! Sensitive or invalid values that Terraform is certain to refuse. Each case was planned with Terraform and with OpenTofu.

use twinform_core::internals::source::{Code, Severity};

use super::module;

const DECLARATIONS: &str = r#"
    variable "s" {; sensitive = true; default = "a"; }
    variable "m" {; sensitive = true; type = map(string); default = { a = "b" }; }
    variable "unset" {; sensitive = true; type = set(string); }
    variable "open" { type = set(string) }
    variable "none" { default = null }
    locals { nested = { a = var.m, b = { c = 1 } } }
    data "aws_ssm_parameter" "p" { name = "p" }
    module "child" {; source = "./child"; for_each = local.nested; given = each.value; }
"#;

const CHILD: &str = r#"variable "given" {}; output "given" { value = var.given }
    output "marked" {; value = {}; sensitive = true; }"#;

fn found(severity: Severity, text: &str) -> Vec<Code> {
    let graph = module(&[("main.tf", text), ("around.tf", DECLARATIONS), ("child/main.tf", CHILD)]).graph();
    graph
        .diagnostics
        .into_iter()
        .filter(|diagnostic| diagnostic.severity == severity)
        .map(|diagnostic| diagnostic.code)
        .collect()
}

fn errors_with(argument: &str) -> Vec<Code> {
    found(Severity::Error, &format!("resource \"terraform_data\" \"a\" {{ {argument} }}"))
}

#[test]
fn a_for_each_that_is_sensitive_is_an_error() {
    for value in [
        "var.m",
        "var.unset",
        "local.nested.a",
        "toset([var.s])",
        "{ (var.s) = 1 }",
        "toset(keys(var.m))",
        "toset(values({ a = var.s }))",
        "merge(var.m, {})",
        "{ for key, value in var.m : key => 1 }",
        "{ for key in [\"a\"] : key => 1 if var.s != \"\" }",
        "{ for key in [var.s] : key => 1 }",
        "toset([for key in [\"a\"] : \"${key}${var.s}\"])",
        "true ? {} : var.m",
        "length(var.m) > 0 ? { a = 1 } : {}",
        "try(var.m, {})",
        "lookup(local.nested, \"a\", {})",
        "jsondecode(jsonencode({ a = var.s }))",
        "toset(nonsensitive([var.s]))",
        "toset([{ a = var.s }][*].a)",
        "sensitive({ a = 1 })",
        "toset(split(\",\", data.aws_ssm_parameter.p.value))",
        "module.child[\"a\"].given",
        "module.child[\"b\"].marked",
    ] {
        assert_eq!(errors_with(&format!("for_each = {value}")), [Code::SensitiveForEach], "{value}");
    }
    let call = r#"module "other" {; source = "./child"; for_each = var.m; given = 1; }"#;
    assert_eq!(found(Severity::Error, call), [Code::SensitiveForEach]);
}

#[test]
fn a_for_each_with_only_sensitive_elements_or_after_nonsensitive_is_accepted() {
    for value in [
        "{ a = var.s }",
        "local.nested",
        "local.nested.b",
        "nonsensitive(var.m)",
        "toset([nonsensitive(var.s)])",
        "toset(keys({ a = var.s }))",
        "merge({ a = var.s }, {})",
        "zipmap([\"a\"], [var.s])",
        "{ for key, value in { a = var.s } : key => value }",
        "toset([for key in [] : var.s])",
        "toset(slice([\"a\", var.s], 0, 1))",
        "toset([{ a = \"x\", b = var.s }][*].a)",
        "can(var.m.a) ? { a = 1 } : {}",
        "lookup(local.nested, \"b\", var.m)",
        "toset([data.aws_ssm_parameter.p.name])",
        "module.child",
        "module.child[\"b\"].given",
    ] {
        assert_eq!(errors_with(&format!("for_each = {value}")), [], "{value}");
    }
    assert_eq!(errors_with("count = length(var.m)"), []);
}

#[test]
fn a_value_that_terraform_cannot_use_is_an_error() {
    for argument in ["count = -1", "count = \"a\"", "count = 1.5", "for_each = [\"a\"]", "for_each = toset([1])"] {
        assert_eq!(errors_with(argument).len(), 1, "{argument}");
    }
    for block in [
        "locals { a = [1][2] }",
        "output \"a\" { value = tonumber(\"a\") }",
        "variable \"a\" {; type = number; default = \"a\"; }",
        "module \"other\" {; source = \"./child\"; given = local.nested.c; }",
    ] {
        assert_eq!(found(Severity::Error, block).len(), 1, "{block}");
    }
}

#[test]
fn a_value_that_terraform_may_accept_is_not_an_error() {
    for argument in [
        "count = can(tonumber(\"a\")) ? 1 : 0",
        "count = try(var.none.size, 0)",
        "count = var.none != null && var.none.on ? 1 : 0",
        "for_each = var.none == null ? {} : var.none.all",
        "for_each = true ? [] : var.open",
        "count = (true ? jsondecode(one(var.open)) : {})[\"size\"]",
        "for_each = true ? [\"a\"] : var.open",
    ] {
        assert_eq!(errors_with(argument), [], "{argument}");
    }
    // With no instance of the module, nothing in it is evaluated.
    let files = [
        ("main.tf", r#"variable "n" {}; module "a" {; source = "./a"; count = var.n; }"#),
        ("a/main.tf", r#"resource "t" "a" { count = -1 }"#),
    ];
    let severities = Vec::from_iter(module(&files).graph().diagnostics.iter().map(|diagnostic| diagnostic.severity));
    assert_eq!(severities, [Severity::Warning]);
}
