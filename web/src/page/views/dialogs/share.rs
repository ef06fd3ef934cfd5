use yew::prelude::*;

use crate::page::message::{Dialog, Message};
use crate::work::{SharedFile, Sharing, listed};

pub fn view(sharing: &Sharing, on_message: &Callback<Message>) -> Html {
    let shared = std::rc::Rc::new(sharing.clone());
    let row = |(position, file): (usize, &SharedFile)| {
        let shared = shared.clone();
        let onchange = on_message.reform(move |_| {
            let mut sharing = Sharing::clone(&shared);
            sharing.files.get_mut(position).into_iter().for_each(|file| file.is_ticked ^= true);
            Message::ShowDialog(Some(Dialog::Share(sharing)))
        });
        let lines = Vec::from_iter(file.suspect_lines.iter().map(usize::to_string)).join(", ");
        html! {
            <li>
                <label><input type="checkbox" checked={file.is_ticked} {onchange} />{&file.name}</label>
                if !lines.is_empty() {
                    <p class="warning">{format!("There may be a secret at {}:{lines}.", file.name)}</p>
                }
            </li>
        }
    };
    let rows = Html::from_iter(sharing.files.iter().enumerate().map(row));
    html! {
        <>
            <p class="note">{"Anyone who has the link can read the ticked files. The list has only the files that this view reads."}</p>
            <ul class="shared-files">{rows}</ul>
            if !sharing.withheld.is_empty() {
                <p class="note">{format!("These files are private, so the link does not include them: {}.", listed(sharing.withheld.clone()))}</p>
            }
            <footer>
                <button
                    class="button primary"
                    disabled={sharing.files.iter().all(|file| !file.is_ticked)}
                    onclick={on_message.reform(move |_| Message::CopyLink(Sharing::clone(&shared)))}
                >
                    {"Copy link"}
                </button>
            </footer>
        </>
    }
}
