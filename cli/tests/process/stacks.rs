//! Synthesized stacks to HCL, and `twinform diff`.

use crate::folder::{Folder, assert_contains};

const PET: &str = "resource \"random_pet\" \"server\" {\n  length = 3\n}\n";
const STACK: &str = r#"{"resource": {"random_pet": {"app_name_0A1B2C3D": {"length": 3}}}}"#;

fn two_stacks() -> Folder {
    Folder::with(&[
        ("cdktf.json", "{}"),
        ("size.auto.tfvars", "size = 2"),
        ("cdktf.out/manifest.json", r#"{"stacks": {"dev": {}, "prod": {}}}"#),
        ("cdktf.out/stacks/dev/cdk.tf.json", STACK),
        ("cdktf.out/stacks/prod/cdk.tf.json", &STACK.replace(": 3", ": 4")),
        ("cdktf.out/stacks/prod/assets/site/HASH/index.html", "hello"),
    ])
}

#[test]
fn several_stacks_need_a_folder_or_a_choice() {
    let folder = two_stacks();
    let refused = folder.run("convert cdktf.out --to hcl");
    assert_eq!(refused.status, 2);
    assert_contains(&refused.stderr, "dev, prod");
    assert_contains(&folder.run("convert cdktf.out --to hcl --stack prod").stdout, "length = 4");

    assert_eq!(folder.run("convert cdktf.out --to hcl --out infra").status, 0);
    assert_eq!(folder.names("infra"), [".gitignore", ".twinform-files", "dev", "prod"]);
    assert_eq!(folder.read("infra/prod/assets/site/HASH/index.html"), "hello");
    assert_eq!(folder.names("infra/dev"), [".gitignore", "main.tf", "size.auto.tfvars"]);
}

#[test]
fn a_stack_with_an_upper_case_extension_is_the_same_stack() {
    let folder = Folder::with(&[("usual/stacks/dev/cdk.tf.json", STACK), ("upper/stacks/dev/cdk.tf.JSON", STACK)]);
    let [usual, upper] = ["usual", "upper"].map(|name| folder.run(&format!("convert {name} --to hcl --rename")));
    assert_contains(&usual.stdout, "length = 3");
    assert_eq!((upper.status, upper.stdout), (0, usual.stdout));
}

#[test]
fn diff_pairs_stacks_by_name_and_follows_renames() {
    let folder = two_stacks();
    assert_eq!(folder.run("convert cdktf.out --to hcl --rename --out infra").status, 0);
    assert_contains(&folder.read("infra/dev/moved.tf"), "to   = random_pet.app_name\n");
    for sides in ["cdktf.out infra", "infra cdktf.out", "cdktf.out infra/prod --stack prod"] {
        let run = folder.run(&format!("diff {sides}"));
        assert_eq!((run.status, run.stdout.as_str()), (0, "No differences.\n"), "{sides}");
    }

    std::fs::remove_file(folder.path().join("infra/dev/moved.tf")).unwrap();
    std::fs::remove_dir_all(folder.path().join("infra/prod")).unwrap();
    let run = folder.run("diff cdktf.out infra");
    assert_eq!(run.status, 1);
    assert_contains(&run.stdout, "dev: random_pet.app_name_0A1B2C3D\n");
    assert_contains(&run.stdout, "prod\n  - the whole stack\n  + (absent)\n3 differences.\n");
}

#[test]
fn diff_shows_each_difference_with_both_places() {
    let json = r#"{"resource": {"random_pet": {"server": {"length": 4, "prefix": "a"}}}}"#;
    let run = Folder::with(&[("old/main.tf", PET)]).pipe("diff old -", json);
    let expected = "\
random_pet.server.length
  - 3  at old/main.tf:2:12
  + 4  at <stdin>:1:51
random_pet.server.prefix
  - (absent)
  + \"a\"  at <stdin>:1:64
2 differences.
";
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (1, expected, ""));
}

#[test]
fn diff_lists_what_the_library_adds_and_does_not_count_it() {
    let folder = Folder::with(&[("main.tf", PET)]);
    assert_eq!(folder.run("convert . --to json --out stack").status, 0);
    let run = folder.run("diff main.tf stack");
    assert_eq!(run.status, 0);
    assert_contains(&run.stdout, "No differences.\n");
    assert_contains(&run.stdout, "terraform.backend.local\n");
}

#[test]
fn diff_compares_nothing_that_it_cannot_read() {
    let folder = Folder::with(&[("good.tf", PET), ("bad.tf", "resource {")]);
    let broken = folder.run("diff good.tf bad.tf");
    assert_eq!((broken.status, broken.stdout.as_str()), (1, ""));
    assert_contains(&broken.stderr, "bad.tf:1:");
    for call in ["diff good.tf", "diff good.tf absent.tf", "diff - -"] {
        assert_eq!(folder.run(call).status, 2, "{call}");
    }
}
