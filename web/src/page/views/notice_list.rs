use std::rc::Rc;

use yew::prelude::*;

use super::icon::Icon;
use crate::page::notices::{Notice, Notices, Offer, Topic};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub notices: Notices,
    pub on_accept: Callback<(Topic, Offer)>,
    pub on_dismiss: Callback<Topic>,
}

#[component]
pub fn NoticeList(Props { notices, on_accept, on_dismiss }: &Props) -> Html {
    let row = |notice: &Rc<Notice>| {
        let topic = notice.topic.clone();
        let button = |(label, offer): &(&'static str, Offer)| {
            let accepted = (topic.clone(), offer.clone());
            html! { <button class="button" onclick={on_accept.reform(move |_| accepted.clone())}>{*label}</button> }
        };
        let buttons = Html::from_iter(notice.offers.iter().map(button));
        html! {
            <div class={classes!("notice", notice.is_failure.then_some("failure"))}>
                <p>{&notice.text}</p>
                if let Some(address) = &notice.link {
                    <input readonly=true aria-label="Link" value={address.clone()} />
                }
                {buttons}
                {Icon::Close.button("Dismiss".to_owned(), on_dismiss.reform(move |_| topic.clone()))}
            </div>
        }
    };
    html! { <div class="notices" role="log" aria-label="Notices">{for notices.iter().map(row)}</div> }
}
