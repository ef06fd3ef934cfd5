//! What Terraform refuses, or warns of, only once it has the values.

use twinform_core::internals::graph::Settings;

use super::{graph_of, messages};
use crate::module::Module;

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
    let refusal = ["Terraform will refuse this value for var.size: The size *** is too large."];
    let call = |size: &str| format!("module \"m\" {{\n source = \"./m\"\n count = 2\n size = {size}\n}}");
    assert_eq!(messages(&Module::of(&[("main.tf", SIZE), ("terraform.tfvars", "size = 7")]).graph()), refusal);
    assert_eq!(messages(&Module::of(&[("main.tf", &*call("4 + count.index")), ("m/main.tf", SIZE)]).graph()), refusal);
    assert!(Module::of(&[("main.tf", &*call("count.index")), ("m/main.tf", SIZE)]).graph().diagnostics.is_empty());
    assert!(graph_of(SIZE).diagnostics.is_empty());
}

#[test]
fn a_misspelt_name_in_a_variable_file_is_warned_of() {
    for (file, text) in [("terraform.tfvars", "siez = 1"), ("prod.tfvars.json", r#"{"siez": 1}"#)] {
        let settings = Settings { variable_files: vec![file.to_owned()], ..Settings::default() };
        let graph = Module::of(&[("main.tf", SIZE), (file, text)]).graph_with(&settings);
        assert_eq!(messages(&graph), [format!("{file} gives a value for siez, but there is no such variable.")]);
        assert!(!graph.diagnostics[0].is_error() && graph.diagnostics[0].remedy.starts_with("Did you mean \"size\"?"));
    }
}

#[test]
fn a_count_that_only_an_apply_knows_is_told_from_one_that_lacks_a_value() {
    let inside =
        "variable \"id\" {}\nresource \"t\" \"b\" { count = var.id == \"\" ? 0 : 1 }\noutput \"id\" { value = var.id }";
    let causes = |block: &str| {
        let root = format!(
            "variable \"on\" {{}}\ndata \"t\" \"d\" {{}}\nresource \"terraform_data\" \"a\" {{ count = 2 }}\n\
             locals {{ ids = terraform_data.a[*].id }}\n{block}"
        );
        let graph = Module::of(&[("main.tf", root.as_str()), ("m/main.tf", inside)]).graph();
        Vec::from_iter(messages(&graph).into_iter().map(str::to_owned))
    };
    let resource = |argument: &str| causes(&format!("resource \"t\" \"b\" {{ {argument} }}"));
    let warning = |name: &str, cause: &str| [format!("This {name} depends on {cause}, which only an apply can know.")];
    assert_eq!(resource("count = length(terraform_data.a[0].id)"), warning("count", "terraform_data.a.id"));
    assert_eq!(resource("for_each = toset(local.ids)"), warning("for_each", "terraform_data.a.id"));
    assert_eq!(resource("for_each = { for it in terraform_data.a : it.id => it }"), warning("for_each", "it.id"));
    assert_eq!(
        causes("module \"m\" {\n source = \"./m\"\n id = local.ids[0]\n}"),
        warning("count", "terraform_data.a.id")
    );
    for argument in
        ["count = length(local.ids)", "count = var.on ? length(local.ids[0]) : 0", "count = length(data.t.d.id)"]
    {
        assert_eq!(resource(argument), [""; 0], "{argument}");
    }
}
