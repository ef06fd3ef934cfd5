//! What every part of the graph's view is given, and the callbacks that change the query.

use std::rc::Rc;

use twinform_core::api::picture::Item;
use yew::prelude::*;

use crate::page::message::Message;
use crate::protocol::{GraphQuery, GraphReport};

#[derive(Properties, PartialEq, Clone)]
pub struct Props {
    pub report: Rc<GraphReport>,
    pub query: GraphQuery,
    pub on_message: Callback<Message>,
}

impl Props {
    pub fn query_setter<T: 'static>(&self, change: impl Fn(&mut GraphQuery, T) + 'static) -> Callback<T> {
        let query = self.query.clone();
        self.on_message.reform(move |value| {
            let mut query = query.clone();
            change(&mut query, value);
            Message::SetGraphQuery(query.into())
        })
    }

    /// Shows only this node and the nodes related to it, or everything again.
    pub fn focus_setter(&self) -> Callback<Option<String>> {
        self.query_setter(|query, address: Option<String>| {
            query.view.focus = address.filter(|address| query.view.focus.as_ref() != Some(address))
        })
    }

    /// Folds an open module, and opens a folded one.
    pub fn fold(&self, item: &Item) {
        let mut query = self.query.clone();
        query.view.set_folded(&item.address, item.is_folded == Some(false));
        self.on_message.emit(Message::SetGraphQuery(query.into()));
    }
}

/// An address that selects its node.
pub fn link(address: &str, on_select: &Callback<Option<String>>) -> Html {
    let chosen = address.to_owned();
    html! { <button class="address" onclick={on_select.reform(move |_| Some(chosen.clone()))}>{address}</button> }
}
