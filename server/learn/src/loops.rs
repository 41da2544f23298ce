//! Loops: where they begin and end among the deeds, and which of the deeds are about the row in hand.

use mynah_model::{Aim, Family, Filter, FrameRef, List, Listing, Locator, Probe, Remark, template};

use crate::{
    aims::{Aimer, Reading},
    clauses::{Clause, Cue},
    deeds::{Deed, Kind},
    effects::Effects,
    narration::Narration,
    patterns,
    variables::Source,
};

#[derive(Clone, Debug)]
pub struct Loop {
    /// With the row that was shown.
    pub listing: Listing,
    pub document: String,
    /// It reads the rows, and has no steps.
    pub only_reads: bool,
    /// Their fields are named by their labels.
    pub filters: Vec<Filter>,
}

fn is_same_list(a: &Listing, b: &Listing) -> bool {
    (&a.list.holder, &a.list.row) == (&b.list.holder, &b.list.row)
}

impl Loop {
    /// The row of this list that an element is in.
    fn row_around<'p>(&self, probe: &'p Probe) -> Option<&'p Listing> {
        probe.rows.iter().filter_map(|row| row.listing.as_ref()).find(|listing| is_same_list(listing, &self.listing))
    }

    fn holds(&self, probe: &Probe) -> bool {
        let element = self.listing.element;
        probe.document == self.document && (probe.element == element || probe.ancestors.contains(&element))
            || self.row_around(probe).is_some_and(|row| row.values.first() == self.listing.values.first())
    }

    fn is_other_row(&self, probe: &Probe) -> bool {
        self.row_around(probe).is_some() && !self.holds(probe)
    }
}

fn listing_of(deed: &Deed) -> Option<(&Probe, &Listing)> {
    let probe = deed.target.as_ref().filter(|_| !deed.is_incidental)?;
    Some((probe, probe.rows.iter().find_map(|row| row.listing.as_ref())?))
}

fn mark(near: &Deed, kind: Kind) -> Deed {
    Deed { target: None, kind, effects: Effects::default(), pager: None, opener: None, ..near.clone() }
}

fn begin_loop_at(deeds: &mut Vec<Deed>, index: usize) {
    if let Some((probe, listing)) = listing_of(&deeds[index]) {
        let each =
            Loop { listing: listing.clone(), document: probe.document.clone(), only_reads: false, filters: Vec::new() };
        deeds.insert(index, mark(&deeds[index], Kind::Each(Box::new(each))));
    }
}

/// Begins a loop for each "do this for each one", at the row that was being worked on. Gives the clauses that fit none.
pub fn begin_spoken<'c>(deeds: &mut Vec<Deed>, clauses: impl Iterator<Item = &'c Clause>) -> Vec<&'c Clause> {
    let mut unplaced = Vec::new();
    let pressed = deeds.iter().filter(|deed| matches!(&deed.kind, Kind::Each(each) if !each.only_reads)).count();
    for clause in clauses.filter(|clause| clause.cue == Cue::Each).skip(pressed) {
        let is_free = |index: &usize| {
            let Some((_, own)) = listing_of(&deeds[*index]) else { return false };
            let is_known = |earlier: &Deed| match &earlier.kind {
                Kind::Each(each) => is_same_list(&each.listing, own),
                _ => listing_of(earlier).is_some_and(|(_, other)| is_same_list(other, own)),
            };
            // The fields of a form repeat too, but they are no list of things.
            deeds[*index].family() != Family::Text && !deeds[..*index].iter().any(is_known)
        };
        let distance =
            |index: &usize| clause.time.as_ref().map_or(*index as u64, |time| deeds[*index].began.abs_diff(time.start));
        match (0..deeds.len()).filter(is_free).min_by_key(distance) {
            Some(index) => begin_loop_at(deeds, index),
            None => unplaced.push(clause),
        }
    }
    unplaced
}

