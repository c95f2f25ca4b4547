use std::fs;

use biseo_mail::{MailError, Mailbox};

const EML: &str = "From: ada@example.com\nSubject: Pallets\n\nTen.\n";
const SEPARATOR: &str = "From ada@example.com Tue Mar  3 09:14:00 2026\n";

#[test]
fn a_folder_gives_its_mails_in_order_and_names_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let mbox = format!("{SEPARATOR}{EML}\n").repeat(2);
    let files = [
        ("b.EML", EML),
        ("a.eml", ""),
        ("box/cur/1", EML),
        ("box/new/2", EML),
        ("box/tmp/3", EML),
        ("box/.Sent/cur/4", EML),
        ("old/Inbox", &mbox),
        ("notes.txt", "Hi"),
        (".hidden", "Hi"),
    ];
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let mailbox = Mailbox::open(folder.path()).unwrap();
    assert_eq!((mailbox.len(), mailbox.skipped()), (7, &[folder.path().join("notes.txt")][..]));

    let items = mailbox.into_iter();
    let (places, mails): (Vec<_>, Vec<_>) = std::thread::spawn(|| items.unzip()).join().unwrap();
    assert_eq!(
        places,
        [
            "a.eml",
            "b.EML",
            "box/.Sent/cur/4",
            "box/cur/1",
            "box/new/2",
            "old/Inbox #1",
            "old/Inbox #2"
        ]
    );
    assert!(matches!(mails[0], Err(MailError::Empty)));
    assert!(mails[1..].iter().all(|mail| mail.as_ref().unwrap().body == "Ten."));
}

#[test]
fn an_mbox_is_unescaped_and_split_only_at_separators() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("inbox.mbox");
    let mbox = format!(
        "{SEPARATOR}{EML}>From May on.\n>>From June on.\n\nFrom here on.\n\n{SEPARATOR}{EML}"
    );
    for line_end in ["\r\n", "\r"] {
        fs::write(&path, mbox.replace('\n', line_end)).unwrap();
        let mails: Vec<_> = Mailbox::open(&path)
            .unwrap()
            .into_iter()
            .map(|(at, mail)| (at, mail.unwrap().body))
            .collect();
        let first = "Ten.\nFrom May on.\n>From June on.\n\nFrom here on.";
        assert_eq!(
            mails,
            [("inbox.mbox #1".into(), first.into()), ("inbox.mbox #2".into(), "Ten.".into())]
        );
    }
}

#[test]
fn a_missing_path_is_named() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Mailbox::open(folder.path()).unwrap().is_empty());
    assert!(
        Mailbox::open(&folder.path().join("gone.mbox"))
            .unwrap_err()
            .to_string()
            .contains("gone.mbox")
    );
}
