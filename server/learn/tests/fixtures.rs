//! Real recordings, each with the plan that it must give. A folder of `fixtures/` holds:
//!
//! | File | Is |
//! |---|---|
//! | `events.jsonl` | The recording |
//! | `narration.txt` | What was said, if anything |
//! | `plan.json` | The expected plan |
//! | `loop.json` | The plan that is offered as a loop, if there is one |
//!
//! To add one, run `node fixture.mjs NAME CASE` in `end2end/trials`, and put its name in the list below. After a change
//! in what is learned, `UPDATE=1 cargo test -p mynah-learn --test fixtures` rewrites the plans that differ.

use std::{
    collections::BTreeSet,
    env, fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use mynah_learn::{learn, learn_as_loop};
use mynah_model::{Event, Plan};
use serde_json::Value;

macro_rules! fixtures {
    ($($name:ident,)*) => {
        const NAMES: &[&str] = &[$(stringify!($name)),*];
        $(
            #[test]
            fn $name() {
                check(stringify!($name));
            }
        )*
    };
}

fixtures! {
    append,
    autocomplete,
    back_and_forward,
    canvas_click,
    checkbox,
    clear,
    click,
    copy,
    counter,
    custom_select,
    date,
    dialog,
    directives,
    double_click,
    download,
    drag,
    draw,
    first_row,
    form,
    frames,
    highlight,
    hover,
    key,
    listen,
    masked_field,
    native_select,
    overtyped_word,
    page_question,
    pager,
    password,
    pointed_check,
    pointed_loop,
    pointed_values,
    reload,
    repeated_rows,
    right_click,
    row_named_by_narration,
    scroll,
    select_all_of_one_row,
    slider,
    split_field,
    spoken_loop,
    switch,
    tabs,
    tag,
    tree,
    upload,
    wheel,
}

#[test]
fn every_folder_has_a_test_and_every_test_a_folder() {
    let entries = fs::read_dir(root()).unwrap().map(|entry| entry.unwrap());
    let folders: BTreeSet<_> =
        entries.filter(|entry| entry.path().is_dir()).map(|entry| entry.file_name().into_string().unwrap()).collect();
    let tests: BTreeSet<_> = NAMES.iter().map(|name| name.to_string()).collect();
    let (untested, missing): (Vec<_>, Vec<_>) =
        (folders.difference(&tests).collect(), tests.difference(&folders).collect());
    assert!(
        untested.is_empty() && missing.is_empty(),
        "Folders with no test: {untested:?}. Tests with no folder: {missing:?}."
    );
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

fn check(name: &str) {
    let folder = root().join(name);
    let events = read(&folder.join("events.jsonl")).unwrap_or_else(|| panic!("{name} has no events.jsonl"));
    let events: Vec<Event> = events.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let narration = read(&folder.join("narration.txt")).unwrap_or_default();
    compare(&folder.join("plan.json"), Some(learn(name, &events, narration.trim(), &[])));
    compare(&folder.join("loop.json"), learn_as_loop(name, &events, narration.trim(), &[]));
}

fn read(path: &Path) -> Option<String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        text => Some(text.unwrap()),
    }
}

/// A file that does not exist expects no plan.
fn compare(path: &Path, plan: Option<Plan>) {
    let expected = read(path).map(|text| serde_json::from_str(&text).unwrap());
    let learned = plan.as_ref().map(|plan| serde_json::to_value(plan).unwrap());
    let differences = differences("plan", expected.as_ref(), learned.as_ref());
    if differences.is_empty() {
        return;
    }
    assert!(
        env::var("UPDATE").is_ok_and(|value| value == "1"),
        "{} differs:\n\n{}\nIf that is intended, run this test with UPDATE=1.",
        path.display(),
        differences.join("\n"),
    );
    match plan {
        Some(plan) => fs::write(path, serde_json::to_string_pretty(&plan).unwrap() + "\n").unwrap(),
        None => fs::remove_file(path).unwrap(),
    }
}

/// Each innermost place where the two differ, whatever the order of their keys.
fn differences(place: &str, expected: Option<&Value>, learned: Option<&Value>) -> Vec<String> {
    let show = |value: Option<&Value>| value.map_or("nothing".into(), Value::to_string);
    let report =
        |expected: String, learned: String| vec![format!("{place}\n  expected {expected}\n  learned  {learned}\n")];
    match (expected, learned) {
        _ if expected == learned => Vec::new(),
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
            keys.into_iter()
                .flat_map(|key| differences(&format!("{place}.{key}"), old.get(key), new.get(key)))
                .collect()
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) if old.len() == new.len() => {
            let inner = |index: usize| differences(&format!("{place}[{index}]"), old.get(index), new.get(index));
            (0..old.len()).flat_map(inner).collect()
        }
        // One step more or less shifts all those after it, so their titles say more than their fields.
        (Some(Value::Array(old)), Some(Value::Array(new))) if place == "plan.steps" => {
            let titles = |steps: &[Value]| steps.iter().map(|step| format!("\n    {}", step["title"])).collect();
            report(titles(old), titles(new))
        }
        _ => report(show(expected), show(learned)),
    }
}
