use biseo_mail::{clean, email_state};
use serde::Deserialize;
use serde_json::json;
use unicode_normalization::UnicodeNormalization;

#[derive(Deserialize)]
pub struct Case {
    id: String,
    subject: String,
    pub body: String,
    keep: Vec<String>,
    drop: Vec<String>,
    #[serde(default)]
    needs_subject: bool,
}

pub fn cases() -> Vec<Case> {
    #[derive(Deserialize)]
    struct File {
        cases: Vec<Case>,
    }
    let files = [
        include_str!("../cases/basic.json"),
        include_str!("../cases/varied.json"),
        include_str!("../cases/further.json"),
    ];
    files.iter().flat_map(|file| serde_json::from_str::<File>(file).unwrap().cases).collect()
}

fn assert_cases_pass(rewrite: fn(&str) -> String) {
    let mut faults = Vec::new();
    for case in cases() {
        for subject in
            [case.subject.as_str(), ""].into_iter().take(if case.needs_subject { 1 } else { 2 })
        {
            let body: String = clean(&rewrite(subject), &rewrite(&case.body)).body.nfc().collect();
            let body =
                body.replace('\u{200b}', "").split_whitespace().collect::<Vec<_>>().join(" ");
            let lost = case.keep.iter().filter(|phrase| !body.contains(*phrase));
            let left = case.drop.iter().filter(|phrase| body.contains(*phrase));
            faults.extend(lost.map(|phrase| format!("{} ({subject:?}) lost {phrase:?}", case.id)));
            faults.extend(left.map(|phrase| format!("{} ({subject:?}) left {phrase:?}", case.id)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_cases_pass_with_and_without_their_subject() {
    assert_cases_pass(str::to_owned);
}

#[test]
fn the_cases_pass_in_decomposed_hangul_with_odd_spaces() {
    assert_cases_pass(|text| text.replace(' ', "\u{a0}").replace(':', "\u{200b}:").nfd().collect());
}

#[test]
fn what_was_removed_is_reported_in_order() {
    let body = "Yes.\n\nBest,\nBo\n\nThis email is confidential and intended solely for the addressee.\n\n\
                On 3/3/26 09:14, Ada wrote:\n> Ten?\n>\n> Ada\n";
    let expected = json!({"body": "Yes.", "removed": [
        {"kind": "signature", "text": "Best,\nBo"},
        {"kind": "disclaimer", "text": "This email is confidential and intended solely for the addressee."},
        {"kind": "history", "text": "On 3/3/26 09:14, Ada wrote:"},
        {"kind": "quote", "text": "> Ten?\n>\n> Ada"},
    ]});
    assert_eq!(json!(clean("", body)), expected);
}

#[test]
fn the_state_has_the_sender_before_the_body() {
    let state = email_state(" Hi ", "Yes.\nSent from my iPhone", "bo@example.com");
    assert_eq!(
        json!(state).to_string(),
        r#"{"subject":"Hi","from":"bo@example.com","body":"Yes."}"#
    );
    assert!(!email_state("Hi", "Yes.", "").contains_key("from"));
}

#[test]
fn long_repetitive_mails_finish() {
    for line in [
        "\n",
        "> a.\nb\n",
        "From: a\n",
        "--\n",
        "Thanks,\n",
        "Bo Rask\n\n",
        "This email is\n",
        "on 1 ",
    ] {
        assert!(clean("", &format!("Start.\n{}", line.repeat(2_000))).body.starts_with("Start."));
    }
}
