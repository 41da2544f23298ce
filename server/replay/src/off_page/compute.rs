//! Working out a value from others. Text and arithmetic are MiniJinja's, which gets the values as data.

use std::collections::BTreeMap;

use minijinja::{Environment, UndefinedBehavior, Value};
use mynah_model::{
    Compute, Operation, Vars,
    date::Date,
    number::Number,
    template::{self, Piece},
};

/// Far more instructions than any formula needs.
const FUEL: u64 = 100_000;
/// Beyond these decimals there is only the dust of binary arithmetic.
const DECIMALS: usize = 10;

/// `Err` says why it cannot be done.
pub fn work_out(Compute { value, how, with, .. }: &Compute, vars: &Vars) -> Result<String, String> {
    let (a, b) = (template::render(value, vars), template::render(with, vars));
    let texts =
        |source: &str| evaluate(source, [("a".into(), a.as_str().into()), ("b".into(), b.as_str().into())].into(), '.');
    let whole = || b.trim().parse::<i32>().map_err(|_| format!("“{b}” is not a whole number"));
    let moved = |months, days| {
        let date = Date::sure(&a)?.plus(months, days).ok_or("that is beyond the calendar")?;
        Ok(date.write(&Date::format_like(&a).unwrap_or("YYYY-MM-DD".into())))
    };
    let sum = |sign: &str| {
        formula(&format!("{{a}} {sign} {{b}}"), &[("a".into(), a.clone()), ("b".into(), b.clone())].into(), true)
    };
    match how {
        Operation::Text => Ok(a),
        Operation::Capitals => texts("a | upper"),
        Operation::SmallLetters => texts("a | lower"),
        Operation::Before | Operation::After if b.is_empty() || !a.contains(&b) => {
            Err(format!("“{a}” does not have “{b}”"))
        }
        Operation::Before => texts("a | split(b, 1) | first | trim"),
        Operation::After => texts("a | split(b, 1) | last | trim"),
        Operation::Add => sum("+"),
        Operation::Subtract => sum("-"),
        Operation::Multiply => sum("*"),
        Operation::Divide => sum("/"),
        Operation::Round => {
            let ((number, mark), places) = (Number::within(&a, None)?, whole()?.clamp(0, DECIMALS as i32));
            // Halves go up, as on an invoice, though 1.005 is a little less than that in binary.
            let scaled: f64 = format!("{:.6}", number * 10f64.powi(places)).parse().unwrap_or(f64::NAN);
            Ok(format!("{:.*}", places as usize, scaled.round() / 10f64.powi(places))
                .replace('.', &mark.unwrap_or('.').to_string()))
        }
        Operation::AddDays => moved(0, whole()?),
        Operation::AddMonths => moved(whole()?, 0),
        Operation::WriteDate => Ok(Date::sure(&a)?.write(&b)),
        Operation::Formula => formula(value, vars, false),
    }
}

/// A value that is a number counts as one. With `needs_numbers`, each must have one in it.
fn formula(text: &str, vars: &Vars, needs_numbers: bool) -> Result<String, String> {
    let used: Vec<_> = template::names(text).filter_map(|name| vars.get(name)).collect();
    let mark = used.iter().find_map(|value| Number::within(value, None).ok()?.1);
    let (mut source, mut data) = (String::new(), BTreeMap::new());
    for piece in template::pieces(text) {
        let Piece::Var(name) = piece else {
            source += if let Piece::Text(text) = piece { text } else { template::WILDCARD };
            continue;
        };
        let (key, value) = (format!("v{}", data.len()), vars.get(name).map_or("", String::as_str));
        let is_number =
            needs_numbers || mynah_model::number::MARKS.iter().any(|mark| Number::read(value, *mark).is_some());
        source += &format!(" {key} ");
        data.insert(key, if is_number { Number::within(value, mark)?.0.into() } else { value.into() });
    }
    evaluate(&source, data, mark.unwrap_or('.'))
}

/// A number is written with `mark`.
fn evaluate(source: &str, data: BTreeMap<String, Value>, mark: char) -> Result<String, String> {
    let mut environment = Environment::new();
    environment.set_fuel(Some(FUEL));
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    let result =
        environment.compile_expression(source).and_then(|expression| expression.eval(Value::from_object(data)));
    let result = result.map_err(|error| error.detail().map_or_else(|| error.kind().to_string(), String::from))?;
    match f64::try_from(result.clone()).ok().filter(|_| result.is_number()) {
        Some(number) if number.is_finite() => {
            let text = format!("{number:.DECIMALS$}").trim_end_matches('0').trim_end_matches('.').to_owned();
            // Three decimals could be read as thousands.
            let padding = if text.contains('.') && Number::mark_of(&text).is_none() { "0" } else { "" };
            Ok(text.replace('.', &mark.to_string()) + padding)
        }
        None if !result.is_undefined() => Ok(result.to_string()),
        _ => Err("it has no result".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_written_like_their_values_and_values_stay_data() {
        let vars: Vars =
            [("price", "1.234,50"), ("count", "3"), ("name", "Ada {{ 7 * 7 }} Byron"), ("day", "31.01.2028")]
                .map(|(name, value)| (name.into(), value.into()))
                .into();
        let result = |value: &str, how, with: &str| {
            work_out(&Compute { value: value.into(), how, with: with.into(), into: "x".into() }, &vars)
        };
        let cases = [
            ("{price}", Operation::Multiply, "{count}", "3703,5"),
            ("0.1", Operation::Add, "0.2", "0.3"),
            ("1.0050", Operation::Round, "2", "1.01"),
            ("{name}", Operation::After, " ", "{{ 7 * 7 }} Byron"),
            ("{name}", Operation::Before, " ", "Ada"),
            ("{day}", Operation::AddMonths, "1", "29.02.2028"),
            ("{day}", Operation::WriteDate, "yyyy-mm-dd", "2028-01-31"),
            ("({price} + 0.5) * {count}", Operation::Formula, "", "3705"),
            ("{name} | upper", Operation::Formula, "", "ADA {{ 7 * 7 }} BYRON"),
        ];
        for (value, how, with, wanted) in cases {
            assert_eq!(result(value, how, with).as_deref(), Ok(wanted), "{value} {how:?}");
        }
        let faults = [
            result("1", Operation::Divide, "0"),
            result("soon", Operation::Add, "1"),
            result("price +", Operation::Formula, ""),
            result("price", Operation::Formula, ""),
        ];
        assert!(faults.iter().all(Result::is_err), "{faults:?}");
    }
}
