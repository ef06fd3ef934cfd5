//! `check` gives an error for what Terraform refuses, and no error for what Terraform accepts.
//!
//! Each expected result is that of `validate` and `plan`, in Terraform 1.15 and OpenTofu 1.11.

use twinform_core::internals::Target;
use twinform_core::internals::source::Code;
use twinform_core::internals::source::Severity::{Error, Warning};

use crate::module::Module;
use crate::reports::{Expected, Reports, assert_one_message_per_cause, error, warning};

/// The errors and warnings.
fn problems(files: &[(&str, &str)]) -> Reports {
    let problems = Module::of(files).check().problems.into_iter().map(|finding| finding.problem);
    Reports::of_problems(problems).filter(|report| report.severity <= Warning)
}

const DECLARATIONS: &str = r#"
    variable "open" {}
    variable "off" { default = false }
    variable "none" { default = [] }
    variable "some" { default = ["a", "b"] }
    resource "terraform_data" "one" {}
    resource "terraform_data" "two" { count = 2 }
    module "single" { source = "./m" }
    module "counted" {
      source = "./m"
      count  = 2
    }
    module "absent" {
      source = "./m"
      count  = var.off ? 1 : 0
    }
    module "keyed" {
      source   = "./m"
      for_each = toset(var.some)
    }
    locals {
      first = local.all[0]
      all   = values(module.keyed)
      empty = []
    }"#;

/// `expected` is the only problem.
#[track_caller]
fn assert_files(files: &[(&str, &str)], expected: Option<Expected>) {
    let found = problems(files);
    assert!(found.are(expected.as_slice()), "{}\ngives {found:#?}\nnot {expected:?}", files[0].1);
}

#[track_caller]
fn assert_blocks(blocks: &str, expected: Option<Expected>) {
    let module = ("m/main.tf", "output \"name\" { value = \"a\" }");
    assert_files(&[("main.tf", &blocks.replace("; ", "\n")), ("declarations.tf", DECLARATIONS), module], expected);
}

#[track_caller]
fn assert_values(expressions: &[&str], expected: Option<Expected>) {
    for expression in expressions {
        assert_blocks(&format!("output \"it\" {{; value = {expression}; }}"), expected.clone());
    }
}

#[test]
fn an_unknown_function_is_an_error_where_terraform_evaluates_it() {
    let refused = [
        "uper(\"a\")",
        "uper(var.open)",
        "core::uper(terraform_data.one.id)",
        "\"a${uper(1)}\"",
        "try(uper(1))",
        "try({}.a, uper(1))",
        "uper(1) && var.open",
        "var.off ? 1 : uper(1)",
        "length(module.counted) > 0 ? uper(1) : 1",
        "[for it in var.some : uper(it) if it == \"b\"]",
        "[for it in var.open : uper(it)]",
        "\"%{ for it in [1] }${uper(it)}%{ endfor }\"",
    ];
    assert_values(&refused, Some(error(Code::UnknownFunction).with("uper").suggesting("upper")));
    assert_values(&["list(1)"], Some(error(Code::UnknownFunction).with("tolist")));
    assert_values(&["my::upper(1)"], Some(error(Code::UnknownFunction).with("my::upper")));
    assert_blocks(
        "resource \"terraform_data\" \"a\" {; count = 0; input = uper(1); }",
        Some(error(Code::UnknownFunction).with("uper")),
    );
}

