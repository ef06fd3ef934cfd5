//! Hands a file to the browser's downloads.

use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use js_sys::Promise;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlElement, HtmlImageElement};

use crate::protocol::Format;

/// How long the file's URL stays valid. The browser does not report when it has finished reading the file.
const KEPT_MILLISECONDS: u32 = 60_000;

/// The largest canvas that every browser supports.
const LONGEST_SIDE: f64 = 16_000.0;
const MOST_PIXELS: f64 = 64e6;

pub fn save_bytes(name: &str, bytes: &[u8], media_type: &str) -> Result<(), JsValue> {
    save(name, Blob::new_with_options(bytes, Some(media_type)))
}

pub async fn save_picture(format: Format, text: &str) -> Result<(), JsValue> {
    let typed = |media_type: &str| Blob::new_with_options(text, Some(media_type));
    match format {
        Format::Svg => save("graph.svg", typed("image/svg+xml")),
        Format::Png => save("graph.png", paint(typed("image/svg+xml")).await?),
        Format::Mermaid => save("graph.mmd", typed("text/vnd.mermaid")),
        Format::Dot => save("graph.dot", typed("text/vnd.graphviz")),
        Format::Json => save("graph.json", typed("application/json")),
    }
}

/// Converts an SVG to a PNG, at twice its size if that fits.
async fn paint(svg: Blob) -> Result<Blob, JsValue> {
    let (image, url) = (HtmlImageElement::new()?, ObjectUrl::from(svg));
    image.set_src(&url);
    JsFuture::from(image.decode()).await?;
    let (width, height) = (f64::from(image.natural_width()), f64::from(image.natural_height()));
    let scale = (LONGEST_SIDE / width.max(height)).min((MOST_PIXELS / (width * height)).sqrt()).min(2.0);
    let canvas: HtmlCanvasElement = gloo::utils::document().create_element("canvas")?.dyn_into()?;
    canvas.set_width((width * scale) as u32);
    canvas.set_height((height * scale) as u32);
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.dyn_into()?;
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width * scale, height * scale)?;
    let encoded = Promise::new(&mut |done, failed| {
        if let Err(error) = canvas.to_blob(&done) {
            drop(failed.call1(&JsValue::NULL, &error));
        }
    });
    Ok(JsFuture::from(encoded).await?.dyn_into::<web_sys::Blob>()?.into())
}

fn save(name: &str, content: Blob) -> Result<(), JsValue> {
    let url = ObjectUrl::from(content);
    let link: HtmlElement = gloo::utils::document().create_element("a")?.dyn_into()?;
    link.set_attribute("href", &url)?;
    link.set_attribute("download", name)?;
    link.click();
    Timeout::new(KEPT_MILLISECONDS, move || drop(url)).forget();
    Ok(())
}
