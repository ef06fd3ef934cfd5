//! Environment variables and other outside values of a program: which are required, and where the given ones end up.

use serde_json::{Value, json};
use twinform_core::internals::source::Code;
use twinform_core::internals::{Content, Target, Unsupplied};

use crate::module::{Module, project};
use crate::programs::{assert_has, hcl, read, typescript};
use crate::reports::{Expected, error, notice, warning};

const SECRET: &str = "Zq7-marked-Zq7";

fn python(code: &str) -> Module {
    Module::of(&[("main.py", format!("import base64, json, os\n{code}"))])
}

fn given(mut module: Module, values: &[(&str, &str)]) -> Module {
    values.iter().for_each(|(name, value)| module.environment.insert((*name).to_owned(), Some((*value).to_owned())));
    module
}

fn with_file(mut module: Module, name: &str, text: &str) -> Module {
    module.files.insert(name.to_owned(), text.into());
    module
}

#[track_caller]
fn assert_needs(module: &Module, expected: &[&str]) {
    let (text, listed) = (read(module), module.read().1.outside_values);
    let needed = listed.iter().filter(|(_, status)| **status == Unsupplied::Needed).map(|(name, _)| name.as_str());
    assert_eq!(needed.collect::<Vec<_>>(), expected, "{text}");
    assert_eq!(module.reports().errors().0.len(), expected.len(), "{text}");
}

/// The content of one of the result's variable files. For every target, no other file and no message may show the secret.
#[track_caller]
fn values_in(module: &Module, file: &str) -> Value {
    let mut values = Vec::new();
    for target in [Target::Hcl, Target::Json, Target::TypeScript, Target::Python] {
        let conversion = module.convert(target).1;
        let messages = format!("{:?}", conversion.diagnostics);
        assert!(!messages.to_lowercase().contains("zq7"), "{messages}");
        for output in conversion.output.unwrap_or_else(|| panic!("{}", read(module))).files {
            let Content::Text(text) = output.content else { continue };
            if output.path.ends_with(file) {
                values.push(serde_json::from_str::<Value>(&text).unwrap());
            }
            assert!(output.path.ends_with(".tfvars.json") || !text.to_lowercase().contains("zq7"), "{text}");
        }
    }
    assert!(values.is_empty() || values.len() == 4 && values.iter().all(|value| *value == values[0]));
    values.pop().unwrap_or_default()
}

#[track_caller]
fn values(module: &Module) -> Value {
    values_in(module, "environment.auto.tfvars.json")
}

#[track_caller]
fn assert_stops(module: &Module, expected: Expected) {
    module.reports().assert_has(expected);
    let text = read(module);
    assert!(!text.to_lowercase().contains("zq7"), "{text}");
}

#[test]
fn a_variable_that_decides_a_branch_is_required() {
    for test in [
        "process.env.X",
        "process.env.X === 'true'",
        "process.env.X !== undefined",
        "'X' in process.env",
        "(process.env.X ?? 'a') === 'a'",
        "process.env.X ?? 'a'",
        "Number(process.env.X ?? 0)",
        "typeof process.env.X === 'string'",
        "({ a: 1 })[process.env.X || 'a']",
    ] {
        assert_needs(&typescript(&format!("if ({test}) new SqsQueue(this, 'jobs');")), &["X"]);
    }
    for code in [
        "if os.getenv('X'): SqsQueue(self, 'jobs')",
        "SqsQueue(self, os.getenv('X', 'a'))",
        "SqsQueue(self, 'jobs', count=int(os.getenv('X', '1')))",
        "try: os.environ['X']\nexcept KeyError: SqsQueue(self, 'jobs')",
        "for _ in range(int(os.environ.get('X', 2))): pass",
        "if os.getenv('X'): raise ValueError()",
    ] {
        assert_needs(&python(&format!("SqsQueue(self, 'other')\n{code}")), &["X"]);
    }
}

#[test]
fn a_value_is_required_and_written_out_where_terraform_allows_no_variable() {
    for code in [
        "new S3Backend(this, { bucket: 'b', key: `${process.env.X ?? 'a'}/state` });",
        "new CloudBackend(this, { organization: 'o', workspaces: new NamedCloudWorkspace(process.env.X) });",
        "new S3Backend(this, { bucket: 'b', key: 'k' }); this.addOverride('terraform.backend.s3.key', process.env.X);",
        "new TerraformHclModule(this, 'm', { source: 'a/b/c', version: process.env.X });",
        "new SqsQueue(this, 'jobs').addOverride('lifecycle.ignore_changes', [process.env.X]);",
    ] {
        assert_needs(&typescript(code), &["X"]);
        let text = hcl(&given(typescript(code), &[("X", "tags")]));
        assert!(text.contains("tags") && !text.contains("var."), "{text}");
    }
}

