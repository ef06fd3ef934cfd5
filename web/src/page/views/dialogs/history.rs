use std::rc::Rc;

use yew::prelude::*;

use crate::page::changes::Change;
use crate::page::message::Message;
use crate::work::{Direction, Step, Workspace};

pub fn view(workspace: &Workspace, on_message: &Callback<Message>) -> Html {
    let rows = |direction: Direction, verb: &'static str| {
        let row = |step: &Rc<Step>| {
            let id = step.id;
            let onclick = on_message.reform(move |_| Message::Change(Change::Revert(id, direction)));
            html! {
                <li class={classes!((direction == Direction::Redo).then_some("gone"))}>
                    <p>{&step.label}</p>
                    <button class="button" aria-label={format!("{verb}: {}", step.label)} {onclick}>{verb}</button>
                </li>
            }
        };
        Html::from_iter(workspace.steps(direction).map(row))
    };
    html! {
        <>
            <p class="note">{"You can undo each deletion, drop, move and large replacement in this workspace. The newest is listed first."}</p>
            <ul data-empty="There are no changes yet.">{rows(Direction::Undo, "Undo")}{rows(Direction::Redo, "Redo")}</ul>
        </>
    }
}
