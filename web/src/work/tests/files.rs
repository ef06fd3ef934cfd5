//! Edits, drops and their undoing, and what a migration makes of the files.

use std::rc::Rc;

use twinform_core::api::files::Layout;
use twinform_core::api::plan::Verdict;
use twinform_core::api::{Code, Target};

use super::browser::{Store, Tab};
use super::random::program;
use super::{PLAN, STATE, listing, opened, pasted, selection, typed};
use crate::protocol::{BlueChoice, MigrationQuery, MigrationReport, Request, Response, Slot};
use crate::work::{Direction, Pane, Received, Step, Workspace, examples};

const QUEUE: &str =
    "resource \"aws_sqs_queue\" \"jobs\" {\n  name = var.name\n}\nvariable \"name\" {\n  default = \"a\"\n}\n";

fn tab_of(workspace: Workspace) -> Tab {
    let mut tab = Tab::open(&Store::default(), None);
    tab.session.add(workspace);
    tab
}

fn drop_on(tab: &mut Tab, files: &[(&str, &str)]) -> Rc<Step> {
    let absent = tab.convert().needs.absent;
    match tab.session.workspace_mut().receive(&selection(files), &absent) {
        Received::Added(step) => step,
        Received::NewWorkspace(_) => unreachable!("the files join the source"),
    }
}

fn plan_migration(tab: &Tab) -> Box<MigrationReport> {
    let query = tab.session.workspace().migration_query(Rc::default());
    let Response::Planned(report) = tab.ask(|job| Request::Migrate(job, query.into())) else { unreachable!() };
    report
}

/// The arguments that differ.
fn changes(tab: &Tab) -> Vec<String> {
    let report = plan_migration(tab);
    assert!(report.planned.is_some(), "{report:?}");
    let changes = &report.planned.as_ref().unwrap().plan.changes;
    changes.iter().flat_map(|change| &change.arguments).map(|it| it.path.clone()).collect()
}

#[test]
fn closing_a_tab_deletes_nothing() {
    let mut workspace = opened(&[("main.tf", "# a"), ("outputs.tf", "")]);
    ["main.tf", "outputs.tf"].iter().for_each(|path| workspace.close_tab(path));
    assert_eq!((workspace.active(), workspace.job().0.files.len()), (None, 2));
}

#[test]
fn drops_are_undone_in_any_order_and_say_what_they_did() {
    let mut tab = tab_of(opened(&[("main.tf", "# a"), ("outputs.tf", "# b")]));
    let steps =
        [[("main.tf", "# c"), ("new.txt", "d")].as_slice(), &[("outputs.tf", "# e")]].map(|it| drop_on(&mut tab, it));
    assert_eq!(steps.each_ref().map(|step| &*step.label), ["Added new.txt. Replaced main.tf.", "Replaced outputs.tf."]);
    let workspace = tab.session.workspace_mut();
    workspace.edit(typed(workspace, "!"));
    let undone = steps.map(|step| workspace.revert(step.id, Direction::Undo).unwrap().1.unwrap());
    assert_eq!(listing(workspace), ["main.tf: # a", "outputs.tf: # b"]);
    workspace.revert(undone[1], Direction::Redo);
    assert_eq!(listing(workspace), ["main.tf: # a", "outputs.tf: # e!"]);
}

#[test]
fn undoing_a_deletion_spares_a_new_file_of_that_name() {
    let mut workspace = opened(&[("main.tf", "# old")]);
    let step = workspace.delete(&["main.tf".to_owned()]);
    workspace.add_file("");
    workspace.edit(typed(&workspace, "# new"));
    workspace.revert(step.id, Direction::Undo);
    assert_eq!(listing(&workspace), ["main-restored.tf: # old", "main.tf: # new"]);
}

#[test]
fn a_move_is_undone_with_the_edits_since() {
    let mut workspace = opened(&[("shop/main.tf", "# a")]);
    workspace.move_file("shop", "store/prod");
    workspace.edit(typed(&workspace, "!"));
    let newest = workspace.steps(Direction::Undo).next().unwrap().id;
    workspace.revert(newest, Direction::Undo);
    assert_eq!((listing(&workspace), workspace.folder()), (vec!["shop/main.tf: # a!".to_owned()], "shop"));
}

