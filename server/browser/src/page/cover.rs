//! Painting over the secrets in a picture of a tab. The page itself is left as it is.

use std::time::Duration;

use futures::future::join_all;
use mynah_model::is_distinctive;
use mynah_pictures::{Area, paint};

use crate::{Error, Frame, Picture, Result, Tab, browser::JPEG_QUALITY};

impl Tab {
    /// The picture that `taking` gives, with each filled field for a secret covered, and each text that has one of `secrets`.
    /// There is none if the page does not say where those are.
    pub async fn covered(
        &self,
        secrets: &[String],
        timeout: Duration,
        taking: impl Future<Output = Option<Picture>>,
    ) -> Option<Picture> {
        let look = async || tokio::time::timeout(timeout, self.secret_areas(secrets)).await.ok()?.ok();
        // The page may move while its picture is taken.
        let (before, picture, after) = (look().await, taking.await?, look().await);
        if before.as_ref().and(after.as_ref()).is_none() && !secrets.is_empty() {
            return None;
        }
        let areas: Vec<_> = before.into_iter().chain(after).flatten().collect();
        match areas.is_empty() {
            true => Some(picture),
            false => {
                tokio::task::spawn_blocking(move || paint(&picture, &areas, JPEG_QUALITY as u8).map(Picture::from))
                    .await
                    .ok()?
            }
        }
    }

    async fn secret_areas(&self, secrets: &[String]) -> Result<Vec<Area>> {
        let all: Vec<_> = secrets.iter().map(String::as_str).filter(|secret| !secret.is_empty()).collect();
        let distinctive: Vec<_> = all.iter().copied().filter(|secret| is_distinctive(secret)).collect();
        let own = self.main_frame().secret_boxes(&all, &distinctive).await?;
        let mut boxes = own.boxes;
        for found in join_all(self.child_frames().into_iter().map(|frame| boxes_in(frame, &all, &distinctive))).await {
            match found {
                // A frame with no document shows nothing.
                Err(Error::Navigated) => {}
                found => boxes.extend(found?),
            }
        }
        Ok(boxes.into_iter().map(|sides| sides.map(|side| side / own.width)).collect())
    }
}

/// In the tab's coordinates.
async fn boxes_in(mut frame: Frame, all: &[&str], distinctive: &[&str]) -> Result<Vec<[f64; 4]>> {
    let mut boxes = frame.secret_boxes(all, distinctive).await?.boxes;
    while let Some(parent) = frame.parent().filter(|_| !boxes.is_empty()) {
        let place = parent.frame_box(parent.owner_of(&frame).await?).await?;
        for [left, top, right, bottom] in &mut boxes {
            [left, right].into_iter().for_each(|x| *x = place.x + place.scale * *x);
            [top, bottom].into_iter().for_each(|y| *y = place.y + place.scale * *y);
        }
        frame = parent;
    }
    Ok(boxes)
}
