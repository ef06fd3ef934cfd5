//! Random runs of all that a user can do, in several browser tabs. `TWINFORM_SEEDS` says how many.

use std::collections::BTreeSet;

use twinform_core::api::Target;

use super::browser::{Store, Tab};
use super::{PLAN, STATE, pasted, selection, typed};
use crate::work::{Direction, Packed, Pane, Privacy, Received, Workspace, examples};

const STEPS: usize = 70;
const SECRET: &str = "hunter2";
const KEY: &str = "-----BEGIN PRIVATE KEY-----\nhunter2";

struct Run {
    random: fastrand::Rng,
    store: Store,
    tabs: Vec<Tab>,
    /// Each of these is in a text that the user has made.
    marks: Vec<String>,
    swaps: usize,
}

#[test]
fn no_text_is_out_of_reach_and_no_secret_leaves_the_page() {
    let seeds = std::env::var("TWINFORM_SEEDS").ok().and_then(|count| count.parse().ok()).unwrap_or(60);
    let (mut swaps, mut marks) = (0, 0);
    for seed in 0..seeds {
        let store = Store::default();
        let tabs = vec![Tab::open(&store, None)];
        let mut run = Run { random: fastrand::Rng::with_seed(seed), store, tabs, marks: Vec::new(), swaps: 0 };
        for step in 0..STEPS {
            run.step();
            assert!(!run.store.text().to_lowercase().contains(SECRET), "seed {seed}, step {step}: a secret is stored");
        }
        run.tabs.iter_mut().for_each(|tab| tab.save(&mut run.store));
        run.store.sweep();
        let reached = reachable_text(&run.store);
        assert_eq!(run.marks.iter().find(|mark| !reached.contains(*mark)), None, "seed {seed}: this text is lost");
        (swaps, marks) = (swaps + run.swaps, marks + run.marks.len());
    }
    assert!(swaps as u64 > seeds / 2 && marks as u64 > 5 * seeds, "{swaps} swaps, {marks} texts");
}

/// What a new browser tab shows, if its user opens each workspace under Earlier and presses each button under History.
fn reachable_text(store: &Store) -> String {
    let (mut tab, mut text) = (Tab::open(store, None), String::new());
    for entry in tab.session.entries() {
        let handle = tab.handle(store, entry.handle).unwrap();
        tab.session.show(handle);
        let workspace = tab.session.workspace();
        let texts =
            |it: &Workspace| String::from_iter(it.tree().own().filter_map(|(_, file)| file.text()).map(|it| &**it));
        text += &texts(workspace);
        for direction in [Direction::Undo, Direction::Redo] {
            for step in workspace.steps(direction) {
                let mut reverted = workspace.clone();
                reverted.revert(step.id, direction);
                text += &texts(&reverted);
            }
        }
    }
    text
}

impl Run {
    fn step(&mut self) {
        let at = self.random.usize(..self.tabs.len());
        match self.random.u32(..100) {
            0..62 => self.work(at),
            62..76 => self.tabs[at].save(&mut self.store),
            76..82 => self.tabs[at].receive_outcomes(&self.store),
            82..89 => self.tabs[at].reload(&mut self.store),
            89..93 if self.tabs.len() < 3 => self.tabs.push(Tab::open(&self.store, None)),
            93..96 if self.tabs.len() > 1 => self.tabs.remove(at).save(&mut self.store),
            _ => {
                self.tabs.iter_mut().for_each(|tab| tab.receive_outcomes(&self.store));
                self.store.sweep();
            }
        }
    }

