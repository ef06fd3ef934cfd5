//! The parts of reading a program that cannot be compared with the real library: outside values, snippets, guesses and errors.

use twinform_core::internals::source::Code;
use twinform_core::internals::{Destination, Options, Target, Unsupplied};

use crate::module::{Module, project};
use crate::reports::{error, mentions, warning};

const PROVIDER: &str = "new AwsProvider(this, \"aws\", { region: \"eu-west-1\" });\n";

pub fn typescript(code: &str) -> Module {
    Module::of(&[("main.ts", format!("{PROVIDER}{code}"))])
}

fn with(mut module: Module, name: &str, value: Option<&str>) -> Module {
    module.environment.insert(name.to_owned(), value.map(str::to_owned));
    module
}

/// The program's HCL with single spaces, or `None` after an error.
fn output(module: &Module) -> Option<String> {
    let (_, conversion) = module.convert_with(&Options { target: Target::Hcl, ..Options::default() });
    let stacks = conversion.output?.stacks;
    Some(Vec::from_iter(stacks.iter().flat_map(|stack| stack.main.split_whitespace())).join(" "))
}

/// The program's HCL with single spaces. The conversion must succeed.
#[track_caller]
pub fn hcl(module: &Module) -> String {
    output(module).unwrap_or_else(|| panic!("{:#?}", module.reports()))
}

/// All that the user sees: the HCL, and each diagnostic. Use it to look for a secret, or to compare two results.
pub fn read(module: &Module) -> String {
    format!("{}\n{:#?}", output(module).unwrap_or_default(), module.reports())
}

/// The HCL, with single spaces, must have each part.
#[track_caller]
pub fn assert_has(module: &Module, parts: &[&str]) {
    let text = hcl(module);
    for part in parts {
        assert!(text.contains(part), "no\n{part}\nin\n{text}");
    }
}

