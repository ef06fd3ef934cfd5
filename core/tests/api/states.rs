//! A conversion copies the local state, or it stops.

use serde_json::json;
use twinform_core::api::PythonParser;
use twinform_core::internals::source::Code;
use twinform_core::internals::{Destination, Options, Shape, Target};

use crate::module::{Module, project};
use crate::reports::{Reports, error};

const DATA: &str = "resource \"terraform_data\" \"a\" {}\n";
const STATE: &str = r#"{"version": 4, "terraform_version": "1.9.8", "lineage": "a", "resources": [{}]}"#;
const NAMED: &str = "terraform.tfstate.d/prod/terraform.tfstate";

fn with_backend(settings: &str) -> String {
    format!("terraform {{\n backend \"local\" {{\n {settings}\n }}\n}}\n{DATA}")
}

fn with_states(main: &str, states: &[&str]) -> Module {
    Module::of(&Vec::from_iter([("main.tf", main)].into_iter().chain(states.iter().map(|state| (*state, STATE)))))
}

fn states_of(module: &Module) -> Vec<&str> {
    module.files.iter().filter(|(_, bytes)| *bytes == STATE.as_bytes()).map(|(file, _)| file.as_str()).collect()
}

fn main_of(module: &Module, options: &Options) -> String {
    let (_, conversion) = module.convert_with(options);
    conversion.output.unwrap_or_else(|| panic!("{:?}", conversion.diagnostics)).main().to_owned()
}

fn errors(module: &Module) -> Reports {
    module.reports_with(&project(Target::Hcl)).errors()
}

#[test]
fn each_target_has_the_state_where_its_backend_looks() {
    let module = with_states(DATA, &["terraform.tfstate", "terraform.tfstate.backup"]);
    for (target, place) in [
        (Target::Hcl, "terraform.tfstate"),
        (Target::Json, "terraform.main.tfstate"),
        (Target::TypeScript, "terraform.main.tfstate"),
    ] {
        let result = module.converted(&project(target));
        assert_eq!(states_of(&result), [place]);
        let back = result.converted(&project(Target::Hcl));
        assert_eq!((states_of(&back), back.text().contains("backend")), (vec!["terraform.tfstate"], false));
    }
}

#[test]
fn a_project_keeps_its_states_outside_cdktf_out() {
    for (main, states, written) in [
        (DATA.to_owned(), vec![NAMED], "workspace_dir=\"../../../terraform.tfstate.d\""),
        (with_backend(""), vec!["terraform.tfstate"], "path=\"../../../terraform.tfstate\""),
        (with_backend("path = \"./kept/live.json\""), vec!["kept/live.json"], "path=\"../../../kept/live.json\""),
        (with_backend("path = \"/s\"\n workspace_dir = \"w\""), vec!["w/a/terraform.tfstate"], "\"../../../w\""),
    ] {
        let module = with_states(&main, &states);
        let result = module.converted(&project(Target::Python));
        assert_eq!(states_of(&result), states);
        assert!(main_of(&module, &project(Target::Python)).contains(written), "{main}");
        assert_eq!(states_of(&result.converted(&project(Target::Hcl))).len(), 1, "{main}");
        assert_eq!(module.converted(&project(Target::Hcl)).changes(&module), []);
    }
    let result = with_states(&with_backend("path = \"live.json\""), &["live.json"]).converted(&project(Target::Hcl));
    assert!(String::from_utf8_lossy(&result.files[".gitignore"]).contains("\n/live.json\n"));
}

#[test]
fn the_first_state_is_made_in_the_results_own_folder() {
    for (settings, in_code, in_hcl) in [
        ("", "path=\"../../../terraform.tfstate\"", "\"terraform.tfstate\""),
        ("path = \"./kept/live.json\"", "path=\"../../../kept/live.json\"", "\"kept/live.json\""),
        ("path = \"../up.json\"", "path=\"../../../../up.json\"", "\"../up.json\""),
        ("path = \"/s\"\n workspace_dir = \"w\"", "workspace_dir=\"../../../w\"", "\"w\""),
    ] {
        let module = with_states(&with_backend(settings), &[]);
        assert!(main_of(&module, &project(Target::Python)).contains(in_code), "{settings}");
        let code = module.converted(&project(Target::TypeScript));
        assert!(main_of(&code, &project(Target::Python)).contains(in_code), "{settings}");
        assert!(code.converted(&project(Target::Hcl)).text().contains(in_hcl), "{settings}");
    }
    let computed = format!("variable \"stage\" {{}}\n{}", with_backend("path = \"${var.stage}.tfstate\""));
    assert!(main_of(&with_states(&computed, &[]), &project(Target::TypeScript)).contains("../../../$"));
}

