//! Constructs that nothing instantiates, long strings, and absolute paths in a program.

use std::collections::BTreeMap;

use twinform_core::api::PythonParser;
use twinform_core::internals::source::{Code, MemoryWorkspace};
use twinform_core::internals::{Environment, Target};

use crate::module::{Module, project};
use crate::programs::{assert_has, hcl, typescript};
use crate::reports::{Reports, assert_one_message_per_cause, error};

#[test]
fn the_arguments_of_a_python_construct_become_variables() {
    let code = r#"from dataclasses import dataclass
@dataclass
class Props:
    delay: int
    size: int = 1024
class Queue(Construct):
    def __init__(self, scope, id, queue_name: str, props: Props, key, *, tags: dict[str, str], fifo: bool = True):
        super().__init__(scope, id)
        SqsQueue(self, "queue", name=f"{queue_name}.fifo", delay_seconds=props.delay, max_message_size=props.size,
                 kms_master_key_id=key.arn, tags=tags, fifo_queue=fifo)"#;
    assert_has(
        &Module::of(&[("queue.py", code)]),
        &[
            r#"name = "${var.queue_name}.fifo""#,
            "delay_seconds = var.delay",
            "max_message_size = 1024",
            "kms_master_key_id = var.key_arn",
            "fifo_queue = true",
            "type = map(string)",
        ],
    );
}

