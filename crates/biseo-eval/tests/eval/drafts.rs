//! A real session as a case.

use biseo::{Clock, Message, Runtime, Store, User};
use biseo_eval::{Evaluation, Suite, case_from_session};

use crate::desk::{Obedient, agent, evaluation};

#[tokio::test]
async fn a_session_becomes_a_case_that_tells_it_again_and_holds_nothing_of_others() {
    let clock = Clock::fixed("2026-07-08T09:00:00+09:00".parse().unwrap());
    let runtime = Runtime::builder(Store::in_memory().unwrap(), Obedient("obedient")).clock(clock);
    let (runtime, me) = (runtime.agent(agent()).build().await.unwrap(), User::new("me"));
    for (user, session, messages) in [
        (&User::new("minsu"), "s", &["save text=secret", "yes"][..]),
        (&me, "earlier", &["save text=milk", "yes", "save text=bread", "yes"]),
        (
            &me,
            "s",
            &["reword text=milk to=oat", "yes", "save text=jam", "no", "save text=tea", "yes"],
        ),
        (&me, "later", &["remove text=bread", "yes"]),
    ] {
        for message in messages {
            runtime
                .session("notes", user, session)
                .unwrap()
                .send(Message::from(*message))
                .await
                .unwrap();
        }
    }
    let yaml = case_from_session(&runtime, "notes", &me, "s").await.unwrap();
    assert!(yaml.contains("bread") && !yaml.contains("secret"), "{yaml}");

    let suite = Suite::parse("drafted.yaml", &yaml).unwrap();
    let report = evaluation().run(&suite).await.unwrap();
    assert!(report.passed(), "{yaml}\n{report}");
    assert_eq!(report.models[0].summary.counts.wrong_writes_proposed, 0, "{yaml}");
    assert!(!Evaluation::new(agent(), Obedient("lazy")).run(&suite).await.unwrap().passed());
}
