//! Success is the demonstrated answer: the class of its status, the kind of its redirect, and the shape of its body.

use mynah_model::Answer;

use crate::{endpoint, meaning, parse::HEADING, words};

/// Each has the site's answer, in words.
#[derive(Clone, Debug, PartialEq)]
pub enum Judgement {
    Accepted(String),
    Refused(String),
    /// It is no refusal that can be recognised, and not what was shown either.
    Unlike(String),
}

fn without_query(redirect: &str) -> (&str, &str) {
    redirect.split_once('?').unwrap_or((redirect, ""))
}

/// The answer as a plan keeps it. Whatever `is_data` will differ from run to run.
pub fn generalised(shown: &Answer, is_data: impl Fn(&str) -> bool) -> Answer {
    let redirect = shown.redirect.as_deref().map(without_query).map(|(path, query)| {
        let items =
            query.split('&').map(|item| item.split_once('=').filter(|it| is_data(it.1)).map_or(item, |it| it.0));
        let query = items.collect::<Vec<_>>().join("&");
        format!("{}?{query}", endpoint::pattern(path, &is_data)).trim_end_matches('?').to_owned()
    });
    let mut kept = Answer { redirect, text: shown.text.clone().filter(|text| !is_data(text)), ..shown.clone() };
    kept.verdicts.retain(|key, value| {
        (meaning::flag(value).is_some() || !is_data(value)) && (value != "0" || words::is_status(key))
    });
    kept.traits.retain(|_, value| !is_data(value) && !meaning::is_passing(value));
    kept.echoes.retain(|_, is_same| *is_same);
    kept
}

/// Whether a redirect's query says something else than the shown one. Each is a list of `name` and `name=word`.
fn is_other_query(shown: &str, now: &str) -> bool {
    let name = |item: &str| item.split('=').next().map(String::from);
    let mut said = shown.split('&').filter(|item| item.contains('=')).peekable();
    match said.peek() {
        Some(_) => said.any(|item| now.split('&').all(|own| own != item)),
        None => !now.is_empty() && now.split('&').any(|own| shown.split('&').all(|item| name(item) != name(own))),
    }
}

/// Why an answer is a refusal, whatever a demonstration showed.
fn refusal(shown: &Answer, answer: &Answer) -> Option<String> {
    let said = answer.error.as_ref().or(answer.text.as_ref()).map(|text| format!(": “{text}”")).unwrap_or_default();
    let is_denied = |(key, value): &(&String, &String)| {
        let was = shown.verdicts.get(*key).map(String::as_str);
        *value == "false" && words::is_success_flag(key) && was != Some("false")
    };
    Some(match answer.status {
        400..500 => format!("The site answered with error {}{said}.", answer.status),
        500.. => return None,
        _ if answer.error.is_some() && shown.error.is_none() => format!("The site reported an error{said}."),
        _ if answer.asks_password && !shown.asks_password => "The site asked for a sign-in.".into(),
        _ if answer.has_form && !shown.has_form => "The same form came back.".into(),
        _ => format!("The site answered that “{}” is false.", answer.verdicts.iter().find(is_denied)?.0),
    })
}

/// How an answer differs from the one that was shown.
fn difference(shown: &Answer, answer: &Answer) -> Option<String> {
    let wording = |text: &String| meaning::fold(text).replace(|c: char| c.is_ascii_digit(), "");
    let other_verdict = shown.verdicts.iter().find_map(|(key, was)| {
        let now = answer.verdicts.get(key).filter(|now| *now != was)?;
        // A count or a new id under such a key says nothing, unless it has become none or negative.
        let is_count = |text: &str| {
            text.parse::<u64>().is_ok_and(|count| count > 0) && (key.ends_with("result") || !words::is_status(key))
        };
        (!is_count(was) || !is_count(now)).then(|| format!("The site answered that “{key}” is {now}, and not {was}."))
    });
    let other_trait = shown.traits.iter().find_map(|(key, was)| {
        let now = answer.traits.get(key).filter(|now| wording(now) != wording(was))?;
        Some(match key.as_str() {
            HEADING => format!("The site answered with the page “{now}”, and not “{was}”."),
            key => format!("The site answered that “{key}” is {now}, and not {was}."),
        })
    });
    let other_echo = shown.echoes.keys().find(|key| answer.echoes.get(*key) == Some(&false));
    let other_echo = other_echo.map(|key| format!("The site answered with another “{key}” than was sent."));
    let other_verdict = other_verdict.or(other_trait).or(other_echo);
    match (shown.redirect.as_deref().map(without_query), answer.redirect.as_deref().map(without_query)) {
        (Some((wanted, known)), Some((path, names))) => {
            let is_other = !endpoint::fits(wanted, path) || is_other_query(known, names);
            let whole = answer.redirect.as_deref().unwrap_or_default();
            is_other.then(|| format!("The site went on to {whole}, which it did not when the task was shown."))
        }
        (None, Some((path, _))) => {
            Some(format!("The site went on to {path}, which it did not when the task was shown."))
        }
        (Some(_), None) => Some("The site did not go on to another page, as it did when the task was shown.".into()),
        _ if other_verdict.is_some() => other_verdict,
        _ if !shown.keys.is_empty() && shown.keys.iter().all(|key| !answer.keys.contains(key)) => {
            Some(format!("The site's answer lacks “{}”, which it had when the task was shown.", shown.keys[0]))
        }
        _ if shown.text.is_some() && shown.text.as_ref().map(wording) != answer.text.as_ref().map(wording) => {
            Some(format!("The site answered “{}”.", answer.text.as_deref().unwrap_or_default()))
        }
        _ => None,
    }
}