#[test]
fn a_failure_that_terraform_catches_or_skips_is_not_reported() {
    let accepted = [
        "can(uper(1))",
        "core::can(lower())",
        "try(uper(1), 1)",
        "try(lower(var.open), uper(1))",
        "try([for it in var.some : uper(it)], [])",
        "can(uper(1)) ? uper(1) : 1",
        "can(provider::gone::parse(1))",
        "true ? 1 : uper(1)",
        "false && uper(1)",
        "uper(1) || true",
        "[for it in local.empty : uper(it)]",
        "[for it in [1] : uper(it) if it > 1]",
        "convert([], list(object({ a = optional(string) })))",
        "[try(urldecode(\"\"), \"\"), convert(1, string)]",
        "can(module.single.nmae)",
        "try(module.counted[0].nmae, module.counted[0].name)",
        "try(module.single.name, module.single.nmae)",
        "can(module.single.nmae) ? module.single.nmae : null",
        "lookup(module.single, \"nmae\", null)",
        "try(terraform_data.two[*].nope, [])",
    ];
    assert_values(&accepted, None);
    assert_blocks("output \"a\" {; value = 1; depends_on = [module.single.nmae]; }", None);
}

#[test]
fn a_failure_that_other_values_would_reach_is_a_warning() {
    let latent = [
        "var.off ? uper(1) : 1",
        "var.open ? uper(1) : 1",
        "var.off && uper(1)",
        "[for it in var.none : uper(it)]",
        "fileexists(\"main.tf\") ? 1 : uper(1)",
    ];
    assert_values(&latent, Some(warning(Code::UnknownFunction).with("uper")));
    assert_values(&["[for it in module.absent : it.nmae]"], Some(warning(Code::UnknownModuleOutput).with("nmae")));
    let unused = "resource \"terraform_data\" \"a\" {; count = 0; input = var.off ? 1 : uper(1); }";
    assert_blocks(unused, Some(warning(Code::UnknownFunction).with("uper")));
    let values = ("terraform.tfvars", "on = true");
    let root = "variable \"on\" { default = false }\noutput \"a\" { value = var.on ? uper(1) : 1 }";
    assert_files(&[("main.tf", root), values], Some(error(Code::UnknownFunction).with("uper")));
}

#[test]
fn a_function_of_another_release_is_a_warning() {
    for (constraint, call, severity) in
        [(">= 1.90", "later(1)", Warning), ("~> 0.13.0", "list(1)", Warning), (">= 0.13", "list(1)", Error)]
    {
        let root = format!("terraform {{ required_version = \"{constraint}\" }}\nlocals {{ a = {call} }}");
        assert_files(&[("main.tf", &root)], Some(Expected::new(severity, Code::UnknownFunction)));
    }
}

#[test]
fn the_number_of_arguments_must_fit() {
    for (expression, function, numbers) in [
        ("substr(var.open, 1)", "substr", &[3, 2][..]),
        ("core::lower(\"a\", \"b\")", "core::lower", &[1, 2]),
        ("timestamp(1)", "timestamp", &[0, 1]),
        ("lookup({}, \"a\", 1, 2)", "lookup", &[2, 3, 4]),
        ("join(\",\")", "join", &[2, 1]),
        ("try()", "try", &[1, 0]),
        ("lower([\"a\", \"b\"]...)", "lower", &[1, 2]),
        ("lower(\"a\", \"b\", var.some...)", "lower", &[1, 2]),
    ] {
        assert_values(&[expression], Some(error(Code::WrongArgumentCount).with(function).with_numbers(numbers)));
    }
    let cases = [
        ("takes 1, is given 2", "lower", "1, 2"),
        ("takes 1, is given 2", "lower", "[1, 2]..."),
        ("takes 1, is given 2 or more", "lower", "1, 2, range(3)..."),
        ("takes 2, is given 1", "element", "1"),
        ("takes 2 or more, is given 1", "join", "1"),
    ];
    assert_one_message_per_cause(&cases.map(|(cause, function, arguments)| {
        let found = problems(&[("main.tf", &format!("locals {{ a = {function}({arguments}) }}"))]);
        (cause, found.assert_first(error(Code::WrongArgumentCount)).message.replace(function, ""))
    }));
    assert_values(&["replace(var.open...)", "lower(\"a\", var.none...)", "merge()", "range(1, 2, 3)"], None);
}

