//! The files and local modules that a conversion copies along with the configuration.

use twinform_core::internals::graph::Settings;
use twinform_core::internals::source::{Code, Severity};
use twinform_core::internals::{Cause, Operand, Options, Shape, Target};

use crate::module::{Module, project};
use crate::reports::warning;

const KEY: &str = "-----BEGIN PRIVATE KEY-----\nMIIE\n";
const BACKEND: (&str, &str) = ("backend.tf", "terraform {\n backend \"s3\" {}\n}");
const STATE: (&str, &str) = ("terraform.tfstate", "{}");
/// Files beside the module, which a test may expect to be copied.
const NEARBY_FILES: [(&str, &str); 11] = [
    (".env", "A=b"),
    ("dev.json", "{}"),
    ("prod.json", "{}"),
    ("account.json", KEY),
    ("notes.txt", ""),
    ("www/index.html", ""),
    ("www/css/site.css", ""),
    ("sites/prod/index.html", ""),
    ("sites/dev/index.html", ""),
    ("app/main.py", ""),
    ("app/.env", "A=b"),
];

fn module(files: &[(&str, &str)]) -> Module {
    Module::of(&[files, &NEARBY_FILES].concat())
}

fn including(globs: &[&str]) -> Options {
    Options { include: globs.iter().map(|glob| (*glob).to_owned()).collect(), ..project(Target::Hcl) }
}

fn carried_with(files: &[(&str, &str)], options: &Options) -> String {
    let files = module(files).converted(options).files;
    Vec::from_iter(files.into_keys().filter(|file| NEARBY_FILES.iter().any(|(own, _)| own == file))).join(" ")
}

fn carried(files: &[(&str, &str)]) -> String {
    carried_with(files, &project(Target::Hcl))
}

/// A module with `value` as its output. `var.stage` has a default, and `var.any` has no value.
fn output_of(value: &str) -> String {
    format!("variable \"stage\" {{ default = \"prod\" }}\nvariable \"any\" {{}}\noutput \"a\" {{ value = {value} }}")
}

fn resource(arguments: &str) -> String {
    format!("variable \"any\" {{}}\nresource \"acme_thing\" \"a\" {{\n{arguments}\n}}")
}

/// The severity of the gravest diagnostic that has this code and mentions all of `data`.
fn severity(files: &[(&str, &str)], options: &Options, code: Code, data: &[&str]) -> Option<Severity> {
    let reports = module(files).reports_with(options).0.into_iter().filter(|report| report.code == code);
    reports.filter(|report| data.iter().all(|item| report.mentions(item))).map(|report| report.severity).min()
}

/// That severity with no sign of a deployment, with a backend, and with a local state.
fn severity_by_deployment(main: &str, code: Code, data: &[&str]) -> [Option<Severity>; 3] {
    let options = project(Target::Hcl);
    [("other.tf", ""), BACKEND, STATE].map(|other| severity(&[("main.tf", main), other], &options, code, data))
}

