//! Taking a secret out of text that may echo it.

/// What stands where a secret was.
pub const MASK: &str = "•••";

/// What a password or a PIN is called, in lower case and without spaces.
pub const PASSWORD_WORDS: [&str; 44] = [
    "password",
    "passphrase",
    "passcode",
    "passwd",
    "pwd",
    "pin",
    "passwort",
    "kennwort",
    "motdepasse",
    "mdp",
    "contraseña",
    "contrasena",
    "clave",
    "senha",
    "palavrapasse",
    "wachtwoord",
    "lösenord",
    "adgangskode",
    "passord",
    "salasana",
    "hasło",
    "haslo",
    "heslo",
    "jelszó",
    "parola",
    "parolă",
    "şifre",
    "lozinka",
    "geslo",
    "пароль",
    "парола",
    "κωδικός",
    "סיסמה",
    "كلمةالمرور",
    "كلمةالسر",
    "पासवर्ड",
    "รหัสผ่าน",
    "mậtkhẩu",
    "katasandi",
    "密码",
    "密碼",
    "パスワード",
    "暗証番号",
    "비밀번호",
];

/// Whether a field's label or selector calls it a password.
pub fn names_password(text: &str) -> bool {
    let (lower, is_gap) = (text.to_lowercase(), |c: char| c.is_whitespace() || c.is_ascii_punctuation());
    let joined = lower.replace(is_gap, "");
    // A short word is inside many others, as "pin" is in "shipping".
    let is_named = |word: &&str| match word.len() {
        ..=5 if *word != "pwd" => lower.split(is_gap).any(|own| own == *word),
        _ => joined.contains(word),
    };
    PASSWORD_WORDS.iter().any(is_named)
}

/// Whether a text that holds `secret` can hardly do so by chance. "admin" is in many an address.
pub fn is_distinctive(secret: &str) -> bool {
    secret.chars().count() >= 12 || secret.chars().count() >= 6 && !secret.chars().all(|c| c.is_ascii_lowercase())
}

/// `text` with `mask` wherever it has a distinctive `secret`, as it is or as an address would carry it.
pub fn without_secret(text: &str, secret: &str, mask: &str) -> String {
    if !is_distinctive(secret) {
        return text.into();
    }
    let encoded = |kept: &str, space: &str| -> String {
        let encode = |byte: u8| match byte {
            b' ' => space.into(),
            _ if byte.is_ascii_alphanumeric() || kept.contains(char::from(byte)) => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        secret.bytes().map(encode).collect()
    };
    [secret.into(), encoded("*-._", "+"), encoded("-_.!~*'()", "%20")]
        .iter()
        .fold(text.into(), |text, form| text.replace(form, mask))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_goes_in_each_of_its_forms() {
        let text = "a=b c! /login?p=a%3Db+c%21 /x?p=a%3Db%20c!";
        assert_eq!(without_secret(text, "a=b c!", "#"), "# /login?p=# /x?p=#");
    }

    #[test]
    fn a_common_word_is_left_in_other_text() {
        assert_eq!(without_secret("/admin/users", "admin", "#"), "/admin/users");
    }
}