#[test]
fn a_providers_function_needs_its_provider() {
    assert_values(
        &["provider::time::rfc3339_parse(1)"],
        Some(error(Code::UndeclaredFunctionProvider).with_all(&["time", "required_providers"])),
    );
    let settings = "terraform {; required_providers {; time = { source = \"hashicorp/time\" }; \
        terraform = { source = \"terraform.io/builtin/terraform\" }; }; }";
    for (call, expected) in [
        ("time::rfc3339_parse(1)", None),
        ("terraform::encode_expr(1)", None),
        ("terraform::encode_expr(1, 2)", Some(error(Code::WrongArgumentCount).with_numbers(&[1, 2]))),
        ("terraform::encode_exp(1)", Some(error(Code::UnknownFunction).suggesting("encode_expr"))),
    ] {
        assert_blocks(&format!("{settings}; locals {{ a = provider::{call} }}"), expected);
    }
}

#[test]
fn a_misspelt_output_is_found_however_the_instances_are_reached() {
    let reads = [
        "module.single.NAME",
        "module.single[\"NAME\"]",
        "module.single[*].NAME",
        "lookup(module.single, \"NAME\")",
        "module.counted[0].NAME",
        "module.counted[var.open].NAME",
        "module.counted[*].NAME",
        "module.counted.*.NAME",
        "module.absent[*].NAME",
        "module.keyed.a.NAME",
        "module.keyed[var.open].NAME",
        "one(slice(module.counted, 0, 1)).NAME",
        "element(module.counted, 1).NAME",
        "lookup(module.keyed, \"a\", null).NAME",
        "values(module.keyed)[*].NAME",
        "concat(module.counted, [])[0].NAME",
        "flatten([module.counted])[0].NAME",
        "try(module.counted[0], null).NAME",
        "var.off ? null : module.counted[0].NAME",
        "{ for key, it in module.keyed : key => it.NAME }",
        "[for key in keys(module.keyed) : module.keyed[key].NAME]",
        "[for it in module.counted : it][0].NAME",
        "\"%{ for it in module.counted }${it.NAME}%{ endfor }\"",
        "local.first.NAME",
    ];
    for read in reads {
        assert_values(
            &[&read.replace("NAME", "nmae")],
            Some(error(Code::UnknownModuleOutput).with("nmae").suggesting("name")),
        );
        assert_values(&[&read.replace("NAME", "name")], None);
    }
    let chained = "resource \"terraform_data\" \"a\" {; for_each = module.keyed; input = each.value.nmae; }";
    assert_blocks(chained, Some(error(Code::UnknownModuleOutput).with("nmae")));
    assert_values(&["module.counted.name"], Some(error(Code::MissingInstanceKey).with("count")));
    assert_values(&["module.keyed[*].name"], Some(error(Code::UnknownInstanceKey).with_all(&["module.keyed", "name"])));
}

#[test]
fn a_value_that_only_resembles_a_module_instance_is_not_checked() {
    let others = [
        "merge(module.single, { nmae = 1 }).nmae",
        "[for it in module.counted : [for it in var.open : it.nmae]]",
        "[for it in module.counted : { nmae = it.name }][0].nmae",
        "[for module in var.open : module.single.nmae]",
        "lookup(module.keyed, \"c\", { nmae = 1 }).nmae",
        "merge(module.keyed, { c = module.keyed.a }).c.name",
    ];
    assert_values(&others, None);
}

#[test]
fn a_reference_must_have_the_form_of_its_resource() {
    assert_values(&["try(terraform_data.two.id, 1)"], Some(error(Code::MissingInstanceKey).with("count")));
    assert_values(&["terraform_data.one[0].id"], Some(error(Code::UnexpectedIndex).with("terraform_data.one")));
    assert_values(&["try(terraform_data.two[0].nope, 1)"], Some(error(Code::UnknownAttribute).with("nope")));
    assert_values(&["terraform.env"], Some(error(Code::LegacySyntax).with("terraform.workspace")));
    assert_values(&["terraform_data.two.*.id", "terraform_data.two.0.id", "terraform_data.one[*].id"], None);
    assert_blocks("resource \"terraform_data\" \"a\" { input = self.id }", Some(error(Code::MisplacedSelf)));
}

