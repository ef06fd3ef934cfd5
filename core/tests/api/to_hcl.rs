//! What the HCL for a synthesized stack looks like. `tests/conformance/back.test.ts` checks that it is right.

use serde_json::{Value, json};
use twinform_core::internals::{Options, Target};

use crate::module::{Module, project};

fn stack(mut document: Value) -> Module {
    document["//"] = json!({ "metadata": { "stackName": "shop" } });
    Module::of(&[("cdk.tf.json", format!("{document:#}"))])
}

fn with_path(path: &str, mut body: Value) -> Value {
    body["//"] = json!({ "metadata": { "path": format!("shop/{path}") } });
    body
}

#[test]
fn fixtures_converted_to_json_and_back() {
    let fixtures = Module::fixtures();
    for name in ["applied-dynamic-blocks", "realistic-aws-service", "validated-attributes-as-blocks"] {
        fixtures[name].converted(&project(Target::Json)).assert_snapshot(&format!("hcl-{name}"), Target::Hcl);
    }
}

#[test]
fn comments_are_kept() {
    Module::fixtures()["applied-comments"].assert_snapshot("hcl-applied-comments", Target::Hcl);
}

#[test]
fn a_heredoc_is_used_only_where_it_keeps_every_byte() {
    let locals = json!({
        "script": "#!/bin/sh\n  echo ${path.module} $${HOME}\n\nexit\n",
        "indented": "  one\n  two\n",
        "no_last_break": "one\ntwo",
        "one_line": "one\n",
        "holds_marker": "one\nEOT\n",
        "windows": "one\r\ntwo\r\n",
        "json": "{\"b\":\"${path.module}\",\"a\":true}",
    });
    stack(json!({ "locals": locals })).assert_snapshot("hcl-heredocs", Target::Hcl);
}

#[test]
fn a_stack_that_cannot_be_read_gets_no_advice_on_its_state() {
    let (_, conversion) = Module::of(&[("cdk.tf.json", r#"{"locals": {"a": 1,,}}"#)]).convert(Target::Hcl);
    let errors: Vec<_> = conversion.diagnostics.iter().map(|diagnostic| diagnostic.is_error()).collect();
    assert_eq!(errors, [true], "{:?}", conversion.diagnostics);
}

#[test]
fn guesses_are_listed() {
    let server = json!({
        "disk": [{ "size": 20, "label": null }],
        "cpu": { "cores": 2 },
        "tags": { "team": "shop" },
        "routes": { "10.0.0.0/8": "a" },
        "keys": [],
        "nic": { "bridge": "a" },
        "dynamic": { "nic": { "for_each": ["b"], "iterator": "each", "content": { "bridge": "${each.value}" } } },
    });
    stack(json!({ "resource": { "acme_server": { "web": server } } })).assert_snapshot("hcl-guesses", Target::Hcl);
}

#[test]
fn hashed_names_are_replaced_with_readable_ones() {
    let document = json!({
        "terraform": { "backend": { "local": { "path": "/home/ana/shop/terraform.shop.tfstate" } } },
        "variable": { "net_size_11111111": { "default": 2 } },
        "locals": { "net_prefix_2222222B": "${var.net_size_11111111}" },
        "data": { "local_file": { "net_key_3333333C": with_path("net/key", json!({ "filename": "/key" })) } },
        "module": { "net_DNS_4444444D": with_path("net/DNS", json!({ "source": "acme/dns/aws" })) },
        "resource": { "random_pet": {
            "web_pet": with_path("web_pet", json!({ "depends_on": ["module.net_DNS_4444444D"] })),
            "WebPet_5555555E": with_path("WebPet/Pet", json!({ "count": 2, "prefix": "${local.net_prefix_2222222B}" })),
            "shop_myapi_6666666F": with_path("my-api/Resource", json!({
                "keepers": { "name": "random_pet.WebPet_5555555E", "key": "${data.local_file.net_key_3333333C.id}" },
                "prefix": "${[for random_pet in random_pet.WebPet_5555555E : random_pet.WebPet_5555555E][0]}",
                "lifecycle": { "replace_triggered_by": ["random_pet.WebPet_5555555E[0].id"] },
            })),
            "build_ABCDEF12": with_path("build_ABCDEF12", json!({})),
            "net_grown_7777777A": with_path("net/grown", json!({ "count": 1 })),
        } },
        "moved": [
            { "from": "random_pet.my_api", "to": "random_pet.shop_myapi_6666666F" },
            { "from": "random_pet.net_grown_7777777A", "to": "random_pet.net_grown_7777777A[0]" },
        ],
        "import": [{ "to": "random_pet.WebPet_5555555E[1]", "id": "a" }],
        "output": { "net_name_8888888B": { "value": "${random_pet.WebPet_5555555E[*].id}" } },
    });
    let (module, options) = (stack(document), Options { rename: true, ..project(Target::Hcl) });
    module.assert_snapshot_with("hcl-renamed", &options);
    assert_eq!(module.changes(&module.converted(&options)), []);
}

#[test]
fn a_missing_asset_is_a_warning() {
    let [present, missing] = ["A", "B"].map(|digit| format!("assets/code/{}/archive.zip", digit.repeat(32)));
    let mut module = stack(json!({ "locals": { "present": present, "missing": missing } }));
    module.files.insert(present, b"zip".to_vec());
    module.assert_snapshot("hcl-assets", Target::Hcl);
}

#[test]
fn the_default_backend_is_kept_if_its_state_cannot_be_copied() {
    let keeps_backend = |path: &str, state: Option<&str>| {
        let mut module = stack(json!({ "terraform": { "backend": { "local": { "path": path } } } }));
        module.files.extend(state.map(|name| (name.to_owned(), b"{}".to_vec())));
        module.converted(&project(Target::Hcl)).text().contains(path)
    };
    assert!(keeps_backend("/terraform.shop.tfstate", None));
    assert!(keeps_backend("C:/shop/terraform.shop.tfstate", None));
    assert!(keeps_backend("terraform.other.tfstate", None));
    assert!(!keeps_backend("terraform.shop.tfstate", Some("terraform.shop.tfstate")));
    assert!(!keeps_backend("terraform.shop.tfstate", None));

    let backend = json!({ "backend": { "local": { "path": "terraform.shop.tfstate" } } });
    let shared = stack(json!({ "terraform": backend, "output": { "cross-stack-output-a": { "value": 1 } } }));
    assert!(shared.converted(&project(Target::Hcl)).text().contains("terraform.shop.tfstate"));
}
