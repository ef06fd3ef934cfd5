//! Puts a recognizable secret in every kind of input, runs every command in every format, and looks for leaks.

use std::fs;
use std::process::Command;

use crate::folder::{Folder, Run};

/// Every secret starts with this. No message may show any of them.
const MARK: &str = "zq9";
/// The secrets that start with this are written in a source file. They may be in the converted source, and nowhere else.
const WRITTEN: &str = "zq9-written";

const GRAPH_FORMATS: [&str; 4] = ["json", "dot", "mermaid", "svg"];
const TARGETS: [&str; 4] = ["typescript", "python", "hcl", "json"];

const KEY: &str = "-----BEGIN PRIVATE KEY-----\nzq9key\n-----END PRIVATE KEY-----\n";

const HCL: &str = r#"variable "marked" {
  sensitive = true
  default   = "zq9-written-default#"
}
variable "from_file" {}
variable "from_json" {}
variable "from_option" { default = "" }
variable "from_other_file" { default = "" }
variable "names" { type = set(string) }
locals {
  on_its_way = "zq9-written-local#"
  joined     = "${var.from_file} ${var.from_json} ${var.from_option} ${var.from_other_file}"
  folder     = path.cwd
}
resource "local_file" "secret" {
  filename          = "${path.module}/${var.marked}"
  sensitive_content = "zq9-written-argument# ${local.on_its_way}"
}
resource "terraform_data" "given" { input = local.joined }
resource "acme_thing" "untyped" { colour = "zq9-written-untyped#" }
output "given" { value = var.names }
"#;

const KEYED: &str = r#"variable "names" { type = set(string) }
resource "terraform_data" "each" { for_each = var.names }
"#;

const JSON: &str = r#"{"variable": {"from_file": {}},
 "resource": {"local_sensitive_file": {"a": {"filename": "a", "content": "zq9-written-json# ${var.from_file}"}}}}"#;

const STATE: &str = r#"{"version": 4, "terraform_version": "1.9.8", "serial": 1, "lineage": "a",
 "outputs": {"a": {"value": "zq9-output", "type": "string", "sensitive": true}},
 "resources": [{"mode": "managed", "type": "terraform_data", "name": "given", "instances": [{
   "attributes": {"id": "1", "input": "zq9-state"}, "sensitive_attributes": [[{"type": "get_attr", "value": "input"}]]}]}]}"#;

const PLAN: &str = r#"{"format_version": "1.2", "terraform_version": "1.9.8", "planned_values": {},
 "variables": {"from_file": {"value": "zq9-plan-variable"}},
 "resource_changes": [{"address": "terraform_data.given", "mode": "managed", "change": {"actions": ["update"],
   "before": {"input": {"zq9-plan-key": "zq9-before"}}, "after": {"input": {"zq9-plan-key": "zq9-after"}},
   "before_sensitive": {"input": true}, "after_sensitive": {"input": true}}}],
 "configuration": {"root_module": {"resources": [{"mode": "managed", "type": "terraform_data", "name": "given",
   "expressions": {"input": {"constant_value": "zq9-constant"}}}]}}}"#;

const TYPESCRIPT: &str = r#"import "dotenv/config";
import { App, TerraformLocal, TerraformStack, TerraformVariable } from "cdktf";
const app = new App();
const stack = new TerraformStack(app, "shop");
new TerraformVariable(stack, "marked", { default: "zq9-written-code#", sensitive: true });
new TerraformLocal(stack, "given", [process.env.FROM_OPTION, process.env.FROM_FILE, `${process.env.FROM_DOTENV}!`]);
app.synth();
"#;

const PYTHON: &str = r#"import os
from cdktf import App, TerraformLocal, TerraformStack, TerraformVariable
from dotenv import load_dotenv
load_dotenv()
app = App()
stack = TerraformStack(app, "shop")
TerraformVariable(stack, "marked", default="zq9-written-code#", sensitive=True)
TerraformLocal(stack, "given", [os.environ["FROM_OPTION"], os.getenv("FROM_FILE"), os.environ["FROM_DOTENV"] + "!"])
app.synth()
"#;

