//! `twinform convert`.

use crate::folder::{Folder, assert_contains};

const PET: &str = "# A name.\nresource \"random_pet\" \"server\" {\n  length = 3\n}\n";

#[test]
fn the_main_file_goes_to_standard_output() {
    let folder = Folder::with(&[("main.tf", PET)]);
    for path in [".", "main.tf"] {
        let run = folder.run(&format!("convert {path} --to typescript"));
        assert_eq!((run.status, run.stderr.as_str()), (0, ""));
        assert_contains(&run.stdout, "new Pet(this, \"server\", { length: 3 });");
    }
    assert_contains(&folder.run("convert . --to json").stdout, "\"length\": 3");
    assert_eq!(folder.names(""), ["main.tf"]);
}

#[test]
fn standard_input_is_read_in_either_syntax() {
    let json = r#"{"resource": {"random_pet": {"server": {"length": 3}}}}"#;
    for (options, input) in [("", PET), ("", json), ("--from hcl", PET), ("--from json", json)] {
        let run = Folder::with(&[]).pipe(&format!("convert - --to typescript {options}"), input);
        assert_contains(&run.stdout, "new Pet(this, \"server\", { length: 3 });");
    }
    let run = Folder::with(&[]).pipe("convert - --to typescript --from json", PET);
    assert_eq!(run.status, 1);
    assert_contains(&run.stderr, "<stdin>:1:1");
}

#[test]
fn errors_show_their_lines_exit_with_1_and_write_nothing() {
    let outputs = "output \"a\" {\n  value = var.absent\n}\n";
    let folder =
        Folder::with(&[("infra/main.tf", "resource \"random_pett\" \"a\" {}\n"), ("infra/outputs.tf", outputs)]);
    let run = folder.run("convert infra --to typescript --out project");
    assert_eq!((run.status, run.stdout.as_str()), (1, ""));
    for part in [
        "error[unknown-resource-type]",
        "infra/main.tf:1:",
        "\"random_pet\"",
        "error[undeclared-variable]",
        "infra/outputs.tf:2:11",
        "value = var.absent",
    ] {
        assert_contains(&run.stderr, part);
    }
    assert_eq!(folder.names(""), ["infra"]);
}

#[test]
fn a_warning_still_exits_with_0() {
    let run = Folder::with(&[("main.tf", &PET.replace("length", "vocabulary"))]).run("convert . --to typescript");
    assert_eq!(run.status, 0);
    assert_contains(&run.stderr, "warning[unknown-argument]");
    assert_contains(&run.stdout, "addOverride(\"vocabulary\", 3)");
}

#[test]
fn a_wrong_call_exits_with_2_and_names_the_argument() {
    let folder = Folder::with(&[("main.tf", PET), ("other.json", "{}")]);
    let calls = [
        ("", "Usage"),
        ("convert .", "--to"),
        ("convert . --to cobol", "cobol"),
        ("convert . --to json --force", "--out"),
        ("convert absent --to json", "absent"),
        ("convert . --to json --schema absent.json", "absent.json"),
        ("convert . --to json --schema other.json", "other.json"),
        ("convert . --to json --out main.tf", "main.tf"),
    ];
    for (call, mentioned) in calls {
        let run = folder.run(call);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{call}");
        assert_contains(&run.stderr, mentioned);
    }
}

#[test]
fn out_writes_the_code_and_what_it_refers_to() {
    let main = "output \"a\" {\n  value = file(\"${path.module}/boot.sh\")\n}\n";
    let folder = Folder::with(&[("main.tf", main), ("boot.sh", "true\n"), ("unrelated.txt", "")]);
    let run = folder.run("convert . --to typescript --out new/project");
    assert_eq!((run.status, run.stdout.as_str()), (0, ""));
    assert_eq!(folder.read("new/project/main.ts"), folder.run("convert . --to typescript").stdout);
    assert_contains(&folder.read("new/project/cdktf.json"), "\"language\": \"typescript\"");
    assert_eq!(folder.names("new/project/files"), ["boot.sh"]);

    assert_eq!(folder.run("convert . --to json --out stack").status, 0);
    assert_eq!(folder.names("stack"), [".gitignore", ".twinform-files", "boot.sh", "cdk.tf.json"]);
}

#[test]
fn out_overwrites_only_with_force() {
    let folder = Folder::with(&[("main.tf", PET), ("project/cdktf.json", "mine"), ("project/notes.txt", "mine")]);
    let refused = folder.run("convert . --to typescript --out project");
    assert_eq!(refused.status, 2);
    assert_contains(&refused.stderr, "--force");
    assert_eq!(folder.names("project"), ["cdktf.json", "notes.txt"]);
    assert_eq!(folder.read("project/cdktf.json"), "mine");

    assert_eq!(folder.run("convert . --to typescript --out project --force").status, 0);
    assert_ne!(folder.read("project/cdktf.json"), "mine");
    assert_eq!(folder.read("project/notes.txt"), "mine");
}

#[test]
fn bindings_choose_where_classes_come_from() {
    let folder = Folder::with(&[("main.tf", PET)]);
    let (prebuilt, generated) = ("\"@cdktn/provider-random/lib/pet\"", "\"./.gen/providers/random/pet\"");
    for (option, import) in [("", prebuilt), ("--bindings prebuilt", prebuilt), ("--bindings generated", generated)] {
        assert_contains(&folder.run(&format!("convert . --to typescript {option}")).stdout, import);
    }
}

#[test]
fn a_schema_gives_typed_code_and_a_missing_one_gets_a_notice() {
    let folder = Folder::with(&[
        ("main.tf", include_str!("../../../tests/fixtures/synthesized/own-schema/main.tf")),
        ("schema.json", include_str!("../../../tests/fixtures/synthesized/own-schema/schema.json")),
    ]);
    let untyped = folder.run("convert . --to typescript");
    assert_eq!((untyped.status, untyped.stderr.matches("[missing-schema]").count()), (0, 1));
    assert_contains(&untyped.stderr, "providers schema -json");
    assert_contains(&untyped.stdout, "terraformResourceType: \"widgets_gadget\"");

    let typed = folder.run("convert . --to typescript --schema schema.json");
    assert_eq!((typed.status, typed.stderr.as_str()), (0, ""));
    assert_contains(&typed.stdout, "new Gadget(this, \"first\"");
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    let convert = |text: &str| Folder::with(&[("main.tf", text)]).run("convert . --to typescript");
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let run = convert(&windows(PET));
    assert_eq!((run.status, run.stdout), (0, convert(PET).stdout));

    let broken = "resource \"random_pett\" \"a\" {}\nlocals {\n  a = var.absent\n}\n";
    let run = convert(&windows(broken));
    assert_eq!((run.status, run.stderr), (1, convert(broken).stderr));
}

#[test]
fn a_heredoc_keeps_its_windows_line_ends_as_terraform_does() {
    let run = Folder::with(&[]).pipe("convert - --to json", "locals {\r\n  a = <<E\r\none\r\nE\r\n}\r\n");
    assert_contains(&run.stdout, r#""a": "one\r\n""#);
}
