use mynah_model::{Plan, Vars, template};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::{Value, json};

/// Text that is rich in what a template treats specially.
fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(vec!["{", "}", "{a}", "{b}", "{*}", "a", "*", "é", " ", "\"", "\\", "\n", "😀"]), 0..8)
        .prop_map(|parts| parts.concat())
}

fn step() -> impl Strategy<Value = Value> {
    let action = select(vec!["navigate", "click", "fill", "select", "press", "expect", "recipe"]);
    (action, text(), text(), any::<bool>(), prop::option::of(0..100_000_u64)).prop_map(
        |(action, value, name, optional, timeout)| {
            json!({
                "action": action, "value": value, "optional": optional, "timeoutMs": timeout, "remark": {"kept": name},
                "target": {"strategy": "role", "role": "button", "name": name}, "scope": [{"text": value}],
                "assert": {"kind": "visibleText", "expect": format!("Done {name}")},
            })
        },
    )
}

fn plan() -> impl Strategy<Value = Plan> {
    (prop::collection::vec(step(), 1..6), text(), text()).prop_map(|(mut steps, a, b)| {
        steps.iter_mut().enumerate().for_each(|(index, step)| step["id"] = format!("s{index}").into());
        serde_json::from_value(json!({"format": 1, "goal": a, "vars": {"a": a, "b": b, "aa": "", "aaa": "", "aé": "", "éa": "", "é": ""}, "steps": steps})).unwrap()
    })
}

fn rendered(plan: &Plan) -> Vec<String> {
    plan.steps.iter().flat_map(|step| step.templates()).map(|text| template::render(text, &plan.vars)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn escaped_text_renders_as_itself(text in text()) {
        prop_assert_eq!(template::render(&template::escape(&text), &Vars::from([("a".into(), "wrong".into())])), text);
    }

    #[test]
    fn a_value_is_never_expanded_again(a in text(), b in text()) {
        let vars = Vars::from([("a".into(), a.clone()), ("b".into(), b.clone())]);
        prop_assert_eq!(template::render("<{a}|{b}>", &vars), format!("<{a}|{b}>"));
    }

    #[test]
    fn a_plan_is_read_back_as_it_was_written(plan in plan()) {
        let read = Plan::from_json(&serde_json::to_string(&plan).unwrap());
        prop_assert_eq!(read, plan.validate().map(|()| plan));
    }

    #[test]
    fn renaming_a_variable_changes_nothing_that_a_run_does(plan in plan()) {
        let mut renamed = plan.clone();
        renamed.rename_variable("a", "other").unwrap();
        prop_assert_eq!(rendered(&renamed), rendered(&plan));
    }
}