#[test]
fn an_undo_follows_its_file_to_a_new_name() {
    let mut tab = tab_of(opened(&[("main.tf", "# a")]));
    let step = drop_on(&mut tab, &[("extra.tf", "# b")]);
    let workspace = tab.session.workspace_mut();
    workspace.move_file("extra.tf", "other.tf");
    workspace.revert(step.id, Direction::Undo);
    assert_eq!(listing(workspace), ["main.tf: # a"]);
}

#[test]
fn a_file_goes_where_it_is_missing_or_replaces_the_file_of_its_name() {
    let main = "module \"a\" {\n  source = \"../../modules/a\"\n}\nlocals {\n  b = file(\"${path.module}/templates/init.tpl\")\n}\n";
    for top in ["", "prod/"] {
        let mut tab = tab_of(opened(&[(&format!("{top}main.tf"), main)]));
        assert_eq!(drop_on(&mut tab, &[("init.tpl", "one")]).label, "Added templates/init.tpl.");
        assert_eq!(drop_on(&mut tab, &[("modules/a/main.tf", "")]).label, "Added ../../modules.");
        assert_eq!(drop_on(&mut tab, &[("init.tpl", "two")]).label, "Replaced templates/init.tpl.");
        let report = tab.convert();
        assert!(report.needs.absent.is_empty() && report.needs.files.len() == 3, "{:?}", report.needs);
    }
    let mut tab =
        tab_of(opened(&[("main.ts", &format!("import \"./lib/names\";\n{}", program("", "\"a\", { value: 1 }")))]));
    assert_eq!(drop_on(&mut tab, &[("lib/names.ts", "")]).label, "Added lib.");
}

#[test]
fn a_pasted_program_leaves_the_folder_and_undoing_the_paste_returns() {
    let mut tab = tab_of(opened(&[("shop/main.tf", "locals {}\n"), ("shop/b.tf", "")]));
    let folder = tab.session.handle();
    tab.session.edit(pasted(tab.session.workspace(), &program("", "")));
    assert_eq!((tab.session.workspace().layout(), tab.session.workspace().tabs().count()), (Layout::TypeScript, 1));
    tab.session.edit(pasted(tab.session.workspace(), "locals {}\n"));
    assert_eq!((tab.session.handle(), tab.session.workspace().tabs().count()), (folder, 2));
}

#[test]
fn typing_stays_in_its_workspace_and_a_paste_leaves_an_example() {
    let mut tab = tab_of(Workspace::example(&examples::SYNTHESIZED));
    tab.session.edit(typed(tab.session.workspace(), " "));
    assert_eq!(tab.session.workspace().tabs().count(), 2);
    let stack = r#"{"//": {"metadata": {"stackName": "a"}}}"#;
    tab.session.edit(pasted(tab.session.workspace(), stack));
    let own = tab.session.handle();
    (0..6).for_each(|_| drop(tab.session.edit(typed(tab.session.workspace(), " "))));
    assert_eq!((tab.session.handle(), tab.session.workspace().title()), (own, "cdk.tf.json".to_owned()));
}

