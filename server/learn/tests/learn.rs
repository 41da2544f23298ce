//! Rules that a few made-up events show more plainly than a recording does.

use mynah_learn::learn;
use mynah_model::{ActionKind, Event, Plan, Word};
use serde_json::{Value, json};

fn element(number: u64, role: &str, name: &str) -> Value {
    let family = if role == "textbox" { "text" } else { "press" };
    json!({
        "document": "d", "element": number, "turn": number, "box": [0, 0, 200, 30],
        "fingerprint": {"tag": "x", "family": family, "role": role, "name": name},
        "locators": [{"strategy": "role", "role": role, "name": name}, {"strategy": "css", "value": "x"}],
    })
}

fn typed(field: &Value, value: &str) -> Value {
    json!({"type": "input", "target": field, "value": value, "typed": value})
}

fn click(target: &Value) -> Value {
    json!({"type": "click", "target": target})
}

/// Five seconds apart.
fn events(kinds: Vec<Value>) -> Vec<Event> {
    let start = json!({"type": "navigate", "url": "http://site/form", "cause": "start"});
    let events = [start].into_iter().chain(kinds).zip(0..).map(|(mut event, index)| {
        event["at"] = (index * 5000).into();
        serde_json::from_value::<Event>(event).unwrap()
    });
    events.collect()
}

fn plan_of(kinds: Vec<Value>, said: &str) -> Plan {
    learn("task", &events(kinds), said, &[])
}

#[test]
fn a_click_keystrokes_and_a_correction_are_one_fill() {
    let city = element(1, "textbox", "Your city");
    let plan = plan_of(vec![click(&city), typed(&city, "Pro"), typed(&city, "P"), typed(&city, "Porto")], "");
    assert_eq!(plan.steps.iter().map(|step| step.kind()).collect::<Vec<_>>(), [ActionKind::Navigate, ActionKind::Fill]);
    assert_eq!((plan.steps[1].title.as_str(), plan.vars["city"].as_str()), ("Enter {city} in Your city", "Porto"));
}

#[test]
fn a_password_typed_twice_is_one_secret() {
    let secret = |number, name| json!({"type": "input", "target": element(number, "textbox", name), "secret": 0});
    let plan = plan_of(vec![secret(1, "Password"), secret(2, "Repeat it")], "");
    assert_eq!(plan.secrets, ["password"]);
    assert!(plan.vars.is_empty() && plan.steps[1..].iter().all(|step| step.value() == Some("{password}")));
}

#[test]
fn a_check_has_variables_for_values_and_wildcards_for_data() {
    let answer = json!({"type": "state", "appeared": [{"text": "Order 4411 for Porto was saved", "kind": "message"}]});
    let events = vec![typed(&element(1, "textbox", "City"), "Porto"), click(&element(2, "button", "Save")), answer];
    assert_eq!(plan_of(events, "").steps[2].assert.as_ref().unwrap().expect, "Order {*} for {city} was saved");
}

