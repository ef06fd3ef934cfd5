//! The parts of the evaluator that cannot be compared with Node or Python: limits, outside values and unsupported code.

use twinform_core::internals::source::{Code, limits};

use crate::module::Module;
use crate::programs::{assert_has, hcl, read, typescript};
use crate::reports::{Expected, error};

fn python(code: &str) -> Module {
    Module::of(&[("main.py", format!("AwsProvider(self, \"aws\", region=\"eu-west-1\")\n{code}"))])
}

/// One program for each line. In Python, `¶` breaks the line.
fn programs<'a>(in_typescript: &'a str, in_python: &'a str) -> impl Iterator<Item = (&'a str, Module)> {
    let lines = |text: &'a str| text.lines().map(str::trim).filter(|line| !line.is_empty());
    let python_program = |line: &'a str| (line, python(&line.replace('¶', "\n")));
    lines(in_typescript).map(|line| (line, typescript(line))).chain(lines(in_python).map(python_program))
}

/// Each program must have one of the expected errors, at a place in its own file.
#[track_caller]
fn assert_all_fail(programs: impl Iterator<Item = (&'static str, Module)>, expected: &[Expected]) {
    let errors = |module: &Module| module.reports().filter(|report| report.place.starts_with("main."));
    let results = Vec::from_iter(programs.map(|(code, module)| (code, errors(&module))));
    let wrong = Vec::from_iter(results.iter().filter(|(_, found)| !expected.iter().any(|error| found.has(error))));
    assert!(!results.is_empty() && wrong.is_empty(), "no {expected:?} in {wrong:#?}");
}

#[test]
fn endless_work_stops() {
    let in_typescript = r#"
        try { for (;;); } catch {} finally { for (;;); }
        /(a+)+b/.test("a".repeat(64));
        const text = "a".repeat(1e7); for (;;) text.includes("b");"#;
    let in_python = "
        x = [0] * 10**6¶while True: x.insert(0, 1)
        list(range(10**12))";
    assert_all_fail(programs(in_typescript, in_python), &[error(Code::ProgramLimit)]);
}

#[test]
fn deep_recursion_stops() {
    let in_typescript = r#"
        const deeper = () => { try { deeper(); } catch { deeper(); } }; deeper();
        class Loop { get next() { return this.next; } } new Loop().next;
        JSON.parse("[".repeat(1e5));
        new RegExp("(".repeat(1e4)).test("");
        const list = []; list.push(list); list.flat(Infinity);
        JSON.stringify({}, (key, value) => [value]);"#;
    let in_python = "
        def deeper(): deeper()¶deeper()
        a = []; a.append(a); b = []; b.append(b); a == b
        import json; json.dumps(object(), default=lambda it: it)
        import yaml; yaml.safe_load('- ' * 10**4)";
    assert_all_fail(programs(in_typescript, in_python), &[error(Code::ProgramLimit).with(limits::CODE_DEPTH)]);
}

#[test]
fn huge_values_stop() {
    let in_typescript = r#"
        "a".repeat(2 ** 40);
        "a".padEnd(2 ** 40);
        let text = "a"; for (;;) text += text;
        [][2 ** 31] = 1;
        [].length = 2 ** 31;
        let bytes = Buffer.from("a"); for (;;) bytes = Buffer.concat([bytes, bytes]);
        const text = "a".repeat(1e5); text.replaceAll("a", text);"#;
    let in_python = "
        [0] * 2**40
        f'{1:{2**40}}'
        '%99999999999d' % 1
        'a'.center(2**40)
        x = b'a'¶while True: x += x
        import json; json.dumps([1], indent=2**40)";
    assert_all_fail(programs(in_typescript, in_python), &[error(Code::ProgramLimit)]);
}

#[test]
fn unsupported_code_is_an_error_that_the_program_cannot_catch() {
    let in_typescript = r#"
        try { "🚀"[0]; } catch {}
        "é".localeCompare("e");
        (1).toLocaleString();
        (0.5).toString(2);
        Math.sin(1);
        Number.MIN_VALUE;
        /\p{L}/u.test("a");
        /a/y.test("a");
        new Date(0);
        Array(2).map((_, index) => index);
        function Old() {} new Old();
        Date.now() + 1000;
        Object.keys(process.env);
        new Proxy({}, {});
        new URL("HTTP://example.com");
        require("fs").statSync(".").mode;
        require("mime-types").lookup("a.unheard-of");
        require("js-yaml").dump({});
        require("glob").globSync("+(a|b)");"#;
    let in_python = "
        try: 2**64¶except Exception: pass
        hash('a') % 10
        str(object())
        'ß'.title()
        eval('1')
        import os; os.chdir('..')
        import os; dict(os.environ)
        import pathlib; hasattr(pathlib.Path(), 'owner')
        import json; json.loads('1', object_hook=dict)
        import shutil; shutil.copytree('a', 'b', ignore=None)
        import ipaddress; ipaddress.ip_network('::/0')
        import yaml; yaml.safe_load('a: !Ref b')
        import tomllib; tomllib.loads('day = 2024-01-01')
        class Tags(dict): pass
        class Single(metaclass=type): pass
        class Field:¶  def __get__(self, owner, kind): pass";
    assert_all_fail(programs(in_typescript, in_python), &[error(Code::UnsupportedCode)]);
    let date = r#"try { require("js-yaml").load("day: 2024-01-01"); } catch {}"#;
    assert_all_fail(programs(date, ""), &[error(Code::AmbiguousYamlValue).with("2024-01-01")]);
}

#[test]
fn an_error_in_a_standard_module_is_shown_at_the_call() {
    let program = python("import pathlib\n\npathlib.Path('none').read_text()");
    program.reports().assert_has(error(Code::ProgramFailed).at("main.py:4").with("FileNotFoundError"));
    let program = typescript("import * as fs from 'fs';\n\nfs.readFileSync('none');");
    program.reports().assert_has(error(Code::ProgramFailed).at("main.ts:4").with("none"));
}

#[test]
fn an_unused_import_of_an_unsupported_name_is_harmless() {
    let program = python("from abc import get_cache_token\nTerraformLocal(self, 'a', 1)");
    program.reports().errors().assert_are(&[]);
}

#[test]
fn a_rejection_that_nothing_handles_is_an_error_where_it_was_thrown() {
    let program = typescript("async function main() {\n  throw new Error('no region');\n}\nmain().then(() => {});");
    program.reports().assert_has(error(Code::ProgramFailed).at("main.ts:3").with("no region"));
}

#[test]
fn async_work_that_may_end_after_synth_is_an_error() {
    let start = "const make = async () => { await 1; new TerraformLocal(this, 'a', 1); };\nmake();";
    let overtaking = typescript(&format!("{start}\nnew TerraformLocal(this, 'b', 2); app.synth();"));
    overtaking.reports().assert_has(error(Code::UnawaitedWork).at("main.ts:3"));
    assert!(!typescript(start).reports().codes().contains(&Code::UnawaitedWork));
    let awaited = "const one = async () => await 1;\nconsole.log(await one());\nnew App().synth();";
    assert!(!typescript(awaited).reports().codes().contains(&Code::UnawaitedWork));
}

#[test]
fn an_outside_value_passes_through_code_that_does_not_inspect_it() {
    let in_typescript = r#"
        new TerraformLocal(this, "a", ["x", process.env.STAGE].join("-"));
        new TerraformLocal(this, "a", "x-@".replace("@", process.env.STAGE));
        new TerraformLocal(this, "a", JSON.parse(JSON.stringify([`x-${process.env.STAGE}`]))[0]);"#;
    let in_python = r#"
        import os; TerraformLocal(self, "a", "x-{}".format(os.environ["STAGE"]))
        import os; TerraformLocal(self, "a", "x-%s" % os.getenv("STAGE"))
        import os, string; TerraformLocal(self, "a", string.Template("x-$it").substitute(it=os.getenv("STAGE")))
        import os, re; TerraformLocal(self, "a", re.sub("@", os.getenv("STAGE"), "x-@"))
        import os; it = os.getenv("STAGE"); TerraformLocal(self, "a", it if isinstance(it, dict) else "x-" + it)
        import os, textwrap; TerraformLocal(self, "a", textwrap.dedent(f"  x-{os.getenv('STAGE')}"))"#;
    for (_, program) in programs(in_typescript, in_python) {
        assert_has(&program, &[r#"a = "x-${var.stage}""#, "type = string }"]);
    }
}

#[test]
fn an_outside_value_that_the_program_inspects_is_required() {
    let in_typescript = r#"
        process.env.STAGE.length;
        process.env.STAGE.toUpperCase();
        /prod/.test(process.env.STAGE);
        JSON.parse(process.env.STAGE);
        Buffer.from(`a${process.env.STAGE}`);
        Number(process.env.STAGE) + 1;"#;
    let in_python = r#"
        import os; os.environ["STAGE"][:3]
        import os; os.environ["STAGE"].split(",")
        import os; f"{os.environ['STAGE']:>9}"
        import os; repr(os.environ["STAGE"])
        import os; range(int(os.environ["STAGE"]))
        import os; open("out", "w").write(os.environ["STAGE"])"#;
    assert_all_fail(
        programs(in_typescript, in_python),
        &[Code::MissingEnvironmentVariable, Code::MissingOutsideValue]
            .map(|code| error(code).with("--env STAGE=VALUE")),
    );
}

#[test]
fn a_value_in_a_dotenv_file_becomes_a_variable() {
    let start = "AwsProvider(self, 'aws')\nimport os, dotenv, decouple\n";
    for reader in ["dotenv.load_dotenv() and os.getenv", "dotenv.dotenv_values().get", "decouple.config"] {
        let code = format!("{start}get = {reader}\nTerraformLocal(self, 'a', [get('ZONE'), get('API_TOKEN')])");
        let text = read(&Module::of(&[("main.py", code.as_str()), (".env", "ZONE=b\nAPI_TOKEN=hunter2\n")]));
        assert!(text.contains(r#"a = [var.zone, var.api_token]"#) && !text.contains("hunter2"), "{reader}: {text}");
    }
}

#[test]
fn a_secret_in_a_dotenv_file_is_known_to_be_set() {
    let code = r#"import "dotenv/config"; new TerraformLocal(this, "a", process.env.API_TOKEN ? "set" : "unset");"#;
    assert_has(&Module::of(&[("main.ts", code), (".env", "API_TOKEN=hunter2")]), &[r#"a = "set""#]);
}

#[test]
fn the_order_of_a_python_set_gets_a_warning_only_where_it_affects_the_result() {
    let warns = |value: &str| {
        let program = python(&format!("s = {{'b', 'a'}}\nTerraformLocal(self, 'a', {value})"));
        program.reports().codes().contains(&Code::UnorderedSet)
    };
    assert_eq!(["list(s)", "'-'.join(s)", "[it for it in s]"].map(warns), [true; 3]);
    assert_eq!(
        ["sorted(s)", "sorted(it * 2 for it in s)", "len({it for it in s} | set(s))", "max(s)"].map(warns),
        [false; 4]
    );
}

/// Calls each method with awkward values. A call may give an error, but it must not panic.
#[test]
fn no_arguments_make_a_method_panic() {
    let methods =
        "at charAt charCodeAt codePointAt concat copyWithin endsWith fill flat includes indexOf join lastIndexOf
        match matchAll padStart replace replaceAll search slice sort splice split startsWith substr substring toFixed
        toString with center count find index insert pop rfind rsplit splitlines zfill format";
    let values = [
        "'é🚀a'",
        "''",
        "[1, [2]]",
        "-1",
        "2",
        "1.5",
        "1e400",
        "-1e400",
        "9223372036854775807",
        "-9223372036854775807",
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for method in methods.split_whitespace().cycle().take(600) {
        let [owner, first, second] = [4, values.len(), values.len()].map(|among| values[random.usize(..among)]);
        let call = format!("({owner}).{method}({first}, {second})");
        for program in
            [typescript(&call), python(&format!("({owner})[{first}:{second}:{first}] if {second} == 2 else {call}"))]
        {
            let errors = program.reports().errors();
            let has_placed_error = errors.0.iter().any(|error| error.place.starts_with("main."));
            assert!(has_placed_error || hcl(&program).contains("provider \"aws\""), "{call}: {errors:?}");
        }
    }
}
