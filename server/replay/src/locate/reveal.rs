//! The harmless moves that may bring an element out: opening a section, scrolling, and turning a page.

use std::time::{Duration, Instant};

use mynah_browser::{
    Frame,
    injected_api::{Query, SeekOptions},
};
use mynah_model::{Locator, Step, Target};

use super::{guarded::click_at, query};
use crate::{
    runner::{Runner, pause},
    stop::{Result, unless_replaced},
};

/// How long a pager that sends no request gets to change its list.
const TURN_TIMEOUT: Duration = Duration::from_millis(1500);
/// The old rows often go a moment before the new ones come.
const REFILL_MS: u64 = 3000;
const OPENING_MS: u64 = 100;
const POLL_MS: u64 = 50;

#[derive(PartialEq)]
pub enum Move {
    /// Nothing is left to try.
    None,
    /// Another look may find it.
    Made,
    /// As `Made`, further down a list, which earns more time.
    WentFurther,
}

/// What one search has tried.
pub struct Revealer {
    /// It may be further down its list.
    may_scroll: bool,
    may_turn_pages: bool,
    pager: Option<Query>,
    /// What the list held when every move had been tried.
    exhausted: Option<String>,
    pages: usize,
}

impl Revealer {
    pub fn new(run: &Runner, step: &Step, target: &Target, may_scroll: bool) -> Self {
        let pager = step.reveal.pager.as_ref().map(|pager| query::of_target(pager, &run.values));
        // Another page is no place to look for a fixed control such as Save.
        let may_turn_pages =
            !target.scope.is_empty() || pager.is_some() || target.locators().any(Locator::has_variable);
        Self { may_scroll, may_turn_pages, pager, exhausted: None, pages: 0 }
    }

    pub fn is_exhausted(&self) -> bool {
        self.exhausted.is_some()
    }

    pub fn pages_turned(&self) -> usize {
        self.pages
    }

    /// Makes the next move, and sets the `next_look` up for it. Healing is tried once all that can be opened is open.
    pub async fn next_move(
        &mut self,
        run: &Runner,
        frame: &Frame,
        query: &Query,
        next_look: &mut SeekOptions,
        row_found: bool,
    ) -> Result<Move> {
        if let Some(content) = &self.exhausted {
            let has_changed = unless_replaced(frame.list_content(query).await)?.is_some_and(|now| now != *content);
            if has_changed && self.pages == 0 {
                (self.exhausted, next_look.first) = (None, true);
            }
            next_look.heal = true;
            return Ok(Move::None);
        }
        if open_next(run, frame, query).await? {
            next_look.heal = false;
            return Ok(Move::Made);
        }
        if !std::mem::replace(&mut next_look.heal, true) {
            return Ok(Move::Made);
        }
        if self.may_scroll && !row_found {
            if unless_replaced(frame.scroll_on(query).await)? == Some(true) {
                return Ok(Move::WentFurther);
            } else if self.may_turn_pages && self.turn_page(run, frame, query).await? {
                (self.pages, next_look.first) = (self.pages + 1, true);
                return Ok(Move::WentFurther);
            }
        }
        self.exhausted = unless_replaced(frame.list_content(query).await)?;
        Ok(Move::None)
    }

    async fn turn_page(&self, run: &Runner, frame: &Frame, query: &Query) -> Result<bool> {
        let content = async || unless_replaced(frame.list_content(query).await);
        let before = content().await?;
        if !click_at(frame, unless_replaced(frame.next_page(query, self.pager.as_ref()).await)?.flatten()).await? {
            return Ok(false);
        }
        let clicked = Instant::now();
        while content().await? == before {
            if clicked.elapsed() > TURN_TIMEOUT && !run.tab().is_busy() {
                return Ok(false);
            }
            pause(frame, POLL_MS).await;
        }
        run.tabs.until_idle().await;
        unless_replaced(frame.until_list_fills(query, REFILL_MS).await)?;
        Ok(true)
    }
}

async fn open_next(run: &Runner, frame: &Frame, query: &Query) -> Result<bool> {
    let Some(opening) = unless_replaced(frame.next_opening(query).await)?.flatten() else { return Ok(false) };
    if opening.by == "click" && click_at(frame, opening.point).await? {
        run.note_heal(&opening.note);
    } else if let Some(point) = opening.point
        && let Some(point) = unless_replaced(frame.to_tab(point).await)?.flatten()
    {
        run.tab().hover(point).await?;
    }
    pause(frame, OPENING_MS).await;
    Ok(true)
}
