//! Models, prices and limits. Google changes the first two often, so each is a setting that the caller looks up.

use std::{collections::HashMap, str::FromStr, time::SystemTime};

use crate::{Error, Result};

/// 1 January 2027, when the price of the Flash models doubles.
const PRICE_RISE: u64 = 1_798_761_600;

/// US dollars for a million tokens of input, of cached input, of output, and of sound.
pub type Price = [f64; 4];

const UNKNOWN_PRICE: Price = [4.0, 0.2, 20.0, 4.0];
/// In a longer prompt, every token of the Pro model costs more.
const LONG_PROMPT: u64 = 200_000;
const PRO: &str = "gemini-3.1-pro-preview";
const PRO_PRICES: [Price; 2] = [[2.0, 0.2, 12.0, 2.0], [4.0, 0.4, 18.0, 4.0]];
/// The first that is set counts.
const KEY_VARIABLES: [&str; 2] = ["GEMINI_API_KEY", "GOOGLE_API_KEY"];

#[derive(Clone)]
pub struct Settings {
    pub(crate) key: String,
    /// The variable that the key came from.
    pub key_variable: &'static str,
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
    let flash = if has_risen { [1.5, 0.15, 7.5, 1.5] } else { [0.75, 0.075, 3.75, 0.75] };
    let lite = [0.3, 0.03, 2.5, 0.3];
    // A retired model is billed as the one that answers for it.
    let known = [
        ("gemini-3.8-flash", flash),
        ("gemini-3.7-flash", flash),
        ("gemini-3.6-flash", flash),
        ("gemini-3.5-flash", flash),
        ("gemini-2.5-pro", flash),
        ("gemini-3.5-flash-lite", lite),
        ("gemini-2.5-flash", lite),
        ("gemini-3.1-flash-lite", [0.25, 0.025, 1.5, 0.5]),
        ("gemini-2.5-flash-lite", [0.1, 0.01, 0.4, 0.3]),
        ("gemini-3-flash-preview", [0.5, 0.05, 3.0, 1.0]),
        ("gemini-4-hydrogen", [1.5, 0.075, 7.5, 1.5]),
        ("gemini-4-neon", [3.0, 0.15, 15.0, 3.0]),
        ("gemini-4-carbon", [4.0, 0.2, 20.0, 4.0]),
        ("gemini-4-argon", [4.0, 0.2, 20.0, 4.0]),
    ];
    let mut prices: HashMap<_, _> = known.into_iter().map(|(model, price)| (model.to_owned(), price)).collect();
    for entry in text(lookup, "GEMINI_PRICES").iter().flat_map(|all| all.split(';')) {
        let parsed = entry.split_once('=').and_then(|(model, numbers)| {
            let numbers: Vec<f64> = numbers
                .split(',')
                .map(|number| number.trim().parse().ok().filter(|n| *n >= 0.0))
                .collect::<Option<_>>()?;
            let [input, cached, output] = numbers.try_into().ok()?;
            Some((model.trim().to_owned(), [input, cached, output, input]))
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
        let key_variable = KEY_VARIABLES.into_iter().find(|name| lookup(name).is_some()).unwrap_or_default();
        let Some(key) = text(lookup, key_variable) else { return Ok(None) };
        let or = |name, default: &str| text(lookup, name).unwrap_or_else(|| default.into());
        Ok(Some(Self {
            key,
            key_variable,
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
    pub(crate) fn price(&self, models: [&str; 2], prompt_tokens: u64) -> Price {
        let of_pro = PRO_PRICES[usize::from(prompt_tokens > LONG_PROMPT)];
        let of = |model: &&str| self.prices.get(*model).copied().or((*model == PRO).then_some(of_pro));
        models.iter().find_map(of).unwrap_or(UNKNOWN_PRICE)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Reply;

    fn read(variables: &[(&str, &str)]) -> Option<Settings> {
        Settings::read(&|name| variables.iter().find(|(own, _)| *own == name).map(|(_, value)| value.to_string()))
            .unwrap()
    }

    #[test]
    fn googles_variable_is_read_unless_geminis_is_set_even_to_nothing() {
        let key = |variables| read(variables).map(|settings| settings.key);
        assert_eq!(key(&[("GOOGLE_API_KEY", "b")]).as_deref(), Some("b"));
        assert_eq!(key(&[("GOOGLE_API_KEY", "b"), ("GEMINI_API_KEY", "a")]).as_deref(), Some("a"));
        assert_eq!(key(&[("GOOGLE_API_KEY", "b"), ("GEMINI_API_KEY", "")]), None);
    }

    #[test]
    fn sound_and_long_prompts_have_their_own_prices() {
        let settings = read(&[("GEMINI_API_KEY", "a")]).unwrap();
        let cents = |model, input: u64, sound: u64| {
            let usage =
                json!({"promptTokenCount": input, "promptTokensDetails": [{"modality": "AUDIO", "tokenCount": sound}]});
            (Reply::read(json!({"usageMetadata": usage}), model, &settings).usage.cost_usd * 100.0).round()
        };
        assert_eq!(
            [cents(PRO, 200_000, 0), cents(PRO, 300_000, 0), cents("gemini-4-neon", 100_000, 0)],
            [40.0, 120.0, 30.0]
        );
        assert_eq!(cents("gemini-3.1-flash-lite", 1_000_000, 600_000), 40.0);
    }
}