const UNIT: &str = r#"terraform { source = "git::https://zq9-token@example.com/a.git?ref=1" }
dependency "missing" { config_path = "../missing" }
inputs = { anything = "zq9-input" }
"#;

const TEMPLATE: &str = r#"Parameters:
  Login: { Type: String, NoEcho: true, Default: zq9-written-parameter }
Resources:
  Queue:
    Type: AWS::SQS::Queue
    Properties: { QueueName: !Ref Login }
"#;

/// `a/` has a module in each syntax and a program in each language. `b/` has the same files with other secrets.
fn folder_with_secrets() -> Folder {
    let mut files = vec![
        ("keyed/main.tf", KEYED),
        ("keyed/terraform.tfvars", "names = [\"zq9-key\"]\n"),
        ("other.tfvars", "from_other_file = \"zq9-other-file\"\n"),
        ("deploy.env", "FROM_FILE=zq9-env-file\n"),
        ("records/terraform.tfstate", STATE),
        ("records/plan.json", PLAN),
        ("units/app/terragrunt.hcl", UNIT),
        ("template.yaml", TEMPLATE),
    ]
    .into_iter()
    .map(|(name, text)| (name.to_owned(), text.to_owned()))
    .collect::<Vec<_>>();
    for (side, digit) in [("a", "1"), ("b", "2")] {
        let own = [
            ("hcl/main.tf", HCL),
            ("hcl/terraform.tfvars", "from_file = \"zq9-tfvars#\"\nnames = [\"zq9-name#\"]\n"),
            ("hcl/more.auto.tfvars.json", r#"{"from_json": "zq9-tfvars-json#"}"#),
            ("hcl/terraform.tfstate", STATE),
            ("hcl/terraform.tfstate.backup", STATE),
            ("json/main.tf.json", JSON),
            ("json/terraform.tfvars", "from_file = \"zq9-tfvars#\"\n"),
            ("typescript/main.ts", TYPESCRIPT),
            ("python/main.py", PYTHON),
        ];
        files.extend(own.map(|(name, text)| (format!("{side}/{name}"), text.replace('#', digit))));
        for kind in ["hcl", "json", "typescript", "python"] {
            let beside = [(".env", "FROM_DOTENV=zq9-dotenv#\n"), ("id_rsa", KEY), ("keys/server.pem", KEY)];
            files.extend(beside.map(|(name, text)| (format!("{side}/{kind}/{name}"), text.replace('#', digit))));
        }
    }
    Folder::with(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str()))))
}

/// Each input, with the options that give it more secrets.
const INPUTS: [(&str, &str); 4] = [
    ("hcl", ""),
    ("json", ""),
    ("typescript", "--env FROM_OPTION=zq9-env-option --env-file deploy.env"),
    ("python", "--env FROM_OPTION=zq9-env-option --env-file deploy.env"),
];

#[track_caller]
fn assert_clean(what: &str, text: &str) {
    let leaks = Vec::from_iter(text.lines().filter(|line| line.to_lowercase().contains(MARK)));
    assert!(leaks.is_empty(), "{what} shows a secret: {leaks:#?}");
}

#[track_caller]
fn run(folder: &Folder, arguments: &str, status: i32) -> Run {
    let run = folder.run(arguments);
    assert_eq!(run.status, status, "{arguments}\n{}", run.stderr);
    assert_clean(arguments, &run.stderr);
    run
}

#[track_caller]
fn run_clean(folder: &Folder, arguments: &str, status: i32) {
    assert_clean(arguments, &run(folder, arguments, status).stdout);
}

