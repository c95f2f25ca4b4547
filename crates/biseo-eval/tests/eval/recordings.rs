//! Replies that are recorded once, and played with no model.

use biseo::decide::{Decider, Decision, Question};
use biseo::testing::ScriptedModel;
use biseo_eval::{Evaluation, Recording};

use crate::desk::{Obedient, agent, agent_told, evaluation, suite};

const STORY: &str =
    "name: a, steps: [save text=tea, list, tell Bye], expect: {added: {notes: [{text: tea}]}}";

async fn recorded() -> Recording {
    let (report, recording) = evaluation().record(&suite(&[STORY])).await.unwrap();
    assert!(report.passed(), "{report}");
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, recording.to_json()).unwrap();
    Recording::read(&file).unwrap()
}

#[tokio::test]
async fn a_recording_plays_as_the_model_did_and_is_the_same_each_time() {
    let report =
        Evaluation::replaying(agent(), recorded().await).run(&suite(&[STORY])).await.unwrap();
    assert!(report.passed(), "{report}");
    assert_eq!((report.repeat, &*report.models[0].model), (3, "obedient"));
    assert_eq!(recorded().await.to_json(), recorded().await.to_json());
}

#[tokio::test]
async fn a_changed_prompt_is_reported_and_never_matched() {
    for (agent, story, words) in [
        (agent_told("You keep memos."), STORY.into(), "in the instruction"),
        (agent().memory(), STORY.into(), "has changed since it was recorded"),
        (agent(), STORY.replace("tell Bye", "tell Ciao"), "Ciao"),
        (agent(), STORY.replace("name: a", "name: b"), "no reply for this"),
    ] {
        let report =
            Evaluation::replaying(agent, recorded().await).run(&suite(&[&story])).await.unwrap();
        assert!(!report.passed() && report.to_string().contains(words), "{report}");
    }
}

#[tokio::test]
async fn a_recording_of_some_cases_keeps_the_others() {
    let other = "name: b, say: list, expect: {reply: [milk]}";
    let merged = evaluation().record(&suite(&[other])).await.unwrap().1.keeping(&recorded().await);
    assert!(
        Evaluation::replaying(agent(), merged).run(&suite(&[STORY, other])).await.unwrap().passed()
    );
}

#[tokio::test]
async fn decisions_are_recorded_too() {
    let guarded =
        |words| agent().decision(Decision::confirm("risky", Question::noul(words), ["save"]));
    let (engine, story) = (ScriptedModel::new().decides(&[&[0.0, 1.0]]), suite(&[STORY]));
    let live =
        Evaluation::new(guarded("Risky?"), Obedient("obedient")).decider(Decider::chat(engine));
    let (_, recording) = live.repeat(1).record(&story).await.unwrap();
    for (words, passes) in [("Risky?", true), ("Rude?", false)] {
        let report =
            Evaluation::replaying(guarded(words), recording.clone()).run(&story).await.unwrap();
        assert_eq!(report.passed(), passes, "{report}");
    }
}
