//! The source and the version of a program's providers, as each kind of project file states them.

use twinform_core::api::PythonParser;
use twinform_core::internals::source::Code;
use twinform_core::internals::{Layout, Target};

use crate::module::{Module, project};
use crate::programs::{assert_has, hcl};
use crate::reports::{error, notice};

type Files<'a> = &'a [(&'a str, &'a str)];

fn with_files(entry: (&str, &str), files: Files<'_>) -> Module {
    Module::of(&[&[entry, ("cdktf.json", "{}")], files].concat())
}

fn typescript(from: &str, class: &str, files: Files<'_>) -> Module {
    let code = format!(
        r#"import {{ App, TerraformStack }} from "cdktf";
        import {{ {class} }} from "{from}";
        new {class}(new TerraformStack(new App(), "site"), "one", {{}});"#
    );
    with_files(("main.ts", &code), files)
}

fn npm_aws(files: Files<'_>) -> Module {
    typescript("@cdktf/provider-aws/lib/provider", "AwsProvider", files)
}

fn pypi_aws(files: Files<'_>) -> Module {
    let code = "from cdktf import App, TerraformStack\nfrom cdktf_cdktf_provider_aws.provider import AwsProvider\n\
                AwsProvider(TerraformStack(App(), 'site'), 'one')\n";
    with_files(("main.py", code), files)
}

