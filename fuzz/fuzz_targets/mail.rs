//! The input is a file: an .eml, an mbox, HTML or plain text.

#![no_main]

use biseo_fuzz::{dice, stretched};
use biseo_mail::{Mail, clean};

const SUBJECTS: [&str; 4] = ["", "Re: 견적", "Fwd: Pallets", "Pallets"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let subject = SUBJECTS[dice(input) % SUBJECTS.len()];
    let mail = Mail::parse(input).ok();
    if let Some(mail) = &mail {
        assert!(!mail.body.contains('\r'), "{:?}", mail.body);
        check_cleaning(subject, &mail.body);
    }
    if !input.contains(&b'\r') && input.trim_ascii().contains(&b'\n') {
        let with_cr: Vec<u8> =
            input.iter().map(|&it| if it == b'\n' { b'\r' } else { it }).collect();
        assert_eq!(Mail::parse(&with_cr).ok(), mail, "CR line ends changed the mail");
    }
    if let Ok(text) = str::from_utf8(input) {
        check_body_arrives_as_written(text);
    }
    if let Some(Ok(long)) = stretched(input, 32 << 10).map(|long| Mail::parse(&long)) {
        check_cleaning(subject, &long.body);
    }
});

fn check_cleaning(subject: &str, body: &str) {
    let cleaned = clean(subject, body);
    let removed = cleaned.removed.iter().map(|removed| removed.text.as_str());
    let mut accounted: Vec<_> = removed.chain([&*cleaned.body]).flat_map(written_lines).collect();
    let mut expected: Vec<_> = written_lines(body).collect();

    let mut remaining = expected.iter();
    let keeps_order = written_lines(&cleaned.body).all(|line| remaining.any(|it| *it == line));
    assert!(keeps_order, "{cleaned:?}");
    accounted.sort_unstable();
    expected.sort_unstable();
    assert_eq!(accounted, expected, "each line is either kept or reported");
    let has_words = |text: &str| text.contains(char::is_alphanumeric);
    assert_eq!(has_words(&cleaned.body), has_words(body), "{cleaned:?}");
}

fn check_body_arrives_as_written(text: &str) {
    let eml = format!("From: a@example.com\r\nSubject: Hi\r\n\r\nHi\r\n{text}");
    let mail = Mail::parse(eml.as_bytes()).unwrap();
    assert!(written_lines(&mail.body).skip(1).eq(written_lines(text)), "{:?}", mail.body);
}

fn written_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\r', '\n']).map(str::trim_end).filter(|line| !line.is_empty())
}
