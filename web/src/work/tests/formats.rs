//! Links, the store and its records.

use serde_json::Value;
use twinform_core::api::Target;

use super::browser::{Store, Tab};
use super::random::program;
use super::{PLAN, STATE, listing, opened, pasted, selection, typed};
use crate::work::packed::{Bytes, Source};
use crate::work::{
    Content, Direction, Edit, Loaded, OldWork, OpenedFiles, Packed, Pane, Received, StorageError, Workspace,
};

const RECORD: &str = include_str!("../../../../tests/browser/fixtures/stored/record-2.json");

const SHOP: [(&str, &str); 7] = [
    ("shop/main.tf", "locals {\n  a = file(\"a.txt\")\n  b = file(\".env\")\n}\n"),
    ("shop/a.txt", "read"),
    ("shop/unread.txt", "unread"),
    ("shop/prod.tfvars", "db_password = \"sesame\""),
    ("shop/.env", "A=hunter2"),
    ("shop/client.p12", "hunter2"),
    ("shop/terraform.tfstate", STATE),
];

fn tab_with(store: &mut Store, files: &[(&str, &str)]) -> Tab {
    let mut tab = Tab::open(store, None);
    tab.session.add(opened(files));
    tab.convert();
    tab.save(store);
    tab.receive_outcomes(store);
    tab
}

fn text_of(tab: &Tab) -> &str {
    tab.session.workspace().active().unwrap().1.text().unwrap()
}

#[test]
fn a_link_holds_what_is_read_and_ticked() {
    let mut tab = tab_with(&mut Store::default(), &SHOP);
    let needed = tab.convert().needs.files;
    let sharing = tab.session.workspace().sharing(&needed);
    let rows = Vec::from_iter(sharing.files.iter().map(|it| (&*it.name, it.is_ticked, it.suspect_lines.len())));
    assert_eq!(rows, [("a.txt", true, 0), ("main.tf", true, 0), ("prod.tfvars", false, 1)]);
    let packed = tab.session.workspace().link(&sharing);
    assert_eq!(packed.source.left_out, ["prod.tfvars", ".env", "terraform.tfstate"]);
    assert_eq!(listing(&packed.workspace()), ["shop/a.txt: read", &format!("shop/main.tf: {}", SHOP[0].1)]);
}

#[test]
fn storage_holds_what_is_read_and_nothing_is_made_without_the_rest() {
    let mut store = Store::default();
    let mut tab = tab_with(&mut store, &SHOP);
    assert_eq!(store.contents.len(), 3);
    tab.reload(&mut store);
    assert_eq!(tab.session.workspace().missing(), ["shop/.env", "shop/terraform.tfstate"]);
    assert!(tab.swap(&store).unwrap_err().contains("not saved: .env, terraform.tfstate."));

    tab.session
        .workspace_mut()
        .receive(&selection(&[(".env", "A=b"), ("terraform.tfstate", STATE)]), &Default::default());
    assert_eq!(tab.swap(&store), Ok(()));
    let files = listing(tab.session.workspace()).join("\n");
    assert!(
        files.contains("shop/terraform.main.tfstate: {") && files.contains("shop/files/prod.tfvars: db"),
        "{files}"
    );
}

#[test]
fn what_is_made_from_the_environment_is_not_stored() {
    for (output, kept) in [("\"a\", { value: owner }", true), ("owner.toUpperCase(), { value: 1 }", false)] {
        let mut store = Store::default();
        let mut tab = tab_with(&mut store, &[("main.ts", &program("", output))]);
        tab.session.workspace_mut().environment.insert("OWNER".to_owned(), Some("hunter2".to_owned()));
        tab.swap(&store).unwrap();
        assert!(listing(tab.session.workspace()).concat().to_lowercase().contains("hunter2"));
        tab.session.edit(typed(tab.session.workspace(), "# Edited."));
        assert_eq!(tab.session.has_unstored_text(), !kept);
        tab.save(&mut store);
        assert_eq!(
            (store.text().to_lowercase().contains("hunter2"), store.text().contains("# Edited.")),
            (false, kept)
        );
    }
}

