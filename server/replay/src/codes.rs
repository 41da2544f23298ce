//! One-time codes. A secret that is a seed stands for its current code, and for one with no value the person is asked.

use std::{
    collections::{BTreeMap, HashMap},
    hash::{DefaultHasher, Hash, Hasher},
    time::{Duration, SystemTime},
};

use mynah_browser::injected_api::Use;
use mynah_model::{Plan, RunEvent, Step, Vars, template};
use parking_lot::Mutex;
use totp_rs::Totp;

use crate::{
    locate::{self, Purpose},
    runner::Runner,
    stop::{Cause, Result},
};

/// A code must last until the step that sends it.
const LEAST_LIFE: Duration = Duration::from_secs(4);
/// Sites show a seed in Base32 beside its picture. No code is as long.
const SHORTEST_SEED: usize = 16;

/// By a hash of the seed: the latest period whose code was typed. A site takes each code only once.
static USED: Mutex<BTreeMap<u64, u64>> = Mutex::new(BTreeMap::new());

#[derive(Debug, thiserror::Error)]
#[error(
    "The secret “{0}” is no seed for one-time codes. Give the address that begins with otpauth://totp/, or the key beside the site's QR code."
)]
pub struct BadSeed(String);

/// The secrets that get a new value at each step that types them. `None` stands for asking.
#[derive(Default)]
pub struct Codes(HashMap<String, Option<Totp>>);

impl Codes {
    /// Takes the seeds out of `vars`, so that none is ever typed.
    pub fn take_from(vars: &mut Vars, plan: &Plan) -> std::result::Result<Self, BadSeed> {
        let mut codes = Self::default();
        for name in &plan.secrets {
            let value = vars.get(name).map_or("", |value| value.trim());
            let key = value.replace([' ', '='], "").to_uppercase();
            let address = match () {
                () if value.starts_with("otpauth:") => Some(value.to_owned()),
                () if plan.is_code(name) && key.len() >= SHORTEST_SEED => {
                    Some(format!("otpauth://totp/site?secret={key}"))
                }
                () if plan.is_code(name) && value.is_empty() => None,
                () => continue,
            };
            let seed = address.map(|address| seed_at(&address).ok_or_else(|| BadSeed(name.clone()))).transpose()?;
            vars.shift_remove(name);
            codes.0.insert(name.clone(), seed);
        }
        Ok(codes)
    }

    fn typed_by<'s>(&self, step: &'s Step) -> Option<&'s str> {
        template::names(step.value()?).find(|name| self.0.contains_key(*name))
    }
}

/// Sites are careless with the issuer's name and the key's case, and authenticators mind neither.
fn seed_at(address: &str) -> Option<Totp> {
    let (start, query) = address.split_once('?').filter(|(start, _)| start.starts_with("otpauth://totp/"))?;
    let plain = |pair: &str| match pair.split_once('=')? {
        ("secret", key) => Some(format!("secret={}", key.replace("%3D", "").replace('=', "").to_uppercase())),
        ("algorithm", name) => Some(format!("algorithm={}", name.to_uppercase())),
        ("digits" | "period", _) => Some(pair.to_owned()),
        _ => None,
    };
    let query = query.split('&').filter_map(plain).collect::<Vec<_>>().join("&");
    let seed = Totp::from_url_unchecked(format!("{start}?{query}")).ok()?;
    let is_usable = (1..=3600).contains(&seed.step()) && (4..=9).contains(&seed.digits());
    (is_usable && !seed.secret().as_bytes().is_empty()).then_some(seed)
}

/// The period whose code to type, which no other run of this process gets.
fn claim_period(seed: &Totp, now: Duration) -> u64 {
    let mut hasher = DefaultHasher::new();
    seed.secret().as_bytes().hash(&mut hasher);
    let earliest = (now + LEAST_LIFE.min(Duration::from_secs(seed.step()) / 2)).as_secs() / seed.step();
    *USED.lock().entry(hasher.finish()).and_modify(|last| *last = earliest.max(*last + 1)).or_insert(earliest)
}

async fn next_code(seed: &Totp) -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let start = claim_period(seed, now) * seed.step();
    tokio::time::sleep(Duration::from_secs(start).saturating_sub(now)).await;
    seed.generate(start).to_string()
}

/// Gives the code that `step` types its value, once its field is there.
pub async fn provide(run: &mut Runner, step: &Step) -> Result<()> {
    let Some(name) = run.codes.typed_by(step) else { return Ok(()) };
    if !step.optional {
        locate::find(run, step, &step.target, Purpose::to(Use::Look)).await?;
    } else if !locate::is_there(run, step).await? {
        return Ok(());
    }
    let code = match (&run.codes.0[name], &run.answers) {
        (Some(seed), _) => Some(next_code(seed).await),
        (None, None) => None,
        (None, Some(answers)) => {
            let asking = || run.reporter.emit(RunEvent::CodeNeeded { step_id: step.id.clone(), name: name.into() });
            let answer = answers.ask_for_text(asking).await.map(|code| code.replace(char::is_whitespace, ""));
            run.reporter.emit(RunEvent::ConfirmationGiven { step_id: step.id.clone(), allowed: answer.is_some() });
            answer.filter(|code| !code.is_empty())
        }
    };
    run.values.set(name, &code.ok_or_else(|| Cause::NoCode { name: name.into() })?);
    Ok(())
}

/// Whether `step` types a code. Stops if that has no value, as when its field came too late.
pub fn is_typed_by(run: &Runner, step: &Step) -> Result<bool> {
    match run.codes.typed_by(step) {
        Some(name) if run.values.get(name).is_none() => Err(Cause::NoCode { name: name.into() }.into()),
        name => Ok(name.is_some()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

    #[test]
    fn a_seed_gives_the_codes_of_rfc_6238_however_a_site_writes_it() {
        for query in [format!("secret={KEY}&issuer=Other"), format!("algorithm=sha1&secret={}%3D", KEY.to_lowercase())]
        {
            let seed = seed_at(&format!("otpauth://totp/Office:ada?{query}&digits=8")).unwrap();
            assert_eq!([59, 1_111_111_109].map(|time| seed.generate(time).to_string()), ["94287082", "07081804"]);
        }
        for rest in [
            "totp/a?secret=",
            "totp/a?secret=1!",
            "hotp/a?secret=GEZDGNBV",
            "totp/a?secret=GEZDGNBV&period=0",
            "totp/a",
        ] {
            assert!(seed_at(&format!("otpauth://{rest}")).is_none(), "{rest}");
        }
    }

    #[test]
    fn no_code_is_typed_twice_or_in_its_last_seconds() {
        let seed = seed_at(&format!("otpauth://totp/a?secret={KEY}")).unwrap();
        assert_eq!([10, 11, 87, 200].map(|now| claim_period(&seed, Duration::from_secs(now))), [0, 1, 3, 6]);
    }
}
