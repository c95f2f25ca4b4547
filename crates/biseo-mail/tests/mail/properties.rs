use biseo_mail::{Mail, clean};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// Lines of the cases in any order, with some noise between them.
fn mails() -> impl Strategy<Value = String> {
    let cases = crate::cleaning::cases();
    let lines: Vec<String> =
        cases.iter().flat_map(|case| case.body.lines().map(str::to_owned)).collect();
    prop::collection::vec(prop_oneof![9 => select(lines), 1 => "[^\r\n]{0,12}"], 0..25)
        .prop_map(|it| it.join("\n"))
}

fn subjects() -> impl Strategy<Value = &'static str> {
    select(&["", "Re: a", "FW: a", "a"][..])
}

fn markup() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "Content-Type: multipart/mixed; boundary=b\n\n",
        "Content-Type: message/rfc822\n\n",
        "Content-Type: text/html\n\n",
        "Content-Type: text/plain; charset=cp949; format=flowed; delsp=yes\n\n",
        "Content-Transfer-Encoding: base64\n",
        "--b\n",
        "--b--\n",
        "\n",
        " ",
        "<",
        ">",
        "</",
        "<!--",
        "\"",
        "<a href=",
        "<style>",
        "<blockquote>",
        "<pre>",
        "한",
        "&",
        "From a Tue Mar  3 09:14:00 2026\n",
    ];
    prop::collection::vec(select(PIECES), 0..20)
        .prop_map(|pieces| format!("MIME-Version: 1.0\n{}", pieces.concat()))
}

fn sorted_characters(text: &str) -> Vec<char> {
    let mut characters: Vec<char> = text.chars().filter(|c| !c.is_whitespace()).collect();
    characters.sort_unstable();
    characters
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_character_is_kept_or_reported(subject in subjects(), mail in mails()) {
        let cleaned = clean(subject, &mail);
        let all = cleaned.removed.iter().fold(cleaned.body.clone(), |all, removed| all + &removed.text);
        prop_assert_eq!(sorted_characters(&all), sorted_characters(&mail));
        prop_assert_eq!(cleaned.body.contains(char::is_alphanumeric), mail.contains(char::is_alphanumeric));
    }

    #[test]
    fn line_ends_change_nothing(subject in subjects(), mail in mails(), end in select(&["\r\n", "\r"][..])) {
        prop_assert_eq!(clean(subject, &mail.replace('\n', end)), clean(subject, &mail));
    }

    #[test]
    fn reading_never_panics(markup in markup(), noise in prop::collection::vec(any::<u8>(), 0..20)) {
        let _ = Mail::parse(markup.as_bytes());
        let _ = Mail::parse(&[markup.as_bytes(), &noise].concat());
        let _ = Mail::parse(&noise);
    }
}