#[test]
fn json_pasted_over_hcl_renames_its_file() {
    let mut workspace = opened(&[("main.tf", "locals {}"), ("b.tf", "")]);
    workspace.edit(pasted(&workspace, r#"{"locals": {}}"#));
    assert_eq!(Vec::from_iter(workspace.tabs().map(|(path, _)| path)), ["main.tf.json", "b.tf"]);
}

#[test]
fn each_folder_keeps_its_choices() {
    let mut workspace = opened(&[("all/dev/main.tf", ""), ("all/prod/main.tf", "")]);
    workspace.choices.migration.steps = "25".to_owned();
    workspace.select_folder("all/prod");
    assert_eq!(workspace.choices.migration.steps, "");
    workspace.select_folder("all/dev");
    assert_eq!(workspace.choices.migration.steps, "25");
}

#[test]
fn an_attachment_replaces_only_its_own_kind() {
    let mut tab = tab_of(Workspace { pane: Pane::Migration, ..opened(&[("main.tf", QUEUE)]) });
    let prices = |name| [(name, "type,size,usd an hour,date,source\naws_instance,t3.micro,1,2026-01-01,me")];
    for files in [[("blue.tfstate", STATE)], [("plan.json", PLAN)], prices("a.csv")] {
        drop_on(&mut tab, &files);
    }
    let step = drop_on(&mut tab, &prices("z.csv"));
    assert_eq!(step.label, "Replaced a.csv with z.csv.");
    let names = |tab: &Tab| {
        Vec::from_iter(plan_migration(tab).in_use.iter().map(|(slot, it)| (*slot, tab.session.workspace().name_of(it))))
    };
    let expected = |prices: &str| {
        [(Slot::State, "blue.tfstate"), (Slot::Plan, "plan.json"), (Slot::Prices, prices)]
            .map(|(slot, it)| (slot, it.to_owned()))
    };
    assert_eq!(names(&tab), expected("z.csv"));
    tab.session.workspace_mut().revert(step.id, Direction::Undo);
    assert_eq!(names(&tab), expected("a.csv"));
}

#[test]
fn no_plan_passes_for_another_that_was_dropped() {
    let mut tab = tab_of(Workspace { pane: Pane::Migration, ..opened(&[("main.tf", QUEUE)]) });
    let label = drop_on(&mut tab, &[("plan.json", PLAN), ("second.json", PLAN)]).label.clone();
    assert!(label.starts_with("Added plan.json. Only one") && label.ends_with("left out second.json."), "{label}");
    assert!(matches!(plan_migration(&tab).check, Some(Ok(_))));

    tab.session.workspace_mut().choices.timeline.phase = Some("02-build-green".to_owned());
    let step = drop_on(&mut tab, &[("plan.json", "")]);
    assert!(step.label == "Replaced plan.json." && matches!(plan_migration(&tab).check, Some(Err(_))));
    tab.session.workspace_mut().revert(step.id, Direction::Undo);
    assert_eq!(tab.session.workspace().choices.timeline.checked_phase, None);
}

#[test]
fn another_blue_gets_neither_the_state_nor_the_destroying_verdicts_of_the_last() {
    let template = "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n";
    let changes: [&dyn Fn(&mut Tab) -> _; 4] = [
        &|tab| tab.session.workspace_mut().keep_as_blue(None),
        &|tab| tab.session.workspace_mut().open_blue(&selection(&[("old/main.tf", QUEUE)])),
        &|tab| tab.session.workspace_mut().choose_blue(BlueChoice::Serving),
        &|tab| drop_on(tab, &[("stack.yaml", template)]),
    ];
    for change in changes {
        let mut tab = tab_of(Workspace { pane: Pane::Migration, ..opened(&[("main.tf", QUEUE)]) });
        drop_on(&mut tab, &[("live.tfstate", STATE)]);
        tab.session.workspace_mut().keep_as_blue(Some("a".to_owned()));
        tab.session.workspace_mut().choices.migration.verdicts.insert("aws_sqs_queue.jobs".to_owned(), Verdict::Retire);
        let setting = |tab: &Tab| {
            let MigrationQuery { options, attachments, .. } = tab.session.workspace().migration_query(Rc::default());
            (attachments.len(), options.verdicts.len(), options.blue, options.blue_stack)
        };
        let (before, step) = (setting(&tab), change(&mut tab));
        assert_eq!([(before.0, before.1), (setting(&tab).0, setting(&tab).1)], [(1, 1), (0, 0)]);
        assert!(step.label.contains("replaces \"the source (blue's copy)\". live.tfstate is no longer attached."));
        tab.session.workspace_mut().revert(step.id, Direction::Undo);
        assert_eq!(setting(&tab), before);
    }
}

#[test]
fn a_swap_keeps_a_blue_that_was_only_found_and_the_variable_file() {
    let blue = QUEUE.replace("var.name", "var.name\n  delay_seconds = 5");
    let files = [("shop/main.tf", QUEUE), ("shop/prod.tfvars", "name = \"a\""), ("shop/blue/main.tf", &blue)];
    let mut tab = tab_of(opened(&files));
    let workspace = tab.session.workspace_mut();
    (workspace.view, workspace.choices.variable_file) = (Target::Json, Some("shop/prod.tfvars".to_owned()));
    assert_eq!(changes(&tab), ["delay_seconds"]);
    tab.swap(&Store::default()).unwrap();
    assert_eq!(changes(&tab), ["delay_seconds"]);
    assert!(plan_migration(&tab).green_side.variable_file.ends_with("prod.tfvars"));
}

#[test]
fn a_template_beside_the_source_is_still_blue_after_a_reload() {
    let template = "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n";
    let mut tab = tab_of(opened(&[("shop/main.tf", QUEUE), ("shop/old.yaml", template)]));
    tab.reload(&mut Store::default());
    assert_eq!(plan_migration(&tab).blue, Some(BlueChoice::Path("shop/old.yaml".to_owned())));
}

#[test]
fn an_attachment_without_effect_is_named() {
    let mut tab = tab_of(Workspace { pane: Pane::Migration, ..opened(&[("main.tf", QUEUE)]) });
    tab.session.workspace_mut().choices.migration.verdicts.insert("aws_sqs_queue.jobs".to_owned(), Verdict::Duplicate);
    let listing = r#"{"StackResources": [{"PhysicalResourceId": "a"}]}"#;
    let verdicts = r#"{"version": 1, "verdicts": {"aws_sqs_queue.jobs": "share"}}"#;
    drop_on(&mut tab, &[("listing.json", listing), ("verdicts.json", verdicts)]);
    let problems = plan_migration(&tab).problems;
    for (code, name) in [(Code::UnusedAttachment, "listing.json"), (Code::VerdictOverruled, "aws_sqs_queue.jobs")] {
        assert!(problems.iter().any(|problem| problem.code == code && problem.message.contains(name)), "{problems:?}");
    }
}

#[test]
fn blue_is_frozen_with_its_modules_and_its_variable_file() {
    let main = "variable \"name\" {}\nmodule \"a\" {\n  source = \"../modules/a\"\n  name = var.name\n}\n";
    let files =
        [("all/prod/main.tf", main), ("all/prod/prod.tfvars", "name = \"b\""), ("all/modules/a/main.tf", QUEUE)];
    let mut tab = tab_of(opened(&files));
    tab.session.workspace_mut().choices.variable_file = Some("all/prod/prod.tfvars".to_owned());
    tab.session.workspace_mut().keep_as_blue(None);
    assert_eq!(changes(&tab), [""; 0]);
    for (path, text, expected) in [
        ("all/prod/prod.tfvars", "name = \"c\"", &["name"][..]),
        (
            "all/modules/a/main.tf",
            &QUEUE.replace("var.name", "var.name\n  delay_seconds = 5"),
            &["delay_seconds", "name"],
        ),
    ] {
        let workspace = tab.session.workspace_mut();
        workspace.open_tab(path);
        workspace.edit(pasted(workspace, text));
        assert_eq!(changes(&tab), expected);
    }
}

#[test]
fn a_blue_that_is_missing_is_asked_for() {
    let is_asking = |tab: &Tab| plan_migration(tab).question.is_some() && plan_migration(tab).planned.is_none();
    let mut tab = tab_of(Workspace { pane: Pane::Migration, ..opened(&[("main.tf", QUEUE)]) });
    tab.session
        .workspace_mut()
        .open_blue(&selection(&[("all/dev/main.tf", QUEUE), ("all/prod/main.tf", &QUEUE.replace("\"a\"", "\"b\""))]));
    assert!(is_asking(&tab));
    let prod = plan_migration(&tab).candidates.pop().unwrap();
    tab.session.workspace_mut().choose_blue(BlueChoice::Path(prod));
    assert_eq!(changes(&tab), ["name"]);

    drop_on(&mut tab, &[("blue.tfstate", STATE)]);
    tab.reload(&mut Store::default());
    assert!(is_asking(&tab));
}

#[test]
fn a_verdict_that_no_longer_fits_is_set_aside() {
    let mut tab = tab_of(opened(&[("main.tf", QUEUE)]));
    let verdicts = [("aws_sqs_queue.gone", Verdict::Keep), ("aws_sqs_queue.jobs", Verdict::Retire)];
    tab.session.workspace_mut().choices.migration.verdicts =
        verdicts.map(|(address, it)| (address.to_owned(), it)).into();
    let report = plan_migration(&tab);
    assert!(report.planned.is_some());
    assert_eq!(report.set_aside, verdicts.map(|(address, _)| address));
    tab.session.workspace_mut().choose_blue(BlueChoice::Serving);
    assert_eq!(Vec::from_iter(tab.session.workspace().choices.migration.verdicts.keys()), ["aws_sqs_queue.gone"]);
}
