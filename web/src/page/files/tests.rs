use super::*;

/// The tabs as text, with the active one in brackets.
fn tabs(files: &Files) -> String {
    let tab = |file: &File| if file.id == files.active { format!("[{}]", file.name) } else { file.name.to_string() };
    files.iter().map(tab).collect::<Vec<_>>().join(" ")
}

fn open(files: &mut Files, sources: &[(&str, &str)]) -> Vec<File> {
    files.apply(FileChange::Open(sources.iter().map(|&(name, text)| (name.into(), text.into())).collect()))
}

#[test]
fn opened_files_take_the_place_of_the_untouched_example() {
    let mut files = Files::first();
    assert_eq!(open(&mut files, &[]), []);
    assert_eq!(tabs(&files), "[main.tf] variables.tf outputs.tf");
    assert_eq!(open(&mut files, &[("a.tf", "# a"), ("b.tf", "# b")]), []);
    assert_eq!(tabs(&files), "[a.tf] b.tf");
}

#[test]
fn opened_files_join_edited_ones_and_what_they_replace_can_be_restored() {
    let mut files = Files::first();
    files.apply(FileChange::Edit(files.active, "# mine".into()));
    let replaced = open(&mut files, &[("a.tf", "# a"), ("main.tf", "# theirs")]);
    assert_eq!(tabs(&files), "main.tf variables.tf outputs.tf [a.tf]");
    files.apply(FileChange::Restore(replaced));
    assert_eq!(files.active().map(|file| (&*file.name, &*file.text)), Some(("main.tf", "# mine")));
}

#[test]
fn of_two_opened_files_with_one_name_the_survivor_is_selected() {
    let mut files = Files::first();
    assert_eq!(open(&mut files, &[("a.tf", "# one"), ("a.tf", "# two")]).len(), 1);
    assert_eq!(tabs(&files), "[a.tf]");
}

fn folder(files: &[(&str, &[u8])]) -> OtherFiles {
    let mut others = OtherFiles::default();
    files.iter().for_each(|&(path, bytes)| others.insert(path.to_owned(), bytes.into()));
    others
}

#[test]
fn a_folder_opens_at_its_topmost_module_unless_it_belongs_beside_typed_files() {
    let modules = folder(&[("top/a/deep/main.tf", b""), ("top/b/data.tf", b""), ("top/b/main.tf", b"")]);
    let mut files = Files::first();
    let opened = files.successor("top", &modules).unwrap_or_default();
    assert_eq!((opened.folder(), tabs(&opened).as_str()), ("top/b", "[main.tf] data.tf"));
    assert_eq!(files.successor("top", &folder(&[("top/a.txt", b"")])), None);

    files.apply(FileChange::Edit(files.active, "# mine".into()));
    assert_eq!(files.successor("top", &modules), None);
    assert!(files.successor("top", &folder(&[("top/main.tf", b"")])).is_some());
}

#[test]
fn a_module_that_is_left_keeps_its_edits_and_otherwise_its_bytes() {
    let (marked, binary) = ("\u{feff}# a".as_bytes(), [0xc3, 0x28].as_slice());
    let content = folder(&[("top/a.tf", marked), ("top/b.tf", binary), ("top/main.tf", b""), ("top/x/c.tf", b"")]);
    let mut files = Files::first().successor("top", &content).unwrap_or_default();
    assert_eq!(tabs(&files), "[main.tf] a.tf");
    files.apply(FileChange::Edit(files.active, "# mine".into()));
    files.apply(FileChange::Enter("top/x".into()));
    assert_eq!(tabs(&files), "[c.tf]");
    assert_eq!(files.others, folder(&[("top/a.tf", marked), ("top/b.tf", binary), ("top/main.tf", b"# mine")]));
}

#[test]
fn closing_selects_a_neighbour_and_leaves_an_empty_file_at_the_end() {
    let mut files = Files::first();
    for expected in ["[variables.tf] outputs.tf", "[outputs.tf]", "[main.tf]"] {
        assert_eq!(files.apply(FileChange::Close(files.active)).len(), 1);
        assert_eq!(tabs(&files), expected);
    }
    assert_eq!(files.active().map(|file| &*file.text), Some(""));
}

#[test]
fn added_files_get_names_of_their_own() {
    let mut files = Files::first();
    files.apply(FileChange::Add);
    files.apply(FileChange::Add);
    assert_eq!(tabs(&files), "main.tf variables.tf outputs.tf untitled.tf [untitled-2.tf]");
}

#[test]
fn a_rename_needs_a_free_name_inside_the_project() {
    let mut files = Files::first();
    for name in ["", "notes", "../a.tf", "/a.tf", "outputs.tf"] {
        files.apply(FileChange::Rename(files.active, name.into()));
        assert_eq!(tabs(&files), "[main.tf] variables.tf outputs.tf");
    }
    files.apply(FileChange::Rename(files.active, "network.tofu".into()));
    assert_eq!(tabs(&files), "[network.tofu] variables.tf outputs.tf");
}

fn edit(files: &mut Files, text: &str) -> Vec<File> {
    files.apply(FileChange::Edit(files.active, text.into()))
}

#[test]
fn a_configuration_pasted_over_the_example_closes_the_rest_of_it() {
    let mut files = Files::first();
    let extended = format!("{}locals {{}}\n", files.active().map_or("", |file| &file.text));
    assert_eq!(edit(&mut files, &extended), []);

    for steps in [&["locals {}"][..], &["", "locals {}"]] {
        let mut files = Files::first();
        assert_eq!(steps.iter().flat_map(|text| edit(&mut files, text)).count(), 2);
        assert_eq!(tabs(&files), "[main.tf]");
    }
}

#[test]
fn json_stays_in_the_module_under_a_name_that_says_so() {
    let mut files = Files::first();
    files.apply(FileChange::Add);
    assert_eq!(files.spin_off(&FileChange::Edit(files.active, "{\"locals\": {}}".into())), None);
    edit(&mut files, "{\"locals\": {}}");
    assert_eq!(tabs(&files), "main.tf variables.tf outputs.tf [untitled.tf.json]");
    edit(&mut files, "locals {}");
    assert_eq!(tabs(&files), "main.tf variables.tf outputs.tf [untitled.tf]");
}

#[test]
fn code_in_a_module_s_tab_becomes_a_source_of_its_own() {
    let mut files = Files::first();
    let id = files.active;
    let code = files.spin_off(&FileChange::Edit(id, "from cdktn import App".into())).unwrap_or_default();
    assert_eq!((tabs(&code).as_str(), code.active), ("[main.py]", id));
    assert!(files.is_example() && files.get(id).is_none());
}

#[test]
fn a_program_gets_a_tab_for_each_file_of_its_language() {
    let program = folder(&[
        ("app/cdktf.json", b"{}"),
        ("app/lib/a.ts", b""),
        ("app/main.js", b"cdktf"),
        ("app/main.ts", b"cdktf"),
        ("app/modules/b/main.tf", b""),
        ("app/stack.ts", b""),
        ("app/tool.py", b""),
    ]);
    let mut files = Files::first().successor("app", &program).unwrap_or_default();
    assert_eq!(tabs(&files), "[main.ts] stack.ts lib/a.ts");
    assert_eq!(files.check_name(files.active, "lib/b.ts"), Ok(()));
    assert!(files.check_name(files.active, "../../b.ts").is_err());
    files.apply(FileChange::Enter("app/modules/b".into()));
    files.apply(FileChange::Enter("app".into()));
    assert_eq!(tabs(&files), "[main.ts] stack.ts lib/a.ts");
}
