//! The files and modules that go along with a configuration.

use twinform_core::source::Severity;
use twinform_core::{Cause, Operand, Options, Shape, Target};

use crate::module::{Module, project};

const SITE: [(&str, &str); 3] = [("www/index.html", ""), ("sites/prod/index.html", ""), ("other/notes.txt", "")];

fn with_site(files: &[(&str, &str)]) -> Module {
    Module::of(&[files, &SITE].concat())
}

fn carried(module: &Module) -> Vec<String> {
    let files = module.converted(&project(Target::Hcl)).files;
    files.into_keys().filter(|file| SITE.iter().any(|(own, _)| own == file)).collect()
}

#[test]
fn a_folder_goes_along_wherever_its_name_is_written() {
    let searching = "variable \"site\" {}\nlocals { pages = fileset(var.site, \"**\") }\n";
    let defaulted = searching.replace("{}", "{ default = \"www\" }");
    let packing = "locals { code = \"www\" }\nmodule \"a\" {\n source = \"a/b/c\"\n source_dir = local.code\n}";
    for files in [
        &[("main.tf", &*defaulted)][..],
        &[("main.tf", searching), ("terraform.tfvars", "site = \"www\"")],
        &[("main.tf", "module \"m\" {\n source = \"./m\"\n site = \"www\"\n}"), ("m/main.tf", searching)],
        &[("main.tf", "locals {\n a = \"www\"\n b = file(\"${local.a}/index.html\")\n}")],
        &[("main.tf", packing)],
    ] {
        assert_eq!(carried(&with_site(files)), ["www/index.html"], "{files:?}");
    }
    let staged = "locals {\n a = \"sites/${terraform.workspace}\"\n b = fileset(local.a, \"*\")\n}";
    assert_eq!(carried(&with_site(&[("main.tf", staged)])), ["sites/prod/index.html"]);
    assert_eq!(carried(&with_site(&[("main.tf", "locals { host = \"www\" }")])), [""; 0]);
}

fn warnings(files: &[(&str, &str)], options: &Options, start: &str) -> usize {
    let (_, conversion) = with_site(files).convert_with(options);
    assert!(conversion.output.is_some(), "{:?}", conversion.diagnostics);
    conversion.diagnostics.iter().filter(|it| it.severity == Severity::Warning && it.message.contains(start)).count()
}

fn warnings_of_value(value: &str, start: &str) -> usize {
    let text = format!("variable \"a\" {{}}\nlocals {{ b = {value} }}");
    warnings(&[("main.tf", &text)], &project(Target::Json), start)
}

#[test]
fn a_computed_path_gets_a_warning_where_terraform_would_not_miss_it() {
    let calls = ["fileset(var.a, \"*\")", "fileexists(\"${var.a}/b\")", "file(var.a)", "fileset(path.module, var.a)"];
    assert_eq!(calls.map(|call| warnings_of_value(call, "A path is computed")), [1, 1, 0, 0]);
}

#[test]
fn a_value_that_the_new_folder_changes_gets_a_warning() {
    let values =
        ["basename(path.cwd)", "abspath(path.root)", "abspath(\"/a\")", "file(\"${path.cwd}/www/index.html\")"];
    assert_eq!(values.map(|value| warnings_of_value(value, "folder that Terraform runs in")), [1, 1, 0, 0]);
}

#[test]
fn a_file_that_terraform_may_pass_over_gets_a_warning() {
    let call = ("main.tf", "module \"m\" { source = \"./m\" }");
    let count = |files: &[_]| warnings(&[&[call], files].concat(), &project(Target::Hcl), "upper-case letters");
    assert_eq!(count(&[("m/main.TF", ""), ("m/Terraform.TF", "")]), 0);
    assert_eq!(count(&[("m/main.tf", ""), ("m/old.TF", ""), ("Terraform.tfvars", "")]), 2);
}

#[test]
fn the_states_of_named_workspaces_are_not_left_behind_silently() {
    let backend = |more: &str| format!("terraform {{\n backend \"local\" {{\n path = \"/s\"\n {more}\n }}\n}}");
    let state = ("terraform.tfstate.d/prod/terraform.tfstate", "");
    for options in [Target::Hcl, Target::Python].map(project) {
        let count = |more, other| warnings(&[("main.tf", &backend(more)), other], &options, "named workspaces");
        let (near, far) = ("workspace_dir = \"a\"", "workspace_dir = \"/a\"");
        assert_eq!([count("", state), count(near, SITE[0]), count(far, state), count("", SITE[0])], [1, 1, 0, 0]);
    }
}

#[test]
fn a_root_module_as_a_class_gets_a_warning() {
    let options = Options { shape: Shape::Construct { name: None }, ..project(Target::TypeScript) };
    let count = |other| warnings(&[("main.tf", "variable \"a\" { default = 1 }"), other], &options, "root module");
    let backend = ("backend.tf", "terraform {\n backend \"s3\" {}\n}");
    assert_eq!([("terraform.tfvars", "a = 2"), backend, ("terraform.tfstate", ""), SITE[0]].map(count), [1, 1, 1, 0]);
}

#[test]
fn a_file_of_one_side_is_listed() {
    let sides = [&[("main.tf", "")][..], &[("main.tf", ""), ("terraform.tfvars", "")]].map(|it| Module::of(it).read());
    let [first, second] =
        sides.each_ref().map(|(workspace, it)| Operand { workspace, sources: &it.sources, stack: &it.stacks[0] });
    let found = twinform_core::compare(first, second, &Default::default());
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| (&*it.subject, it.cause))),
        [("file terraform.tfvars", Cause::OneSidedFile)]
    );
}
