use mynah_learn::learn;
use mynah_model::{Action, Event, Plan};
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

fn plan_of(happenings: Vec<Value>, said: &str) -> Plan {
    let start = json!({"type": "navigate", "url": "http://site/form", "cause": "start"});
    let events = [start].into_iter().chain(happenings).zip(0..).map(|(mut event, index)| {
        event["at"] = (index * 500).into();
        serde_json::from_value::<Event>(event).unwrap()
    });
    learn("task", &events.collect::<Vec<_>>(), said, &[])
}

#[test]
fn a_click_keystrokes_and_a_correction_are_one_fill() {
    let city = element(1, "textbox", "Your city");
    let plan = plan_of(vec![click(&city), typed(&city, "Pro"), typed(&city, "P"), typed(&city, "Porto")], "");
    assert_eq!(plan.steps.iter().map(|step| step.action).collect::<Vec<_>>(), [Action::Navigate, Action::Fill]);
    assert_eq!((plan.steps[1].title.as_str(), plan.vars["city"].as_str()), ("Enter {city} in Your city", "Porto"));
}

#[test]
fn a_password_typed_twice_is_one_secret() {
    let secret = |number, name| json!({"type": "input", "target": element(number, "textbox", name), "secret": 0});
    let plan = plan_of(vec![secret(1, "Password"), secret(2, "Repeat it")], "");
    assert_eq!(plan.secrets, ["password"]);
    assert!(plan.vars.is_empty() && plan.steps[1..].iter().all(|step| step.value.as_deref() == Some("{password}")));
}

#[test]
fn a_check_has_variables_for_values_and_wildcards_for_data() {
    let answer = json!({"type": "state", "appeared": [{"text": "Order 4411 for Porto was saved", "kind": "message"}]});
    let events = vec![typed(&element(1, "textbox", "City"), "Porto"), click(&element(2, "button", "Save")), answer];
    assert_eq!(plan_of(events, "").steps[2].assert.as_ref().unwrap().expect, "Order {*} for {city} was saved");
}

#[test]
fn a_row_is_a_variable_only_if_the_narration_names_it() {
    let mut pay = element(1, "button", "Pay");
    pay["fingerprint"]["twins"] = json!({"count": 3, "index": 1, "toldBy": "order"});
    pay["rows"] =
        json!([{"count": 3, "css": "button", "cells": [{"text": "Acme", "column": "Vendor", "unique": true}]}]);
    let key = |said| plan_of(vec![click(&pay)], said).steps[1].aim.scope[0].text.clone();
    assert_eq!([key("pay Acme"), key("pay it")], ["{vendor}", "Acme"]);
}

#[test]
fn events_in_any_order_give_a_valid_plan() {
    let texts = ["", "Save", "{x}", "{*}", "Ünï 東京", "12", "a\nb", "2030-01-02", "+"];
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let events = (0..random.usize(..25)).map(|_| {
            let text = random.choice(texts).unwrap();
            let mut target = element(random.u64(1..4), random.choice(["textbox", "button", "option"]).unwrap(), random.choice(texts).unwrap());
            target["shownTurn"] = random.u64(..4).into();
            target["date"] = json!(random.choice([None, None, Some("2030-01-02")]).unwrap());
            let happenings = [
                click(&target),
                typed(&target, text),
                json!({"type": "double"}),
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
            random.choice(happenings).unwrap()
        });
        let plan = plan_of(events.collect(), "save the 12 in 東京");
        assert_eq!(Plan::from_json(&serde_json::to_string(&plan).unwrap()).as_ref(), Ok(&plan), "seed {seed}");
    }
}
