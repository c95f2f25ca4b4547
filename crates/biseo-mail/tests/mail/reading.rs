use base64::prelude::{BASE64_STANDARD, Engine};
use biseo_mail::{Mail, MailError, clean};
use encoding_rs::EUC_KR;

const HEAD: &str = "From: Ada Fenn <ada@example.com>\nTo: bo@example.com\nSubject: Pallets\n\
                    Date: Tue, 3 Mar 2026 09:14:00 +0900\nMessage-ID: <1@example.com>\n";

fn parse(rest: &str) -> Mail {
    Mail::parse(format!("{HEAD}{rest}").as_bytes()).unwrap()
}

fn html(markup: &str) -> String {
    parse(&format!("Content-Type: text/html; charset=utf-8\n\n{markup}")).body
}

fn multipart(subtype: &str, first: &str, second: &str) -> Mail {
    parse(&format!(
        "Content-Type: multipart/{subtype}; boundary=b\n\n--b\n{first}\n--b\n{second}\n--b--\n"
    ))
}

#[test]
fn headers_and_quoted_printable_are_decoded() {
    let mail = parse("Content-Transfer-Encoding: quoted-printable\n\nCaf=C3=A9 at no=\non\n");
    assert_eq!(
        (&*mail.from, &*mail.subject, &*mail.body),
        ("Ada Fenn <ada@example.com>", "Pallets", "Café at noon")
    );
    assert_eq!(mail.date.as_deref(), Some("2026-03-03T09:14:00+09:00"));
    assert_eq!(mail.message_id.as_deref(), Some("1@example.com"));
}

#[test]
fn korean_charsets_are_decoded_under_each_name() {
    let encoded = BASE64_STANDARD.encode(EUC_KR.encode("똠방 견적").0);
    for charset in ["EUC-KR", "ks_c_5601-1987", "cp949", "MS949"] {
        let content_type = format!("Content-Type: text/plain; charset=\"{charset}\"");
        let base64 = format!(
            "Subject: =?{charset}?B?{encoded}?=\n{content_type}\nContent-Transfer-Encoding: base64\n\n{encoded}\n"
        );
        let unencoded = format!("Subject: 똠방 견적\n{content_type}\n\n똠방 견적\n");
        for eml in [base64, unencoded] {
            let mail = Mail::parse(&EUC_KR.encode(&eml).0).unwrap();
            assert_eq!((&*mail.subject, &*mail.body), ("똠방 견적", "똠방 견적"), "{eml}");
        }
    }
}

#[test]
fn flowed_lines_are_joined() {
    let mail = parse(
        "Content-Type: text/plain; format=flowed\n\n> One \n> two.\nThree \nfour.\n-- \nAda\n",
    );
    assert_eq!(mail.body, "> One two.\nThree four.\n-- \nAda");
}

#[test]
fn plain_text_wins_unless_it_is_a_stub() {
    let rich = "Content-Type: text/html\n\n<p>Ten pallets</p>";
    assert_eq!(multipart("alternative", "\nTen *pallets*", rich).body, "Ten *pallets*");
    assert_eq!(multipart("alternative", "\n ", rich).body, "Ten pallets");
    assert_eq!(multipart("alternative", "\nUse an HTML viewer.", rich).body, "Ten pallets");
}

#[test]
fn a_mail_that_was_cut_off_keeps_its_text() {
    assert_eq!(
        parse("Content-Type: multipart/mixed; boundary=b\n\n--b\n\nTen pallets").body,
        "Ten pallets"
    );
}

#[test]
fn an_attached_mail_is_content_even_below_history() {
    let reply = "\nLook.\n\n-----Original Message-----\nFrom: Bo\n\nOld news.";
    let attached = "Content-Type: message/rfc822; name=a.eml\n\nFrom: cy@example.com\nSubject: Late\n\nIt ships in May.";
    let mail = multipart("mixed", reply, attached);
    let expected = "Look.\n\n---------- Attached message ----------\nFrom: cy@example.com\nSubject: Late\n\nIt ships in May.";
    assert_eq!(clean("", &mail.body).body, expected);
    assert_eq!(mail.attachments, ["a.eml"]);
}

