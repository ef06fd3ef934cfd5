use std::rc::Rc;

use yew::prelude::*;

use super::icon::Icon;
use crate::page::notices::{Notice, Notices};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub notices: Notices,
    pub on_resolve: Callback<Rc<Notice>>,
    pub on_dismiss: Callback<Rc<Notice>>,
}

#[component]
pub fn NoticeList(Props { notices, on_resolve, on_dismiss }: &Props) -> Html {
    let row = |notice: &Rc<Notice>| {
        let send = |callback: &Callback<Rc<Notice>>| {
            let notice = notice.clone();
            callback.reform(move |_| notice.clone())
        };
        html! {
            <div class={classes!("notice", notice.is_failure().then_some("failure"))}>
                <p>{notice.text()}</p>
                if let Notice::Shared { uncopied: Some(address), .. } = &**notice {
                    <input readonly=true aria-label="Link" value={address.clone()} />
                }
                if let Some(offer) = notice.offer() {
                    <button class="button" onclick={send(on_resolve)}>{offer}</button>
                }
                {Icon::Close.button("Dismiss".to_owned(), send(on_dismiss))}
            </div>
        }
    };
    html! { <div class="notices" role="log" aria-label="Notices">{for notices.iter().map(row)}</div> }
}