#[test]
fn a_computed_path_carries_what_its_fixed_parts_and_known_values_match() {
    for (value, files) in [
        (r#"file("${path.module}/${var.stage}.json")"#, "prod.json"),
        (r#"file(format("%s/%s.json", path.root, var.stage))"#, "prod.json"),
        (r#"file(join("/", ["sites", var.stage, "index.html"]))"#, "sites/prod/index.html"),
        (r#"file("${path.module}/${var.any}.json")"#, "dev.json prod.json"),
        (r#"file("${terraform.workspace}.json")"#, "dev.json prod.json"),
        (r#"file(var.any ? "dev.json" : "notes.txt")"#, "dev.json notes.txt"),
        (r#"file("www/${var.any}")"#, "www/css/site.css www/index.html"),
        (r#"[for name in ["dev"] : file("${name}.json")]"#, "dev.json"),
        (r#"file(lookup({ a = { b = "notes.txt", c = "dev.json" } }, var.any, null).b)"#, "notes.txt"),
        (r#"[for name in fileset("www", "*.html") : file("www/${name}")]"#, "www/index.html"),
        (r#"fileset(path.module, "{www,app}/**")"#, "app/main.py www/css/site.css www/index.html"),
        (r#"file("${path.module}/${var.any}")"#, ""),
        (r#"file("${path.cwd}/${var.any}.${var.any}")"#, ""),
        (r#"fileset(var.any, "**")"#, ""),
        (r#"[basename(path.cwd), abspath(path.root), path.module, "${path.module}/", "notes.txt", "www"]"#, ""),
    ] {
        assert_eq!(carried(&[("main.tf", &output_of(value))]), files, "{value}");
    }
}

#[test]
fn a_variables_value_is_found_wherever_it_is_written() {
    let searching = "variable \"site\" {}\nlocals { pages = fileset(var.site, \"*\") }\n";
    let listed = "validation {\n condition = contains([\"www\"], var.site)\n error_message = \"No.\"\n}";
    let each = "resource \"terraform_data\" \"a\" {\n for_each = { a = { page = \"www/index.html\" } }\n input = file(each.value.page)\n}";
    let call = "module \"m\" {\n source = \"./m\"\n site = \"${path.module}/www\"\n}";
    for files in [
        &[("main.tf", &*searching.replace("{}", "{ default = \"www\" }"))][..],
        &[("main.tf", &searching.replace("{}", &format!("{{\n{listed}\n}}")))],
        &[("main.tf", searching), ("terraform.tfvars", "site = \"www\"")],
        &[("main.tf", searching), ("stages/live.tfvars.json", r#"{"site": "www"}"#)],
        &[("main.tf", call), ("m/main.tf", searching)],
        &[("main.tf", "locals {\n a = \"${path.module}/www\"\n b = file(\"${local.a}/index.html\")\n}")],
        &[("main.tf", each)],
        &[
            ("main.tf", "locals { a = templatefile(\"t\", { site = \"www\" }) }"),
            ("t", "${file(\"${site}/index.html\")}"),
        ],
    ] {
        assert_eq!(carried(files), "www/index.html", "{files:?}");
    }
}

#[test]
fn an_argument_carries_only_what_it_may_read() {
    let site = "www/css/site.css www/index.html";
    for (arguments, files) in [
        ("source_dir = \"www\"", site),
        ("filename = \"${var.any}.txt\"", "notes.txt"),
        ("settings = jsonencode({ url = \"file://${path.module}/dev.json\" })", "dev.json"),
        ("provisioner \"local-exec\" { command = \"python ${path.module}/app/main.py\" }", "app/main.py"),
        ("provisioner \"local-exec\" {\n working_dir = path.module\n command = \"cat notes.txt\"\n}", "notes.txt"),
        ("name = \"www\"\nkey = \"notes.txt\"\ntags = { file = \"dev.json\", folder = path.cwd }", ""),
        ("path = \"www\"\nprovisioner \"local-exec\" { command = \"kubectl get sites\" }", ""),
        ("path = \"${var.any}-${var.any}\"\nsource = var.any", ""),
    ] {
        assert_eq!(carried(&[("main.tf", &resource(arguments))]), files, "{arguments}");
    }
    let call = "locals { code = \"www\" }\nmodule \"a\" {\n source = \"a/b/c\"\n source_path = local.code\n policy = \"dev.json\"\n}";
    assert_eq!(carried(&[("main.tf", call)]), format!("dev.json {site}"));
}

#[test]
fn a_private_file_is_copied_only_if_it_is_named_and_git_ignores_the_copy() {
    for (main, include) in
        [(output_of(r#"[file(".env"), file("account.json")]"#), &[][..]), (output_of("1"), &[".env", "acc*"])]
    {
        let result = module(&[("main.tf", &main)]).converted(&including(include));
        assert!(result.files.contains_key(".env") && result.files.contains_key("account.json"));
        assert!(String::from_utf8_lossy(&result.files[".gitignore"]).ends_with("\n/.env\n/account.json\n"));
    }
    let by_variable = "variable \"key\" { default = \"account.json\" }\nlocals { a = file(var.key) }";
    assert_eq!(carried(&[("main.tf", by_variable)]), "");
}

#[test]
fn git_ignores_the_users_ignored_files_and_those_that_a_resource_writes() {
    let text = |files: &[(&str, &str)], options: &Options| {
        String::from_utf8(module(files).converted(options).files[".gitignore"].clone()).unwrap()
    };
    let usual = text(&[("main.tf", "")], &project(Target::Hcl));
    let ignored = |files: &[(&str, &str)], options: &Options| {
        let text = text(files, options);
        let added =
            text.strip_prefix(&usual).unwrap().lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        String::from_iter(added.map(|line| format!("{line}\n")))
    };
    let (main, hcl) = (output_of(r#"[file("dev.json"), file("notes.txt")]"#), project(Target::Hcl));
    assert_eq!(ignored(&[("main.tf", &main), (".gitignore", "*.txt")], &hcl), "/notes.txt\n");
    let written = "resource \"local_sensitive_file\" \"a\" {\n content = \"a\"\n filename = \"notes.txt\"\n}";
    assert_eq!(ignored(&[("main.tf", written)], &hcl), "/notes.txt\n");
    assert_eq!(ignored(&[("main.tf", ""), ("app/.gitignore", "!.env")], &including(&["app"])), "/app\n/app/.env\n");
}

#[test]
fn files_that_are_not_copied_are_listed_and_may_stop_the_conversion_of_a_deployed_module() {
    use Code::{FileMayBeNeeded, IncompleteFileSet, PrivateFileNotCopied};
    use Severity::{Error, Notice, Warning};
    for (main, code, left, severities) in [
        (output_of(r#"file("${var.stage}.json")"#), FileMayBeNeeded, "account.json, dev.json", [Notice; 3]),
        (output_of("file(var.any)"), FileMayBeNeeded, "notes.txt", [Notice; 3]),
        (output_of(r#"file("${var.any}.json")"#), PrivateFileNotCopied, "account.json", [Warning, Warning, Error]),
        (output_of(r#"try(file("${var.stage}.json"), "")"#), IncompleteFileSet, "dev.json", [Warning, Error, Error]),
        (
            output_of(r#"fileset("sites/${var.stage}", "*")"#),
            IncompleteFileSet,
            "sites/dev/index.html",
            [Warning, Error, Error],
        ),
        (output_of(r#"fileset(var.any, "*")"#), IncompleteFileSet, "sites, www", [Warning, Error, Error]),
        (resource("source_dir = \"app\""), IncompleteFileSet, "app/.env", [Warning, Error, Error]),
        (resource("path = \"www\""), FileMayBeNeeded, "www", [Notice; 3]),
        (resource("program = [\"python\", \"app/main.py\"]"), FileMayBeNeeded, "app/.env", [Notice; 3]),
    ] {
        assert_eq!(severity_by_deployment(&main, code, &[left]), severities.map(Some), "{main}");
    }
}

#[test]
fn include_adds_or_excludes_files() {
    let files = [("main.tf", &*resource("source_dir = \"app\"")), STATE];
    assert_eq!(carried_with(&files, &including(&["app/.env"])), "app/.env app/main.py");
    assert_eq!(carried_with(&files, &including(&["!**/.env"])), "app/main.py");
    assert_eq!(
        carried_with(&files, &including(&["./sites/", "!sites/dev", "!**"])),
        "app/main.py sites/prod/index.html"
    );
    module(&files).reports_with(&including(&["*.yaml"])).assert_has(warning(Code::UnmatchedInclude).with("*.yaml"));
}

#[test]
fn a_value_that_depends_on_the_folder_stops_the_conversion_of_a_deployed_module() {
    use Severity::{Error, Warning};
    let through_local = format!("locals {{ name = basename(path.cwd) }}\n{}", resource("name = \"a-${local.name}\""));
    for (main, severities) in [
        (through_local, [Some(Warning), Some(Error), Some(Error)]),
        (resource("filename = abspath(\"notes.txt\")"), [Some(Warning), Some(Warning), Some(Error)]),
        (resource("name = abspath(\"/a\")\nbody = file(\"${path.cwd}/notes.txt\")"), [None; 3]),
        (resource("provisioner \"local-exec\" { command = \"echo ${path.cwd}\" }"), [None; 3]),
    ] {
        assert_eq!(severity_by_deployment(&main, Code::StoredPathChanges, &[]), severities, "{main}");
    }
    let class = Options { shape: Shape::Construct { name: None }, ..project(Target::Python) };
    let main = resource("triggers = { script = \"${path.module}/notes.txt\" }");
    assert_eq!(
        [class, project(Target::Python)].map(|options| severity(
            &[("main.tf", &main)],
            &options,
            Code::StoredPathChanges,
            &["path.module"]
        )),
        [Some(Error), None]
    );
}

#[test]
fn a_fileset_of_the_configurations_own_files_stops_the_conversion_of_a_deployed_module() {
    let listing = |pattern: &str, target| {
        let main = output_of(&format!("fileset(\".\", \"{pattern}\")"));
        severity(&[("main.tf", &main), BACKEND], &project(target), Code::ConfigurationReadsItself, &[])
    };
    let found = [listing("*.tf", Target::Hcl), listing("c*.json", Target::Python), listing("c*.json", Target::Hcl)];
    assert_eq!(found, [Some(Severity::Error), Some(Severity::Error), None]);
}

#[test]
fn a_source_with_a_variable_carries_every_module_that_fits() {
    let main = "variable \"tier\" { default = \"small\" }\nmodule \"a\" { source = \"./tiers/${var.tier}\" }";
    let tier = "locals { a = file(\"${path.module}/size\") }";
    let files =
        [("main.tf", main), ("tiers/small/main.tf", tier), ("tiers/large/main.tf", tier), ("tiers/large/size", "")];
    let result = module(&files).converted(&project(Target::TypeScript));
    assert!(
        files[1..].iter().all(|(file, _)| result.files.contains_key(&format!("files/{file}"))),
        "{:?}",
        result.files.keys()
    );
}

#[test]
fn a_source_with_a_variable_is_drawn_for_the_value_that_it_has() {
    let call = |name: &str, tier: &str| format!("module \"{name}\" {{\n source = \"./pool\"\n tier = {tier}\n}}\n");
    let main =
        "variable \"tier\" { default = \"small\" }\n".to_owned() + &call("a", "var.tier") + &call("b", "\"small\"");
    let pool = "variable \"tier\" {}\nlocals { at = \"../${var.tier}\" }\nmodule \"in\" { source = local.at }";
    let [small, large] = ["small", "large"].map(|name| format!("resource \"terraform_data\" \"{name}\" {{}}"));
    let module = Module::of(&[
        ("main.tf", &*main),
        ("pool/main.tf", pool),
        ("small/main.tf", &small),
        ("large/main.tf", &large),
    ]);
    let graph =
        module.graph_with(&Settings { variables: vec![("tier".into(), "large".into())], ..Settings::default() });
    let addresses = Vec::from_iter(
        graph.nodes().map(|(_, node)| &*node.address).filter(|address| address.contains("terraform_data")),
    );
    assert_eq!(addresses, ["module.a.module.in.terraform_data.large", "module.b.module.in.terraform_data.small"]);
    assert!(module.converted(&project(Target::Hcl)).files.contains_key("small/main.tf"));
}

#[test]
fn a_file_name_with_upper_case_letters_gets_a_warning() {
    let call = ("main.tf", "module \"m\" { source = \"./m\" }");
    let count = |files: &[_]| {
        let (_, conversion) = module(&[&[call], files].concat()).convert(Target::Hcl);
        conversion.diagnostics.iter().filter(|diagnostic| diagnostic.code == Code::UpperCaseFileName).count()
    };
    assert_eq!(count(&[("m/main.TF", ""), ("m/Terraform.TF", "")]), 0);
    assert_eq!(count(&[("m/main.tf", ""), ("m/old.TF", ""), ("old.TF", ""), ("Terraform.tfvars", "")]), 3);
}

#[test]
fn a_file_that_only_one_side_has_is_listed() {
    let sides =
        [&[("main.tf", "")][..], &[("main.tf", ""), ("terraform.tfvars", "")]].map(|files| Module::of(files).read());
    let [first, second] = sides.each_ref().map(|(workspace, input)| Operand {
        workspace,
        sources: &input.sources,
        stack: &input.stacks[0],
    });
    let found = twinform_core::internals::compare(first, second, &Default::default());
    assert_eq!(
        Vec::from_iter(found.iter().map(|difference| (&*difference.subject, difference.cause))),
        [("file terraform.tfvars", Cause::OneSidedFile)]
    );
}