/// Only a file of source code may have the secrets that were written in the source.
#[track_caller]
fn assert_git_adds_no_secret(folder: &Folder, out: &str) {
    let git = |arguments: &[&str]| {
        let mut command = Command::new("git");
        // The user's own list of ignored files must not hide a leak.
        let output =
            command.args(["-c", "core.excludesFile="]).args(arguments).current_dir(folder.path().join(out)).output();
        String::from_utf8(output.expect("git must be installed").stdout).unwrap()
    };
    git(&["init", "--quiet", "--template="]);
    let added = git(&["ls-files", "-z", "--others", "--exclude-standard"]);
    assert!(added.contains(".gitignore"), "{out} has only {added:?}");
    for file in added.split_terminator('\0') {
        let text = String::from_utf8_lossy(&fs::read(folder.path().join(out).join(file)).unwrap()).into_owned();
        let is_source = [".tf", ".tf.json", ".ts", ".py", "template.json"].iter().any(|end| file.ends_with(end));
        assert_clean(&format!("{out}/{file}"), &if is_source { text.replace(WRITTEN, "") } else { text });
    }
}

#[test]
fn no_graph_or_check_shows_a_secret() {
    let folder = folder_with_secrets();
    let programs = INPUTS.map(|(kind, options)| (format!("a/{kind} {options}"), 0));
    let others = [
        ("a/hcl --var from_option=zq9-option --var-file other.tfvars", 0),
        ("keyed", 0),
        ("records/terraform.tfstate", 0),
        ("records/plan.json", 0),
        ("units", 1),
    ];
    for (input, status) in programs.into_iter().chain(others.map(|(input, status)| (input.to_owned(), status))) {
        for format in GRAPH_FORMATS {
            run_clean(&folder, &format!("graph {input} --instances --values --format {format}"), status);
        }
        for format in ["text", "json"] {
            run_clean(&folder, &format!("check {input} --format {format}"), status);
        }
    }
    run_clean(&folder, "graph a/hcl --plan records/plan.json --values", 0);
    assert!(folder.run("graph keyed --show-keys").stdout.contains("zq9-key"));
}

#[test]
fn no_difference_shows_a_secret() {
    let folder = folder_with_secrets();
    for (kind, options) in INPUTS {
        run_clean(&folder, &format!("diff a/{kind} b/{kind} {options}"), 1);
        run_clean(&folder, &format!("diff a/{kind} keyed {options}"), 1);
    }
}

#[test]
fn no_conversion_shows_a_secret_or_leaves_one_for_git() {
    let folder = folder_with_secrets();
    for ((kind, options), target) in INPUTS.into_iter().flat_map(|input| TARGETS.map(|target| (input, target))) {
        let (command, out) = (format!("convert a/{kind} {options} --to {target}"), format!("out/{kind}-{target}"));
        assert_clean(&command, &run(&folder, &command, 0).stdout.replace(WRITTEN, ""));
        run_clean(&folder, &format!("{command} --out {out}"), 0);
        assert_git_adds_no_secret(&folder, &out);
    }
}

#[test]
fn no_migration_shows_a_secret_or_leaves_one_for_git() {
    let folder = folder_with_secrets();
    let pairs = INPUTS.map(|(kind, options)| format!("--blue a/{kind} --green b/{kind} {options}"));
    let others = [
        "--blue a/hcl --green b/hcl --var-file other.tfvars",
        "--blue records/terraform.tfstate --green b/hcl",
        "--blue template.yaml --green b/json",
    ];
    for (number, sides) in pairs.iter().map(String::as_str).chain(others).enumerate() {
        run_clean(&folder, &format!("migrate {sides}"), 0);
        run_clean(&folder, &format!("migrate {sides} --out out/{number}"), 0);
        assert_git_adds_no_secret(&folder, &format!("out/{number}"));
    }
    for (phase, status) in [("in-place-02-adopt/green", 0), ("01-prepare/blue", 1)] {
        run_clean(
            &folder,
            &format!("migrate verify records/plan.json --migration out/0/plan.json --run {phase}"),
            status,
        );
    }
}