    fn work(&mut self, at: usize) {
        let (random, store, mark) = (&mut self.random, &self.store, format!("mark_{}_", self.marks.len()));
        let (module, comment) = (format!("output \"{mark}\" {{\n  value = 1\n}}\n"), format!("\n# {mark}"));
        let tab = &mut self.tabs[at];
        let workspace = tab.session.workspace().clone();
        let paths = Vec::from_iter(workspace.tree().own().map(|(path, _)| path.clone()));
        let (path, active) = (random.choice(&paths).cloned().unwrap_or_default(), workspace.active());
        let is_open = active.is_some_and(|(_, file)| file.privacy == Privacy::Public);
        match random.u32(..22) {
            0..4 if is_open && workspace.form() == Target::Hcl => drop(tab.session.edit(typed(&workspace, &comment))),
            4..6 if is_open => drop(tab.session.edit(pasted(&workspace, &module))),
            6..8 if is_open => {
                let used = if random.bool() { "\"a\", { value: owner }" } else { "owner.toUpperCase(), { value: 1 }" };
                tab.session.edit(pasted(&workspace, &program(&mark, used)));
                tab.session.workspace_mut().environment.insert("OWNER".to_owned(), Some(SECRET.to_owned()));
                self.swaps += usize::from(random.bool() && tab.swap(store).is_ok());
            }
            8..10 => {
                let name = ["main.tf", "outputs.tf", "shop/main.tf"][random.usize(..3)];
                let beside = name.replace("main.tf", ".env");
                let files = [(name, &*module), (if beside == name { "id_rsa" } else { &beside }, KEY)];
                if let Received::NewWorkspace(apart) =
                    tab.session.workspace_mut().receive(&selection(&files), &BTreeSet::new())
                {
                    tab.session.add(*apart);
                }
            }
            other => return self.work_without_new_text(at, other, &path),
        }
        self.marks.push(mark);
    }

    fn work_without_new_text(&mut self, at: usize, choice: u32, path: &str) {
        let (random, tab) = (&mut self.random, &mut self.tabs[at]);
        let workspace = tab.session.workspace_mut();
        let logged = format!("$ terraform state pull\n{STATE}");
        match choice {
            10 => {
                let files =
                    [("terraform.tfstate", STATE), ("plan.json", PLAN), ("log.txt", &logged), ("a.p12", SECRET)];
                workspace.pane = if random.bool() { Pane::Migration } else { Pane::Conversion };
                workspace.receive(&selection(&[files[random.usize(..4)]]), &BTreeSet::new());
            }
            11 if workspace.active().is_some() => {
                let edit = pasted(workspace, [STATE, KEY, &logged][random.usize(..3)]);
                tab.session.edit(edit);
            }
            12 if random.bool() => _ = workspace.open_tab(path),
            12 => workspace.close_tab(path),
            13 if !path.is_empty() => drop(workspace.delete(&[path.to_owned()])),
            14 if !path.is_empty() => {
                let to = ["main.tf", "notes.txt", "lib/main.tf"][random.usize(..3)];
                workspace.move_file(path, to).into_iter().for_each(|apart| tab.session.add(apart));
            }
            15 => {
                let direction = if random.bool() { Direction::Undo } else { Direction::Redo };
                let step = random.choice(Vec::from_iter(workspace.steps(direction).map(|step| step.id)));
                step.map(|step| workspace.revert(step, direction));
            }
            16 | 17 => self.swaps += usize::from(tab.swap(&self.store).is_ok()),
            18 => {
                let needed = tab.convert().needs.files;
                let mut sharing = tab.session.workspace().sharing(&needed);
                sharing.files.iter_mut().for_each(|file| file.is_ticked = true);
                let packed = Packed::unpack(&tab.session.workspace().link(&sharing).pack().unwrap()).unwrap();
                assert!(!serde_json::to_string(&packed).unwrap().to_lowercase().contains(SECRET), "a secret is shared");
                tab.session.add(packed.workspace());
            }
            19 if random.bool() => drop(workspace.keep_as_blue(None)),
            19 => tab.session.add(Workspace::example(&examples::EMPTY)),
            _ => {
                let entry = random.choice(tab.session.entries());
                if let Some(handle) = entry.and_then(|entry| tab.handle(&self.store, entry.handle)) {
                    if random.bool() {
                        tab.session.delete(handle);
                        tab.save(&mut self.store);
                    }
                    tab.session.show(handle);
                }
            }
        }
    }
}

pub fn program(mark: &str, output: &str) -> String {
    format!(
        "import {{ App, TerraformOutput, TerraformStack }} from \"cdktf\";\n// {mark}\nconst app = new App();\n\
         const owner = process.env.OWNER!;\nnew TerraformOutput(new TerraformStack(app, \"shop\"), {output});\napp.synth();\n"
    )
}
