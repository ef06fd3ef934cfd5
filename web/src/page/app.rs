//! The root component, which passes messages to the controller and draws its state.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::window;
use yew::html::Scope;
use yew::prelude::*;

use super::changes::Change;
use super::controller::Controller;
use super::message::Message;
use super::{panes, views};

pub struct App {
    controller: RefCell<Controller>,
    /// Every view gets this same callback, so yew skips the views whose other properties have not changed.
    on_message: Callback<Message>,
    /// The number of messages in yew's queue.
    queued: Rc<Cell<usize>>,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    /// `None` only redraws the page.
    type Message = Option<Message>;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let queued = Rc::new(Cell::new(0));
        let on_message = Callback::from({
            let (link, queued) = (context.link().clone(), queued.clone());
            move |message| dispatch(&link, &queued, message)
        });
        let (on_link, on_resize) = (on_message.clone(), on_message.clone());
        let mut listeners =
            vec![EventListener::new(&window(), "hashchange", move |_| on_link.emit(Message::FollowLink))];
        if let Some(media) = panes::compact_screen() {
            listeners.push(EventListener::new(&media, "change", move |_| on_resize.emit(Message::Resized)));
        }
        Self { controller: Controller::start(on_message.clone()).into(), on_message, queued, _listeners: listeners }
    }

    fn update(&mut self, _: &Context<Self>, message: Option<Message>) -> bool {
        let Some(message) = message else { return true };
        self.queued.update(|count| count - 1);
        self.controller.get_mut().handle(message)
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let controller = self.controller.borrow();
        match controller.state() {
            Some(state) => views::view(state, controller.activity(), &self.on_message),
            None => html! { <p class="loading">{"Loading Twinform…"}</p> },
        }
    }
}

/// An edit skips yew's queue, so that the worker converts it while the editor and the page are still being drawn.
/// It never overtakes an earlier message.
fn dispatch(link: &Scope<App>, queued: &Cell<usize>, message: Message) {
    if matches!(message, Message::Change(Change::Edit(_)))
        && queued.get() == 0
        && let Some(app) = link.get_component()
        && let Ok(mut controller) = app.controller.try_borrow_mut()
    {
        controller.handle(message);
        return link.send_message(None);
    }
    queued.update(|count| count + 1);
    link.send_message(Some(message));
}