#[test]
fn a_destroy_time_provisioner_reads_only_its_own_resource() {
    let resource = |when: &str, outside: &str, inside: &str| {
        let provisioner = format!("provisioner \"local-exec\" {{; when = {when}; {inside}; }}");
        format!("resource \"terraform_data\" \"a\" {{; for_each = {{ a = 1 }}; {outside}; {provisioner}; }}")
    };
    let connection = "connection { host = var.open }";
    for (outside, inside, name) in [
        ("", "command = try(var.open, \"\")", "var.open"),
        ("", "command = terraform_data.one.id", "terraform_data.one"),
        ("", "command = each.value", "each.value"),
        (connection, "command = \"a\"", "var.open"),
        ("", &format!("command = \"a\"; {connection}"), "var.open"),
    ] {
        assert_blocks(&resource("destroy", outside, inside), Some(error(Code::DestroyProvisionerReference).with(name)));
        assert_blocks(&resource("create", outside, inside), None);
    }
    let own = "command = join(self.id, [for var in [each.key, path.module, terraform.workspace] : var])";
    assert_blocks(&resource("destroy", "", own), None);
    let removed = |inside| format!("removed {{; from = t.a; provisioner \"local-exec\" {{; {inside}; }}; }}");
    assert_blocks(
        &removed("when = destroy; command = var.open"),
        Some(error(Code::DestroyProvisionerReference).with("var.open")),
    );
    assert_blocks(&removed("command = \"a\""), Some(error(Code::ProvisionerInRemovedBlock).with("when = destroy")));
}

#[test]
fn a_read_only_argument_may_be_null() {
    for (value, expected) in [
        ("null", None),
        ("true ? null : 1", None),
        ("\"a\"", Some(error(Code::ReadOnlyArgument).with("hex"))),
        ("var.open", Some(error(Code::ReadOnlyArgument).with("hex"))),
    ] {
        assert_blocks(&format!("resource \"random_id\" \"a\" {{; byte_length = 1; hex = {value}; }}"), expected);
    }
    let (_, conversion) = Module::of(&[("main.tf", "resource \"random_id\" \"a\" {\nbyte_length = 1\nhex = null\n}")])
        .convert(Target::Json);
    assert_eq!(conversion.diagnostics, []);
}

#[test]
fn the_built_in_provider_has_a_schema() {
    let state = |inside: &str| format!("data \"terraform_remote_state\" \"a\" {{; {inside}; }}");
    for (inside, expected) in [
        ("backend = \"s3\"; config = {}; defaults = {}; workspace = \"a\"", None),
        ("backend = \"s3\"; config {; key = \"a\"; }", Some(error(Code::BlockInsteadOfArgument).with("config = {"))),
        ("backend = \"s3\"; defaults {; a = 1; }", Some(error(Code::BlockInsteadOfArgument).with("defaults = {"))),
        ("backend = \"s3\"; environment = \"a\"", Some(error(Code::UnknownArgument).with("environment"))),
        ("config = {}", Some(error(Code::MissingArgument).with("backend"))),
    ] {
        assert_blocks(&state(inside), expected);
    }
    let old_read = state("backend = \"s3\"") + "; locals { a = data.terraform_remote_state.a.vpc }";
    assert_blocks(&old_read, Some(error(Code::UnknownAttribute).with("vpc")));
    assert_blocks(
        "resource \"terraform_data\" \"a\" {; input {}; }",
        Some(error(Code::BlockInsteadOfArgument).with("input = {")),
    );
}

