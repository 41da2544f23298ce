//! Which task a sentence picks, and when it must not be run unasked.

use mynah_learn::{Description, fits_of};
use mynah_model::Plan;

/// The plan and the values that would be run unasked.
fn sure(sentence: &str) -> Option<String> {
    let plan = |name: &str, goal: &str, vars: &[(&str, &str)]| {
        let vars = vars.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        Description::from(&Plan { name: name.into(), goal: goal.into(), vars, ..Plan::default() })
    };
    let tasks = [
        plan("pay", "Pay the invoice from Northwind", &[("vendor", "Northwind"), ("reference", "R-1")]),
        plan("refund", "Refund the invoice from Northwind", &[("vendor", "Northwind")]),
        plan("tea", "Order the Oolong", &[("tea", "Oolong"), ("packets", "2"), ("delivery", "Express")]),
        plan(
            "send",
            "Send the message Hello there to Bob",
            &[("message", "Hello there"), ("to", "Bob"), ("username", "ada")],
        ),
        plan(
            "move",
            "Transfer 50 from Checking to Savings",
            &[("amount", "50"), ("from", "Checking"), ("to", "Savings")],
        ),
    ];
    let fit = fits_of(sentence, &tasks).into_iter().find(|fit| fit.doubt.is_none())?;
    let mut values: Vec<_> = fit.values.iter().map(|(name, value)| format!("{name}={value}")).collect();
    values.sort();
    Some(format!("{}: {}", fit.name, values.join("; ")))
}

#[test]
fn a_sentence_picks_its_task_and_fills_its_variables() {
    for (sentence, meant) in [
        ("Please pay the invoice from Acme Corp.", "pay: vendor=Acme Corp"),
        ("pay invoice from \"Pay Day\" with reference X-77", "pay: reference=X-77; vendor=Pay Day"),
        ("could you refund the invoice from Borel?", "refund: vendor=Borel"),
        ("order 12 packets of Earl Grey", "tea: packets=12; tea=Earl Grey"),
        (
            "order Assam with delivery “by the next post” and packets 3",
            "tea: delivery=by the next post; packets=3; tea=Assam",
        ),
        (
            "send the message \"Hi, lunch?\" to An Nguyen with username \"grace\"",
            "send: message=Hi, lunch?; to=An Nguyen; username=grace",
        ),
        ("transfer 20.50 from Savings to Account A, thanks", "move: amount=20.50; from=Savings; to=Account A"),
    ] {
        assert_eq!(sure(sentence).as_deref(), Some(meant), "{sentence}");
    }
}

#[test]
fn a_sentence_that_could_be_misread_is_not_run() {
    for sentence in [
        "water the plants",
        "pay the invoice",
        "the invoice from Acme",
        "delete the invoice from Acme",
        "do not pay the invoice from Acme",
        "can I pay the invoice from Acme",
        "pay the invoice from Acme?",
        "pay the invoice from Acme and Borel",
        "pay the invoice from Acme, Borel",
        "pay the invoice from Acme with reference",
        "send the message The meeting is off to Carol",
        "send the message Thank you to Carol",
        "send the message I am going to Paris to Carol",
        "send the message Hi to Carol at 5pm",
        "transfer 20 from savings to checking every month",
        "transfer 20 to Savings from Checking",
        "transfer everything from Savings to Checking",
        "order a tea",
        "order Assam with standard delivery",
        "order a Sencha for Maria",
        "\"",
        "",
    ] {
        assert_eq!(sure(sentence), None, "{sentence}");
    }
}
