//! Starts the service worker in `assets/offline/`, and reports when it has a new release.

use gloo::events::EventListener;
use gloo::utils::window;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{ServiceWorkerContainer, ServiceWorkerRegistration, ServiceWorkerState};
use yew::Callback;

const SCRIPT: &str = "./service-worker.js";

/// The page works without a service worker, so a failure is not reported.
pub fn watch(on_ready: Callback<()>) {
    spawn_local(async move {
        let Some(registration) = register().await else { return };
        if registration.waiting().is_some() && registration.active().is_some() {
            on_ready.emit(());
        }
        let own = registration.clone();
        let follow = move || {
            let Some(successor) = own.installing().filter(|_| own.active().is_some()) else { return };
            let (on_ready, watched) = (on_ready.clone(), successor.clone());
            let tell = move |_: &_| {
                if watched.state() == ServiceWorkerState::Installed {
                    on_ready.emit(());
                }
            };
            EventListener::new(&successor, "statechange", tell).forget();
        };
        follow();
        EventListener::new(&registration, "updatefound", move |_| follow()).forget();
    });
}

/// Lets the new release take over, and reloads into it.
pub fn adopt() {
    spawn_local(async {
        let reload = || drop(window().location().reload());
        match register().await.and_then(|registration| registration.waiting()) {
            Some(successor) => {
                EventListener::once(&successor, "statechange", move |_| reload()).forget();
                drop(successor.post_message(&JsValue::NULL));
            }
            None => reload(),
        }
    });
}

async fn register() -> Option<ServiceWorkerRegistration> {
    // Only a secure origin has service workers.
    let workers: ServiceWorkerContainer =
        Some(window().navigator().service_worker()).filter(|workers| !workers.is_undefined())?;
    let answer = js_sys::Promise::resolve(&JsValue::from(workers.register(SCRIPT)));
    JsFuture::from(answer).await.ok()?.dyn_into().ok()
}
