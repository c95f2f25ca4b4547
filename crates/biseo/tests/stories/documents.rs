//! Documents that an agent answers from.

use biseo::{Documents, Error, Folders};
use serde_json::json;

use crate::desk::{Desk, bare_agent, user};

const RULES: &str = "제1조(주차) 주차는 지하 2층에 한다.\n제2조(식대) 점심 식대는 월 20만 원이다.\n제3조(복장) 복장은 자유롭다.";

async fn desk(documents: Documents) -> Desk {
    Desk::with(bare_agent().documents(documents).tool(Documents::tool("search", "Search."))).await
}

async fn answer(desk: &Desk, query: &str) -> String {
    desk.session.call_tool("search", json!({"query": query})).await.unwrap().reply
}

#[tokio::test]
async fn adding_a_document_again_replaces_it_and_can_be_undone() {
    let desk = desk(Documents::new()).await;
    let add = async |text: &str| {
        desk.session
            .as_administrator()
            .add_document("a/규정.txt", text.as_bytes(), true)
            .await
            .unwrap()
    };
    add(RULES).await;
    assert!(add(RULES).await.receipts.is_empty());
    let replaced =
        add(&RULES.replace("20만", "30만").replace("제1조(주차) 주차는 지하 2층에 한다.", ""))
            .await;
    assert_eq!(
        answer(&desk, "식대 얼마야?").await,
        "규정 제2조(식대)\n점심 식대는 월 30만 원이다."
    );
    assert!(answer(&desk, "주차").await.contains("nothing"));

    desk.runtime.undo(&desk.me, &replaced.receipts[0].id).await.unwrap();
    assert!(answer(&desk, "식대").await.contains("20만"));
    desk.session.as_administrator().remove_document("규정.txt", true).await.unwrap();
    assert_eq!(desk.runtime.documents("notes", &desk.me).await.unwrap(), []);
}

#[tokio::test]
async fn only_its_writers_change_documents_and_an_unreadable_file_says_what_to_do() {
    let desk =
        desk(Documents::new().writer("hr").bundle("규정.txt", RULES.as_bytes()).unwrap()).await;
    let as_user = |user| desk.runtime.new_session("notes", &user).unwrap();
    let new = "제1조(주차) 주차장은 없다.".as_bytes();
    assert!(matches!(
        as_user(user("me")).add_document("규정.txt", new, true).await,
        Err(Error::Forbidden(_))
    ));
    assert!(answer(&desk, "주차").await.contains("지하"));
    as_user(user("kim").role("hr")).add_document("규정.txt", new, true).await.unwrap();
    assert!(
        as_user(user("me")).remove_document("규정.txt", true).await.unwrap().receipts.is_empty()
    );
    assert_eq!(answer(&desk, "주차").await, "규정 제1조(주차)\n주차장은 없다.");

    let old = desk
        .session
        .as_administrator()
        .add_document("규정.hwp", b"HWP Document File V3.00 \x1a\x01\x02\x03\x04\x05", true)
        .await;
    assert!(old.unwrap_err().to_string().contains(".hwpx"));
}

#[tokio::test]
async fn a_folder_lists_its_documents() {
    let root = tempfile::tempdir().unwrap();
    std::fs::create_dir(root.path().join("handbook")).unwrap();
    std::fs::write(root.path().join("handbook/규정.md"), RULES).unwrap();
    let load = async |listed: &str| {
        let yaml = format!("name: notes\ninstruction: Help.\ndocuments: [{listed}]");
        std::fs::write(root.path().join("agent.yaml"), yaml).unwrap();
        Folders::new().load(root.path()).await.map(|it| it.agent)
    };
    let desk = Desk::with(load("handbook").await.unwrap()).await;
    let found =
        desk.session.call_tool("search_documents", json!({"query": "복장 규정"})).await.unwrap();
    assert!(found.reply.starts_with("규정 제3조(복장)"));
    assert!(load("missing.pdf").await.err().unwrap().to_string().contains("agent.yaml:3"));
}