#[test]
fn one_run_lists_the_variables_of_every_branch_with_their_lines() {
    let program = typescript(
        "const read = (name) => process.env[name];
        const size = { dev: 1, live: 2 }[process.env.STAGE].toFixed();
        if (process.env.STAGE === 'live') new SqsQueue(this, read('TEAM'));
        else if (!process.env.QUIET) new SqsQueue(this, 'logs', { name: process.env.NAME });
        else new SqsQueue(this, process.env.OTHER);
        function unused() { const { LATER } = process.env; }",
    );
    assert_needs(&program, &["OTHER", "QUIET", "STAGE", "TEAM"]);
    let reports = program.reports();
    reports.assert_has(error(Code::MissingEnvironmentVariable).at("main.ts:3").with("STAGE"));
    reports.assert_has(error(Code::MissingEnvironmentVariable).at("main.ts:2").with_all(&["TEAM", "4", "main.ts"]));
    reports.assert_has(notice(Code::EnvironmentVariableMayBeRead).at("main.ts:5").with("NAME"));
    reports.assert_has(notice(Code::EnvironmentVariableMayBeRead).at("main.ts:7").with("LATER"));
}

#[test]
fn unset_others_treats_every_other_variable_as_unset() {
    let code =
        "if (!process.env.QUIET) new SqsQueue(this, `jobs-${process.env.STAGE}`, { name: process.env.NAME ?? 'a' });";
    let mut program = given(typescript(code), &[("STAGE", "live")]);
    program.environment.unset_others = true;
    assert_has(&program, &[r#""jobs-live" { name = "a" }"#]);
}

#[test]
fn a_variable_that_the_program_cannot_run_without_is_assumed_to_be_set() {
    let checked = python(
        "missing = [name for name in ('A', 'B') if not os.getenv(name)]
if missing: raise ValueError(missing)
c = os.getenv('C', '').strip()
assert c
TerraformLocal(self, 'all', [os.environ['A'], os.environ['B'], c])",
    );
    assert_has(&checked, &["all = [var.a, var.b, trimspace(var.c)]"]);
    assert!(!hcl(&checked).contains("default ="));
    let [a, b] = ["process.env.A", "process.env.B"];
    for (test, needed) in [(format!("!{a} && !{b}"), &["A"][..]), (format!("!{a} !== !{b}"), &["A", "B"])] {
        let code = format!("if ({test}) throw 1; if (!process.env.C) throw 2; if ({a}) new SqsQueue(this, 'a');");
        assert_needs(&typescript(&code), needed);
    }
}

#[test]
fn a_context_value_that_cdktf_json_lacks_is_required() {
    let program = typescript("new SqsQueue(this, this.node.tryGetContext('queue') ?? 'jobs');");
    assert_needs(&program, &["CDKTF_CONTEXT_JSON"]);
    assert_has(&given(program, &[("CDKTF_CONTEXT_JSON", r#"{"queue": "mail"}"#)]), &[r#""mail" {}"#]);
}

#[test]
fn a_given_value_that_passes_through_goes_into_the_variable_file() {
    let program = typescript(
        "const { URL, PORT, STAGE } = process.env;
        if (!URL || URL.length < 4 || !URL.startsWith('Z')) throw new Error(URL);
        const script = 'a=A b=B'.replace('A', URL).replace('B', STAGE);
        new TerraformLocal(this, `all-${STAGE}`, [URL.trim(), JSON.stringify({ URL }), Number(PORT), script, Fn.rawString(URL)]);",
    );
    let program = given(program, &[("URL", SECRET), ("PORT", "80"), ("STAGE", "live")]);
    assert_eq!(values(&program), json!({ "url": SECRET, "port": 80 }));
    assert_has(&program, &["all-live = [", "var.port", r#""a=${var.url} b=live""#]);
    program.reports().assert_has(notice(Code::ValueBecameVariable).with("TF_VAR_url"));
}

#[test]
fn a_value_that_is_derived_from_a_given_one_becomes_a_variable_too() {
    let encoded = "WnE3LW1hcmtlZC1acTc=";
    let in_typescript = [
        ("X.toUpperCase()", "ZQ7-MARKED-ZQ7"),
        ("X.split('-')[0]", "Zq7"),
        ("X.match(/(?<start>\\w+)/).groups.start", "Zq7"),
        ("(() => { let seen; X.replace(/Z\\w+/, (it) => (seen = it)); return seen; })()", "Zq7"),
        ("Buffer.from(X).toString('base64')", encoded),
        ("`${Buffer.concat([Buffer.from(X).subarray(0, 3)])}`", "Zq7"),
        ("new URL(`https://host/a?${X}`).search", "?Zq7-marked-Zq7"),
    ];
    let in_python = [
        ("X[:3]", "Zq7"),
        ("base64.b64encode(X.encode()).decode()", encoded),
        ("(X.encode()[:3] + b'!').decode()", "Zq7!"),
        ("f'{X:>15}'", " Zq7-marked-Zq7"),
        ("repr(X)", "'Zq7-marked-Zq7'"),
    ];
    let programs =
        in_typescript
            .map(|(code, value)| {
                (typescript(&format!("const {{ X }} = process.env; new TerraformLocal(this, 'a', {code});")), value)
            })
            .into_iter()
            .chain(in_python.map(|(code, value)| {
                (python(&format!("X = os.environ['X']\nTerraformLocal(self, 'a', {code})")), value)
            }));
    for (program, value) in programs {
        let program = given(program, &[("X", SECRET)]);
        assert_eq!(values(&program), json!({ "x": value }), "{}", read(&program));
    }
}

#[test]
fn a_given_value_keeps_the_meaning_that_the_library_gives_it() {
    let of = |code: &str, value| given(typescript(&format!("new TerraformLocal(this, 'a', {code});")), &[("X", value)]);
    assert_eq!(values(&of("process.env.X", "Zq7$${a}${b")), json!({ "x": "Zq7${a}${b" }));
    assert_eq!(values(&of("Fn.upper(process.env.X)", "Zq7${a.b}\\n")), json!({ "x": "Zq7${a.b}\n" }));
    assert_eq!(values(&of("JSON.stringify([process.env.X])", "Zq7\"\n")), json!({ "x": "Zq7\\\"\\n" }));
    assert_eq!(values(&of("JSON.parse(process.env.X).a", r#"{"a": "Zq7"}"#)), json!({ "x": "Zq7" }));
    assert_has(&of(r#""${upper(\"" + process.env.X + "\")}""#, SECRET), &["upper(", "var.x"]);
    assert_stops(
        &of("process.env.X", "Zq7${terraform.workspace}"),
        error(Code::ExpressionInEnvironmentValue).with("X"),
    );
}

#[test]
fn a_given_value_is_written_out_where_a_token_cannot_replace_it() {
    let code = "const sizes = { [process.env.STAGE]: 'large' };
        new TerraformLocal(this, 'a', [sizes.live, Array(Number(process.env.COUNT)).fill(1), process.env.COUNT]);";
    let program = given(typescript(code), &[("STAGE", "live"), ("COUNT", "2")]);
    assert_has(&program, &[r#"a = ["large", [1, 1], var.count_2]"#]);
}

#[test]
fn a_dotenv_file_gives_values_however_it_is_read() {
    let text = format!("HOST={SECRET}\nURL=https://${{HOST}}\n");
    let by_hand = "for (const line of require('fs').readFileSync('.env', 'utf8').trim().split('\\n')) {
          const [name, value] = line.split('='); process.env[name] = value;
        }";
    for loading in ["require('dotenv').config();", by_hand] {
        let program = typescript(&format!("{loading} new TerraformLocal(this, 'a', process.env.HOST);"));
        let mut program = with_file(program, ".env", &text);
        program.environment.insert("HOST".to_owned(), None);
        assert_eq!(values(&program), json!({ "host": SECRET }));
    }
    let program = python("from dotenv import load_dotenv\nload_dotenv()\nTerraformLocal(self, 'a', os.getenv('URL'))");
    assert_eq!(values(&with_file(program, ".env", &text)), json!({ "url": format!("https://{SECRET}") }));
    let program = python("TerraformLocal(self, 'a', open('id_rsa').read())");
    assert_eq!(values(&with_file(program, "id_rsa", SECRET)), json!({ "id_rsa": SECRET }));
}

#[test]
fn a_backends_credential_goes_into_a_file_for_init() {
    let program = typescript("new S3Backend(this, { bucket: 'b', key: 'k', accessKey: process.env.ID });");
    assert_has(&program, &[r#"backend "s3" { bucket = "b" key = "k" }"#]);
    program.reports().assert_has(warning(Code::BackendCredentialRemoved).with("access_key"));
    assert_eq!(values_in(&given(program, &[("ID", SECRET)]), "backend.tfvars.json"), json!({ "access_key": SECRET }));
}

#[test]
fn a_given_default_becomes_the_variables_value_unless_the_project_sets_one() {
    let program =
        given(typescript("new TerraformVariable(this, 'login', { default: [process.env.X] });"), &[("X", SECRET)]);
    assert_eq!(values(&program), json!({ "login": [SECRET] }));
    assert_eq!(values(&with_file(program, "terraform.tfvars", "login = []")), Value::Null);
}

#[test]
fn a_secret_is_sensitive_wherever_terraform_allows_that() {
    let program = typescript(
        "const held = new TerraformLocal(this, 'held', process.env.TOKEN);
        const queue = new SqsQueue(this, 'jobs', { name: held.asString, forEach: TerraformIterator.fromList([process.env.KEY]) });
        new TerraformOutput(this, 'name', { value: queue.name });
        new TerraformOutput(this, 'arn', { value: queue.arn });",
    );
    let text = hcl(&program);
    for part in ["TOKEN\" type = string sensitive = true", "KEY\" type = string }", ".name sensitive = true", ".arn }"]
    {
        assert!(text.contains(part), "{part}\n{text}");
    }
}

#[test]
fn a_given_secret_is_sensitive_only_where_that_plans_no_update() {
    let program = typescript(
        "new SsmParameter(this, 'a', { name: process.env.NAME_TOKEN, type: 'String', value: process.env.VALUE_TOKEN });",
    );
    let program = given(program, &[("NAME_TOKEN", SECRET), ("VALUE_TOKEN", SECRET)]);
    assert_has(&program, &["NAME_TOKEN\" type = string }", "VALUE_TOKEN\" type = string sensitive = true"]);
}

#[test]
fn a_secret_that_would_enter_the_result_stops_the_conversion_and_is_not_shown() {
    for (code, expected) in [
        ("new SqsQueue(this, process.env.TOKEN);", error(Code::SecretInResult).with("TOKEN")),
        ("new PgBackend(this, { connStr: process.env.X });", error(Code::BackendConnectionString).with("PG_CONN_STR")),
        (
            "new TerraformLocal(this, 'a', process.env.X.charCodeAt(0));",
            error(Code::EnvironmentValueTransformed).with("X"),
        ),
        ("throw new Error(`no ${process.env.X.toUpperCase()}`);", error(Code::ProgramFailed).with("no <X>")),
        ("require('fs').readFileSync(process.env.X);", error(Code::ProgramFailed).with("<X>")),
        (
            "require('fs').writeFileSync('a.txt', process.env.X); new TerraformAsset(this, 'a', { path: 'a.txt' });",
            error(Code::SecretInAsset).with("a.txt"),
        ),
    ] {
        assert_stops(&given(typescript(code), &[("TOKEN", SECRET), ("X", SECRET)]), expected);
    }
    assert_stops(
        &given(python("int(os.environ['X'])"), &[("X", SECRET)]),
        error(Code::ProgramFailed).with("ValueError"),
    );
}

#[test]
fn a_variable_inside_json_text_gets_a_validation_that_keeps_the_json_valid() {
    let program = typescript("new TerraformLocal(this, 'a', JSON.stringify({ a: process.env.X }));");
    assert_has(&program, &[r#"condition = !can(regex("[\"\\\\[:cntrl:]]", var.x))"#]);
}

#[test]
fn a_program_equals_its_conversion_and_a_program_with_its_values_written_out() {
    let with = |value: &str| typescript(&format!("new TerraformLocal(this, 'a', {value});"));
    let program = given(with("process.env.X"), &[("X", SECRET)]);
    assert_eq!(program.changes(&program.converted(&project(Target::Hcl))), []);
    assert_eq!(program.changes(&with(&format!("'{SECRET}'"))), []);
    let changes = program.changes(&given(program.clone(), &[("X", "other")]));
    assert!(changes.len() == 1 && !format!("{changes:?}").contains(SECRET), "{changes:?}");
}
