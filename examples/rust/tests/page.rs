use js_sys::Promise;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test]
fn counts_clicks() -> Result<(), JsValue> {
    let button = counter::mount()?;
    button.click();
    button.click();
    assert_eq!(button.inner_text(), "2 clicks");
    Ok(())
}

#[wasm_bindgen_test]
async fn grows_with_its_label() -> Result<(), JsValue> {
    let button = counter::mount()?;
    button.click();
    let before = button.offset_width();
    for _ in 0..100 {
        button.click();
    }
    next_frame().await?;
    assert!(button.offset_width() > before);
    Ok(())
}

fn next_frame() -> JsFuture {
    JsFuture::from(Promise::new(&mut |resolve, _| {
        web_sys::window().unwrap().request_animation_frame(&resolve).unwrap();
    }))
}
