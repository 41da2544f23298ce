use fastrand::Rng;
use mynah_model::{Plan, Vars, template};
use serde_json::json;

/// Text that is rich in what a template, or JSON, treats specially.
fn text(random: &mut Rng) -> String {
    let parts = ["{ ", "}", "{a}", "{{b}}", "{b}", "{*}", "a", "é", "\"", "\\", "\n", "😀"];
    (0..random.usize(..8)).map(|_| random.choice(parts).unwrap()).collect()
}

fn plan(seed: u64) -> Plan {
    let random = &mut Rng::with_seed(seed);
    let steps = (0..random.usize(1..6)).map(|index| {
        json!({
            "id": format!("s{index}"), "action": random.choice(["navigate", "click", "fill", "select", "expect", "recipe"]),
            "value": text(random), "optional": random.bool(), "timeoutMs": random.bool().then(|| random.u64(..)),
            "target": {"strategy": "role", "role": "button", "name": text(random)}, "scope": [{"text": text(random)}],
            "assert": {"kind": "visibleText", "expect": format!("Done {}", text(random))},
            "params": {"input": text(random)}, "remark": {"kept": text(random)},
        })
    });
    let steps: Vec<_> = steps.collect();
    serde_json::from_value(json!({"format": 1, "vars": {"a": text(random), "b": text(random)}, "steps": steps}))
        .unwrap()
}

#[test]
fn a_value_is_never_expanded_again() {
    for seed in 0..1000 {
        let vars: Vars = plan(seed).vars;
        assert_eq!(template::render("<{a}|{b}>", &vars), format!("<{}|{}>", vars["a"], vars["b"]), "seed {seed}");
    }
}

#[test]
fn a_plan_is_read_back_as_it_was_written() {
    for seed in 0..1000 {
        assert_eq!(Plan::from_json(&serde_json::to_string(&plan(seed)).unwrap()), Ok(plan(seed)), "seed {seed}");
    }
}

#[test]
fn renaming_a_variable_changes_nothing_that_a_run_does() {
    let rendered = |plan: &Plan| -> Vec<_> {
        plan.steps.iter().flat_map(|step| step.templates()).map(|text| template::render(text, &plan.vars)).collect()
    };
    for seed in 0..1000 {
        let mut renamed = plan(seed);
        renamed.rename_variable("a", "other").unwrap();
        assert_eq!(rendered(&renamed), rendered(&plan(seed)), "seed {seed}");
    }
}