#[test]
fn html_becomes_plain_lines() {
    let text = html(
        "<style>p{}</style><script>a<b</script><h1>Bill</h1><table><tr><td><b>Sum</b></td><td>1 < 2 &amp; 3</td></tr>\
         <tr><td><a title='>' href='https://evil.example.com/?a&copy=1&amp;b'>bank.example.com</a></td></tr></table>\
         <div>One<br>two</div><blockquote>Old<blockquote>Older</blockquote></blockquote>",
    );
    let lines: Vec<_> = text.lines().filter(|line| line.contains(char::is_alphanumeric)).collect();
    let link = "bank.example.com <https://evil.example.com/?a&copy=1&b>";
    assert_eq!(lines, ["Bill", "Sum 1 < 2 & 3", link, "One", "two", "> Old", "> > Older"]);
    assert_eq!(html("<div>a</div><div>b</div><div><br></div><div>c</div>"), "a\nb\n\nc");
    assert_eq!(html(&"word ".repeat(2000)).lines().count(), 1);
}

#[test]
fn an_html_reply_is_cleaned() {
    let text = html(
        "<div>Ten.</div><br><div>On Tue, Mar 3, 2026 at 9:14 AM Bo &lt;<a href=\"mailto:bo@example.com\">bo@example.com</a>\
         &gt; wrote:<br></div><blockquote><div>How many?</div></blockquote>",
    );
    assert_eq!(clean("", &text).body, "Ten.");
}

#[test]
fn deep_nesting_is_bounded() {
    for tag in ["<div>", "<blockquote>", "<table><tr><td>", "<b><p>", "<span><div></span></div>"] {
        assert!(html(&format!("{}deep", tag.repeat(10_000))).ends_with("deep"));
    }
    for level in
        ["Content-Type: message/rfc822\n\n", "Content-Type: multipart/mixed; boundary=b\n\n--b\n"]
    {
        let eml = format!("{HEAD}{}\ndeep", level.repeat(5_000));
        assert!(matches!(Mail::parse(eml.as_bytes()), Err(MailError::TooNested)));
    }
}

#[test]
fn text_that_only_looks_like_a_header_is_a_body() {
    for text in [
        "Note: gate 4\n\nis closed",
        "From: Seoul\nTo: Busan\nDate: today\n\nTwo seats",
        "From now on\nA: b",
    ] {
        assert_eq!(Mail::parse(format!("\u{feff}{text}").as_bytes()).unwrap().body, text);
    }
}

#[test]
fn a_bare_body_may_be_cp949() {
    let mail = Mail::parse(&EUC_KR.encode("똠방 견적\r\n부탁드립니다").0).unwrap();
    assert_eq!(mail.body, "똠방 견적\n부탁드립니다");
}

