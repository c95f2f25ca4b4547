//! `agent.yaml`, as far as it needs no Python.

use std::path::Path;

use biseo::testing::ScriptedModel;
use biseo::{Error, Folders, LoadedFolder, Runtime, Status, Store, User};
use serde_json::json;

use crate::desk;

async fn load(files: &[(&str, &str)]) -> Result<LoadedFolder, String> {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join("desk").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let folders =
        Folders::new().known_agents(vec![desk::agent()]).models(|_| Err("no such model".into()));
    folders.load(root.path().join("desk")).await.map_err(|error| {
        assert!(matches!(error, Error::Definition(_)));
        error.to_string().replace(root.path().to_str().unwrap(), "")
    })
}

const FULL: &str = "\
instruction: |
  Hello {user:name?}.
label: {ko: 접수, en: Front}
starters: [no]
limits: {steps: 1}
sub_agents: [notes, inner]
collections:
  tickets:
    scope: shared
    fields: {title: Text, due?: date, size: int?, status: [yes, no]}
    writers: [{role: lead}]
    users_may_import: true
    labels: {title: {ko: 제목, en: Title}}
  claims:
    fields: {amount: integer}
";

#[tokio::test]
async fn a_folder_becomes_the_agent_that_it_describes_however_it_was_saved() {
    let windows = format!("\u{FEFF}{}", FULL.replace('\n', "\r\n"));
    for text in [FULL, &windows] {
        let loaded = load(&[("agent.yaml", text), ("inner/agent.yml", "instruction: Inner.")])
            .await
            .unwrap();
        let model = ScriptedModel::new().calls("transfer_to_inner", json!({}));
        let runtime =
            Runtime::builder(Store::in_memory().unwrap(), model.clone()).agent(loaded.agent);
        let runtime = runtime.build().await.unwrap();
        let info = &runtime.agents()[0];
        assert_eq!((&*info.name, &*info.label.ko, &*info.starters[0].en), ("desk", "접수", "no"));
        assert_eq!(
            Vec::from_iter(info.tools.iter().map(|it| &it.name)),
            ["transfer_to_notes", "transfer_to_inner"]
        );

        let session = |user| runtime.session("desk", &user, "s").unwrap();
        let (me, lead, file) = (
            session(User::new("me")),
            session(User::new("lead").role("lead")),
            "제목,status,due\n문,yes,2026.7.1",
        );
        let refused = me.import("tickets", file.as_bytes(), true).await;
        assert!(matches!(refused, Err(Error::Forbidden(_))));
        assert_eq!(
            lead.import("tickets", file.as_bytes(), true).await.unwrap().status,
            Status::Done
        );
        assert_eq!(me.records("tickets").await.unwrap()[0]["due"], "2026-07-01");
        assert!(lead.import("tickets", b"title,status\nx,maybe", true).await.is_err());

        assert!(matches!(
            lead.import("claims", b"amount\n1", true).await,
            Err(Error::Forbidden(_))
        ));

        me.set_state(json!({"user:name": "민수"}).as_object().unwrap().clone()).await.unwrap();
        assert_eq!(me.send("Hi").await.unwrap().warnings[0].code, "step_limit");
        assert!(model.requests()[0].instruction.starts_with("Hello 민수."));
    }
}

#[tokio::test]
async fn a_mistake_gives_its_file_its_line_and_a_fix() {
    let cases = [
        ("instrucion: Hi", 2, "instruction"),
        ("limits:\n\tsteps: 3", 3, "indent with spaces"),
        ("limits:\n  steps: many", 3, "many"),
        ("name: 접수", 2, "ASCII letters"),
        ("model: gpt", 2, "no such model"),
        ("tools:\n  - python: gone.py\n    read: [a]", 3, "no file gone.py"),
        ("tools:\n  - read: [a]", 3, "exactly one of"),
        ("collections:\n  a:\n    fields:\n      b: text\n      c: txet", 6, "text, integer"),
        ("collections:\n  a:\n    scope: user", 3, "either `fields:`"),
        ("collections:\n  a:\n    fields: {id: text}", 3, "the store gives"),
        ("collections:\n  a:\n    fields: {b: text}\n    readers: [hr]", 5, "{role: NAME}"),
        ("confirmation:\n  skip:\n    - save", 4, "no tool save"),
        ("output_schema:\n  type: thing", 2, "not valid"),
        ("sub_agents:\n  - notes\n  - nobody", 4, "there are: notes"),
        ("sub_agents: [.]", 2, "lead back"),
        ("examples:\n  none:\n    - Hi\n    - \"[a b\"", 5, "never closed"),
        ("examples:\n  none:\n    - [a b]", 4, "put quotes"),
        ("examples:\n  save: [Hi]", 3, "no tool save"),
        ("examples: more.yaml", 2, "no file more.yaml"),
    ];
    for (mistake, line, fix) in cases {
        let fault = load(&[("agent.yaml", &format!("instruction: Hello.\n{mistake}\n"))])
            .await
            .err()
            .unwrap();
        assert!(
            fault.starts_with(&format!("/desk/agent.yaml:{line}: ")) && fault.contains(fix),
            "{fault}"
        );
    }
    let elsewhere =
        [("agent.yaml", "instruction: Hi"), ("examples.yaml", "none:\n  - Hi\n  - ']'")];
    assert!(load(&elsewhere).await.err().unwrap().starts_with("/desk/examples.yaml:3: "));
    assert!(load(&[("agent.yaml", "# soon")]).await.err().unwrap().contains("no instruction"));
    assert!(load(&[("agent.py", "print(1)")]).await.err().unwrap().contains("biseo new"));
}

#[test]
fn the_published_schema_is_the_one_that_the_code_has() {
    let published = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/agent.schema.json");
    let published: serde_json::Value =
        serde_json::from_slice(&std::fs::read(published).unwrap()).unwrap();
    assert!(
        published == biseo::host::agent_file_schema(),
        "run: cargo run -- schema > docs/agent.schema.json"
    );
}

#[tokio::test]
async fn p7_two_folders_of_one_name_do_not_share_their_records() {
    let helper = "instruction: Help.\ncollections: {notes: {fields: {text: text}}}";
    let mut runtime = Runtime::builder(Store::in_memory().unwrap(), ScriptedModel::new());
    for name in ["hr", "office"] {
        let root = format!("name: {name}\ninstruction: Route.\nsub_agents: [helper]");
        let files = [("agent.yaml", &*root), ("helper/agent.yaml", helper)];
        runtime = runtime.agent(load(&files).await.unwrap().agent);
    }
    let error = runtime.build().await.err().unwrap();
    assert!(error.to_string().contains("two agents named helper"));
}