#[test]
fn events_in_any_order_give_a_valid_plan() {
    let texts = ["", "Save", "{x}", "{*}", "Ünï 東京", "12", "a\nb", "2030-01-02", "+"];
    for seed in 0..1000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let events = (0..random.usize(..25)).map(|_| {
            let text = random.choice(texts).unwrap();
            let mut target = element(random.u64(1..4), random.choice(["textbox", "button", "option"]).unwrap(), random.choice(texts).unwrap());
            target["shownTurn"] = random.u64(..4).into();
            target["date"] = json!(random.choice([None, None, Some("2030-01-02")]).unwrap());
            let kinds = [
                click(&target),
                typed(&target, text),
                json!({"type": random.choice(["double", "press"])}),
                json!({"type": "input", "target": target, "secret": random.usize(..2)}),
                json!({"type": "upload", "target": target, "paths": [text], "chosen": random.bool()}),
                json!({"type": "download", "name": text}),
                json!({"type": "key", "key": random.choice(["Enter", "Tab", "ArrowDown"]), "target": target}),
                json!({"type": "choose", "target": target, "labels": [text]}),
                json!({"type": "toggle", "target": target, "checked": true}),
                json!({"type": "copy", "target": target, "text": text, "whole": "Save 12"}),
                json!({"type": "input", "target": target, "value": text, "pasted": text}),
                json!({"type": "state", "appeared": [{"text": text, "kind": "message"}], "fields": [{"target": target, "value": text}]}),
                json!({"type": "navigate", "url": format!("http://site/{text}"), "cause": random.choice(["page", "back", "addressBar"])}),
                json!({"type": "request", "url": format!("http://site/{text}"), "status": 200, "tookMs": 9000}),
                json!({"type": "dialog", "kind": "prompt", "message": text, "accept": true, "text": text}),
                json!({"type": random.choice(["tabOpened", "tabClosed"]), "tab": random.usize(..2)}),
            ];
            random.choice(kinds).unwrap()
        });
        let plan = plan_of(
            events.collect(),
            "save the 12 in 東京, call this {x}. Oops. If it appears, make sure it says save",
        );
        assert_eq!(Plan::from_json(&serde_json::to_string(&plan).unwrap()).as_ref(), Ok(&plan), "seed {seed}");
    }
}

/// Each sentence starts at its time, and each word takes 100 ms.
fn heard(sentences: &[(u64, &str)]) -> Vec<Word> {
    let words = sentences.iter().flat_map(|(start, text)| text.split(' ').zip((*start..).step_by(100)));
    words.map(|(text, start)| Word { text: text.into(), start, end: start + 100 }).collect()
}

fn pay_in_row_of(vendor: &str) -> Value {
    let mut pay = element(1, "button", "Pay");
    pay["fingerprint"]["twins"] = json!({"count": 3, "index": 1, "toldBy": "order"});
    pay["rows"] =
        json!([{"count": 3, "css": "button", "cells": [{"text": vendor, "column": "Vendor", "unique": true}]}]);
    click(&pay)
}

#[test]
fn a_row_is_a_variable_only_if_the_narration_names_it_or_says_that_it_varies() {
    let key = |said, words: &[Word]| {
        learn("task", &events(vec![pay_in_row_of("Globex")]), said, words).steps[1].target.scope[0].text.clone()
    };
    assert_eq!(
        [key("pay Globex", &[]), key("pay it", &[]), key("pay glow becks", &[])],
        ["{vendor}", "Globex", "Globex"]
    );
    assert_eq!(key("", &heard(&[(4000, "Pay glow becks.")])), "{vendor}");
    assert_eq!(key("", &heard(&[(4000, "Pay it."), (6000, "This changes every time.")])), "{vendor}");
}

#[test]
fn the_named_part_of_a_cell_is_the_variable() {
    for (cell, said, key, value) in [
        ("#1042 Marc Oduya", "Pay 1042", "#{vendor} {*}", "1042"),
        ("[#5214] Where is it?", "Pay 5214", "[#{vendor}] {*}", "5214"),
        ("west/orders-demo", "Pay orders-demo", "west/{vendor}", "orders-demo"),
        ("Team photo.jpg", "Pay for Team photo", "{vendor}.jpg", "Team photo"),
        ("Ring binder", "Pay for 12 ring binders", "{vendor}", "Ring binder"),
    ] {
        let plan = plan_of(vec![pay_in_row_of(cell)], said);
        assert_eq!((plan.steps[1].target.scope[0].text.as_str(), plan.vars["vendor"].as_str()), (key, value));
    }
}

#[test]
fn a_name_in_a_sentence_is_a_variable_only_if_no_other_row_has_it() {
    let key = |is_unique: bool| {
        let mut pay = pay_in_row_of("Sent by Mara Voss for a monitor");
        pay["target"]["rows"][0]["cells"][0]["parts"] =
            json!([{"text": "Mara Voss", "unique": is_unique}, {"text": "monitor", "unique": true}]);
        plan_of(vec![pay], "Pay Mara Voss").steps[1].target.scope[0].text.clone()
    };
    assert_eq!([key(true), key(false)], ["{*} by {item} for {*}", "Sent by Mara Voss for a monitor"]);
}