#[test]
fn the_properties_of_a_typescript_construct_become_variables() {
    let code = "interface Base { readonly name: string }
        export interface Props extends Base { delay?: number; policy?: string; dead?: { arn: string }; alarm?: boolean; fifo: boolean }
        export class Queue extends Construct {
          constructor(scope: Construct, id: string, props: Props) {
            super(scope, id);
            const { delay = 5, alarm, dead, ...rest } = props;
            new SqsQueue(this, 'queue', { name: rest.name, policy: rest.policy, delaySeconds: delay, fifoQueue: props.fifo });
            if (alarm || dead) new SnsTopic(this, 'alarm');
          }
        }";
    let program = Module::of(&[("queue.ts", code)]);
    assert_has(
        &program,
        &["name = var.name", "type = number default = 5", "type = string default = null", "type = bool"],
    );
    assert!(!hcl(&program).contains("aws_sns_topic"));

    let untyped = "class Queue extends Construct {
          constructor(scope, id, { queueName, fifo }) { super(scope, id); new SqsQueue(this, fifo ? 'a' : 'b', { name: queueName }); }
        }";
    let mut program = Module::of(&[("queue.js", untyped)]);
    program.reports().assert_has(error(Code::MissingEnvironmentVariable).at("queue.js").with("--env fifo=VALUE"));
    program.environment.insert("fifo".to_owned(), Some("false".to_owned()));
    assert_has(&program, &[r#""queue_b_"#, "name = var.queue_name"]);
}

/// Copying the string each time would take over 256 MiB, which is the limit.
#[test]
fn a_string_is_appended_to_without_copying_it() {
    let line = "0123456789".repeat(10);
    let in_typescript =
        ["s += x", "s = s + x", "s = `${s}${x}`", "s = s.concat(x)", "o.s += x; l[0] += x; s = o.s", "s = add(s)"];
    let in_python = ["s += x", "s = s + x", "s = f'{s}{x}'", "o['s'] += x; l[0] += x; s = l[0]", "s = ''.join([s, x])"];
    let programs = in_typescript.map(|step| {
        let start =
            format!("let s = '', first; const x = '{line}', o = {{ s }}, l = [s], add = (s) => (s ? s + x : x);");
        let end = "new TerraformLocal(this, 'a', [s, first + '!']);";
        typescript(&format!("{start} for (let i = 0; i < 3000; i++) {{ {step}; if (i === 9) first = s; }} {end}"))
    });
    let others = in_python.map(|step| {
        let start = format!("s, x, o, l = '', '{line}', dict(s=''), ['']");
        let end = "TerraformLocal(self, 'a', [s, first + '!'])";
        Module::of(&[("main.py", format!("{start}\nfor i in range(3000):\n  {step}\n  if i == 9: first = s\n{end}"))])
    });
    for program in programs.iter().chain(&others) {
        let input = program.read().1;
        let stack = input.stacks.first().unwrap_or_else(|| panic!("{:?}", input.diagnostics));
        let stack: serde_json::Value =
            serde_json::from_str(stack.synthesis.as_ref().unwrap().json.as_ref().unwrap()).unwrap();
        assert!(stack["locals"]["a"] == serde_json::json!([line.repeat(3000), line.repeat(10) + "!"]));
    }
}

/// Converts `code` as the main file of a project. Returns the HCL and the paths of the copied files, or else the errors.
fn in_project(code: &str) -> Result<(String, Vec<String>), Reports> {
    let mut files = BTreeMap::from([("main.ts", format!("const path = require('path');\n{code}"))]);
    let others = ["policy.json", "site/a.html", "site/b.css", "keys/id_rsa", "run.sh", "../shared/c.txt"];
    files.extend(others.map(|name| (name, "{}".to_owned())));
    let place = |name: &str| twinform_core::internals::source::path::resolve("home/ada/my shop", name).unwrap();
    let workspace: MemoryWorkspace = files.into_iter().map(|(name, text)| (place(name), text)).collect();
    let (mut input, schemas) = (twinform_core::internals::read(&workspace, &place(""), None), typescript("").schemas());
    let mut environment = Environment::new();
    environment.insert("NAME".to_owned(), Some("policy".to_owned()));
    while input.evaluate(&workspace, &schemas, &environment, PythonParser::BUILT_IN) {}
    let conversion =
        twinform_core::internals::convert(&workspace, &input, &schemas, &project(Target::Hcl), PythonParser::BUILT_IN);
    let output = conversion.output.ok_or_else(|| Reports::new(&conversion.diagnostics, &input.sources))?;
    let text = output.files.iter().filter(|file| file.path.ends_with(".tf")).map(|file| format!("{:?}", file.content));
    let carried = output.files.iter().filter_map(|file| file.path.strip_prefix("files/")).map(str::to_owned);
    Ok((text.collect::<String>().replace("\\\"", "'"), carried.collect()))
}

#[test]
fn an_absolute_path_of_the_project_becomes_relative_and_its_files_are_carried() {
    let output = |value: &str| format!("new TerraformOutput(this, 'a', {{ value: {value} }});");
    for (code, written, carried) in [
        (output("Fn.file(path.join(__dirname, 'policy.json'))"), "file('./files/policy.json')", &["policy.json"][..]),
        (output("Fn.file('/home/ada/my shop/policy.json')"), "file('./files/policy.json')", &["policy.json"]),
        (output("Fn.file(`${__dirname}/${process.env.NAME}.json`)"), "file('./files/policy.json')", &["policy.json"]),
        (output("Fn.filemd5(path.resolve('../shared/c.txt'))"), "./files/_parent/shared/c.txt", &["_parent/shared/c.txt"]),
        (output("Fn.fileset(`${__dirname}/site`, '*.html')"), "fileset('./files/site', ", &["site/a.html"]),
        (output("Fn.file(`${__dirname}/site/${process.env.PAGE}.css`)"), "./files/site/${var.page}.css", &["site/b.css"]),
        (output("Fn.file('/home/ada/other.txt')"), "/home/ada/other.txt", &[]),
        (
            "new DataResource(this, 'a', { provisioners: [{ type: 'local-exec', command: `sh '${__dirname}/run.sh' now` }] });".to_owned(),
            "sh './files/run.sh' now",
            &["run.sh"],
        ),
        (
            "new S3Object(this, 'a', { bucket: 'b', key: 'k', source: path.resolve('run.sh') });".to_owned(),
            "'./files/run.sh'",
            &["run.sh"],
        ),
        (
            "new DataResource(this, 'a', { triggersReplace: { a: path.resolve('run.sh') } });".to_owned(),
            "'${var.project_folder}/run.sh'",
            &[],
        ),
        (
            "new DataResource(this, 'a', { provisioners: [{ type: 'local-exec', command: 'make', workingDir: __dirname }] });".to_owned(),
            "working_dir = var.project_folder",
            &[],
        ),
    ] {
        let (text, files) = in_project(&code).unwrap();
        assert!(text.contains(written) && !text.contains("my shop"), "{text}");
        assert_eq!(files, carried);
    }
}

#[test]
fn an_absolute_path_that_cannot_be_made_relative_stops_the_conversion() {
    let cases = [
        ("new TerraformLocal(this, 'a', Fn.file(path.resolve('keys/id_rsa')));", Some("keys/id_rsa"), "private"),
        ("new TerraformLocal(this, 'a', Fn.fileset(path.resolve('keys'), '*'));", Some("keys/id_rsa"), "private"),
        ("new TerraformLocal(this, 'a', Fn.file(path.resolve('gone.txt')));", Some("gone.txt"), "missing"),
        ("new TerraformOutput(this, 'a', { value: __dirname });", None, "the top folder is stored"),
        ("new TerraformLocal(this, 'a', path.resolve('run.sh'));", Some("run.sh"), "stored"),
    ];
    assert_one_message_per_cause(&cases.map(|(code, file, cause)| {
        let errors = in_project(code).unwrap_err().errors();
        let message = &errors.assert_first(error(Code::AbsolutePathInResult).with_all(file.as_slice())).message;
        (cause, file.map_or(message.clone(), |file| message.replace(file, "")))
    }));
}
