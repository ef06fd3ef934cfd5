//! The output folder: what Git would add, what `--force` replaces, and where `--out` may be.

use std::fs;
use std::process::Command;

use crate::folder::{Folder, assert_contains};

const WEB: &str = "resource \"terraform_data\" \"web\" {}\n";
const WITH_OUTPUT: &str = "resource \"terraform_data\" \"web\" {}\noutput \"id\" { value = file(\"a/b.txt\") }\n";

impl Folder {
    fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path().join(file).parent().unwrap()).unwrap();
        fs::write(self.path().join(file), text).unwrap();
    }

    fn added_by_git(&self, folder: &str) -> String {
        let git =
            |arguments: &[&str]| Command::new("git").args(arguments).current_dir(self.path().join(folder)).output();
        git(&["init", "--quiet"]).unwrap();
        let listed = git(&["ls-files", "--others", "--exclude-per-directory=.gitignore"]).unwrap().stdout;
        String::from_utf8(listed).unwrap().trim().replace('\n', " ")
    }
}

#[test]
fn git_adds_no_state_no_variable_file_and_no_key() {
    let main = "locals { a = [file(\"keys/my [old] key.pem\"), file(\"a.txt\")] }";
    let files = [
        "keys/my [old] key.pem",
        "a.txt",
        "terraform.tfstate",
        "terraform.tfstate.d/a/terraform.tfstate",
        "a.auto.tfvars",
    ];
    let folder = Folder::with(&[("in/main.tf", main)]);
    files.iter().for_each(|file| folder.write(&format!("in/{file}"), "# a"));
    for (target, added) in [
        ("hcl", ".gitignore a.txt main.tf"),
        ("json", ".gitignore a.txt cdk.tf.json"),
        ("python", ".gitignore README.md cdktf.json files/a.txt main.py pyproject.toml"),
    ] {
        assert_eq!(folder.run(&format!("convert in --to {target} --out {target}")).status, 0);
        ["terraform.tfstate.backup", ".terraform/a"]
            .iter()
            .for_each(|file| folder.write(&format!("{target}/{file}"), ""));
        assert_eq!(folder.added_by_git(target), added);
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_folder_is_copied_only_if_it_is_named_and_git_ignores_the_copy() {
    let main = "locals { a = [fileset(\"site\", \"**\"), file(\"named.txt\")] }";
    let folder =
        Folder::with(&[("in/main.tf", main), ("in/site/a.html", ""), ("in/b.html", ""), ("private/c.txt", "")]);
    for (link, target) in [
        ("site/folder", "../../private"),
        ("site/file.html", "../../private/c.txt"),
        ("site/inside.html", "../b.html"),
        ("named.txt", "../private/c.txt"),
    ] {
        std::os::unix::fs::symlink(target, folder.path().join("in").join(link)).unwrap();
    }
    assert_contains(&folder.run("convert in --to hcl --out out").stderr, "site/file.html, site/folder");
    assert_eq!(folder.names("out/site"), ["a.html", "inside.html"]);

    assert_eq!(folder.run("convert in --to hcl --out all --include site").status, 0);
    assert_eq!(folder.names("all/site/folder"), ["c.txt"]);
    assert_eq!(folder.added_by_git("all"), ".gitignore main.tf site/a.html site/inside.html");
}

#[test]
fn force_gives_the_files_of_a_first_run_and_keeps_the_users_own_files() {
    let folder = Folder::with(&[("old/main.tf", WITH_OUTPUT), ("old/a/b.txt", ""), ("new/main.tf", WEB)]);
    assert_eq!(folder.run("convert old --to hcl --out out").status, 0);
    let own = ["extra.tf", "terraform.tfstate", "terraform.tfstate.backup"];
    own.iter().for_each(|file| folder.write(&format!("out/{file}"), "mine"));
    folder.write("out/.gitignore", "/mine\n*.tfstate\n!terraform.tfstate");
    assert_eq!(folder.run("convert new --to hcl --out out").status, 2);
    let other_form = folder.run("convert new --to json --out out --force");
    assert_eq!(other_form.status, 2);
    assert_contains(&other_form.stderr, "terraform.tfstate");

    assert_eq!(folder.run("convert new --to hcl --out out --force").status, 0);
    assert_eq!(folder.names("out"), [&[".gitignore", ".twinform-files", own[0], "main.tf"], &own[1..]].concat());
    assert!(own.iter().all(|file| folder.read(&format!("out/{file}")) == "mine"));
    assert!(folder.read("out/.gitignore").starts_with("/mine\n"));
    assert_eq!(folder.added_by_git("out"), ".gitignore extra.tf main.tf");
}

#[test]
fn force_changes_nothing_if_a_file_may_be_the_users() {
    for (file, text) in [("out/outputs.tf", "# Edited."), ("out/.twinform-files", "")] {
        let folder = Folder::with(&[("old/main.tf", WITH_OUTPUT), ("new/main.tf", "locals { a = 1 }")]);
        folder.run("convert old --to hcl --out out");
        folder.write(file, text);
        let run = folder.run("convert new --to hcl --out out --force");
        assert_eq!((run.status, folder.read("out/main.tf").as_str()), (2, WEB));
        assert_contains(&run.stderr, "outputs.tf");
    }
}

#[test]
fn the_users_own_file_is_not_overwritten_and_the_last_copy_of_a_secret_is_not_removed() {
    let folder = Folder::with(&[
        ("old/main.tf", WEB),
        ("old/terraform.tfvars", ""),
        ("new/main.tf", WITH_OUTPUT),
        ("other/terraform.tfstate", "1"),
    ]);
    assert_eq!(["other", "out"].map(|out| folder.run(&format!("convert old --to hcl --out {out}")).status), [2, 0]);
    folder.write("out/outputs.tf", "# Mine.");
    let run = folder.run("convert new --to hcl --out out --force");
    assert_eq!((run.status, folder.read("out/outputs.tf").as_str()), (2, "# Mine."));
    assert_contains(&run.stderr, "outputs.tf");
    assert_contains(&run.stderr, "terraform.tfvars");
}

#[test]
fn force_never_overwrites_a_state_that_has_changed() {
    let folder = Folder::with(&[("in/main.tf", WEB), ("in/terraform.tfstate", "1")]);
    let convert = || (folder.run("convert in --to hcl --out out --force").status, folder.read("out/terraform.tfstate"));
    assert_eq!(convert(), (0, "1".to_owned()));
    folder.write("in/terraform.tfstate", "2");
    assert_eq!(convert(), (0, "2".to_owned()));
    folder.write("out/terraform.tfstate", "3");
    assert_eq!([convert(), convert()], [(0, "3".to_owned()), (0, "3".to_owned())]);
    folder.write("in/terraform.tfstate", "4");
    assert_eq!(convert(), (2, "3".to_owned()));
}

#[test]
fn force_removes_the_phases_that_a_migration_no_longer_has() {
    let queue = "resource \"aws_sqs_queue\" \"jobs\" {\n name = \"jobs\"\n}\n";
    let machine = |image: &str| format!("{queue}resource \"aws_instance\" \"web\" {{\n ami = \"{image}\"\n}}\n");
    let folder = Folder::with(&[("blue/main.tf", &machine("a")), ("green/main.tf", &machine("b"))]);
    assert_eq!(folder.run("migrate --blue blue --green green --out out").status, 0);
    let before = folder.added_by_git("out");
    folder.write("out/state/green.tfstate", "mine");
    for out in ["out --force", "fresh"] {
        assert_eq!(folder.run(&format!("migrate --blue blue --green blue --out {out}")).status, 0);
    }
    assert_eq!(folder.added_by_git("out"), folder.added_by_git("fresh"));
    assert_ne!(folder.added_by_git("out"), before);
    assert_eq!(folder.read("out/state/green.tfstate"), "mine");
    assert_eq!(folder.run("migrate --blue blue --green green --out green --force").status, 2);
}

#[test]
fn an_output_folder_that_overlaps_the_input_is_refused() {
    let main = "module \"m\" { source = \"../m\" }\nlocals { a = fileset(\"site\", \"**\") }";
    let folder = Folder::with(&[("in/main.tf", main), ("in/site/a", ""), ("m/main.tf", WEB)]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("in", folder.path().join("link")).unwrap();
    let links = if cfg!(unix) { &["link", "link/site/.."][..] } else { &[] };
    for out in ["in", "./in/", "new/../in", ".", "m", "in/site", "in/site/new"].iter().chain(links) {
        for (path, target) in [("in", "hcl"), ("in/main.tf", "python")] {
            let run = folder.run(&format!("convert {path} --to {target} --out {out} --force"));
            assert_eq!(run.status, 2, "{out}");
            // No other refusal names this option.
            assert_contains(&run.stderr, "--out");
        }
    }
    assert_eq!(
        (folder.names("in"), folder.read("in/main.tf")),
        (vec!["main.tf".to_owned(), "site".to_owned()], main.to_owned())
    );
}