/// `shown` is absent if the demonstration did not show how the site accepts the change.
pub fn judge(shown: Option<&Answer>, answer: &Answer) -> Judgement {
    if let Some(why) = refusal(shown.unwrap_or(answer), answer) {
        return Judgement::Refused(why);
    }
    match (answer.status, shown.and_then(|shown| difference(shown, answer))) {
        (0, _) => Judgement::Unlike("The site did not answer.".into()),
        // A server may fail after it has stored the change.
        (status @ 500.., _) => Judgement::Unlike(format!("The site answered with error {status}.")),
        (_, Some(difference)) => Judgement::Unlike(difference),
        (status, None) if shown.is_some() => Judgement::Accepted(format!("The site answered as shown ({status}).")),
        (status, None) => Judgement::Accepted(format!("The site answered with {status}.")),
    }
}

#[cfg(test)]
mod tests {
    use mynah_model::Request;

    use super::*;
    use crate::parse::{self, RawAnswer};

    /// Each answer is a body, or an address after `>`.
    fn judged(shown: &str, now: &str) -> Judgement {
        judged_after("POST", shown, now)
    }

    fn judged_after(method: &str, shown: &str, now: &str) -> Judgement {
        let fields = [("amount".into(), "5".into())].into();
        let request =
            Request { method: method.into(), origin: "https://bank.example".into(), fields, ..Request::default() };
        let read = |text: &str| {
            let location = text.strip_prefix('>');
            let status = if location.is_some() { 303 } else { 200 };
            parse::answer(&request, &RawAnswer { status, location, content_type: "text/html", body: text }).0
        };
        judge(Some(&generalised(&read(shown), |_| false)), &read(now))
    }

    #[test]
    fn other_data_in_the_same_shape_is_success() {
        for (shown, now) in [
            (">/orders/12", ">/orders/977"),
            (r#"{"id":1,"status":"open"}"#, r#"{"id":2,"status":"open","errors":[]}"#),
            (">/orders?result=done", ">/orders?result=done&from=form"),
            (r#"{"changed":1,"queued":0}"#, r#"{"changed":3,"queued":1}"#),
            ("<h1>Order 12</h1>", "<h1>Order 977</h1>"),
            ("{}", r#"{"id":2}"#),
            ("Saved 1 row", "Saved 3 row"),
            (r#"{"result":12}"#, r#"{"result":13}"#),
        ] {
            assert!(matches!(judged(shown, now), Judgement::Accepted(_)), "{shown} {now}");
        }
    }

    #[test]
    fn the_status_after_an_edit_counts_unless_it_is_the_records_own() {
        let report = judged_after("PUT", r#"{"id":1,"status":"saved"}"#, r#"{"id":1,"status":"rejected"}"#);
        assert!(matches!(report, Judgement::Unlike(_)), "{report:?}");
        let record =
            judged_after("PUT", r#"{"id":1,"amount":5,"status":"open"}"#, r#"{"id":2,"amount":5,"status":"paid"}"#);
        assert!(matches!(record, Judgement::Accepted(_)), "{record:?}");
    }

    #[test]
    fn a_quiet_refusal_is_no_success() {
        for (shown, now) in [
            (">/orders", ">/signin?next=/orders"),
            (">/orders", ">/orders?failed=1"),
            (">/orders", r#"<form><input name="amount"></form>"#),
            ("<h1>Thanks</h1>", "<input type=password>"),
            (r#"{"data":{"pay":1}}"#, r#"{"data":null,"errors":[{"message":"No"}]}"#),
            (r#"{"data":{"pay":{"id":1}}}"#, r#"{"data":{"pay":{"userErrors":[{"message":"No"}]}}}"#),
            ("{}", r#"{"ok":false}"#),
            (r#"{"gespeichert":true}"#, r#"{"gespeichert":false}"#),
            (r#"{"status":"done"}"#, r#"{"status":"locked"}"#),
            (r#"{"id":1}"#, r#"{"message":"Locked"}"#),
            (">/orders?result=done", ">/orders?result=full"),
            ("<h1>Paid</h1>", "<h1>One more step</h1>"),
            (r#"{"id":1,"status":"paid"}"#, r#"{"id":2,"status":"declined"}"#),
            (r#"{"changed":1}"#, r#"{"changed":0,"note":"x"}"#),
            (r#"{"id":1,"amount":5}"#, r#"{"id":1,"amount":4}"#),
            ("Saved", "This week is closed."),
        ] {
            assert!(!matches!(judged(shown, now), Judgement::Accepted(_)), "{shown} {now}");
        }
    }
}
