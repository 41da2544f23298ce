//! Draws the newest picture, and skips those that arrive while one is being decoded.

use js_sys::{Array, Uint8Array};
use leptos::{html::Canvas, prelude::*, task::spawn_local};
use mynah_model::{VIEWPORT_HEIGHT, VIEWPORT_WIDTH};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ImageBitmap, ImageBitmapRenderingContext};

#[derive(Clone, Copy)]
pub struct Picture {
    canvas: NodeRef<Canvas>,
    waiting: StoredValue<Option<Vec<u8>>>,
    is_drawing: StoredValue<bool>,
    drawn: RwSignal<u32>,
}

impl Picture {
    pub fn new() -> Self {
        Self {
            canvas: NodeRef::new(),
            waiting: StoredValue::new(None),
            is_drawing: StoredValue::new(false),
            drawn: RwSignal::new(0),
        }
    }

    pub fn show(self, jpeg: Vec<u8>) {
        self.waiting.set_value(Some(jpeg));
        if std::mem::replace(&mut *self.is_drawing.write_value(), true) {
            return;
        }
        spawn_local(async move {
            while let Some(jpeg) = self.waiting.try_update_value(Option::take).flatten() {
                if self.draw(&jpeg).await.is_ok() {
                    self.drawn.try_update(|count| *count += 1);
                }
            }
            self.is_drawing.try_set_value(false);
        });
    }

    async fn draw(self, jpeg: &[u8]) -> Result<(), JsValue> {
        let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(jpeg)))?;
        let bitmap: ImageBitmap = JsFuture::from(window().create_image_bitmap_with_blob(&blob)?).await?.dyn_into()?;
        let canvas = self.canvas.try_get_untracked().flatten().ok_or(JsValue::NULL)?;
        if (canvas.width(), canvas.height()) != (bitmap.width(), bitmap.height()) {
            canvas.set_width(bitmap.width());
            canvas.set_height(bitmap.height());
        }
        let context: ImageBitmapRenderingContext =
            canvas.get_context("bitmaprenderer")?.ok_or(JsValue::NULL)?.dyn_into()?;
        context.transfer_from_image_bitmap(&bitmap);
        Ok(())
    }

    pub fn view(self) -> impl IntoView {
        view! {
            <canvas node_ref=self.canvas width=VIEWPORT_WIDTH height=VIEWPORT_HEIGHT role="img" aria-label="The site, live" data-frames=self.drawn />
            {move || (self.drawn.get() == 0).then(|| view! { <p class="waiting" role="status">"Waiting for the page…"</p> })}
        }
    }
}
