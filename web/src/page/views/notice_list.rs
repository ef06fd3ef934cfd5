use std::rc::Rc;

use yew::prelude::*;

use super::icon::Icon;
use crate::page::message::Message;
use crate::page::notices::{Notice, NoticeAction, Notices};

pub fn view(notices: &Notices, on_message: &Callback<Message>) -> Html {
    let row = |notice: &Rc<Notice>| {
        let topic = notice.topic.clone();
        let button = |(label, action): &(&'static str, NoticeAction)| {
            let (topic, action) = (topic.clone(), action.clone());
            let onclick = on_message.reform(move |_| Message::NoticeAction(topic.clone(), action.clone()));
            html! { <button class="button" {onclick}>{*label}</button> }
        };
        let buttons = Html::from_iter(notice.buttons.iter().map(button));
        html! {
            <div class={classes!("notice", notice.is_failure.then_some("failure"))}>
                <p>{&notice.text}</p>
                if let Some(address) = &notice.link {
                    <input readonly=true aria-label="Link" value={address.clone()} />
                }
                {buttons}
                {Icon::Close.button("Dismiss".to_owned(), on_message.reform(move |_| Message::Dismiss(topic.clone())))}
            </div>
        }
    };
    html! { <div class="notices" role="log" aria-label="Notices">{for notices.iter().map(row)}</div> }
}
