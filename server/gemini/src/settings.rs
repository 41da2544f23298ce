//! Models, prices and limits. Google changes the first two often, so each is a setting that the caller looks up.

use std::{collections::HashMap, str::FromStr, time::SystemTime};

use crate::{Error, Result};

/// 1 January 2027, when the price of the Flash models doubles.
const PRICE_RISE: u64 = 1_798_761_600;

/// US dollars for a million tokens of input, of cached input, and of output.
pub type Price = [f64; 3];

const UNKNOWN_PRICE: Price = [4.0, 0.2, 20.0];

#[derive(Clone)]
pub struct Settings {
    pub(crate) key: String,
    /// Without the version, which is `v1beta`.
    pub base_url: String,
    pub model: String,
    pub computer_model: String,
    pub speech_model: String,
    /// For one step.
    pub max_turns: usize,
    /// In US dollars, for one run.
    pub max_cost: f64,
    /// How many of the newest screenshots a conversation keeps; 0 keeps all.
    pub kept_screenshots: usize,
    prices: HashMap<String, Price>,
}

/// Gives the value of a setting by its name.
type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

fn text(lookup: Lookup, name: &str) -> Option<String> {
    lookup(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn number<T: FromStr>(lookup: Lookup, name: &'static str, default: &'static str) -> Result<T> {
    let value = text(lookup, name).unwrap_or_else(|| default.into());
    let is_plain = value.starts_with(|c: char| c.is_ascii_digit());
    value.parse().ok().filter(|_| is_plain).ok_or(Error::Setting { name, value, example: default })
}

fn prices(lookup: Lookup) -> Result<HashMap<String, Price>> {
    let has_risen = SystemTime::UNIX_EPOCH.elapsed().is_ok_and(|time| time.as_secs() >= PRICE_RISE);
    let flash = if has_risen { [1.5, 0.15, 7.5] } else { [0.75, 0.075, 3.75] };
    let known = [
        ("gemini-3.8-flash", flash),
        ("gemini-3.6-flash", flash),
        ("gemini-3.5-flash-lite", [0.3, 0.03, 2.5]),
        ("gemini-3-flash-preview", [0.5, 0.05, 3.0]),
        ("gemini-4-hydrogen", [1.5, 0.075, 7.5]),
    ];
    let mut prices: HashMap<_, _> = known.into_iter().map(|(model, price)| (model.to_owned(), price)).collect();
    for entry in text(lookup, "GEMINI_PRICES").iter().flat_map(|all| all.split(';')) {
        let parsed = entry.split_once('=').and_then(|(model, numbers)| {
            let numbers: Vec<f64> = numbers
                .split(',')
                .map(|number| number.trim().parse().ok().filter(|n| *n >= 0.0))
                .collect::<Option<_>>()?;
            Some((model.trim().to_owned(), numbers.try_into().ok()?))
        });
        let wrong = || Error::Setting {
            name: "GEMINI_PRICES",
            value: entry.into(),
            example: "gemini-3.8-flash=0.75,0.075,3.75",
        };
        prices.extend([parsed.ok_or_else(wrong)?]);
    }
    Ok(prices)
}

impl Settings {
    /// `None` without a key.
    pub fn read(lookup: Lookup) -> Result<Option<Self>> {
        let Some(key) = text(lookup, "GEMINI_API_KEY") else { return Ok(None) };
        let or = |name, default: &str| text(lookup, name).unwrap_or_else(|| default.into());
        Ok(Some(Self {
            key,
            base_url: or("GEMINI_BASE_URL", "https://generativelanguage.googleapis.com").trim_end_matches('/').into(),
            model: or("GEMINI_MODEL", "gemini-3.8-flash"),
            computer_model: or("GEMINI_COMPUTER_MODEL", "gemini-3.8-flash"),
            speech_model: or("GEMINI_SPEECH_MODEL", "gemini-3.5-flash-lite"),
            max_turns: number(lookup, "GEMINI_MAX_TURNS", "10")?,
            max_cost: number(lookup, "GEMINI_MAX_COST", "0.50")?,
            kept_screenshots: number(lookup, "GEMINI_KEPT_SCREENSHOTS", "3")?,
            prices: prices(lookup)?,
        }))
    }

    /// The price of the first of `models` that has one. An unknown model counts as dear, so that a limit still holds.
    pub(crate) fn price(&self, models: [&str; 2]) -> Price {
        models.iter().find_map(|model| self.prices.get(*model)).copied().unwrap_or(UNKNOWN_PRICE)
    }
}