fn manifest(package: &str, range: &str) -> String {
    format!(r#"{{ "dependencies": {{ "{package}": "{range}" }} }}"#)
}

#[track_caller]
fn assert_version(module: &Module, version: &str) {
    assert_has(module, &[&format!(r#"version = "{version}""#)]);
}

#[test]
fn a_prebuilt_package_gives_its_own_source_and_version() {
    for (package, class, range, source, version) in [
        ("@cdktf/provider-aws", "AwsProvider", "18.0.4", "hashicorp/aws", "5.24.0"),
        ("@cdktf/provider-aws", "AwsProvider", "^17.0.3", "hashicorp/aws", ">= 5.16.0, <= 5.21.0"),
        ("@cdktf/provider-aws", "AwsProvider", "^15.0.0", "hashicorp/aws", "~> 4.67"),
        ("@cdktf/provider-aws", "AwsProvider", "12.0.7", "hashicorp/aws", ">= 4.56.0, <= 4.57.1"),
        ("@cdktf/provider-aws", "AwsProvider", "2.0.11", "hashicorp/aws", "~> 3.0"),
        ("@cdktn/provider-aws", "AwsProvider", "24.1.0", "hashicorp/aws", "6.45.0"),
        ("@cdktf/provider-google-beta", "GoogleBetaProvider", "16.12.1", "hashicorp/google-beta", "6.50.0"),
        ("@cdktf/provider-upcloud", "UpcloudProvider", "15.9.0", "UpCloudLtd/upcloud", "5.32.0"),
        ("@cdktf/provider-snowflake", "SnowflakeProvider", "12.0.5", "Snowflake-Labs/snowflake", "1.0.5"),
        ("@cdktf/provider-snowflake", "SnowflakeProvider", "13.0.0", "snowflakedb/snowflake", "1.2.1"),
    ] {
        let settings = r#"{ "terraformProviders": ["upcloud@~> 1.0", "aws@~> 2.0"] }"#;
        let files = [("package.json", &*manifest(package, range)), ("cdktf.json", settings)];
        let program = typescript(&format!("{package}/lib/provider"), class, &files);
        assert_has(&program, &[&format!(r#"source = "{source}" version = "{version}""#)]);
    }
}

#[test]
fn each_kind_of_npm_lock_file_resolves_a_range() {
    let range = manifest("@cdktf/provider-aws", "^19.2.0");
    for lock in [
        ("package-lock.json", r#"{ "dependencies": { "@cdktf/provider-aws": { "version": "19.7.0" } } }"#),
        (
            "package-lock.json",
            r#"{ "packages": {
                "node_modules/@cdktf/provider-aws": { "version": "19.7.0" },
                "node_modules/kit/node_modules/@cdktf/provider-aws": { "version": "19.9.0" } } }"#,
        ),
        (
            "yarn.lock",
            "\"@cdktf/provider-aws@^18.0.0\":\r\n  version \"18.2.0\"\r\n\r\n\"@cdktf/provider-aws@^19.2.0\":\r\n  version \"19.7.0\"\r\n",
        ),
        ("yarn.lock", "\"@cdktf/provider-aws@npm:^19.2.0\":\n  version: 19.7.0\n"),
        ("pnpm-lock.yaml", "packages:\n  /@cdktf/provider-aws/19.7.0_cdktf@0.20.3:\n    dev: false\n"),
        ("pnpm-lock.yaml", "packages:\n  /@cdktf/provider-aws@19.7.0(cdktf@0.20.3):\n    dev: false\n"),
        ("pnpm-lock.yaml", "packages:\n  '@cdktf/provider-aws@19.7.0':\n    engines: {}\n"),
        ("bun.lock", r#"{ "packages": { "@cdktf/provider-aws": ["@cdktf/provider-aws@19.7.0", ""], } }"#),
        ("node_modules/@cdktf/provider-aws/package.json", r#"{ "version": "19.7.0" }"#),
    ] {
        assert_version(&npm_aws(&[("package.json", &range), lock]), "5.38.0");
    }
    let stale = ("yarn.lock", "\"@cdktf/provider-aws@^15.0.0\":\n  version \"15.0.0\"\n");
    assert_version(&npm_aws(&[("package.json", &range), stale]), ">= 5.33.0, <= 5.99.1");
}

#[test]
fn each_kind_of_python_project_file_gives_the_release() {
    let lock = "[[package]]\nname = \"cdktf-cdktf-provider-aws\"\nversion = \"19.7.0\"\n";
    for file in [
        (
            "requirements.txt",
            "# cdktf-cdktf-provider-aws==12.0.0\nCDKTF_cdktf_provider_aws == 19.7.0 \\\n  --hash=sha256:0\n",
        ),
        ("requirements.txt", "cdktf-cdktf-provider-aws[all]==19.7.0 ; python_version >= '3.9'\r\n"),
        ("setup.py", "setup(install_requires=['cdktf', 'cdktf-cdktf-provider-aws==19.7.0'])"),
        ("Pipfile", "[packages]\ncdktf-cdktf-provider-aws = \"==19.7.0\"\n"),
        ("Pipfile.lock", r#"{ "default": { "cdktf-cdktf-provider-aws": { "version": "==19.7.0" } } }"#),
        ("pyproject.toml", "[project]\ndependencies = [\"cdktf-cdktf-provider-aws (==19.7.0)\"]\n"),
        ("pyproject.toml", "[dependency-groups]\ninfra = [\"cdktf-cdktf-provider-aws==19.7.0\"]\n"),
        (
            "pyproject.toml",
            "[tool.poetry.group.infra.dependencies]\ncdktf-cdktf-provider-aws = { version = \"19.7.0\" }\n",
        ),
        ("poetry.lock", lock),
        ("uv.lock", lock),
        (
            ".venv/lib/python3.12/site-packages/cdktf_cdktf_provider_aws-19.7.0.dist-info/METADATA",
            "Name: cdktf-cdktf-provider-aws\nVersion: 19.7.0\n",
        ),
    ] {
        assert_version(&pypi_aws(&[file]), "5.38.0");
    }
    assert_version(&pypi_aws(&[("requirements.txt", "cdktf-cdktf-provider-aws~=13.0")]), "4.63.0");
}

#[test]
fn an_installed_package_gives_a_release_that_the_table_lacks() {
    let range = manifest("@cdktf/provider-aws", "99.0.0");
    let expected = error(Code::UnknownProviderVersion).at("main.ts:3").with_all(&["@cdktf/provider-aws", "99.0.0"]);
    npm_aws(&[("package.json", &range)]).reports().assert_has(expected);
    let installed = r#"{ "version": "99.0.0",
        "cdktf": { "provider": { "name": "registry.terraform.io/example/aws", "version": "9.1.0" } } }"#;
    let program = npm_aws(&[("package.json", &range), ("node_modules/@cdktf/provider-aws/package.json", installed)]);
    assert_has(&program, &[r#"source = "example/aws" version = "9.1.0""#]);

    let metadata = "Name: cdktf-cdktf-provider-aws\nVersion: 99.0.0\n\n\
                    # CDKTF prebuilt bindings for hashicorp/aws provider version 9.1.0\n";
    let file = "venv/Lib/site-packages/cdktf_cdktf_provider_aws-99.0.0.dist-info/METADATA";
    assert_version(&pypi_aws(&[(file, metadata)]), "9.1.0");
}

#[test]
fn an_unknown_provider_version_is_an_error_unless_an_earlier_run_recorded_it() {
    let range = manifest("@cdktf/provider-aws", ">=12");
    let open = ("package.json", &*range);
    let lock =
        |version: &str| format!("provider \"registry.terraform.io/hashicorp/aws\" {{\n  version = \"{version}\"\n}}\n");
    let lock_file = "cdktf.out/stacks/site/.terraform.lock.hcl";
    let stale = lock("3.1.0");
    for program in [
        npm_aws(&[]),
        npm_aws(&[open]),
        npm_aws(&[open, (lock_file, &stale)]),
        pypi_aws(&[("requirements.txt", "cdktf-cdktf-provider-aws\n")]),
        typescript("./.gen/providers/aws/provider", "AwsProvider", &[]),
    ] {
        let file = if program.files.contains_key("main.py") { "main.py" } else { "main.ts" };
        program.reports().assert_has(error(Code::UnknownProviderVersion).at(file).with("hashicorp/aws"));
    }
    assert_version(&npm_aws(&[open, (lock_file, &lock("5.2.0"))]), "5.2.0");
    let synthesized =
        r#"{ "terraform": { "required_providers": { "aws": { "source": "aws", "version": "4.60.0" } } } }"#;
    assert_version(&npm_aws(&[open, ("cdktf.out/stacks/site/cdk.tf.json", synthesized)]), "4.60.0");
    assert_version(&npm_aws(&[open, ("cdktf.json", r#"{ "terraformProviders": ["aws@~> 5.3"] }"#)]), "~> 5.3");

    let generated = |files: Files<'_>| {
        let settings = [("cdktf.json", r#"{ "terraformProviders": ["aws@>= 4"] }"#)];
        typescript("./.gen/providers/aws/provider", "AwsProvider", &[&settings, files].concat())
    };
    assert_version(&generated(&[]), ">= 4");
    assert_version(&generated(&[(lock_file, &lock("5.2.0"))]), "5.2.0");
    assert_version(
        &generated(&[(".gen/versions.json", r#"{ "registry.terraform.io/hashicorp/aws": "4.9.0" }"#)]),
        "4.9.0",
    );
}

#[test]
fn a_snippet_without_a_provider_version_only_gets_a_notice() {
    let mut snippet = typescript("@cdktn/provider-acme/lib/provider", "AcmeProvider", &[]);
    snippet.files.remove("cdktf.json");
    assert_has(&snippet, &[r#"source = "vancluever/acme" }"#]);
    snippet.reports().assert_has(notice(Code::UnpinnedProvider).at("main.ts:3").with("vancluever/acme"));
}

#[test]
fn a_provider_is_required_without_its_construct() {
    let settings = ("cdktf.json", r#"{ "terraformProviders": ["hetznercloud/hcloud@~> 1.45", "null@3.2.1"] }"#);
    let program = typescript("./.gen/providers/hcloud/server", "Server", &[settings]);
    assert_has(
        &program,
        &[r#"required_providers { hcloud = { source = "hetznercloud/hcloud" version = "~> 1.45" } }"#],
    );
    assert!(!hcl(&program).contains("provider \""));

    let range = manifest("@cdktf/provider-aws", "19.7.0");
    assert_version(&typescript("@cdktf/provider-aws/lib/vpc", "Vpc", &[("package.json", &range)]), "5.38.0");
}

#[test]
fn a_lock_file_in_a_parent_folder_is_used() {
    let code = npm_aws(&[]).files.remove("main.ts").unwrap();
    let lock = r#"{ "packages": {
        "node_modules/@cdktf/provider-aws": { "version": "19.9.0" },
        "apps/site/node_modules/@cdktf/provider-aws": { "version": "19.7.0" } } }"#;
    let files: [(&str, &[u8]); 3] =
        [("apps/site/main.ts", &code), ("apps/site/cdktf.json", b"{}"), ("package-lock.json", lock.as_bytes())];
    let workspace: twinform_core::internals::source::MemoryWorkspace = files.into_iter().collect();
    let mut input = twinform_core::internals::read(&workspace, "apps/site", None);
    while input.evaluate(&workspace, &Default::default(), &Default::default(), PythonParser::BUILT_IN) {}
    assert_eq!(input.stacks[0].config.requirements()["aws"].constraint.to_string(), "5.38.0");
}

#[test]
fn an_unchecked_key_is_kept_where_the_project_has_another_major_version() {
    let program = |version: &str| {
        let code = r#"import { App, TerraformStack } from "cdktf";
            import { Eip } from "./.gen/providers/aws/eip";
            new Eip(new TerraformStack(new App(), "site"), "one", JSON.parse('{ "vpc": true }'));"#;
        let settings = format!(r#"{{ "terraformProviders": ["aws@{version}"] }}"#);
        hcl(&with_files(("main.ts", code), &[("cdktf.json", &settings)]))
    };
    assert!(program("~> 4.0").contains("vpc = true"));
    assert!(!program("~> 6.0").contains("vpc = true"));
}

#[test]
fn without_a_schema_a_map_keeps_its_keys() {
    let code = r#"import { Queue } from "./.gen/providers/acme/queue";
        new Queue(this, "jobs", { attributes: { maxAge: "1h" }, retryParameters: { maxTries: 3 }, owner: { teamId: 7 } });"#;
    let kept = [r#"attributes = { maxAge = "1h" }"#, "retry_parameters = { maxTries = 3 }", "owner { team_id = 7 }"];
    assert_has(&Module::of(&[("main.ts", code)]), &kept);
}

#[test]
fn a_number_that_the_library_would_garble_is_an_error_in_a_project() {
    let code = r#"import { App, DataResource, TerraformCount, TerraformStack } from "cdktf";
        const count = TerraformCount.of(2);
        new DataResource(new TerraformStack(new App(), "site"), "one", { count, input: { name: `a-${count.index}` } });"#;
    with_files(("main.ts", code), &[]).reports().assert_has(error(Code::NumberTokenAfterText).at("main.ts:3"));
}

#[test]
fn a_generated_project_is_read_back_with_its_package_s_provider() {
    let module = Module::of(&[("main.tf", r#"resource "random_pet" "name" {}"#)]);
    for target in [Target::TypeScript, Target::Python] {
        assert_version(&module.converted(&project(target)), "3.9.1");
    }
}

#[test]
fn the_page_opens_only_the_installed_files_that_give_versions() {
    for place in [
        "node_modules",
        "node_modules/@cdktn/provider-aws/package.json",
        ".gen/versions.json",
        ".venv/lib/python3.11/site-packages/cdktn_provider_aws-25.7.0.dist-info/METADATA",
    ] {
        assert!(Layout::leads_to_version(place), "{place}");
    }
    for place in ["node_modules/left-pad", "node_modules/@cdktn/provider-aws/lib", ".gen/providers", ".venv/bin"] {
        assert!(!Layout::leads_to_version(place), "{place}");
    }
}
