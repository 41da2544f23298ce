//! From the cells of a sheet's rows to a plan's values.
//!
//! A column is looked at whole, since one cell such as 31/12/2026 shows how the others are to be read.

use indexmap::IndexSet;
use mynah_formats::{Cell, CellKind, Row, Sheet, SheetError};
use mynah_model::{Blank, Plan, Spelling, Vars, Wanted, When, template};

struct Column {
    name: String,
    default: String,
    index: Option<usize>,
    wanted: Option<Wanted>,
    spelling: Option<Spelling>,
    /// Its cells show two spellings, or another than was chosen.
    is_mixed: bool,
    blank: Option<Blank>,
    is_list: bool,
}

/// Those of one plan's variables.
pub struct Columns(Vec<Column>);

impl Column {
    fn texts<'s>(&self, sheet: &'s Sheet) -> impl Iterator<Item = &'s str> + use<'s> {
        let index = self.index;
        sheet
            .records()
            .filter_map(move |row| Some(row.cell(index?)))
            .filter(|cell| cell.kind == CellKind::Text && !cell.text.is_empty())
            .map(|cell| cell.text.trim())
    }

    fn is_unclear(&self, text: &str) -> bool {
        let is_unknown = |wanted: &Wanted| self.is_mixed || self.spelling.is_none() && !wanted.is_sites_own(text);
        self.wanted.as_ref().is_some_and(|wanted| wanted.is_ambiguous(text) && is_unknown(wanted))
    }

    /// `Err` follows the value's name.
    fn value_of(&self, cell: Cell) -> Result<String, String> {
        let text = match (cell.day(), &self.wanted) {
            (Some(date), Some(Wanted::Date { format: Some(format), .. })) => return Ok(date.write(format)),
            _ => cell.value_like(self.default.lines().next().unwrap_or_default())?,
        };
        match &self.wanted {
            _ if self.is_list && text.contains('\n') => {
                Err("has several lines, and each row is one line. Give it one".into())
            }
            _ if cell.kind == CellKind::Text && self.is_unclear(&text) => {
                Err(format!("is “{text}”, which can be read in two ways. Choose how its column is written"))
            }
            Some(wanted @ Wanted::Number { .. }) if cell.kind == CellKind::Number => {
                wanted.write(&text, Some(Spelling::Point))
            }
            Some(wanted) if cell.kind == CellKind::Text => wanted.write(&text, self.spelling),
            _ => Ok(text),
        }
    }

    /// `rows` are those of one run.
    fn value_in(&self, rows: &[Row], index: usize) -> Result<String, String> {
        let values = rows.iter().map(|row| self.value_of(row.cell(index))).collect::<Result<Vec<_>, _>>()?;
        let filled: IndexSet<_> = values.iter().filter(|value| !value.is_empty()).collect();
        let has_blank = if self.is_list { values.iter().any(String::is_empty) } else { filled.is_empty() };
        match (filled.first(), filled.get_index(1)) {
            _ if has_blank && self.blank == Some(Blank::Refuse) => {
                Err("is blank, and the plan needs it. Fill it in".into())
            }
            _ if self.is_list => Ok(values.join("\n")),
            (Some(one), Some(other)) => {
                Err(format!("is “{one}” in one line and “{other}” in another. Make them the same"))
            }
            (only, _) => Ok(only.map(|value| value.to_string()).unwrap_or_default()),
        }
    }
}

impl Columns {
    pub fn of(sheet: &Sheet, plan: &Plan) -> Result<Self, SheetError> {
        let lists = plan.line_variables();
        let column = |(name, default): (&String, &String)| {
            let rule = plan.rule(name);
            let mut column = Column {
                name: name.clone(),
                default: default.clone(),
                index: sheet.column(plan.column_for(name))?,
                wanted: plan.wanted_for(name).filter(|_| rule.spelling != Some(Spelling::AsIs)),
                spelling: rule.spelling,
                is_mixed: false,
                blank: rule.blank,
                is_list: lists.contains(&name.as_str()),
            };
            let mut shown = column.texts(sheet).filter_map(|text| column.wanted.as_ref()?.spelling_of(text));
            let spelling = rule.spelling.or_else(|| shown.next());
            let is_mixed = shown.any(|other| Some(other) != spelling);
            drop(shown);
            (column.spelling, column.is_mixed) = (spelling, is_mixed);
            Ok(column)
        };
        plan.vars.iter().map(column).collect::<Result<_, _>>().map(Self)
    }

    /// The values of the run for `rows`. `given` are for the variables that have no column. `Err` says why it cannot be run.
    pub fn values(&self, rows: &[Row], given: &Vars) -> Result<Vars, String> {
        let value = |column: &Column| {
            let value = match column.index {
                Some(index) => column.value_in(rows, index).map_err(|why| format!("Its {} {why}.", column.name)),
                None => Ok(given.get(&column.name)?.clone()),
            };
            Some(value.map(|value| (column.name.clone(), value)))
        };
        self.0.iter().filter_map(value).collect()
    }

    /// Whether a row has nothing but the values of a line.
    pub fn is_only_line(&self, row: Row) -> bool {
        self.0
            .iter()
            .filter(|column| !column.is_list)
            .filter_map(|column| column.index)
            .all(|index| row.text(index).is_empty())
    }

    /// The variables whose columns can be read in two ways.
    pub fn unclear<'c>(&'c self, sheet: &'c Sheet) -> impl Iterator<Item = String> + 'c {
        let is_unclear = |column: &&Column| !column.is_mixed && column.texts(sheet).any(|text| column.is_unclear(text));
        self.0.iter().filter(is_unclear).map(|column| column.name.clone())
    }

    /// What will be sent in a way that a person may not expect. `runs` are the values of those that are to be made.
    pub fn warnings(&self, sheet: &Sheet, plan: &Plan, runs: &[&Vars]) -> Vec<String> {
        let of_column = |column: &Column| {
            let name = &column.name;
            let is_optional =
                plan.branches.iter().any(|it| it.when == When::Value { value: template::placeholder(name), is: None });
            let clears = column.blank.is_none()
                && !is_optional
                && !plan.dates.contains_key(name)
                && plan.steps.iter().any(|step| step.entered_variable() == Some(name));
            let blanks = runs
                .iter()
                .filter_map(|vars| vars.get(name))
                .filter(|value| value.split('\n').take(if column.is_list { usize::MAX } else { 1 }).any(str::is_empty))
                .count();
            let is_guess = |text: &&str| match &column.wanted {
                Some(Wanted::Number { mark: None }) => mynah_model::number::Number::mark_of(text) == Some(','),
                Some(wanted) => column.spelling.is_none() && wanted.is_ambiguous(text) && wanted.is_sites_own(text),
                None => false,
            };
            let guess = column.texts(sheet).find(is_guess);
            [
                (clears && blanks > 0).then(|| format!("{name} is blank in {blanks} of the rows, so its field will be cleared. A blank can also leave it alone, or refuse the row.")),
                guess.map(|text| format!("{name} has “{text}”, which will be typed as it stands. Nothing shows whether the site reads it as the sheet means it.")),
            ]
        };
        self.0.iter().filter(|column| column.index.is_some()).flat_map(of_column).flatten().collect()
    }
}
