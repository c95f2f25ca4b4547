use biseo::testing::ScriptedModel;
use biseo::{
    Agent, Change, Check, Collection, Error, Filter, Grant, Read, Record, Result, Runtime, Scope,
    Status, Store, ensure,
};
use serde_json::json;

use crate::desk::*;

fn agent_with(notes: Collection) -> Agent {
    Agent::new("notes", "").collection(notes).tool(save()).tool(remove())
}

async fn at_most_one(cx: Read, changes: Vec<Change>) -> Result<()> {
    let stored = cx.records::<Note>().find(Filter::new()).await?.len();
    tokio::task::yield_now().await;
    ensure!(
        stored + changes.iter().filter(|it| it.before.is_none()).count() <= 1,
        "There is room for one."
    );
    Ok(())
}

#[tokio::test]
async fn p7_a_field_or_a_role_grants_reading_but_not_writing() {
    let notes = Collection::of::<Note>()
        .reader(Grant::Field("shared_with".into()))
        .reader(Grant::Role("hr".into()));
    let desk = Desk::with(agent_with(notes)).await;
    desk.stored("boss", "private").await;
    desk.model.calls("save", json!({"text": "shared", "shared_with": "me"}));
    desk.session_of("boss", "s").send(yes("Note")).await.unwrap();
    assert_eq!(desk.notes().await, ["shared"]);
    assert_eq!(desk.notes_of(&user("kim").role("hr")).await, ["private", "shared"]);
    desk.model.calls("remove", json!({"text": "shared"})).says("I can't.");
    assert_eq!(refusals(&desk.order("Delete it").await), [Some(Check::Access)]);
}

#[tokio::test]
async fn p7_a_shared_collection_is_written_only_by_its_writers() {
    let desk = Desk::with(agent_with(
        Collection::of::<Note>().scope(Scope::Shared).writer(Grant::Role("hr".into())),
    ))
    .await;
    desk.model
        .calls("save", json!({"text": "mine"}))
        .says("I can't.")
        .calls("save", json!({"text": "rule"}));
    assert_eq!(refusals(&desk.order("Note").await), [Some(Check::Access)]);
    let hr = desk.runtime.session("notes", &user("kim").role("hr"), "s").unwrap();
    hr.send(yes("Note")).await.unwrap();
    assert_eq!(desk.notes().await, ["rule"]);
}

