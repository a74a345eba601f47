//! Saving the recipe in a browser.

use bevy_caves::Recipe;
use bevy_egui::egui;
use web_sys::{
    Blob, HtmlAnchorElement, Url,
    js_sys::Array,
    wasm_bindgen::{JsCast, JsValue},
};

use crate::recipe_file::{DEFAULT_NAME, text_of};

#[derive(Default)]
pub(crate) struct Download {
    /// Why the last one failed.
    error: Option<String>,
}

impl Download {
    pub fn show(&mut self, ui: &mut egui::Ui, recipe: &Recipe, seed: u64) {
        if ui.button(format!("Download {DEFAULT_NAME}")).clicked() {
            let text = text_of(recipe, seed).map_err(|error| error.to_string());
            self.error = text.and_then(|text| offer(&text).map_err(|error| format!("{error:?}"))).err();
        }
        if let Some(error) = &self.error {
            ui.label(format!("Cannot download it: {error}"));
        }
    }
}

/// A page downloads a file by clicking a link to it.
fn offer(text: &str) -> Result<(), JsValue> {
    let document = web_sys::window().and_then(|window| window.document()).ok_or("there is no page")?;
    let link: HtmlAnchorElement = document.create_element("a")?.dyn_into()?;
    let address = Url::create_object_url_with_blob(&Blob::new_with_str_sequence(&Array::of1(&text.into()))?)?;
    link.set_href(&address);
    link.set_download(DEFAULT_NAME);
    link.click();
    Url::revoke_object_url(&address)
}