/// "The first one" is whichever row comes first next time: a loop that ends after one item.
pub fn begin_for_first(deeds: &mut Vec<Deed>, narration: &Narration) {
    let is_meant = |deed: &Deed| {
        deed.clicked().and(listing_of(deed)).is_some_and(|(probe, listing)| {
            let is_named = probe
                .rows
                .iter()
                .take(1)
                .flat_map(|row| &row.cells)
                .any(|cell| !cell.control && narration.names(&cell.text));
            let is_record = listing.values.len() > 1
                && (probe.fingerprint.twins.is_some() || probe.rows.iter().any(|row| row.varied));
            listing.is_first && is_record && !is_named && !probe.floating
        })
    };
    let is_free = narration.means_first() && deeds.iter().all(|deed| !matches!(deed.kind, Kind::Each(_)));
    let meant: Vec<_> = (0..deeds.len()).filter(|index| is_free && is_meant(&deeds[*index])).collect();
    let Some(&index) = meant.first() else { return };
    let list_at = |index: usize| listing_of(&deeds[index]).map(|(_, listing)| listing);
    let own = list_at(index);
    // A second row of the list would be taken for the loop's next item.
    let is_other_row = |later: usize| own.zip(list_at(later)).is_some_and(|(a, b)| is_same_list(a, b) && !b.is_first);
    let is_one_list = meant.iter().all(|other| own.zip(list_at(*other)).is_some_and(|(a, b)| is_same_list(a, b)));
    if is_one_list && !(index..deeds.len()).any(is_other_row) {
        begin_loop_at(deeds, index);
        if let Kind::Each(each) = &mut deeds[index].kind {
            each.listing.list.first = Some(1);
        }
    }
}

/// Makes a loop of steps that were done for one row and then for another. False if there are none.
pub fn begin_repeated(deeds: &mut Vec<Deed>) -> bool {
    let is_alike = |a: &Deed, b: &Deed| {
        let look = |deed: &Deed| {
            let probe = deed.target.as_ref()?;
            let row = probe.rows.iter().find(|row| row.listing.is_some());
            Some((probe.fingerprint.role.clone(), row.map_or(&probe.fingerprint.name, |row| &row.css).clone()))
        };
        std::mem::discriminant(&a.kind) == std::mem::discriminant(&b.kind) && look(a) == look(b)
    };
    let repetition = |first: usize| {
        let (_, own) =
            listing_of(&deeds[first]).filter(|(_, own)| own.count > 2 && deeds[first].family() != Family::Text)?;
        let is_next_row = |deed: &Deed| {
            listing_of(deed)
                .is_some_and(|(_, other)| is_same_list(own, other) && own.values.first() != other.values.first())
        };
        let length = 1 + deeds[first + 1..].iter().position(is_next_row)?;
        let again = |from: usize| {
            deeds[first..first + length].iter().zip(&deeds[from..]).take_while(|(a, b)| is_alike(a, b)).count()
        };
        let mut end = first + length;
        // The way back to the list may be missing after the last.
        let whole = length - usize::from(matches!(deeds[end - 1].kind, Kind::Travel(_) | Kind::CloseTab));
        while end < deeds.len() && again(end) >= whole {
            end += again(end);
        }
        (end > first + length).then_some((first, end))
    };
    let Some((first, end)) = (0..deeds.len()).find_map(repetition) else { return false };
    deeds.insert(end, mark(&deeds[end - 1], Kind::Remark(Remark::EndLoop)));
    begin_loop_at(deeds, first);
    true
}

/// Gives each deed its depth. Remarks about loops go, and so does what was done again for a second row.
pub fn nest(deeds: Vec<Deed>) -> Vec<Deed> {
    let mut kept: Vec<Deed> = Vec::new();
    // The index of each open loop's deed, and whether one of its rows has been worked on.
    let mut open: Vec<(usize, bool)> = Vec::new();
    // The deeds are passed over until the loop at this depth ends.
    let mut repeating = None;
    for mut deed in deeds {
        let latest = kept
            .iter_mut()
            .rev()
            .find_map(|deed| if let Kind::Each(each) = &mut deed.kind { Some(each) } else { None });
        match &deed.kind {
            Kind::Remark(Remark::EndLoop) => {
                open.truncate(repeating.take().unwrap_or(open.len().saturating_sub(1)));
                continue;
            }
            Kind::Remark(Remark::Filters { filters }) => {
                latest.into_iter().for_each(|each| each.filters.clone_from(filters));
                continue;
            }
            _ if repeating.is_some() => continue,
            _ => {}
        }
        for (depth, (index, has_begun)) in open.iter_mut().enumerate() {
            let (Kind::Each(each), Some(probe)) = (&mut kept[*index].kind, &deed.target) else { continue };
            match each.row_around(probe) {
                Some(_) if *has_begun && each.is_other_row(probe) => repeating = repeating.or(Some(depth)),
                // One row was pointed at, and another is the one that is shown.
                Some(row) if each.is_other_row(probe) && row.list.fields.len() == each.listing.list.fields.len() => {
                    let value_of = |field| {
                        row.list
                            .fields
                            .iter()
                            .position(|own: &mynah_model::Field| same_place(own, field))
                            .map(|place| row.values[place].clone())
                    };
                    each.listing.values =
                        each.listing.list.fields.iter().map(|field| value_of(field).unwrap_or_default()).collect();
                    (each.listing.element, each.document) = (row.element, probe.document.clone());
                }
                _ => {}
            }
            *has_begun |= each.holds(probe);
        }
        if repeating.is_none() {
            deed.depth = open.len();
            open.extend(matches!(&deed.kind, Kind::Each(each) if !each.only_reads).then_some((kept.len(), false)));
            kept.push(deed);
        }
    }
    kept
}

