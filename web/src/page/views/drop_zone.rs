use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use wasm_bindgen::JsCast;
use web_sys::DataTransfer;
use yew::prelude::*;

use crate::page::file_selection::FileSelection;
use crate::page::message::Message;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub on_message: Callback<Message>,
}

/// Takes files and folders dropped anywhere in the window.
#[component]
pub fn DropZone(Props { on_message }: &Props) -> Html {
    let is_hovered = use_state_eq(|| false);
    let (on_message, hover) = (on_message.clone(), is_hovered.setter());
    use_effect_with((), move |()| {
        let (leave, land) = (hover.clone(), hover.clone());
        let listeners = [
            intercept("dragover", move |_| hover.set(true)),
            intercept("dragleave", move |_| leave.set(false)),
            intercept("drop", move |transfer| {
                land.set(false);
                on_message.emit(Message::Pick(FileSelection::dropped(&transfer), false));
            }),
        ];
        move || drop(listeners)
    });
    html! {
        if *is_hovered {
            <div class="drop-hint">{"Drop a folder, a zip, single files or a provider schema"}</div>
        }
    }
}

/// Handles a drag of files before the editor can paste them. A drag of text is left alone.
fn intercept(event_type: &'static str, handle: impl Fn(DataTransfer) + 'static) -> EventListener {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    EventListener::new_with_options(&gloo::utils::window(), event_type, options, move |event| {
        let transfer = event.dyn_ref().and_then(DragEvent::data_transfer);
        if let Some(transfer) = transfer.filter(|transfer| transfer.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            event.stop_propagation();
            handle(transfer);
        }
    })
}
