//! How a sheet fills a plan: each variable's column, its spelling and its blanks, and which rows are one run.

use leptos::prelude::*;
use mynah_model::{Blank, Plan, Spelling, VarRule, Wanted};

use super::draft::Draft;
use crate::components::{labelled, optional_choice};

#[derive(Clone, PartialEq)]
enum Origin {
    Column(String),
    Default,
    /// It must have a column.
    Needed,
}

/// `filled` are the variables that have a column, each with its heading. `changed` is told of each change to the plan.
pub fn columns_editor(
    draft: Draft,
    headings: &[String],
    filled: &[(String, String)],
    changed: Callback<()>,
) -> AnyView {
    let plan = draft.plan.get_untracked();
    let edit = move |change: &dyn Fn(&mut Plan)| {
        draft.edit(change);
        changed.run(());
    };
    let row = |name: &String| {
        let (key, rule) = (StoredValue::new(name.clone()), plan.rule(name));
        let change = move |change: &dyn Fn(&mut VarRule)| edit(&|plan| plan.change_rule(&key.get_value(), change));
        let column = filled.iter().find(|(own, _)| own == name).map(|(_, heading)| Origin::Column(heading.clone()));
        let has_column = column.is_some();
        let origin = column.or(rule.keeps_default.map(|may| if may { Origin::Default } else { Origin::Needed }));
        let default = plan
            .dates
            .get(name)
            .map_or_else(|| format!("“{}”", mynah_model::shorten(&plan.vars[name], 30)), |day| day.name());
        let others = [
            (Origin::Default, format!("No column: always {default}")),
            (Origin::Needed, "No column: refuse the sheet".into()),
        ];
        let origins =
            headings.iter().map(|heading| (Origin::Column(heading.clone()), heading.clone())).chain(others).collect();
        let set_origin = move |origin: Option<Origin>| {
            change(&|rule| match origin.clone() {
                Some(Origin::Column(heading)) => rule.column = Some(heading),
                other => (rule.column, rule.keeps_default) = (None, other.map(|other| other == Origin::Default)),
            })
        };
        let spellings = plan.wanted_for(name).filter(|_| has_column).map(|wanted| {
            let is_date = matches!(wanted, Wanted::Date { .. });
            let fits = |own: &Spelling| {
                *own == Spelling::AsIs || is_date == matches!(own, Spelling::DayFirst | Spelling::MonthFirst)
            };
            let options = labelled(&Spelling::ALL).into_iter().filter(|(own, _)| fits(own)).collect();
            optional_choice(
                "Written",
                "As its cells show",
                options,
                move || rule.spelling,
                move |own| change(&|rule| rule.spelling = own),
            )
        });
        let blanks = has_column.then(|| {
            optional_choice(
                "A blank cell",
                "Not chosen, so it clears",
                labelled(&Blank::ALL),
                move || rule.blank,
                move |own| change(&|rule| rule.blank = own),
            )
        });
        view! {
            <div class="fields thirds" role="group" aria-label=format!("Column for {name}")>
                {optional_choice(&format!("{name} comes from"), "No column", origins, move || origin.clone(), set_origin)}{blanks}{spellings}
            </div>
        }
    };
    let key = plan.group_by.as_deref().map(|key| plan.column_for(key).to_lowercase());
    let key = headings.iter().find(|heading| Some(heading.to_lowercase()) == key).cloned();
    let groups = (!plan.line_variables().is_empty() || plan.group_by.is_some()).then(|| {
        let options = headings.iter().map(|heading| (heading.clone(), heading.clone())).collect();
        optional_choice(
            "Rows are one run if they have the same",
            "Each row is a run",
            options,
            move || key.clone(),
            move |key| edit(&|plan| plan.group_by.clone_from(&key)),
        )
    });
    view! { <div class="stack">{groups}{plan.vars.keys().map(row).collect_view()}</div> }.into_any()
}
