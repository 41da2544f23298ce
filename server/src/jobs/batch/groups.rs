//! Which rows of a sheet are one run. Those with the same key are the lines of one record, wherever they stand.

use indexmap::IndexMap;
use mynah_formats::{Row, Sheet};
use mynah_model::{Plan, ProblemKind};

use super::columns::Columns;
use crate::error::Result;

/// The rows of one run.
pub struct Group<'s> {
    pub rows: Vec<Row<'s>>,
    pub lacks_key: bool,
}

pub fn groups<'s>(sheet: &'s Sheet, plan: &Plan) -> Result<Vec<Group<'s>>> {
    let alone = |row, lacks_key| Group { rows: vec![row], lacks_key };
    let Some(name) = &plan.group_by else { return Ok(sheet.records().map(|row| alone(row, false)).collect()) };
    let invalid = |error| ProblemKind::Invalid.because(error);
    let missing = || {
        ProblemKind::Invalid.because(format!(
            "The plan groups rows by “{name}”, and the sheet has no such column. Add it, or choose another."
        ))
    };
    let (key, columns) = (
        sheet.column(plan.column_for(name)).map_err(invalid)?.ok_or_else(missing)?,
        Columns::of(sheet, plan).map_err(invalid)?,
    );
    let (mut groups, mut last) = (IndexMap::<(&str, usize), Group>::new(), None);
    for row in sheet.records() {
        let own = match row.text(key) {
            // People write what the lines share only once.
            "" => last.filter(|_| columns.is_only_line(row)).unwrap_or(("", row.number)),
            text => (text, 0),
        };
        groups.entry(own).and_modify(|group| group.rows.push(row)).or_insert_with(|| alone(row, own.0.is_empty()));
        last = Some(own);
    }
    Ok(groups.into_values().collect())
}