#[test]
fn each_fault_has_its_error() {
    let error = |bytes: &[u8]| Mail::parse(bytes).unwrap_err();
    assert!(matches!(error(b" \n"), MailError::Empty));
    assert!(matches!(error(b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"), MailError::OutlookFile));
    assert!(matches!(error(b"caf\xE9 au lait"), MailError::Undecodable));
    assert!(matches!(error(&EUC_KR.encode(&format!("{HEAD}\n견적")).0), MailError::Undecodable));
    assert!(matches!(error(&vec![0; (64 << 20) + 1]), MailError::TooLarge));
    let mbox = format!("From - Tue Mar  3 09:14:00 2026\n{HEAD}\nHi\n\n").repeat(2);
    assert!(matches!(error(mbox.as_bytes()), MailError::SeveralMails));
}

#[test]
fn the_fingerprint_follows_the_mail_and_not_the_export() {
    let print = |text: &str| Mail::parse(text.as_bytes()).unwrap().fingerprint();
    let eml = format!("{HEAD}\nHi\nFrom May on, ten.\n");
    let mbox = format!(
        "From - Tue Mar  3 09:14:00 2026\nX-Status: R\n{}\n",
        eml.replace("From May", ">From May")
    );
    assert_eq!(print(&eml).len(), 32);
    assert_eq!(print(&eml), print(&mbox));
    assert_eq!(print(&eml), print(&eml.replace('\n', "\r\n")));
    assert_ne!(print(&eml), print(&eml.replace("ten", "two")));
    assert_ne!(print(&eml), print(&eml.replace("bo@", "cy@")));
    let with_file = |data| {
        multipart("mixed", "\nHi", &format!("Content-Type: application/pdf; name=a.pdf\n\n{data}"))
    };
    assert_ne!(with_file("1").fingerprint(), with_file("2").fingerprint());
}

#[test]
fn cr_line_ends_change_nothing() {
    let parts = "Content-Type: multipart/mixed; boundary=b\n\n--b\n\
        Content-Transfer-Encoding: quoted-printable\n\nTen pal=\nlets.\n--b\n\
        Content-Type: application/pdf; name=a.pdf\n\n1\n2\n--b--\n";
    let eml = format!("{HEAD}{parts}");
    for file in [format!("From - Tue Mar  3 09:14:00 2026\n{eml}"), eml] {
        for last_end in ["", "\n"] {
            let with_cr = file.replace('\n', "\r") + last_end;
            assert_eq!(Mail::parse(with_cr.as_bytes()).unwrap(), parse(parts), "{with_cr:?}");
        }
    }
    let attached = |end| {
        let encoded = BASE64_STANDARD.encode(format!("{HEAD}\nTen.\n").replace('\n', end));
        let header = "Content-Type: message/rfc822\nContent-Transfer-Encoding: base64";
        multipart("mixed", "\nLook.", &format!("{header}\n\n{encoded}"))
    };
    assert_eq!(attached("\r"), attached("\n"));
}

#[test]
fn a_stray_cr_is_no_line_end_of_the_file() {
    let eml = format!("X-Note: a\rb\n{HEAD}\nTen.\n").replace('\n', "\r\n");
    assert_eq!(Mail::parse(eml.as_bytes()).unwrap(), parse("\nTen.\n"));
}

#[test]
fn nesting_is_bounded_however_its_type_is_spelled() {
    for level in [
        "Content -Type: message/rfc822\n\n",
        "Content-Type: (a;b:) message/rfc822\n\n",
        "Content-Type: message(a)/global\n\n",
        "Content-Type: \"message\"/\"rfc822\"\n\n",
        "Content-Type: message/a(b)rfc822\n\n",
        "Content-Type: (;) multipart/digest; boundary=b\n\n--b\n\n",
    ] {
        let eml = format!("{HEAD}{}\ndeep", level.repeat(5_000));
        assert!(matches!(Mail::parse(eml.as_bytes()), Err(MailError::TooNested)), "{level}");
    }
}

#[test]
fn headers_that_take_quadratic_time_are_refused() {
    let dashes = "-".repeat(100_000);
    for header in [
        format!("Comments: {}\n", "=?aa?q?x ".repeat(2_000)),
        format!("Content-Type: text/plain{}\n", ";a*1=b".repeat(2_000)),
        format!("Content-Disposition: inline{}\n", ";a*1=b".repeat(2_000)),
        format!("Content-Type: multipart/mixed; boundary={dashes}b\n\n{dashes}{dashes}"),
    ] {
        let eml = format!("{HEAD}{header}\nTen.");
        assert!(matches!(Mail::parse(eml.as_bytes()), Err(MailError::TangledHeader)));
    }
    let recipients = "=?utf-8?Q?Ada?= <ada@example.com>,\n ".repeat(2_000);
    assert_eq!(parse(&format!("Cc: {recipients}bo@example.com\n\nTen.")).body, "Ten.");
}

#[test]
fn text_that_quotes_a_header_stays_as_written() {
    let quoted = "Content-Type: message/rfc822";
    let body = format!("{quoted}\nSubject: =?CP949?B?sN/A+w==?=");
    let eml = format!("From: ada@example.com\nSubject: {quoted}\n\n{body}");
    let mail = Mail::parse(eml.as_bytes()).unwrap();
    assert_eq!((&*mail.subject, mail.body), (quoted, body));
}
