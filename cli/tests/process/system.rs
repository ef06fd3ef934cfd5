//! How the command handles pipes, terminal colours and symbolic links.

use std::process::{Command, Stdio};

use crate::folder::{Folder, assert_contains};

fn twinform(folder: &Folder, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_twinform"));
    command.args(arguments.split(' ')).current_dir(folder.path()).env_clear();
    command
}

#[test]
fn a_closed_pipe_is_quiet() {
    let folder = Folder::with(&[("main.tf", "locals {\n  a = 1\n}\n")]);
    for arguments in ["convert . --to python", "graph .", "check .", "diff . .", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = twinform(&folder, arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{arguments}");
    }
}

#[test]
fn messages_have_colour_only_for_a_terminal_or_on_request() {
    let folder = Folder::with(&[("main.tf", "locals {")]);
    let has_colour = |settings: &[(&str, &str)]| {
        twinform(&folder, "check .").envs(settings.iter().copied()).output().unwrap().stderr.contains(&0x1b)
    };
    assert!(!has_colour(&[("TERM", "xterm-256color")]));
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_is_an_error() {
    for (file, text, arguments, code) in [
        ("main.tf", "module \"a\" {\n  source = \"./loop\"\n}\n", "convert . --to json", "too-many-modules"),
        ("main.tf", "module \"a\" {\n  source = \"./loop\"\n}\n", "graph .", "too-many-modules"),
        ("main.tf", "locals {\n  a = fileset(path.module, \"**\")\n}\n", "convert . --to json", "too-many-files"),
        ("unit/terragrunt.hcl", "", "graph .", "link-cycle"),
    ] {
        let folder = Folder::with(&[(file, text)]);
        std::os::unix::fs::symlink(".", folder.path().join("loop")).unwrap();
        let run = folder.run(arguments);
        assert_eq!(run.status, 1, "{arguments} of {text}: {}", run.stderr);
        assert_contains(&run.stderr, &format!("error[{code}]"));
    }
}

#[test]
fn a_module_that_includes_itself_is_an_error() {
    let folder = Folder::with(&[
        ("main.tf", "module \"a\" {\n  source = \"./a\"\n}\n"),
        ("a/main.tf", "module \"back\" {\n  source = \"../a\"\n}\n"),
    ]);
    for arguments in ["convert . --to json", "graph .", "check ."] {
        let run = folder.run(arguments);
        assert_eq!(run.status, 1, "{arguments}");
        assert_contains(&run.stderr, "error[module-cycle]");
    }
}
