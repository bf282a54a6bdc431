//! A button that counts its clicks.

use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

/// What the button says after so many clicks.
pub fn label(clicks: u32) -> String {
    match clicks {
        0 => "Click me".to_owned(),
        1 => "1 click".to_owned(),
        _ => format!("{clicks} clicks"),
    }
}

/// Adds a counting button to the page.
pub fn mount() -> Result<HtmlElement, JsValue> {
    let document = web_sys::window().and_then(|window| window.document()).ok_or("there is no page")?;
    let button: HtmlElement = document.create_element("button")?.unchecked_into();
    button.set_inner_text(&label(0));

    let (shown, mut clicks) = (button.clone(), 0);
    let count = Closure::<dyn FnMut()>::new(move || {
        clicks += 1;
        shown.set_inner_text(&label(clicks));
    });
    button.set_onclick(Some(count.into_js_value().unchecked_ref()));
    document.body().ok_or("the page has no body")?.append_child(&button)?;
    Ok(button)
}

#[cfg(test)]
mod tests {
    use super::label;
    use wasm_bindgen_test::wasm_bindgen_test;

    #[wasm_bindgen_test]
    fn invites_the_first_click() {
        assert_eq!(label(0), "Click me");
    }

    #[wasm_bindgen_test]
    fn counts_in_the_plural() {
        assert_eq!(label(1), "1 click");
        assert_eq!(label(2), "2 clicks");
    }
}
