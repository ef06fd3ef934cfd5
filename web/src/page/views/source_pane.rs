use std::rc::Rc;

use twinform_core::api::files::is_hcl_file;
use twinform_core::api::{Target, UnsuppliedValues};
use yew::prelude::*;

use super::copy_button::CopyButton;
use super::environment_list::EnvironmentList;
use super::file_tabs::FileTabs;
use super::file_tree::FileTree;
use super::icon::Icon;
use crate::page::changes::Change;
use crate::page::editor::{Document, Editor, EditorRequest, Listeners, use_editor};
use crate::page::highlight::{Caret, HighlightedLines, Side};
use crate::page::message::{Dialog, Message};
use crate::page::notices::{Notice, Topic};
use crate::protocol::Problem;
use crate::work::{Privacy, Workspace};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub workspace: Workspace,
    pub problems: Rc<[Problem]>,
    pub outside_values: Rc<UnsuppliedValues>,
    pub caret: Option<Caret>,
    pub highlight: Option<HighlightedLines>,
    pub on_message: Callback<Message>,
}

#[component]
pub fn SourcePane(props: &Props) -> Html {
    let Props { workspace, problems, outside_values, caret, highlight, on_message } = props;
    let on_change = &on_message.reform(Message::Change);
    let editor = use_editor(Listeners {
        on_edit: Some(on_change.reform(Change::Edit)),
        on_caret_move: on_message.reform(|line| Message::CaretMoved(Side::Source, line)),
        on_request: on_message.reform(Message::EditorRequest),
    });
    let active = workspace.active();
    let name = Rc::<str>::from(active.map(|(path, _)| workspace.name_of(path)).unwrap_or_default());
    let text = active.and_then(|(_, file)| file.text().cloned());
    let identity = active.map(|(_, file)| (file.id, name.clone()));

    use_effect_with(identity.clone(), {
        let (editor, text) = (editor.clone(), text.clone().unwrap_or_default());
        move |identity| {
            if let Some((id, name)) = identity {
                let language = Target::of_file(name).unwrap_or(Target::Hcl);
                editor.show(Document { key: id.0, label: name, language, text: &text });
            }
        }
    });
    use_effect_with((identity.clone(), highlight.clone()), {
        let editor = editor.clone();
        move |(_, highlight)| editor.highlight(highlight.as_ref())
    });
    use_effect_with((identity, problems.clone()), {
        let (editor, name) = (editor.clone(), name.clone());
        move |(_, problems)| {
            let is_here =
                |problem: &&Problem| problem.location.as_ref().is_some_and(|location| *location.path == *name);
            editor.underline(&problems.iter().filter(is_here).collect::<Vec<_>>());
        }
    });
    use_effect_with(caret.clone(), {
        let editor = editor.clone();
        move |caret| match caret.as_ref().map(Caret::target) {
            Some((location, true)) => editor.move_caret(location.start),
            Some((location, false)) => editor.select(location.start, location.end),
            None => {}
        }
    });

    let format = text.clone().filter(|_| is_hcl_file(&name)).map(|text| formatter(on_message, editor.clone(), text));
    let onkeydown = format.clone().map(|format| {
        move |event: KeyboardEvent| {
            if event.shift_key() && event.alt_key() && event.code() == "KeyF" {
                event.prevent_default();
                format.emit(());
            }
        }
    });
    let node = editor.node.clone();
    let on_done = Callback::from(move |()| editor.focus());
    html! {
        <section class="pane source" aria-label="Source" {onkeydown}>
            <div class="pane-bar">
                <FileTabs workspace={workspace.clone()} problems={problems.clone()} {on_change} {on_done} />
                {Icon::History.button("History".to_owned(), on_message.reform(|_| Message::ShowDialog(Some(Dialog::History))))}
                if let Some(format) = format {
                    {Icon::Format.button("Format (Shift+Alt+F)".to_owned(), format.reform(|_| ()))}
                }
                <CopyButton subject={name} {text} />
            </div>
            <div class="pane-body">
                <div class="editor" ref={node} hidden={active.is_none()} />
                if active.is_none() {
                    <p class="placeholder">{"No file is open. Choose one from the list below, or add one."}</p>
                } else if active.is_some_and(|(_, file)| file.privacy != Privacy::Public) {
                    <p class="stale-mark unsaved" title="This file is a state, a plan, a key or a dotenv file, or it is made from private values.">{"Never saved or shared"}</p>
                }
            </div>
            <EnvironmentList outside_values={outside_values.clone()} supplied={workspace.environment.clone()} {on_change} />
            <FileTree workspace={workspace.clone()} {on_change} />
        </section>
    }
}

fn formatter(on_message: &Callback<Message>, editor: Editor, text: Rc<str>) -> Callback<()> {
    let (old, on_notice) = (text.clone(), on_message.reform(Message::Post));
    let on_answer = Callback::from(move |answer: Result<String, String>| match answer {
        Ok(new) => editor.apply_formatting(&old, &new),
        Err(reason) => on_notice.emit(Notice::failure(Topic::Blocked, format!("Nothing was formatted. {reason}"))),
    });
    on_message.reform(move |()| Message::EditorRequest(EditorRequest::Reformat(text.to_string(), on_answer.clone())))
}