#[test]
fn git_ignores_a_state_that_the_first_apply_will_make() {
    for (path, target, line) in [
        ("./kept/live 1.json", Target::Hcl, "/kept/live\\ 1.json\n"),
        ("${var.stage}.json", Target::Hcl, "/*.json\n"),
        ("live.json", Target::TypeScript, "/live.json\n"),
    ] {
        let main = format!("variable \"stage\" {{}}\n{}", with_backend(&format!("path = \"{path}\"")));
        let result = with_states(&main, &[]).converted(&project(target));
        assert!(result.files[".gitignore"].starts_with(line.as_bytes()), "{path}");
    }
}

#[test]
fn a_path_with_a_variable_takes_every_state_that_fits() {
    let main = format!("variable \"stage\" {{}}\n{}", with_backend("path = \"states/${var.stage}.tfstate\""));
    let module = with_states(&main, &["states/dev.tfstate", "states/prod.tfstate"]);
    let result = module.converted(&project(Target::TypeScript));
    assert_eq!(states_of(&result), ["states/dev.tfstate", "states/prod.tfstate"]);
    assert!(main_of(&module, &project(Target::TypeScript)).contains("../../../states/"));
    let unknown = main.replace("\"states/${var.stage}.tfstate\"", "var.stage");
    errors(&with_states(&unknown, &[])).assert_first(error(Code::ComputedStatePath));
}

#[test]
fn the_backend_settings_and_the_workspace_from_init_are_kept() {
    let mut module = with_states(&with_backend(""), &["given.tfstate", NAMED]);
    let initialized = json!({ "backend": { "type": "local", "config": { "path": "given.tfstate" } } });
    module.files.insert(".terraform/terraform.tfstate".to_owned(), initialized.to_string().into());
    module.files.insert(".terraform/environment".to_owned(), "prod".into());
    let result = module.converted(&project(Target::Hcl));
    assert!(result.text().contains(" = \"given.tfstate\""));
    assert_eq!(
        (states_of(&result), &*result.files[".terraform/environment"]),
        (vec!["given.tfstate", "workspaces.tfstate.d/prod/terraform.tfstate"], &b"prod"[..])
    );
    assert!(
        module.converted(&project(Target::Python)).files.contains_key("cdktf.out/stacks/main/.terraform/environment")
    );
}

#[test]
fn an_ambiguous_locked_or_partial_state_stops_the_conversion() {
    let remote = format!("terraform {{\n backend \"s3\" {{}}\n}}\n{DATA}");
    errors(&with_states(&remote, &["terraform.tfstate"])).assert_first(error(Code::StateBesideBackend));
    let locked = with_states(DATA, &["terraform.tfstate", ".terraform.tfstate.lock.info"]);
    errors(&locked).assert_first(error(Code::StateLocked));

    let (workspace, _) =
        Module::of(&[("a.tf", DATA), ("b.tf", &DATA.replace("\"a\"", "\"b\"")), ("terraform.tfstate", STATE)]).read();
    let part = twinform_core::internals::read(&workspace, "a.tf", None);
    let conversion = twinform_core::internals::convert(
        &workspace,
        &part,
        &Default::default(),
        &project(Target::Hcl),
        PythonParser::BUILT_IN,
    );
    assert!(conversion.output.is_none());
    Reports::new(&conversion.diagnostics, &part.sources)
        .assert_first(error(Code::PartialModule).with("terraform_data.b"));
}

#[test]
fn a_state_that_no_backend_names_is_copied_or_stops_the_conversion() {
    let module = with_states(DATA, &["prod.tfstate"]);
    assert_eq!(states_of(&module.converted(&project(Target::Hcl))), ["prod.tfstate"]);
    assert!(module.convert(Target::Python).1.output.is_none());
}

