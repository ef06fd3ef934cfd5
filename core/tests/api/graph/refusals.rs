//! The errors and warnings that Terraform gives only when it has the values of the variables.

use twinform_core::internals::graph::Settings;
use twinform_core::internals::source::Code;

use super::{graph_of, reports};
use crate::module::Module;
use crate::reports::{error, warning};

const SIZE: &str = r#"
variable "most" { default = 5 }
variable "size" {
  validation {
    condition     = var.size < var.most
    error_message = "The size ${var.size} is too large."
  }
}"#;

#[test]
fn a_value_that_fails_its_validation_is_an_error_that_does_not_quote_it() {
    let refusal =
        [error(Code::FailedValidation).with_all(&["var.size", "The size *** is too large"]).with_numbers(&[])];
    let call = |size: &str| format!("module \"m\" {{\n source = \"./m\"\n count = 2\n size = {size}\n}}");
    reports(&Module::of(&[("main.tf", SIZE), ("terraform.tfvars", "size = 7")]).graph()).assert_are(&refusal);
    reports(&Module::of(&[("main.tf", &*call("4 + count.index")), ("m/main.tf", SIZE)]).graph()).assert_are(&refusal);
    assert!(Module::of(&[("main.tf", &*call("count.index")), ("m/main.tf", SIZE)]).graph().diagnostics.is_empty());
    assert!(graph_of(SIZE).diagnostics.is_empty());
}

#[test]
fn a_misspelt_name_in_a_variable_file_gets_a_warning() {
    for (file, text) in [("terraform.tfvars", "siez = 1"), ("prod.tfvars.json", r#"{"siez": 1}"#)] {
        let settings = Settings { variable_files: vec![file.to_owned()], ..Settings::default() };
        let graph = Module::of(&[("main.tf", SIZE), (file, text)]).graph_with(&settings);
        reports(&graph)
            .assert_are(&[warning(Code::ValueForUndeclaredVariable).with_all(&[file, "siez"]).suggesting("size")]);
    }
}

#[test]
fn a_count_gets_a_warning_if_only_an_apply_knows_it_but_not_if_a_variable_lacks_a_value() {
    let inside =
        "variable \"id\" {}\nresource \"t\" \"b\" { count = var.id == \"\" ? 0 : 1 }\noutput \"id\" { value = var.id }";
    let causes = |block: &str| {
        let root = format!(
            "variable \"on\" {{}}\ndata \"t\" \"d\" {{}}\nresource \"terraform_data\" \"a\" {{ count = 2 }}\n\
             locals {{ ids = terraform_data.a[*].id }}\n{block}"
        );
        let graph = Module::of(&[("main.tf", root.as_str()), ("m/main.tf", inside)]).graph();
        reports(&graph)
    };
    let resource = |argument: &str| causes(&format!("resource \"t\" \"b\" {{ {argument} }}"));
    let unknown = |name: &str, cause: &str| [warning(Code::InstancesUnknownUntilApply).with_all(&[name, cause])];
    resource("count = length(terraform_data.a[0].id)").assert_are(&unknown("count", "terraform_data.a.id"));
    resource("for_each = toset(local.ids)").assert_are(&unknown("for_each", "terraform_data.a.id"));

    resource("for_each = { for it in terraform_data.a : it.id => it }").assert_are(&unknown("for_each", "it.id"));
    causes("module \"m\" {\n source = \"./m\"\n id = local.ids[0]\n}")
        .assert_are(&unknown("count", "terraform_data.a.id"));
    for argument in
        ["count = length(local.ids)", "count = var.on ? length(local.ids[0]) : 0", "count = length(data.t.d.id)"]
    {
        assert_eq!(resource(argument).codes(), [], "{argument}");
    }
}
