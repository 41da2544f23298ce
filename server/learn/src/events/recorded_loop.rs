//! A list that a run is to go through, with the row on which the steps were shown.

use mynah_model::{ElementSnapshot, Filter, Listing};

#[derive(Clone, Debug)]
pub struct RecordedLoop {
    /// With the row that was shown.
    pub listing: Listing,
    pub document: String,
    /// It reads the rows, and has no steps.
    pub only_reads: bool,
    /// Their fields are named by their labels.
    pub filters: Vec<Filter>,
}

pub fn is_same_list(a: &Listing, b: &Listing) -> bool {
    (&a.list.holder, &a.list.row) == (&b.list.holder, &b.list.row)
}

impl RecordedLoop {
    /// A loop with steps, over the list that `element` is in.
    pub fn new(listing: Listing, element: &ElementSnapshot) -> Self {
        Self { listing, document: element.document.clone(), only_reads: false, filters: Vec::new() }
    }

    /// The row of this list that an element is in.
    pub fn row_around<'e>(&self, element: &'e ElementSnapshot) -> Option<&'e Listing> {
        element.rows.iter().filter_map(|row| row.listing.as_ref()).find(|listing| is_same_list(listing, &self.listing))
    }

    /// Whether an element is in the row that was shown. A row that was drawn again is known by its first value.
    pub fn holds(&self, element: &ElementSnapshot) -> bool {
        let row = self.listing.element;
        let is_inside = element.element == row || element.ancestors.contains(&row);
        let has_same_key = |row: &Listing| row.values.first() == self.listing.values.first();
        element.document == self.document && is_inside || self.row_around(element).is_some_and(has_same_key)
    }

    pub fn is_other_row(&self, element: &ElementSnapshot) -> bool {
        self.row_around(element).is_some() && !self.holds(element)
    }
}
