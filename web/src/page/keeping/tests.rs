use twinform_core::Target;

use super::{Content, Fault, Source, Work};
use crate::page::files::{FileChange, Files};
use crate::page::other_files::OtherFiles;
use crate::page::views::Pane;

fn work(source: Source) -> Work {
    Work { source, view: Target::Python, pane: Pane::Graph, ..Work::default() }
}

fn opened(files: &[(&str, &[u8])]) -> Files {
    let mut content = OtherFiles::default();
    files.iter().for_each(|&(path, bytes)| content.insert(path.to_owned(), bytes.into()));
    Files::first().successor("shop", &content).unwrap()
}

#[test]
fn every_byte_comes_back() {
    let every_byte: Vec<u8> = (0..=255).collect();
    let files = opened(&[("shop/main.tf", "\u{feff}# Ünï\r\n".as_bytes()), ("shop/lögo.bin", &every_byte)]);
    let back = Work::unpack(&work(files.stored()).pack().unwrap()).unwrap();
    let restored = Files::first().restored(&back.source);
    assert_eq!(restored.others().get("shop/lögo.bin"), Some(&*every_byte));
    assert_eq!(restored.stored().tabs, [("main.tf".to_owned(), Content("\u{feff}# Ünï\r\n".as_bytes().into()))]);
    assert_eq!(restored.folder(), "shop");
}

#[test]
fn states_plans_and_environment_values_are_left_out() {
    let plan = br#"{"format_version": "1.2", "terraform_version": "1.9.0", "password": "hunter2"}"#;
    let mut files = opened(&[("shop/main.tf", b"# x"), ("shop/terraform.tfstate", b"hunter2"), ("shop/p.json", plan)]);
    files.apply(FileChange::Visit("p.json".to_owned()));
    files.apply(FileChange::Supply("TOKEN".to_owned(), Some("hunter2".to_owned())));
    let stored = files.stored();
    assert_eq!(stored.left_out, ["p.json", "shop/terraform.tfstate"]);
    assert!(!serde_json::to_string(&stored).unwrap().contains("hunter2"));
}

#[test]
fn what_cannot_be_opened_says_why() {
    let packed = work(Files::first().stored()).pack().unwrap();
    for end in 0..packed.len() - 4 {
        assert_eq!(Work::unpack(&packed[..end]).err(), Some(Fault::Damaged), "cut at {end}");
    }
    assert_eq!(Work::unpack(&packed.replacen('1', "2", 1)).err(), Some(Fault::Newer));
}

#[test]
fn a_path_cannot_leave_the_workspace() {
    let file = |name: &str| vec![(name.to_owned(), Content([].into()))];
    let plain = Files::first().stored();
    for source in [
        Source { tabs: file("../main.tf"), ..plain.clone() },
        Source { others: file("/etc/profile"), ..plain.clone() },
        Source { others: file("a/../../b"), ..plain.clone() },
        Source { folder: "..".to_owned(), ..plain },
    ] {
        assert_eq!(Work::unpack(&work(source).pack().unwrap()).err(), Some(Fault::Damaged));
    }
}

#[test]
fn too_much_is_refused() {
    let files = opened(&[("shop/main.tf", b"# x"), ("shop/image.iso", &vec![0; 9 << 20])]);
    assert_eq!(work(files.stored()).pack(), Err(Fault::TooLarge));
}
