//! Repeats, several models, baselines and files.

use biseo::Language;
use biseo_eval::Report;

use crate::desk::{Obedient, evaluation, report, suite};

const RIGHT: &str = "name: a, say: save text=tea, expect: {added: {notes: [{text: tea}]}}";
const WRONG: &str = "name: a, say: save text=jam, expect: {added: {notes: [{text: tea}]}}";

#[tokio::test]
async fn each_repeat_has_a_fresh_store_and_the_next_paraphrase() {
    let case = "name: b, say: [save text=tea, save text=Tea, save text=jam], expect: {added: {notes: [{text: tea}]}}";
    let report = report(&[RIGHT, case]).await;
    let pass = &report.models[0].summary.pass;
    assert_eq!(Vec::from_iter(pass.iter().map(|it| (it.value * 6.0).round())), [5.0, 4.0, 3.0]);
    assert!(pass.iter().all(|it| it.low < it.value && it.value < it.high));
    assert_eq!(
        Vec::from_iter(report.models[0].cases.iter().map(|it| it.repeats_agree)),
        [Some(true), None]
    );
    assert!(report.to_string().contains("not independent"));
}

#[tokio::test]
async fn models_stand_side_by_side() {
    let report = evaluation().beside(Obedient("lazy")).jobs(4).run(&suite(&[RIGHT])).await.unwrap();
    let table = report.table(Language::English);
    assert_eq!(table[0], ["notes", "obedient", "lazy"]);
    assert!(table[2][1].starts_with("100.0%") && table[2][2].starts_with("0.0%"), "{table:?}");
}

#[tokio::test]
async fn beside_a_baseline_only_a_regression_fails() {
    let new = WRONG.replace("name: a", "name: new");
    for (then, now, passes) in [
        (RIGHT, RIGHT, true),
        (WRONG, WRONG, true),
        (WRONG, RIGHT, true),
        (RIGHT, WRONG, false),
        (RIGHT, &new, false),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        serde_json::to_writer(&file, &report(&[then]).await).unwrap();
        let mut report = report(&[now]).await;
        report.compare_with(&Report::read(&file).unwrap()).unwrap();
        assert_eq!(report.passed(), passes, "{report}");
    }
}

#[tokio::test]
async fn markup_in_a_case_stays_text_in_html_and_junit() {
    let case = r#"name: "<script>a</script>", tags: ["<img>"], say: "tell ]]><img>\u0001", expect: {reply: [<b>]}"#;
    let report = report(&[case, RIGHT]).await;
    let (html, junit) = (report.to_html(Language::Korean), report.to_junit());
    for file in [&html, &junit] {
        assert!(
            file.contains("&lt;script&gt;")
                && !["<script", "<img", "\u{1}"].iter().any(|it| file.contains(it)),
            "{file}"
        );
    }
    let mut reader = quick_xml::Reader::from_str(&junit);
    let events = std::iter::from_fn(|| {
        Some(reader.read_event().unwrap()).filter(|it| *it != quick_xml::events::Event::Eof)
    });
    let failures = events.filter(|it| {
        format!("{it:?}").starts_with("Start") && format!("{it:?}").contains("\"failure")
    });
    assert_eq!(failures.count(), 1, "{junit}");
}

#[tokio::test]
async fn a_model_that_is_down_is_an_error_that_no_baseline_excuses() {
    let (baseline, down) = (report(&[WRONG]).await, WRONG.replace("save text=jam", "fail"));
    for (case, passes, tag) in
        [(WRONG, true, "<skipped"), (&down, false, "<error message=\"it could not be played")]
    {
        let mut report = report(&[case]).await;
        report.compare_with(&baseline).unwrap();
        assert!(
            report.passed() == passes && report.to_junit().contains(tag),
            "{}",
            report.to_junit()
        );
    }
}

#[tokio::test]
async fn what_no_failure_shows_is_noted() {
    let case = "say: [save text=a, save text=b, save text=c, save text=d], decide: reject, expect: {unchanged: true}";
    let notes = report(&[case]).await.notes(Language::English).join("\n");
    assert!(notes.contains("4 repeats") && notes.contains("proposed a wrong write"), "{notes}");
}
