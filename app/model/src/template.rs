//! Text with `{name}` placeholders.
//!
//! `{*}` stands for any text in a check, and `{{name}}` for the literal `{name}`. Other braces are plain text.

use crate::Vars;

pub const WILDCARD: &str = "{*}";

#[derive(Debug, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    Var(&'a str),
    Any,
}

pub fn is_var_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_') && name.chars().all(is_name_char)
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// The placeholder, braces included, that `text` starts with.
fn leading_placeholder(text: &str) -> Option<&str> {
    if text.starts_with(WILDCARD) {
        return Some(WILDCARD);
    }
    let rest = text.strip_prefix('{')?;
    let end = rest.find(|c| !is_name_char(c))?;
    (rest[end..].starts_with('}') && is_var_name(&rest[..end])).then(|| &text[..end + 2])
}

pub fn pieces(template: &str) -> Vec<Piece<'_>> {
    let mut found = Vec::new();
    let mut rest = template;
    while let Some(brace) = rest.find('{') {
        found.push(Piece::Text(&rest[..brace]));
        rest = &rest[brace..];
        let escaped = leading_placeholder(&rest[1..]).filter(|inner| rest[1 + inner.len()..].starts_with('}'));
        let (piece, length) = match (escaped, leading_placeholder(rest)) {
            (Some(inner), _) => (Piece::Text(inner), inner.len() + 2),
            (_, Some(WILDCARD)) => (Piece::Any, WILDCARD.len()),
            (_, Some(whole)) => (Piece::Var(&whole[1..whole.len() - 1]), whole.len()),
            _ => (Piece::Text("{"), 1),
        };
        found.push(piece);
        rest = &rest[length..];
    }
    found.push(Piece::Text(rest));
    found.retain(|piece| *piece != Piece::Text(""));
    found
}

pub fn names(template: &str) -> impl Iterator<Item = &str> {
    pieces(template).into_iter().filter_map(|piece| match piece {
        Piece::Var(name) => Some(name),
        _ => None,
    })
}

/// The variable that is all of a template.
pub fn sole_name(text: &str) -> Option<&str> {
    if let [Piece::Var(name)] = pieces(text)[..] { Some(name) } else { None }
}

pub fn placeholder(name: &str) -> String {
    format!("{{{name}}}")
}

/// A template that renders as exactly `text`.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let mut rest = text;
    while let Some(brace) = rest.find('{') {
        escaped.push_str(&rest[..brace]);
        rest = &rest[brace..];
        let inner = leading_placeholder(rest);
        escaped.push_str(&inner.map_or_else(|| "{".into(), placeholder));
        rest = &rest[inner.map_or(1, str::len)..];
    }
    escaped + rest
}

/// The rendered text between wildcards. Values are put in once and never read as templates.
pub fn segments(template: &str, vars: &Vars) -> Vec<String> {
    let mut done = Vec::new();
    let mut current = String::new();
    for piece in pieces(template) {
        match piece {
            Piece::Text(text) => current.push_str(text),
            Piece::Var(name) => current.push_str(&vars.get(name).cloned().unwrap_or_else(|| placeholder(name))),
            Piece::Any => done.push(std::mem::take(&mut current)),
        }
    }
    done.push(current);
    done
}

/// Fills in `vars`. A variable with no value keeps its placeholder, and a wildcard reads as an ellipsis.
pub fn render(template: &str, vars: &Vars) -> String {
    segments(template, vars).join("…")
}

/// Whether `text` holds all the `segments`, in order.
pub fn contains_in_order(text: &str, segments: &[String]) -> bool {
    let after = |rest, segment: &String| str::split_once(rest, segment.as_str()).map(|(_, rest)| rest);
    segments.iter().try_fold(text, after).is_some()
}

/// Whether `text` is the `segments` with any text between them, and none around them.
pub fn matches_whole(text: &str, segments: &[String]) -> bool {
    match segments {
        [only] => text == only,
        [first, .., last] => text.starts_with(first) && text.ends_with(last) && contains_in_order(text, segments),
        [] => text.is_empty(),
    }
}

/// Where `value` stands in `text` as whole words.
pub fn find_whole(text: &str, value: &str) -> Option<usize> {
    let is_edge = |c: Option<char>| c.is_none_or(|c| !c.is_alphanumeric());
    let is_whole =
        |at: &usize| is_edge(text[..*at].chars().next_back()) && is_edge(text[at + value.len()..].chars().next());
    text.match_indices(value).map(|(at, _)| at).find(is_whole).filter(|_| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vars() -> Vars {
        [("a", "{b}"), ("b", "two")].map(|(name, value)| (name.into(), value.into())).into()
    }

    #[test]
    fn values_are_not_expanded_again() {
        assert_eq!(render("{a} and {b}", &vars()), "{b} and two");
    }

    #[test]
    fn json_needs_no_escaping() {
        assert_eq!(render(r#"{"n": {"m": "{b}"}}"#, &vars()), r#"{"n": {"m": "two"}}"#);
    }

    #[test]
    fn wildcards_split_a_pattern() {
        let pattern = segments("Paid {*} to {b}", &vars());
        assert!(contains_in_order("OK: Paid $5 to two.", &pattern));
        assert!(!contains_in_order(" to two Paid ", &pattern));
    }

    #[test]
    fn any_escaped_text_renders_as_itself() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text: String = (0..random.usize(..12))
                .filter_map(|_| random.choice("{{}}ab*é ".chars().collect::<Vec<_>>()))
                .collect();
            assert_eq!(render(&escape(&text), &vars()), text);
        }
    }
}