#[test]
fn an_environment_variable_becomes_a_variable_unless_it_is_unset() {
    let program = typescript(
        r#"new SqsQueue(this, "jobs", { name: `jobs-${process.env.STAGE}`, delaySeconds: Number(process.env.DELAY ?? "5") });"#,
    );
    assert_has(&program, &[r#"name = "jobs-${var.stage}""#, "delay_seconds = var.delay", "type = number default = 5"]);
    let supplied = with(with(program, "STAGE", Some("prod")), "DELAY", None);
    assert_has(&supplied, &[r#"name = "jobs-${var.stage}""#, "delay_seconds = 5"]);
    assert!(!mentions(&read(&supplied), "prod"));
}

#[test]
fn a_secret_is_sensitive_and_so_is_an_output_of_it() {
    let program =
        typescript(r#"new TerraformOutput(this, "url", { value: `https://${process.env.API_TOKEN}@host` });"#);
    assert_has(&program, &["type = string sensitive = true", r#""https://${var.api_token}@host" sensitive = true"#]);
}

#[test]
fn the_variable_for_an_outside_value_gets_an_unused_name() {
    let program = typescript(
        r#"new TerraformVariable(this, "stage", {});
        new TerraformLocal(this, "all", [process.env.STAGE, process.env.STAGE ?? "dev", process.env.VERSION]);"#,
    );
    assert_has(&program, &["all = [var.stage_2, var.stage_3, var.version_2]"]);
}

#[test]
fn an_outside_value_stays_a_string_in_a_call() {
    let program = typescript(
        r#"const port = Number(process.env.PORT);
        new TerraformLocal(this, "all", [Fn.upper(`a-${process.env.NAME}`), Fn.upper(`b-${port}.x`), Fn.rawString(process.env.NAME)]);"#,
    );
    assert_has(&program, &[r#"upper("a-${var.name}")"#, r#"upper("b-${var.port}.x")"#]);
}

#[test]
fn the_error_for_a_required_outside_value_names_it() {
    for code in [
        r#"if (process.env.STAGE === "prod") new SqsQueue(this, "jobs");"#,
        r#"new SqsQueue(this, `jobs-${process.env.STAGE}`);"#,
        r#"new TerraformLocal(this, "size", "${lookup(local.sizes, \"" + process.env.STAGE + "\")}");"#,
    ] {
        typescript(code)
            .reports()
            .assert_has(error(Code::MissingEnvironmentVariable).at("main.ts:2").with("--env STAGE=VALUE"));
    }
}

#[test]
fn each_outside_value_is_listed_with_its_status() {
    let program = typescript(
        r#"const { NAME, DEBUG, STAGE } = process.env;
        if (!DEBUG) new SqsQueue(this, `jobs-${STAGE}`, { name: NAME });"#,
    );
    let listed = program.read().1.outside_values;
    let expected =
        [("DEBUG", Unsupplied::Needed), ("NAME", Unsupplied::LeftToTerraform), ("STAGE", Unsupplied::Needed)];
    assert_eq!(listed, expected.map(|(name, status)| (name.to_owned(), status)).into());
}

#[test]
fn a_proxmox_token_becomes_a_sensitive_variable() {
    let program = Module::of(&[
        ("main.py", include_str!("../../../tests/programs/python/proxmox-machines/main.py")),
        ("cdktf.json", include_str!("../../../tests/programs/python/proxmox-machines/cdktf.json")),
    ]);
    program.assert_snapshot("program-proxmox", Target::Hcl);
}

#[test]
fn scaleway_servers_are_read_without_a_schema() {
    let program = Module::of(&[
        ("main.ts", include_str!("../../../tests/programs/typescript/scaleway-servers/main.ts")),
        ("cdktf.json", include_str!("../../../tests/programs/typescript/scaleway-servers/cdktf.json")),
    ]);
    program.assert_snapshot("program-scaleway", Target::Hcl);
}

#[test]
fn a_guess_about_the_keys_of_a_map_stops_the_conversion_of_a_deployed_stack_to_json() {
    let code = r#"import { App, S3Backend, TerraformStack } from "cdktf";
      import { Thing } from "./.gen/providers/acme/thing";
      const app = new App(), stack = new TerraformStack(app, "shop");
      new Thing(stack, "a", { tuning: { logLevel: "debug" } });"#;
    let converts = |backend: &str, options: &Options| {
        let settings = r#"{ "app": "npx tsx main.ts", "terraformProviders": ["acme/acme@1.0.0"] }"#;
        let program =
            Module::of(&[("main.ts", format!("{code}\n{backend}\napp.synth();")), ("cdktf.json", settings.to_owned())]);
        let reports = program.reports_with(options);
        assert!(reports.0.iter().any(|report| report.code == Code::GuessedFromCode && report.mentions("tuning")));
        reports.errors().0.is_empty()
    };
    let backend = r#"new S3Backend(stack, { bucket: "b", key: "k" });"#;
    let destination = Destination::Printed { disk_root: "/".to_owned() };
    let printed = Options { target: Target::Json, destination, ..Options::default() };
    assert_eq!([converts("", &project(Target::Json)), converts(backend, &project(Target::Hcl))], [true; 2]);
    assert_eq!([converts(backend, &project(Target::Json)), converts(backend, &printed)], [false; 2]);
}

#[test]
fn a_snippet_needs_no_imports_stack_or_synth() {
    let bucket = r#"resource "aws_s3_bucket" "logs" { bucket = "logs" }"#;
    assert_has(&Module::of(&[("main.py", r#"S3Bucket(self, "logs", bucket="logs")"#)]), &[bucket]);
    let class = r#"export class Shop extends TerraformStack {
      constructor(scope, id) {
        super(scope, id);
        // Kept for a year.
        new S3Bucket(this, "logs", { bucket: "logs" });
      }
    }"#;
    let program = Module::of(&[("shop.ts", class)]);
    assert_has(&program, &[&format!("# Kept for a year. {bucket}")]);
    program.reports().assert_has(warning(Code::GuessedStackId).with("Shop"));
}

#[test]
fn names_before_0_17_depend_on_the_flags() {
    let code = r#"import { App, TerraformStack } from "cdktf";
        import { s3 } from "@cdktf/provider-aws";
        const app = new App();
        new s3.S3Bucket(new TerraformStack(app, "shop"), "my-logs", {});
        app.synth();"#;
    let both = r#"{ "context": { "excludeStackIdFromLogicalIds": "true", "allowSepCharsInLogicalIds": "true" } }"#;
    let one = r#"{ "context": { "excludeStackIdFromLogicalIds": "true" } }"#;
    for (version, settings, name) in [
        ("^0.12.2", "{}", "shop_mylogs_BD1D7E7F"),
        ("^0.12.2", one, "mylogs"),
        ("0.16.3", both, "my-logs"),
        ("^0.20.0", "{}", "my-logs"),
    ] {
        let manifest = format!(r#"{{ "dependencies": {{ "cdktf": "{version}", "@cdktf/provider-aws": "9.0.0" }} }}"#);
        let program = Module::of(&[("main.ts", code), ("cdktf.json", settings), ("package.json", &manifest)]);
        assert_has(&program, &[&format!(r#"resource "aws_s3_bucket" "{name}""#)]);
    }
}

#[test]
fn an_unknown_property_is_dropped_as_the_library_drops_it() {
    let program =
        typescript(r#"const settings = { name: "jobs", team: "core" }; new SqsQueue(this, "jobs", settings);"#);
    assert_has(&program, &[r#""jobs" { name = "jobs" }"#]);
    program.reports().assert_has(warning(Code::IgnoredProperty).at("main.ts:2").with_all(&["team", "aws_sqs_queue"]));
}

#[test]
fn an_argument_of_another_provider_version_is_carried_over() {
    let program = typescript(r#"new Eip(this, "ip", { vpc: true });"#);
    assert_has(&program, &["vpc = true"]);
    program.reports().assert_has(warning(Code::PropertyNotInSchema).with("vpc"));
}

#[test]
fn an_unsupported_package_is_an_error_at_the_line_that_uses_it() {
    let used = "import { Cluster } from \"some-constructs\";\nnew Cluster(this, \"cluster\", {});";
    let expected = error(Code::UnsupportedCode).at("main.ts:3").with_all(&["some-constructs", "cdk.tf.json"]);
    typescript(used).reports().assert_has(expected.clone());
    let caught = "import { Cluster } from \"some-constructs\";\ntry { new Cluster(this, \"cluster\", {}); } catch {}";
    typescript(caught).reports().assert_has(expected);
    typescript("import { Cluster } from \"some-constructs\";").reports().errors().assert_are(&[]);
}

#[test]
fn a_problem_in_the_configuration_is_shown_at_the_code_that_made_it() {
    let program = typescript("\nnew SqsQueue(this, \"jobs\", { name: \"${var.gone}\" });");
    program.reports().assert_has(warning(Code::UndeclaredVariable).at("main.ts:3").with("var.gone"));
}

#[test]
fn a_missing_asset_is_an_error_if_the_stack_may_be_deployed() {
    let mut program = typescript(r#"new TerraformAsset(this, "code", { path: "dist", type: AssetType.ARCHIVE });"#);
    program.reports().assert_has(warning(Code::MissingAsset).at("main.ts:2").with("dist"));
    program.files.insert("terraform.main.tfstate".to_owned(), b"{}".to_vec());
    assert!(program.convert(Target::Hcl).1.output.is_none());
}

#[test]
fn git_ignores_an_asset_that_holds_a_private_file() {
    for (kind, ending) in [("ARCHIVE", "/archive.zip\n"), ("DIRECTORY", "/.env\n")] {
        let mut program =
            typescript(&format!("new TerraformAsset(this, 'a', {{ path: 'app', type: AssetType.{kind} }});"));
        program.files.extend(["app/.env", "app/main.py"].map(|file| (file.to_owned(), b"A=b".to_vec())));
        let ignored = String::from_utf8(program.converted(&project(Target::Hcl)).files[".gitignore"].clone()).unwrap();
        assert!(ignored.ends_with(ending) && !ignored.contains("main.py"), "{ignored}");
    }
}

#[test]
fn a_project_in_another_language_is_refused_with_advice_to_synthesize_it() {
    let project = Module::of(&[("cdktf.json", r#"{ "language": "go", "app": "go run main.go" }"#), ("main.go", "")]);
    project.reports().assert_has(error(Code::UnsupportedLanguage).with_all(&["go", "cdktf.out"]));
}

#[test]
fn a_number_that_the_library_would_garble_is_written_as_meant() {
    let program = typescript(
        "const count = TerraformCount.of(2);\nnew SqsQueue(this, \"jobs\", { count, name: `jobs-${count.index}` });",
    );
    assert_has(&program, &[r#"name = "jobs-${count.index}""#]);
    program.reports().assert_has(warning(Code::NumberTokenAfterText).at("main.ts:3"));
}

#[test]
fn an_attribute_of_another_provider_version_is_read_and_set() {
    let program = typescript(
        r#"const deployment = new ApiGatewayDeployment(this, "live", { restApiId: "api" });
        deployment.stageName = "live";
        new TerraformLocal(this, "all", [deployment.invokeUrl, deployment.tags]);"#,
    );
    assert_has(&program, &[r#"stage_name = "live""#, "all = [aws_api_gateway_deployment.live.invoke_url]"]);
    program.reports().assert_has(warning(Code::PropertyNotInSchema).with_all(&["invokeUrl", "invoke_url"]));
}

#[test]
fn a_list_getter_from_before_0_10_is_a_method() {
    let program = typescript(
        r#"new TerraformLocal(this, "ca", new DataAwsEksCluster(this, "eks", { name: "a" }).certificateAuthority("0").data);"#,
    );
    assert_has(&program, &["ca = data.aws_eks_cluster.eks.certificate_authority[0].data"]);
}

#[test]
fn a_number_token_inside_an_interpolation_is_not_wrapped_again() {
    let program = typescript(
        r#"const count = TerraformCount.of(2); new SqsQueue(this, "jobs", { count, name: "jobs ${" + count.index + "}" });"#,
    );
    assert_has(&program, &[r#"name = "jobs ${count.index}""#]);
}

#[test]
fn a_flat_import_implies_an_old_release() {
    let code = r#"import { App, TerraformStack } from "cdktf";
        import { NullProvider, Resource } from "./.gen/providers/null";
        const stack = new TerraformStack(new App(), "shop");
        new NullProvider(stack, "null");
        new Resource(stack, "my-logs");"#;
    let settings = r#"{ "terraformProviders": ["null@~> 3.0"] }"#;
    assert_has(&Module::of(&[("main.ts", code), ("cdktf.json", settings)]), &[r#""null_resource" "shop_mylogs_"#]);
    assert_has(&Module::of(&[("main.ts", code)]), &[r#""null_resource" "my-logs""#]);
}

#[test]
fn the_default_backend_is_dropped_and_its_state_is_copied() {
    let mut program = typescript("");
    let found = |program: &Module| {
        let results = [Target::Json, Target::Hcl].map(|target| program.converted(&project(target)));
        results.map(|result| (result.text().contains("tfstate"), result.files.contains_key("terraform.tfstate")))
    };
    assert_eq!(found(&program), [(false, false); 2]);
    program.files.insert("terraform.main.tfstate".to_owned(), b"{}".to_vec());
    assert_eq!(found(&program), [(false, true); 2]);
}
