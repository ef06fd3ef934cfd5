//! Expressions that OpenTofu evaluates before it has a state. They must survive a conversion to JSON or code and back.

use twinform_core::internals::Target;
use twinform_core::internals::source::Code;

use crate::module::{Module, project};
use crate::programs::assert_has;
use crate::reports::error;

const TARGETS: [Target; 3] = [Target::Json, Target::TypeScript, Target::Python];

/// Converts `blocks` to each target and back. The result must still have each line of `kept`.
#[track_caller]
fn assert_kept(blocks: &str, kept: &[&str]) {
    let text = format!("variable \"site-name\" {{}}\nlocals {{\n  team = \"data\"\n}}\n{blocks}\n");
    for target in TARGETS {
        assert_has(&Module::of(&[("main.tf", &text)]).converted(&project(target)), kept);
    }
}

#[test]
fn references_in_a_backend_stay_references() {
    let settings = [
        r#"key = "${local.team}/$${literal}/${lower(var.site-name)}""#,
        "bucket = var.site-name",
        r#"encrypt = var.site-name == "live""#,
        r#"allowed_account_ids = [local.team, "$${only} Terraform reads"]"#,
    ];
    let text = settings.join("\n");
    for backend in ["s3", "kubernetes"] {
        assert_kept(&format!("terraform {{\nbackend \"{backend}\" {{\n{text}\n}}\n}}"), &settings);
    }
    let workspace = r#"name = "${local.team}-${var.site-name}""#;
    for block in ["cloud", "backend \"remote\""] {
        let text =
            format!("terraform {{\n{block} {{\norganization = local.team\nworkspaces {{\n{workspace}\n}}\n}}\n}}");
        assert_kept(&text, &["organization = local.team", workspace]);
    }
}

#[test]
fn text_that_the_two_tools_read_differently_in_json_stops_the_conversion() {
    let hcl = Module::of(&[("main.tf", "terraform {\n  backend \"gcs\" {\n    prefix = \"$${var.a}\"\n  }\n}\n")]);
    for target in TARGETS {
        hcl.reports_with(&project(target)).assert_has(error(Code::AmbiguousBackendSetting));
    }
    assert_has(&hcl, &[r#"prefix = "$${var.a}""#]);
    let json = Module::of(&[("main.tf.json", r#"{ "terraform": { "backend": { "gcs": { "prefix": "$${a}" } } } }"#)]);
    json.reports().assert_has(error(Code::AmbiguousBackendSetting).at("main.tf.json:1"));
}

#[test]
fn a_module_s_source_and_version_are_templates() {
    let kept = [r#"source = "${local.team}/network/aws""#, "version = var.site-name", r#""git::ssh://a/$${b}""#];
    let [source, version, literal] = kept;
    assert_kept(&format!("module \"a\" {{\n{source}\n{version}\n}}\nmodule \"b\" {{\nsource = {literal}\n}}"), &kept);
}

#[test]
fn names_in_encryption_stay_attributes() {
    let text = r#"terraform {
      encryption {
        key_provider "pbkdf2" "old-key" { passphrase = var.site-name }
        key_provider "pbkdf2" "new-key" { chain = key_provider.pbkdf2.old-key }
        method "aes_gcm" "new-method" { keys = key_provider.pbkdf2.new-key }
        plan { method = method.aes_gcm.new-method }
      }
    }"#;
    let kept =
        ["chain = key_provider.pbkdf2.old-key", "keys = key_provider.pbkdf2.new-key", "= method.aes_gcm.new-method"];
    assert_kept(text, &kept);

    let bare = r#"{ "terraform": { "encryption": { "method": { "aes_gcm": { "a": { "keys": "key_provider.pbkdf2.a-b" } } } } } }"#;
    assert_has(&Module::of(&[("main.tf.json", bare)]), &["keys = key_provider.pbkdf2.a-b"]);
}

#[test]
fn other_static_references_keep_their_dashes() {
    let kept = [
        "provider = random.far-away",
        "depends_on = [terraform_data.the-seed]",
        "ignore_changes = [keepers.a-b]",
        "replace_triggered_by = [terraform_data.the-seed.output.a-b]",
        "from = random_pet.old-name",
        "providers = { random.near-by = random.far-away }",
    ];
    let [provider, dependencies, ignored, triggers, from, providers] = kept;
    let text = format!(
        "provider \"random\" {{\nalias = \"far-away\"\n}}\nresource \"terraform_data\" \"the-seed\" {{}}\n\
         resource \"random_pet\" \"new-name\" {{\n{provider}\n{dependencies}\nlifecycle {{\n{ignored}\n{triggers}\n}}\n}}\n\
         moved {{\n{from}\nto = random_pet.new-name\n}}\nmodule \"a-b\" {{\nsource = \"a/b/c\"\n{providers}\n}}"
    );
    assert_kept(&text, &kept);
}
