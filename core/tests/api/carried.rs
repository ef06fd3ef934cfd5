//! The files and modules that go along with a configuration.

use twinform_core::Target;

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

#[test]
fn a_computed_path_gets_a_warning_where_terraform_would_not_miss_it() {
    let warnings = |call: &str| {
        let (_, conversion) =
            with_site(&[("main.tf", &format!("variable \"a\" {{}}\nlocals {{ b = {call} }}"))]).convert(Target::Json);
        conversion.diagnostics.iter().filter(|it| it.message.starts_with("A path is computed")).count()
    };
    let calls = ["fileset(var.a, \"*\")", "fileexists(\"${var.a}/b\")", "file(var.a)", "fileset(path.module, var.a)"];
    assert_eq!(calls.map(warnings), [1, 1, 0, 0]);
}