#[test]
fn a_name_that_is_made_from_the_environment_is_neither_stored_nor_shared() {
    let code = program("", "\"a\", { value: 1 }").replace("\"shop\"", "`shop-${owner}`");
    let mut store = Store::default();
    let mut tab = tab_with(&mut store, &[("main.ts", &code)]);
    let supply = |tab: &mut Tab, value: &str| {
        tab.session.workspace_mut().change_environment(|it| it.insert("OWNER".to_owned(), Some(value.to_owned())));
    };
    supply(&mut tab, "Hunter_2");
    tab.session.workspace_mut().choices.stack = "shop-hunter2".into();
    for value in ["other", "hunter2"] {
        supply(&mut tab, value);
        tab.save(&mut store);
        let link = Packed::unpack(&link_of(tab.session.workspace()).unwrap()).unwrap();
        assert!(!store.text().contains("hunter2") && link.choices.stack.is_empty());
    }
    tab.swap(&store).unwrap();
    assert_eq!(tab.session.workspace().folder(), "shop-hunter2");
    tab.session.workspace_mut().receive(&selection(&[("own.tf", "# mine")]), &Default::default());
    tab.reload(&mut store);
    assert!(!store.text().contains("hunter2"));
    assert_eq!(text_of(&tab), "# mine");
}

#[test]
fn a_private_name_that_only_the_history_has_is_not_stored() {
    let mut store = Store::default();
    let mut tab = tab_with(&mut store, &[("main.tf", "# a")]);
    let workspace = tab.session.workspace_mut();
    workspace.change_environment(|it| it.insert("OWNER".to_owned(), Some("hunter2".to_owned())));
    workspace.choices.stack = "shop-hunter2".into();
    workspace.keep_as_blue(None);
    workspace.choices.stack = "other".into();
    workspace.change_environment(|it| it.given.clear());
    tab.save(&mut store);
    assert!(!store.text().contains("hunter2"));
}

