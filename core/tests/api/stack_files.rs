//! Which files of a folder are read, and in which syntax.

use twinform_core::internals::source::Code;
use twinform_core::internals::{Layout, Options, Target};

use crate::module::{Module, project};
use crate::programs::{assert_has, read};
use crate::reports::error;

const STACK_METADATA: &str = r#""//": { "metadata": { "stackName": "site" } }"#;
const PATH_METADATA: &str = r#""//": { "metadata": { "path": "site/net/seed" } }"#;
const BACKEND: &str = "terraform {\nbackend \"gcs\" {\nbucket = \"states\"\n}\n}\n";

#[test]
fn a_cdk_tf_that_holds_json_is_read_like_a_cdk_tf_json() {
    let stack = format!(
        r#"{{ {STACK_METADATA}, "terraform": {{ "backend": {{ "gcs": {{ "bucket": "states" }} }} }},
           "resource": {{ "terraform_data": {{ "seed": {{ {PATH_METADATA}, "input": "${{1 + 1}}" }} }} }} }}"#
    );
    let as_json = read(&Module::of(&[("cdk.tf.json", &stack)]));
    assert!(as_json.contains("input = 1 + 1"), "{as_json}");
    for file in ["cdk.tf", "stacks/site/cdk.tf"] {
        assert_eq!(read(&Module::of(&[(file, &stack)])), as_json);
    }
    let found = Layout::find([("out/stacks/site/cdk.tf", stack.as_bytes())].into_iter());
    assert_eq!(found.get("out"), Some(&Layout::Synthesized));
}

#[test]
fn a_cdk_tf_that_holds_hcl_keeps_its_assets_and_construct_paths() {
    let stack =
        format!("{BACKEND}resource \"terraform_data\" \"net_seed_0A1B2C3D\" {{\ninput = \"assets/a/1/${{1}}.txt\"\n}}");
    let metadata = format!(
        r#"{{ {STACK_METADATA}, "resource": {{ "terraform_data": {{ "net_seed_0A1B2C3D": {{ {PATH_METADATA} }} }} }} }}"#
    );
    let output = Module::of(&[
        ("stacks/site/cdk.tf", stack.as_str()),
        ("stacks/site/metadata.json", &metadata),
        ("stacks/site/assets/a/1/1.txt", "one"),
    ]);
    let renamed = output.converted(&Options { rename: true, ..project(Target::Hcl) });
    assert_has(&renamed, &["to = terraform_data.net_seed }"]);
    assert_eq!(renamed.files["assets/a/1/1.txt"], b"one");
    assert_has(&output.converted(&project(Target::Json)), &[r#""net_seed_0A1B2C3D""#]);
}

#[test]
fn a_file_that_the_user_s_tool_may_not_read_stops_the_conversion() {
    let extra = r#"resource "terraform_data" "old" {}"#;
    Module::of(&[("main.tf", BACKEND), ("old.TF", extra)])
        .reports()
        .assert_has(error(Code::UpperCaseFileName).with("old.TF"));

    let with_lock = |host: &str| {
        let lock = format!("provider \"{host}/hashicorp/null\" {{\n  version = \"3.2.1\"\n}}\n");
        Module::of(&[("a.tf", BACKEND), ("a.tofu", extra), (".terraform.lock.hcl", &lock)])
    };
    with_lock("registry.terraform.io").reports().assert_has(error(Code::ConflictingTofuFile).with("a.tf"));
    assert_has(&with_lock("registry.opentofu.org"), &[extra]);
}