#[test]
fn printed_text_points_at_the_state_where_it_is() {
    let destination = Destination::Printed { disk_root: "/disk/".to_owned() };
    let options = Options { target: Target::Python, destination, ..Options::default() };
    let text = main_of(&with_states(DATA, &["terraform.tfstate", NAMED]), &options);
    assert!(text.contains("=\"/disk/terraform.tfstate\"") && text.contains("=\"/disk/terraform.tfstate.d\""), "{text}");
    assert!(!main_of(&with_states(DATA, &[]), &options).contains("Backend"));
}

#[test]
fn no_backend_points_at_the_default_state_because_init_would_empty_it() {
    let destination = Destination::Printed { disk_root: "/".to_owned() };
    let printed = Options { target: Target::Hcl, destination, ..Options::default() };
    assert!(!main_of(&with_states(DATA, &["terraform.tfstate"]), &printed).contains("backend"));
    let module = with_states(&with_backend("path = \"./terraform.tfstate\""), &["terraform.tfstate"]);
    assert!(!module.converted(&project(Target::Hcl)).text().contains("path"));
}

#[test]
fn stacks_that_read_each_other_find_their_states_in_the_new_folders() {
    let backend =
        |name: &str| json!({ "backend": { "local": { "path": format!("/elsewhere/terraform.{name}.tfstate") } } });
    let network = json!({ "terraform": backend("network"), "output": { "cross-stack-output-a": { "value": 1 } } });
    let reader = json!({ "backend": "local", "config": backend("network")["backend"]["local"] });
    let web = json!({ "terraform": backend("web"), "data": { "terraform_remote_state": { "network": reader } } });
    let module = Module::of(&[
        ("cdktf.json", "{}".to_owned()),
        ("terraform.network.tfstate", STATE.to_owned()),
        ("cdktf.out/stacks/network/cdk.tf.json", network.to_string()),
        ("cdktf.out/stacks/web/cdk.tf.json", web.to_string()),
    ])
    .in_folder("cdktf.out");
    for (target, state, file, way) in [
        (Target::Hcl, "network/terraform.tfstate", "web/main.tf", "../"),
        (Target::Json, "network/terraform.tfstate", "web/cdk.tf.json", "../"),
        (Target::Python, "network/terraform.main.tfstate", "web/main.py", "../../../../"),
    ] {
        let result = module.converted(&project(target));
        assert_eq!(states_of(&result), [state]);
        if target == Target::Hcl {
            assert_eq!(module.clone().in_folder("cdktf.out/stacks/web").changes(&result.clone().in_folder("web")), []);
        }
        assert!(String::from_utf8_lossy(&result.files[file]).contains(&format!("\"{way}{state}\"")), "{target:?}");
    }
}

#[test]
fn another_roots_state_is_read_where_it_is() {
    let reader =
        "data \"terraform_remote_state\" \"a\" {\n backend = \"local\"\n config = { path = \"../net/a.tfstate\" }\n}";
    let module = Module::of(&[("root/main.tf", reader), ("net/a.tfstate", STATE)]).in_folder("root");
    let to = |folder: &str| Options { destination: Destination::Folder(folder.to_owned()), ..project(Target::Hcl) };
    assert!(main_of(&module, &to("beside")).contains("\"../net/a.tfstate\""));
    assert!(main_of(&module, &to("far/away")).contains("\"../../net/a.tfstate\""));
    assert!(states_of(&module.converted(&to("beside"))).is_empty());
}

#[test]
fn a_root_module_as_a_class_keeps_its_addresses_variables_and_outputs() {
    let main = format!("variable \"web\" {{ default = 1 }}\n{DATA}output \"id\" {{ value = terraform_data.a.id }}");
    let options = Options { shape: Shape::Construct { name: Some("web".to_owned()) }, ..project(Target::TypeScript) };
    let synthesized = |states: &[&str]| {
        let code = with_states(&main, states).written(&options);
        code.converted(&project(Target::Hcl))
    };
    let (root, called) = (synthesized(&["terraform.tfstate"]), synthesized(&[]));
    for part in ["from = terraform_data.a\n", "variable \"web\"", "output \"id\""] {
        assert!(root.text().contains(part) && !called.text().contains(part), "{part}\n{}", root.text());
    }
    assert_eq!(states_of(&root), ["terraform.tfstate"]);
}
