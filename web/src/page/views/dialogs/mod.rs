//! The dialogs: the workspaces, the history of one, and the files of a link.

mod history;
mod share;
mod workspaces;

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::icon::Icon;
use crate::page::message::{Dialog, Message};
use crate::work::Session;
use workspaces::WorkspaceList;

pub fn view(dialog: &Dialog, session: &Session, on_message: &Callback<Message>) -> Html {
    let (title, content) = match dialog {
        Dialog::Workspaces => ("Earlier", html! { <WorkspaceList entries={session.entries()} {on_message} /> }),
        Dialog::History => ("History", history::view(session.workspace(), on_message)),
        Dialog::Share(sharing) => ("Share", share::view(sharing, on_message)),
    };
    html! { <Frame key={title} {title} on_close={on_message.reform(|_| Message::ShowDialog(None))}>{content}</Frame> }
}

#[derive(Properties, PartialEq)]
struct Props {
    title: &'static str,
    on_close: Callback<Event>,
    children: Html,
}

#[component]
fn Frame(Props { title, on_close, children }: &Props) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        let dialog = node.cast::<HtmlDialogElement>();
        dialog.as_ref().map(HtmlDialogElement::show_modal);
        // Closing it gives the focus back to the button that opened it.
        move || dialog.iter().for_each(HtmlDialogElement::close)
    });
    html! {
        <dialog ref={node} aria-label={*title} onclose={on_close}>
            <header><h2>{*title}</h2>{Icon::Close.button("Close".to_owned(), on_close.reform(Event::from))}</header>
            {children.clone()}
        </dialog>
    }
}