#[test]
fn a_difference_from_a_schema_is_an_error_only_for_its_version() {
    let lock = "provider \"registry.terraform.io/hashicorp/random\" {\n  version = \"3.9.0\"\n}";
    for (constraint, lock, of_misuse, of_unknown_name) in [
        (">= 3", "", Error, Warning),
        (">= 3", lock, Error, Error),
        ("3.9.0", "", Error, Error),
        ("~> 3.9.0", "", Error, Error),
        ("~> 2.0", "", Warning, Warning),
    ] {
        let root = format!(
            "terraform {{\nrequired_providers {{\nrandom = \"{constraint}\"\n}}\n}}\nmodule \"m\" {{ source = \"./m\" }}"
        );
        for (item, expected) in [
            ("keepers {}", Expected::new(of_misuse, Code::BlockInsteadOfArgument).with("keepers")),
            ("colour = 1", Expected::new(of_unknown_name, Code::UnknownArgument).with("colour")),
        ] {
            let child = format!("resource \"random_id\" \"a\" {{\nbyte_length = 1\n{item}\n}}");
            let files = [("main.tf", &*root), ("m/main.tf", &child), (".terraform.lock.hcl", lock)];
            assert_files(&files, Some(expected));
            assert!(Module::of(&[("main.tf", &child)]).convert(Target::Json).1.output.is_some());
        }
    }
}

#[test]
fn an_error_in_a_dynamic_block_that_does_not_run_may_be_only_a_warning() {
    let dynamic = |collection: &str, content: &str| {
        let block = format!("dynamic \"source\" {{; for_each = {collection}; content {{; {content}; }}; }}");
        format!("data \"archive_file\" \"a\" {{; type = \"zip\"; output_path = \"a\"; {block}; }}")
    };
    let (incomplete, dangling) = ("content = \"a\"", "content = \"a\"; filename = var.gone");
    assert_blocks(&dynamic("var.none", incomplete), Some(error(Code::MissingArgument).with("filename")));
    assert_blocks(&dynamic("local.empty", incomplete), Some(warning(Code::MissingArgument).with("filename")));
    assert_blocks(&dynamic("var.some", dangling), Some(error(Code::UndeclaredVariable).with("var.gone")));
    assert_blocks(&dynamic("var.none", dangling), Some(warning(Code::UndeclaredVariable).with("var.gone")));
    let output = "content = \"a\"; filename = source.value.nmae";
    assert_blocks(&dynamic("module.counted", output), Some(error(Code::UnknownModuleOutput).with("nmae")));
}

#[test]
fn a_dangling_reference_in_a_synthesized_stack_is_an_error() {
    let stack = r#"{ "//": { "metadata": { "stackName": "s" } }, "output": { "a": { "value": "${var.gone}" } } }"#;
    assert_files(&[("cdk.tf.json", stack)], Some(error(Code::UndeclaredVariable).with("var.gone")));
}

#[test]
fn a_missing_module_and_too_old_a_release_are_errors() {
    assert_blocks("module \"a\" { source = \"./gone\" }", Some(error(Code::MissingModule).with("./gone")));
    let root =
        |constraint| format!("terraform {{ required_version = \"{constraint}\" }}\nlocals {{ a = strcontains(1, 2) }}");
    assert_files(
        &[("main.tf", &root("~> 1.3.0"))],
        Some(error(Code::RequiredVersionTooLow).with_all(&["strcontains", "1.5"])),
    );
    assert_files(&[("main.tf", &root("~> 1.3"))], None);
}

#[test]
fn for_each_refuses_a_variable_that_is_declared_as_a_list() {
    for (kind, expected) in
        [("list", Some(error(Code::InvalidForEach).with("var.names"))), ("set", None), ("map", None)]
    {
        let variable = format!("variable \"names\" {{ type = {kind}(string) }}");
        assert_blocks(&format!("{variable}; resource \"terraform_data\" \"a\" {{ for_each = var.names }}"), expected);
    }
}