#[test]
fn a_dotenv_file_is_private_under_any_name() {
    let code = program("", "\"a\", { value: owner }");
    let loading = format!("import * as dotenv from \"dotenv\";\ndotenv.config({{ path: \"settings.conf\" }});\n{code}");
    for (code, command) in [(&loading, "npx tsx main.ts"), (&code, "node --env-file=settings.conf main.ts")] {
        let (settings, mut store) = (format!(r#"{{"app": "{command}"}}"#), Store::default());
        let files = [("a/main.ts", &**code), ("a/cdktf.json", &settings), ("a/settings.conf", "OWNER=hunter2\r\n")];
        let mut tab = tab_with(&mut store, &files);
        let needed = tab.convert().needs.files;
        assert_eq!(tab.session.workspace().sharing(&needed).withheld, ["settings.conf"]);
        assert!(!store.text().contains("hunter2"));
    }
}

#[test]
fn a_source_that_was_private_by_mistake_is_saved_again() {
    let (mut store, text) = (Store::default(), "locals {}\n");
    let mut tab = tab_with(&mut store, &[("main.tf", text)]);
    let edit = |tab: &mut Tab, text: &str| {
        tab.session.edit(Edit { text: text.to_owned(), ..typed(tab.session.workspace(), "") });
    };
    edit(&mut tab, &format!("{STATE}\n{text}"));
    tab.save(&mut store);
    store.sweep();
    assert!(tab.session.has_unstored_text() && store.text().contains("locals") && !store.text().contains("hunter2"));
    edit(&mut tab, text);
    tab.session.workspace_mut().move_file("main.tf", "main.env");
    assert!(tab.session.has_unstored_text());
    tab.session.workspace_mut().move_file("main.env", "main.tf");
    edit(&mut tab, "locals {}\n# more");
    tab.reload(&mut store);
    assert_eq!(text_of(&tab), "locals {}\n# more");
}

#[test]
fn an_idle_browser_tab_writes_nothing_and_never_wins() {
    let mut store = Store::default();
    let mut busy = tab_with(&mut store, &[("main.tf", "# old")]);
    let (mut idle, writes) = (Tab::open(&store, None), store.writes);
    idle.convert();
    idle.save(&mut store);
    assert_eq!(store.writes, writes);

    busy.session.edit(typed(busy.session.workspace(), " and new"));
    busy.save(&mut store);
    idle.receive_outcomes(&store);
    idle.session.workspace_mut().pane = Pane::Graph;
    idle.save(&mut store);
    assert_eq!((text_of(&Tab::open(&store, None)), store.records.len()), ("# old and new", 1));

    idle.session.edit(typed(idle.session.workspace(), " and other"));
    idle.save(&mut store);
    let previews = Vec::from_iter(Tab::open(&store, None).session.entries().into_iter().map(|entry| entry.preview));
    assert_eq!(previews, ["# old and other ", "# old and new "]);
}

#[test]
fn a_failed_write_loses_nothing_that_was_stored_and_is_made_up_for() {
    let mut store = Store::default();
    let mut tab = tab_with(&mut store, &[("main.tf", "# a"), ("other.tf", "# b")]);
    store.is_full = true;
    tab.session.edit(typed(tab.session.workspace(), "!"));
    tab.save(&mut store);
    store.is_full = false;
    tab.session.workspace_mut().open_tab("other.tf");
    tab.session.edit(typed(tab.session.workspace(), "?"));
    tab.save(&mut store);
    tab.receive_outcomes(&store);
    assert!(!tab.session.has_failed());
    store.sweep();
    assert_eq!(listing(Tab::open(&store, None).session.workspace()), ["main.tf: # a!", "other.tf: # b?"]);
    assert_eq!((store.records.len(), store.contents.len()), (1, 2));
}

#[test]
fn a_swap_back_gives_the_own_files_after_a_reload_too() {
    let mut store = Store::default();
    let mut tab = tab_with(&mut store, &[("main.tf", "output \"a\" {   value = 1   }")]);
    tab.swap(&store).unwrap();
    tab.reload(&mut store);
    assert_eq!(tab.session.workspace().form(), Target::TypeScript);
    tab.swap(&store).unwrap();
    tab.save(&mut store);
    assert_eq!((text_of(&tab), store.records.len()), ("output \"a\" {   value = 1   }", 1));
}

#[test]
fn a_deleted_workspace_leaves_nothing_in_the_store() {
    let mut store = Store::default();
    let mut tab = tab_with(&mut store, &[("main.tf", "# mine")]);
    let handle = tab.session.handle();
    tab.session.edit(pasted(tab.session.workspace(), "# mine too"));
    tab.session.delete(handle);
    tab.save(&mut store);
    store.sweep();
    assert!(!store.text().contains("mine"));
    tab.session.show(handle);
    tab.reload(&mut store);
    assert_eq!(text_of(&tab), "# mine too");
}

#[test]
fn a_record_of_version_2_opens_whole() {
    let loaded = || serde_json::from_str::<Loaded>(RECORD).unwrap();
    let mut tab = Tab::open(&Store::default(), None);
    let handle = tab.session.adopt(loaded()).unwrap();
    tab.session.show(handle);
    let workspace = tab.session.workspace_mut();
    assert_eq!((&*workspace.name, workspace.view, &*workspace.choices.migration.steps), ("Shop", Target::Python, "25"));
    let newest = workspace.steps(Direction::Undo).next().unwrap().id;
    workspace.revert(newest, Direction::Undo);
    assert_eq!(listing(workspace), ["shop/.env: ?", "shop/main.tf: # Ünï\r\n", "shop/old.tf: # old"]);

    let mut later = loaded();
    later.record.version += 1;
    assert_eq!(Tab::open(&Store::default(), None).session.adopt(later), Err(StorageError::Newer));
}

#[test]
fn a_record_is_written_with_the_field_names_of_version_2() {
    fn assert_contains(written: &Value, frozen: &Value) {
        match frozen {
            Value::Object(fields) => fields.iter().for_each(|(name, field)| assert_contains(&written[name], field)),
            Value::Array(items) => items.iter().enumerate().for_each(|(at, item)| assert_contains(&written[at], item)),
            _ => assert_eq!(written, frozen),
        }
    }
    let Loaded { record, contents } = serde_json::from_str(RECORD).unwrap();
    let written = serde_json::to_value(Workspace::of_record(&record, contents).unwrap()).unwrap();
    assert_contains(&written, &serde_json::from_str(&record.body).unwrap());
}

#[test]
fn old_work_is_read_back_without_its_private_files_and_opens_with_them() {
    let bytes = |name: &str, text: &str| (name.to_owned(), Bytes(Content::new(text)));
    let (tabs, others) =
        (vec![bytes("main.tf", "# a")], vec![bytes("shop/.env", "A=hunter2"), bytes("shop/b.txt", "b")]);
    let source = Source {
        folder: "shop".to_owned(),
        tabs,
        others,
        left_out: vec!["shop/plan.json".to_owned()],
        ..Source::default()
    };
    let (old, mut store) = (OldWork::all_of(&Packed { source, ..Packed::default() }).remove(0), Store::default());
    let mut tab = Tab::open(&store, None);
    let handle = tab.session.add_old(&old, 1.0);
    tab.session.resume(handle);
    tab.reload(&mut store);
    let key = tab.session.bookmark().unwrap().0.to_owned();
    assert!(old.is_read_back(store.read(&key)) && !store.text().contains("hunter2"));
    tab.session.complete_from(&old);
    assert_eq!(
        listing(tab.session.workspace()),
        ["shop/.env: A=hunter2", "shop/b.txt: b", "shop/main.tf: # a", "shop/plan.json: ?"]
    );
    store.contents.pop_first();
    assert!(!old.is_read_back(store.read(&key)));
}

fn link_of(workspace: &Workspace) -> Result<String, StorageError> {
    workspace.link(&workspace.sharing(&workspace.tree().iter().map(|(path, _)| path.clone()).collect())).pack()
}

fn with_bytes(name: &str, bytes: Vec<u8>) -> Workspace {
    let mut workspace = opened(&[("shop/main.tf", "\u{feff}# Ünï\r\n"), ("shop/p.json", PLAN)]);
    let received = workspace.receive(&OpenedFiles(vec![(name.to_owned(), Content::new(bytes))]), &Default::default());
    assert!(matches!(received, Received::Added(_)));
    workspace
}

#[test]
fn every_byte_comes_back_from_a_link() {
    let workspace = with_bytes("lögo.bin", (0..=255).collect());
    let back = Packed::unpack(&link_of(&workspace).unwrap()).unwrap().workspace();
    for path in ["shop/main.tf", "shop/lögo.bin"] {
        assert_eq!(back.tree().get(path).unwrap().content, workspace.tree().get(path).unwrap().content);
    }
    assert_eq!((back.folder(), back.tree().get("shop/p.json")), ("shop", None));
}

#[test]
fn what_cannot_be_opened_says_why() {
    let packed = link_of(&opened(&SHOP)).unwrap();
    for end in 0..packed.len() - 4 {
        assert_eq!(Packed::unpack(&packed[..end]).err(), Some(StorageError::Damaged), "cut at {end}");
    }
    assert_eq!(Packed::unpack(&packed.replacen('1', "2", 1)).err(), Some(StorageError::Newer));
    assert_eq!(link_of(&with_bytes("image.iso", vec![0; 9 << 20])), Err(StorageError::TooLarge));
}

#[test]
fn a_path_cannot_leave_the_workspace() {
    let file = |name: &str| vec![(name.to_owned(), Bytes(Content::new("")))];
    for source in [
        Source { tabs: file("../main.tf"), ..Source::default() },
        Source { others: file("/etc/profile"), ..Source::default() },
        Source { others: file("a/../../b"), ..Source::default() },
        Source { folder: "..".to_owned(), ..Source::default() },
    ] {
        assert_eq!(
            Packed::unpack(&Packed { source, ..Packed::default() }.pack().unwrap()).err(),
            Some(StorageError::Damaged)
        );
    }
}
