//! The page around the canvas: its address and title, the clipboard, and the files that the user hands over.

use std::time::Duration;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::base::error::{Error, ErrorKind, Result};

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    pub(crate) fn canvas() -> HtmlCanvasElement;
    /// Without the fragment.
    pub(crate) fn address() -> String;
    /// Without the `#`, and still percent-encoded.
    pub(crate) fn fragment() -> String;
    #[wasm_bindgen(js_name = setTitle)]
    pub(crate) fn set_title(title: &str);
    #[wasm_bindgen(js_name = isMac)]
    pub(crate) fn is_mac() -> bool;
    /// The device's memory in GiB, roughly, if the browser tells.
    #[wasm_bindgen(js_name = deviceMemory)]
    pub(in crate::platform) fn device_memory() -> Option<f64>;
    /// Takes the loading bar away.
    #[wasm_bindgen(js_name = showCanvas)]
    pub(crate) fn show_canvas();
    /// Puts the text in the canvas's place, for good.
    #[wasm_bindgen(js_name = showFailure)]
    pub(crate) fn show_failure(text: &str);
    #[wasm_bindgen(js_name = readCanvas)]
    pub(super) fn read_canvas() -> Vec<u8>;

    #[wasm_bindgen(js_name = sleep)]
    async fn sleep_for(milliseconds: f64);
    #[wasm_bindgen(js_name = nextHiding)]
    async fn hiding();
    #[wasm_bindgen(catch, js_name = readClipboard)]
    async fn clipboard_text() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = writeClipboard)]
    async fn set_clipboard_text(text: &str) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    #[wasm_bindgen(js_name = download)]
    pub(in crate::platform) fn download(name: &str, bytes: Vec<u8>);
    #[wasm_bindgen(catch, js_name = fetchBytes)]
    async fn fetch_bytes(address: &str, most_bytes: f64) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = pickFiles)]
    async fn picked_files(most_bytes: f64) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = nextDrop)]
    async fn dropped_files(most_bytes: f64) -> Result<JsValue, JsValue>;

    /// A file that the user has handed over.
    pub(crate) type GivenFile;
    #[wasm_bindgen(method, getter, structural)]
    pub(crate) fn name(this: &GivenFile) -> String;
    #[wasm_bindgen(method, getter, structural)]
    pub(crate) fn bytes(this: &GivenFile) -> Vec<u8>;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = warn)]
    pub(crate) fn write_error_line(line: &str);
}

/// A page holds a whole file in memory, twice over while it comes in.
const MOST_FILE_BYTES: f64 = (128 << 20) as f64;

pub(crate) async fn sleep(time: Duration) {
    sleep_for(time.as_secs_f64() * 1000.0).await;
}

/// Ends when the page is next hidden or left, which may be the last that it hears.
pub(crate) async fn next_hiding() {
    hiding().await;
}

pub(crate) async fn read_clipboard() -> Result<String> {
    Ok(clipboard_text().await.map_err(failure)?.as_string().unwrap_or_default())
}

pub(crate) async fn write_clipboard(text: &str) -> Result<()> {
    set_clipboard_text(text).await.map(drop).map_err(failure)
}

/// Over HTTP or HTTPS, with no credentials.
pub(crate) async fn fetch(address: &str) -> Result<Vec<u8>> {
    let bytes = fetch_bytes(address, MOST_FILE_BYTES).await.map_err(failure)?;
    Ok(bytes.unchecked_into::<Uint8Array>().to_vec())
}

/// Shows the browser's file dialog. There are no files if the user cancels it.
pub(crate) async fn pick_files() -> Result<Vec<GivenFile>> {
    picked_files(MOST_FILE_BYTES).await.map(files_in).map_err(failure)
}

pub(crate) async fn next_drop() -> Result<Vec<GivenFile>> {
    dropped_files(MOST_FILE_BYTES).await.map(files_in).map_err(failure)
}

fn files_in(array: JsValue) -> Vec<GivenFile> {
    array.unchecked_into::<js_sys::Array>().iter().map(JsValue::unchecked_into).collect()
}

/// What a script has thrown.
pub(in crate::platform) fn failure(thrown: JsValue) -> Error {
    let message = js_sys::Reflect::get(&thrown, &"message".into()).ok().and_then(|message| message.as_string());
    Error::new(ErrorKind::Io, message.as_deref().unwrap_or("the browser refused"))
}