#[test]
fn no_error_in_a_broken_file_shows_a_secret() {
    let module = ("main.tf", "variable \"a\" { type = number }\nresource \"terraform_data\" \"a\" {}\n");
    let sources = [
        ("main.tf", "locals {\n  a = \"zq9-open\n}\n"),
        ("main.tf", "locals {\n  password = zq9-unquoted\n  b = [\"zq9-beside\", var.missing] # zq9-comment\n}\n"),
        ("main.tf.json", r#"{"locals": {"a": "zq9-json" "b": "zq9-more"}}"#),
        ("main.ts", "const a = 'zq9-code' +;\n"),
        ("main.ts", "throw new Error('Bad: ' + process.env.FROM_OPTION);\n"),
        ("main.py", "a = 'zq9-open\n"),
        ("main.py", "import os\nprint(int(os.environ['FROM_OPTION'].strip()), 'zq9-code')\n"),
    ];
    for source in sources {
        let folder = Folder::with(&[source]);
        for command in [
            "convert . --to json",
            "check .",
            "check . --format json",
            "graph .",
            "diff . .",
            "migrate --blue . --copy",
        ] {
            run_clean(&folder, &format!("{command} --env FROM_OPTION=zq9-env-option"), 1);
        }
    }
    let values = [
        ("terraform.tfvars", "a = \"zq9-open\n"),
        ("terraform.tfvars", "a = zq9-unquoted\n"),
        ("terraform.tfvars", "a = \"zq9-no-number\"\n"),
        ("terraform.tfvars.json", r#"["zq9-no-object"]"#),
    ];
    let unit = Folder::with(&[("terragrunt.hcl", "inputs = { a = \"zq9-input\" b = 1 }\n")]);
    for folder in values.map(|file| Folder::with(&[module, file])).into_iter().chain([unit]) {
        for command in ["check .", "check . --format json", "graph ."] {
            run_clean(&folder, command, 1);
        }
    }
}

#[test]
fn no_error_about_a_wrong_file_or_option_shows_a_secret() {
    let folder = Folder::with(&[
        ("in/main.tf", "variable \"a\" { default = 1 }\nresource \"terraform_data\" \"a\" {}\n"),
        (".env", "URL=zq9-dotenv\nzq9-no-name\n"),
        ("id_rsa", KEY),
        ("text.json", "\"zq9-text\""),
        ("cut.tfstate", STATE.replace("\"serial\": 1", "\"version\": \"zq9-version\"").as_str()),
        ("broken.yaml", "Resources:\n  A: { Type: \"zq9-open\n"),
    ]);
    for file in [".env", "id_rsa", "text.json", "cut.tfstate", "broken.yaml"] {
        for (command, status) in [
            ("check @", 1),
            ("convert @ --to json", 1),
            ("graph in --var-file @", 1),
            ("graph in --plan @", 1),
            ("check in --schema @", 2),
            ("check in --env-file @", 2),
            ("migrate --blue @ --green in", 1),
            ("migrate --blue in --copy --var-file @", 1),
            ("migrate --blue in --copy --verdicts @", 1),
        ] {
            run_clean(&folder, &command.replace('@', file), status);
        }
    }
    for option in [
        "--var zq9-no-name",
        "--env zq9-no-name",
        "--var a= zq9-after-a-space",
        "--var=a= zq9-joined",
        "--env=A= zq9-joined",
    ] {
        run_clean(&folder, &format!("check in {option}"), 2);
    }
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_a_generated_variable_file() {
    use std::os::unix::fs::PermissionsExt;
    let program = r#"
        import { App, TerraformOutput, TerraformStack } from "cdktn";
        const app = new App();
        new TerraformOutput(new TerraformStack(app, "main"), "token", { value: process.env.TOKEN });
        app.synth();"#;
    let folder = Folder::with(&[("app/main.ts", program)]);
    assert_eq!(folder.run("convert app --to hcl --env TOKEN=zq9-token --out out").status, 0);
    let file = "out/environment.auto.tfvars.json";
    assert!(folder.read(file).contains("zq9-token"));
    assert_eq!(folder.path().join(file).metadata().unwrap().permissions().mode() & 0o077, 0);
}
