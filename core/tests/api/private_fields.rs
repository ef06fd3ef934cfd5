//! The private fields and `...Input` getters of generated classes, as aspects use them.

use twinform_core::internals::source::Code;

use crate::module::Module;
use crate::programs::{assert_has, typescript};
use crate::reports::error;

#[test]
fn an_argument_s_field_is_tested_read_and_set() {
    let program = typescript(
        r#"const queue = new SqsQueue(this, "jobs", { name: "jobs", delaySeconds: 5 });
        const machine = new Instance(this, "web", { fetchPasswordData: true });
        new TerraformLocal(this, "has", ["_tags", "_kmsMasterKeyId", "_arn", "_labels"].map((key) => key in queue));
        new TerraformLocal(this, "own", [queue.hasOwnProperty("_tags"), Object.hasOwn(queue, "_arn")]);
        new TerraformLocal(this, "read", [queue._name, machine._getPasswordData, queue._tags === undefined]);
        queue._tags = { Team: "data" };
        queue._delaySeconds = undefined;
        queue._note = "no argument";"#,
    );
    assert_has(
        &program,
        &[
            "has = [true, true, false, false]",
            "own = [true, false]",
            r#"read = ["jobs", true, true]"#,
            r#""jobs" { name = "jobs" tags = { Team = "data" } }"#,
        ],
    );
}

#[test]
fn a_block_s_field_holds_its_reference_and_its_input_is_a_copy() {
    let program = typescript(
        r#"const machine = new Instance(this, "web", { rootBlockDevice: { volumeSize: 8 } });
        machine.rootBlockDeviceInput.volumeSize = 99;
        if ("_encrypted" in machine._rootBlockDevice) machine._rootBlockDevice._encrypted = true;
        new TerraformLocal(this, "size", machine._rootBlockDevice.internalValue.volumeSize);"#,
    );
    assert_has(&program, &["root_block_device { encrypted = true volume_size = 8 }", "size = 8"]);
    let replaced = typescript(r#"new Instance(this, "web", {})._rootBlockDevice = { volumeSize: 8 };"#);
    replaced.reports().assert_has(error(Code::UnsupportedCode).at("main.ts:2").with("_rootBlockDevice"));
}

#[test]
fn providers_and_modules_have_such_fields() {
    let program = typescript(
        r#"const west = new AwsProvider(this, "west", { alias: "west", region: "us-west-1" });
        west._region = `us-${west._alias}-2`;
        west._defaultTags = [{ tags: { Alias: west.aliasInput } }];
        new TerraformHclModule(this, "net", { source: "a/b/c", variables: { size: 1 } })._variables.size = 2;"#,
    );
    assert_has(&program, &[r#"region = "us-west-2""#, r#"Alias = "west""#, "size = 2"]);
}

#[test]
fn python_has_the_getters_and_not_the_fields() {
    let code = r#"
class Queue(SqsQueue):
    def __init__(self, scope, id):
        super().__init__(scope, id, name="jobs", tags={"Team": "data"})
        self._name = "its own"

queue = Queue(self, "jobs")
queue.tags = {**queue.tags_input, "Name": queue._name}
TerraformLocal(self, "has", [hasattr(queue, name) for name in ["_tags", "tags_input", "arn_input"]])
"#;
    let program = Module::of(&[("main.py", code)]);
    assert_has(&program, &[r#"name = "jobs" tags = { Name = "its own" Team = "data" }"#, "has = [false, true, false]"]);
}
