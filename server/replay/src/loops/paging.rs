//! Turning a list's pages, and knowing whether its end is its end.

use mynah_browser::{
    Frame,
    injected_api::{Item, RowCount},
};
use mynah_model::{List, Rows, Step};

use crate::{
    locate::{CLICK_RETRY_MS, CLICK_TRIES, click_at},
    runner::{Runner, pause},
    stop::{Cause, Result, unless_replaced},
};

/// So many pages with one number of rows show that this is the list's page size.
const PAGES_FOR_SIZE: usize = 2;

pub struct Paging {
    /// With the pager that was found, which may show less of itself on later pages.
    list: List,
    /// The names of what the steps after the loop click. A wizard's Next is among them.
    avoid: Vec<String>,
    /// Whether a pager was found, and was proven to be one.
    found: Option<bool>,
    /// As on the first page.
    count: Option<RowCount>,
    page_size: usize,
    /// How many pages were left with that many rows. `None` once scrolling has brought more.
    full_pages: Option<usize>,
    /// How many more such rows are under other headings.
    elsewhere: usize,
    /// A page was turned after rows had gone from it and none had come.
    may_have_skipped: bool,
}

impl Paging {
    pub fn new(run: &Runner, step: &Step, list: &List) -> Self {
        let later = run
            .steps()
            .iter()
            .skip_while(|own| own.id != step.id)
            .filter(|later| later.depth <= step.depth && later.tab == step.tab);
        let avoid = later
            .filter_map(|later| Some(later.target.fingerprint.as_ref()?.name.clone()))
            .filter(|name| !name.is_empty())
            .collect();
        Self {
            list: list.clone(),
            avoid,
            found: None,
            count: None,
            page_size: 0,
            full_pages: Some(0),
            elsewhere: 0,
            may_have_skipped: false,
        }
    }

    /// Takes in the first page, which has this many rows.
    pub async fn survey(&mut self, frame: &Frame, outer: Option<&Item>, rows: usize) -> Result<()> {
        self.page_size = rows;
        if !self.list.one_page && outer.is_none() {
            self.count = unless_replaced(frame.count_of(&self.list, outer).await)?.flatten();
        }
        if let Some(Rows { holder, row }) = self.list.wider.clone() {
            let all =
                unless_replaced(frame.read_list(&List { holder, row, ..self.list.clone() }, outer).await)?.flatten();
            self.elsewhere = all.map_or(0, |all| all.entries.len().saturating_sub(rows));
        }
        Ok(())
    }

    /// Whether there is a next page.
    pub async fn find(&mut self, frame: &Frame, outer: Option<&Item>) -> Result<bool> {
        let Some(found) = unless_replaced(frame.find_pager(&self.list, outer, &self.avoid).await)?.flatten() else {
            return Ok(false);
        };
        // One that is only known by its words is not made surer by having been seen before.
        if found.is_proven && !found.pager.name.starts_with(|c: char| c.is_ascii_digit()) {
            self.list.pager.get_or_insert(found.pager);
        }
        self.found = Some(found.is_proven);
        Ok(true)
    }

    pub fn was_found(&self) -> bool {
        self.found.is_some()
    }

    /// Whether earlier pages have shown that scrolling brings no more to a page of this many rows.
    pub fn is_full(&self, rows: usize) -> bool {
        rows == self.page_size && self.full_pages.is_some_and(|pages| pages >= PAGES_FOR_SIZE)
    }

    pub fn note_growth(&mut self) {
        self.full_pages = None;
    }

    /// Leaves a page that has this many rows. False if the click did not land.
    pub async fn turn(&mut self, run: &Runner, frame: &Frame, outer: Option<&Item>, rows: usize) -> Result<bool> {
        self.full_pages = self.full_pages.map(|pages| pages + usize::from(rows == self.page_size));
        // A page that has not been painted yet gets no input.
        for _ in 0..CLICK_TRIES {
            let point = unless_replaced(frame.pager_point(&self.list, outer, &self.avoid).await)?.flatten();
            run.changes.turn_page(point.is_some() && self.found == Some(true));
            if click_at(frame, point).await? {
                return Ok(true);
            }
            pause(frame, CLICK_RETRY_MS).await;
        }
        Ok(false)
    }

    /// A page from which rows had gone was left with this many.
    pub fn note_shrunk(&mut self, rows: usize) {
        self.may_have_skipped |= rows < self.page_size;
    }

    /// `is_unfiltered` says that no step has narrowed the list, so that any count on the page is that of its rows.
    pub fn check_whole(&self, seen: usize, is_unfiltered: bool) -> Result<()> {
        let count = self.count.as_ref().filter(|count| count.is_range || is_unfiltered);
        Err(match count {
            Some(count) if count.least > seen => {
                Cause::MoreRows { seen, sign: format!("the page says “{}”", count.text) }
            }
            None if self.may_have_skipped => {
                Cause::MoreRows { seen, sign: "others may have moved up to a page that was done. Run it again".into() }
            }
            _ if self.elsewhere > 0 => Cause::OtherHeadings { rows: self.elsewhere },
            _ => return Ok(()),
        }
        .into())
    }
}
