//! An agent's own pages.

use biseo::view::{Block, Item, View};
use biseo::{Error, Filter, Read, Result};
use jiff::civil::date;
use serde_json::json;

use crate::desk::{Desk, Note, agent, user};

async fn notes(cx: Read) -> Result<Vec<Block>> {
    let items: Vec<_> = cx
        .records::<Note>()
        .find(Filter::new())
        .await?
        .iter()
        .map(|it| Item::new(&it.text))
        .collect();
    Ok(vec![Block::list("Notes", items, "")])
}

#[tokio::test]
async fn a_view_has_its_users_rights_unless_it_declares_more() {
    let agent = agent()
        .view(View::new("mine", "", "", notes))
        .view(View::new("all", "", "", notes).all_users().role("boss"))
        .view(View::new("broken", "", "", async |_| panic!("broken")));
    let desk = Desk::with(agent).await;
    desk.stored("me", "milk").await;
    desk.stored("you", "tea").await;
    let count = async |user, name, days| {
        let shown = desk.runtime.view("notes", &user, name, days).await?;
        Ok(json!(shown)["blocks"][0]["items"].as_array().unwrap().len())
    };
    assert_eq!(count(user("me"), "mine", None).await, Ok(1));
    assert_eq!(count(user("me").role("boss"), "all", None).await, Ok(2));
    assert!(matches!(count(user("me"), "all", None).await, Err(Error::Forbidden(_))));
    assert!(matches!(count(user("me"), "broken", None).await, Err(Error::Definition(_))));
    for last in [date(2026, 6, 30), date(2026, 9, 1)] {
        assert!(matches!(
            count(user("me"), "mine", Some((date(2026, 7, 1), last))).await,
            Err(Error::Input(_))
        ));
    }
}