fn same_place(a: &mynah_model::Field, b: &mynah_model::Field) -> bool {
    (&a.css, &a.column, &a.attribute) == (&b.css, &b.column, &b.attribute)
}

impl Aimer<'_> {
    /// The list of a loop that begins here, and the aim that says where it is. Its fields become variables.
    pub fn enter(&mut self, each: &Loop, frame: &Option<FrameRef>) -> (List, Aim) {
        let Listing { list, values, preview, within, has_pager, .. } = &each.listing;
        let mut list =
            List { one_page: !self.loops.is_empty() && !has_pager, filters: each.filters.clone(), ..list.clone() };
        for (index, (field, value)) in list.fields.iter_mut().zip(values).enumerate() {
            // What every row says would be taken for the reason behind any text that is like it.
            let varies = preview.len() < 2 || preview.iter().any(|row| row.get(index) != Some(value));
            let name = self.variables.add(
                &field.name,
                if varies && !each.only_reads { value } else { "" },
                Source::Captured,
                None,
            );
            list.filters
                .iter_mut()
                .zip(&each.filters)
                .filter(|(_, own)| own.field == field.name)
                .for_each(|(filter, _)| filter.field.clone_from(&name));
            field.name = name;
        }
        list.filters.iter_mut().for_each(|filter| filter.value = template::escape(&filter.value));
        let around = |(depth, (outer, _)): (usize, &(Loop, _))| {
            within
                .iter()
                .find(|(element, _)| outer.document == each.document && *element == outer.listing.element)
                .map(|(_, css)| (depth, css))
        };
        let outer = self.loops.iter().enumerate().rev().find_map(around);
        outer.inspect(|(_, css)| list.holder.clone_from(css));
        self.loops.push((each.clone(), list.fields.iter().map(|field| field.name.clone()).collect()));
        (list, Aim { frame: frame.clone(), item: outer.map(|(depth, _)| depth), ..Aim::default() })
    }

    /// Ends the loops that are deeper than `depth`, and their variables with them.
    pub fn leave_to(&mut self, depth: usize) {
        for (_, names) in self.loops.split_off(depth.min(self.loops.len())) {
            self.variables.forget(&names);
        }
    }

    /// The aim for an element in the row that a loop is at.
    pub fn in_item(&self, probe: &Probe, frame: &Option<FrameRef>, reading: Reading) -> Option<Aim> {
        let (depth, (each, names)) = self.loops.iter().enumerate().rfind(|(_, (each, _))| each.holds(probe))?;
        let row = probe
            .rows
            .iter()
            .find(|row| row.listing.as_ref().is_some_and(|listing| is_same_list(listing, &each.listing)));
        let values = self.variables.iter().filter(|known| names.contains(&known.name));
        let values: Vec<_> = values.map(|known| (known.value.clone(), known.placeholder())).collect();
        let worded = probe.locators.iter().filter(|locator| locator.template().is_some());
        let mut locators: Vec<_> =
            worded.map(|locator| locator.map_template(|text| patterns::with_values(text, &values))).collect();
        let mut print = probe.fingerprint.clone();
        print.content = reading == Reading::Content
            || row.is_some_and(|row| row.varied) && !locators.iter().any(Locator::has_variable);
        if print.content {
            locators = (!probe.column.is_empty())
                .then(|| Locator::Column { value: template::escape(&probe.column) })
                .into_iter()
                .collect();
            print.label.clear();
        } else if locators.iter().any(Locator::has_variable) {
            locators.retain(Locator::has_variable);
        }
        let css = row.map_or_else(
            || [&print.tag].into_iter().chain(&print.classes).cloned().collect::<Vec<_>>().join("."),
            |row| row.css.clone(),
        );
        locators.extend((!locators.iter().any(Locator::has_variable)).then_some(Locator::Css { value: css }));
        print.twins = row.and_then(|row| row.twins.clone()).filter(|_| !print.content);
        print.attrs.retain(|name, _| matches!(name.as_str(), "type" | "placeholder"));
        let mut aim =
            Aim { frame: frame.clone(), item: Some(depth), fingerprint: Some(Box::new(print)), ..Aim::default() };
        aim.set_locators(locators);
        Some(aim)
    }
}