#[tokio::test]
async fn session_records_stay_in_their_conversation() {
    let desk = Desk::with(agent_with(Collection::of::<Note>().scope(Scope::Session))).await;
    desk.stored("me", "a").await;
    assert!(desk.session.records("notes").await.unwrap().is_empty());
    assert_eq!(desk.session_of("me", "setup").records("notes").await.unwrap().len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn p5_plans_that_race_cannot_break_a_rule_together() {
    let desk = Desk::with(agent_with(Collection::of::<Note>().check(at_most_one))).await;
    let mut turns = tokio::task::JoinSet::new();
    for number in 0..8 {
        let model = ScriptedModel::new().calls("save", json!({"text": "a"})).says("No room.");
        let session = biseo::host::with_model(&desk.runtime, model)
            .session("notes", &user(&number.to_string()), "s")
            .unwrap();
        turns.spawn(async move { session.send(yes("Note a")).await.unwrap().receipts.len() });
    }
    assert_eq!(turns.join_all().await.iter().sum::<usize>(), 1);
}

#[tokio::test]
async fn neither_undo_nor_import_gets_around_a_rule() {
    let notes = Collection::of::<Note>().users_may_import().check(at_most_one);
    let desk = Desk::with(agent_with(notes)).await;
    desk.stored("me", "a").await;
    desk.model.calls("remove", json!({"text": "a"}));
    let removed = desk.order("Delete a").await.receipts.remove(0);
    desk.stored("me", "b").await;
    assert_eq!(
        desk.runtime.undo(&desk.me, &removed.id).await.unwrap().reply,
        "There is room for one."
    );
    assert_eq!(
        desk.session.import("notes", b"text\nc", true).await.unwrap().status,
        Status::Failed
    );
    assert_eq!(desk.notes().await, ["b"]);
}

#[tokio::test]
async fn an_import_is_previewed_adds_nothing_twice_and_takes_nothing_from_others() {
    let desk = Desk::with(agent_with(Collection::of::<Note>().users_may_import())).await;
    let file = b"text,colour\na,red\na,red\nb,";
    let waiting = desk.session.import("notes", file, false).await.unwrap();
    assert_eq!((waiting.approvals[0].changes.len(), codes(&waiting)), (3, vec!["ignored_fields"]));
    desk.approve(&waiting.approvals[0].id).await;
    assert!(desk.session.import("notes", file, true).await.unwrap().receipts.is_empty());

    let export = desk.runtime.export("notes", &desk.me, "notes", "json").await.unwrap().bytes;
    let edited = String::from_utf8(export).unwrap().replace("\"b\"", "\"c\"");
    for _ in 0..2 {
        desk.session_of("other", "s").import("notes", edited.as_bytes(), true).await.unwrap();
    }
    assert_eq!(desk.notes_of(&user("other")).await, ["a", "a", "c"]);
    assert_eq!(desk.notes().await, ["a", "a", "b"]);
    desk.session.import("notes", edited.as_bytes(), true).await.unwrap();
    assert_eq!(desk.notes().await, ["a", "a", "c"]);
}

#[tokio::test]
async fn an_upgrade_step_rewrites_records_and_an_older_agent_is_refused() {
    #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
    struct Renamed {
        body: String,
    }
    impl Record for Renamed {
        const COLLECTION: &str = "notes";
    }
    let desk = Desk::new().await;
    let receipt = desk.stored("me", "a").await.receipts.remove(0);
    let notes = Collection::of::<Renamed>().index("body").upgrade(|fields| {
        let text = fields.remove("text").unwrap();
        fields.insert("body".into(), text);
    });
    let desk = desk.restart(Agent::new("notes", "").collection(notes)).await;
    assert_eq!(desk.session.records("notes").await.unwrap()[0]["body"], "a");
    assert_eq!(desk.runtime.undo(&desk.me, &receipt.id).await.unwrap().receipts.len(), 1);

    let older = Runtime::builder(
        Store::open(crate::place::of(desk.folder.path())).unwrap(),
        ScriptedModel::new(),
    );
    assert!(
        matches!(older.agent(agent()).build().await, Err(Error::Store(why)) if why.contains("upgrade the agent"))
    );
}

#[tokio::test]
async fn agents_that_are_refused_together_upgrade_nothing() {
    let desk = Desk::new().await;
    desk.stored("me", "a").await;
    let newer = agent_with(Collection::of::<Note>().upgrade(|fields| fields["text"] = json!("b")));
    for faulty in [Agent::new("no name", ""), agent()] {
        let refused = desk.runtime.with_agents(vec![newer.clone(), faulty]).await;
        assert!(matches!(refused, Err(Error::Definition(_))));
        assert_eq!(desk.notes().await, ["a"]);
    }
}

#[tokio::test]
async fn p7_imports_and_states_keep_to_the_users_rights_unless_the_administrator_is_asked_for() {
    let notes = Collection::of::<Note>().scope(Scope::Shared).writer(Grant::Role("hr".into()));
    let desk = Desk::with(agent_with(notes)).await;
    let (file, state) = (b"text\na", json!({"app:rule": 1}).as_object().unwrap().clone());
    assert!(matches!(desk.session.import("notes", file, true).await, Err(Error::Forbidden(_))));
    assert_eq!(
        refusals(&desk.session.set_state(state.clone()).await.unwrap()),
        [Some(Check::Access)]
    );

    let administrator = desk.session.as_administrator();
    administrator.import("notes", file, true).await.unwrap();
    administrator.set_state(state.clone()).await.unwrap();
    assert_eq!(desk.notes().await, ["a"]);
    assert_eq!(desk.session.state().await.unwrap(), state);
}

#[tokio::test]
async fn only_an_administrator_imports_unless_the_collection_lets_its_users() {
    let (own, hr) = (Collection::of::<Note>, || Grant::Role("hr".into()));
    let shared = || own().scope(Scope::Shared);
    let kept = || own().writer(hr()).only_writers_write();
    for (notes, allowed, reason) in [
        (own(), &["admin"][..], "skips the rules"),
        (own().writer(hr()), &["admin"], "skips the rules"),
        (shared(), &["admin"], "skips the rules"),
        (shared().writer(hr()), &["admin"], "skips the rules"),
        (kept(), &[], "command line"),
        (own().users_may_import(), &["staff", "hr", "admin"], ""),
        (shared().users_may_import(), &["staff", "hr", "admin"], ""),
        (shared().writer(hr()).users_may_import(), &["hr", "admin"], "roles: hr, admin"),
        (kept().users_may_import(), &["hr"], "roles: hr"),
    ] {
        let desk = Desk::with(agent_with(notes)).await;
        let importers = desk.runtime.agents().remove(0).collections.remove(0).importers;
        for role in ["staff", "hr", "admin"] {
            let session = desk.runtime.session("notes", &user(role).role(role), "s").unwrap();
            let imported = match session.import("notes", b"text\na", true).await {
                Err(Error::Forbidden(why)) if why.contains(reason) => false,
                turn => turn.unwrap().receipts.len() == 1,
            };
            let offered = importers.as_ref().is_none_or(|all| all.iter().any(|it| it == role));
            assert_eq!([imported, offered], [allowed.contains(&role); 2], "{role} {allowed:?}");
        }
        let turn = desk.session.as_administrator().import("notes", b"text\nb", true).await;
        assert_eq!(turn.unwrap().receipts.len(), 1);
    }
}

#[tokio::test]
async fn a_waiting_import_is_refused_once_users_may_no_longer_import() {
    let desk = Desk::with(agent_with(Collection::of::<Note>().users_may_import())).await;
    let waiting = desk.session.import("notes", b"text\na", false).await.unwrap();
    let desk = desk.restart(agent()).await;
    assert!(desk.approve(&waiting.approvals[0].id).await.reply.contains("Only an administrator"));
    assert!(desk.notes().await.is_empty());
}

#[tokio::test]
async fn a_record_that_no_longer_fits_is_named_as_the_cause() {
    let desk = Desk::new().await;
    desk.stored("me", "a").await;
    let stricter = Collection::from_schema("notes", json!({"required": ["due"]}));
    let desk = desk.restart(agent_with(stricter).tool(reword())).await;
    let turn = desk.session.call_tool("reword", json!({"text": "a", "to": "b"})).await.unwrap();
    let reason = turn.calls[0].reason.as_ref().unwrap();
    assert!(reason.contains("no longer fits notes") && reason.contains("due"), "{reason}");
}