#[test]
fn a_link_that_is_a_sentence_is_found_by_the_name_in_it() {
    let sentence = "Mara Voss asked for leave";
    let mut link = element(1, "link", sentence);
    let parts = json!([{"text": "Mara Voss", "unique": true}]);
    link["rows"] =
        json!([{"count": 3, "css": "a", "cells": [{"text": sentence, "own": true, "unique": true, "parts": parts}]}]);
    let plan = plan_of(vec![click(&link)], "Open the one from Mara Voss");
    let names: Vec<_> = plan.steps[1].target.locators().map(|locator| locator.template().unwrap().as_str()).collect();
    assert_eq!((names, plan.vars["item"].as_str()), (vec!["{item} asked {*}"], "Mara Voss"));
}

#[test]
fn a_row_that_respells_what_was_typed_follows_that_value() {
    let mut row = pay_in_row_of("/gift-cards");
    row["target"]["document"] = "next".into();
    let plan = plan_of(vec![typed(&element(2, "textbox", "Title"), "Gift Cards"), row], "Add Gift Cards");
    let key = &plan.steps[2].target.scope[0];
    assert_eq!((key.text.as_str(), key.respelled, plan.vars.len()), ("{title}", true, 1));
}

#[test]
fn narration_makes_a_step_optional_marks_a_mistake_and_gives_the_goal() {
    let clicks =
        ["Close", "Archive", "Save"].into_iter().zip(1..).map(|(name, number)| click(&element(number, "button", name)));
    let words = heard(&[
        (0, "I am going to file the report."),
        (3500, "If a popup appears, close it."),
        (10_800, "Oops, ignore that."),
        (14_000, "Now save."),
    ]);
    let plan = learn("task", &events(clicks.collect()), "", &words);
    let states: Vec<_> = plan.steps[1..].iter().map(|step| (step.optional, step.disabled)).collect();
    assert_eq!(states, [(true, false), (false, true), (false, false)]);
    assert_eq!((plan.goal.as_str(), plan.steps[3].intent.as_deref()), ("File the report", Some("Save")));
}

#[test]
fn a_check_is_added_only_for_words_that_the_page_showed() {
    let demo =
        || vec![click(&element(1, "button", "Go")), json!({"type": "state", "appeared": [{"text": "Status: Paid"}]})];
    assert_eq!(plan_of(demo(), "Go, and make sure it says paid at the top.").steps[1].also[0].expect, "Paid");
    let plan = plan_of(demo(), "Go. Make sure it says Shipped.");
    assert!(plan.steps[1].also.is_empty() && plan.notes[0].contains("no step made the page say that"));
}

#[test]
fn a_renamed_variable_is_renamed_in_every_template() {
    let mut plan = plan_of(vec![typed(&element(1, "textbox", "City {city}"), "Porto")], "");
    plan.rename_variable("city_city", "town").unwrap();
    assert_eq!(
        (plan.steps[1].title.as_str(), plan.steps[1].value()),
        ("Enter {town} in City {{city}}", Some("{town}"))
    );
    assert_eq!(plan.validate(), Ok(()));
}

#[test]
fn a_late_afterthought_is_shown_at_the_step_that_it_names() {
    let mut events = events(vec![typed(&element(1, "textbox", "Ref"), "4711"), pay_in_row_of("Globex")]);
    events[2].at = 14_000;
    let words = heard(&[(7400, "Call this the order number."), (11_000, "Pay the invoice from Globex.")]);
    let plan = learn("task", &events, "", &words);
    assert_eq!(plan.steps[1].voice_snippet.as_deref(), Some("Call this the order number"));
    assert_eq!(plan.vars["order_number"], "4711");
}
