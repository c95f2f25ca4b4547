//! `search_rules` on the sample rule book. The questions are model-labelled.

use std::sync::Arc;

use biseo::model::{Hub, Matcher};
use biseo::testing::ScriptedModel;
use biseo::{Language, Runtime, User};
use serde::Deserialize;
use serde_json::json;

use crate::office::{Office, has};

#[tokio::test]
async fn an_answer_cites_its_article_or_says_that_nothing_fits() {
    let office = Office::empty().await;
    let me = office.person("me");
    let search = async |query| me.does("search_rules", json!({"query": query})).await;
    has(search("sick leave").await, "no documents yet");
    me.does("load_sample_company", json!({})).await;
    let found = search("Do I need a doctor's certificate when I am sick?").await;
    assert_eq!(
        found["passages"][0]["citation"],
        "Sample rules of employment, Article 18 (Sick leave)"
    );
    assert_eq!(search("What does article 1 say?").await["passages"][0]["title"], "Purpose");
    let nothing = search("Who won the football match?").await;
    assert_eq!(nothing["passages"], json!([]));
    has(nothing, "I found nothing");
}

#[derive(Deserialize)]
struct Case {
    question: String,
    articles: Vec<u32>,
}

/// For each language: the share of questions with a right article in the top three, and of those
/// without an answer that got none.
async fn shares(cases: &str) -> [(f64, f64); 2] {
    let mut shares = [(0.0, 0.0); 2];
    for (language, shares) in [Language::Korean, Language::English].into_iter().zip(&mut shares) {
        let builder = Runtime::builder(crate::empty_store(), ScriptedModel::new());
        let builder = builder
            .embedder(Arc::new(Matcher::new(Hub::from_env())))
            .agent(biseo_agents::leave::agent());
        let (runtime, user) = (builder.build().await.unwrap(), User::new("me").language(language));
        let loading = runtime
            .new_session("leave", &user)
            .unwrap()
            .call_tool("load_sample_company", json!({}))
            .await;
        runtime.approve(&user, &loading.unwrap().approvals[0].id).await.unwrap();
        let search = async |question: &str| {
            runtime.search_documents("leave", &user, question, 3).await.unwrap()
        };
        let mut tries = 0..20;
        while !search("휴가").await.by_meaning {
            tries.next().expect("the encoder did not load");
        }

        let (mut right, mut total) = ([0_u32; 2], [0_u32; 2]);
        let cases = cases.lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
        for Case { question, articles } in
            cases.filter(|it| Language::of(&it.question) == Some(language))
        {
            let number =
                |article: String| article.replace(|c: char| !c.is_ascii_digit(), "").parse().ok();
            let found = Vec::from_iter(
                search(&question).await.entries.into_iter().map(|it| it.article.and_then(number)),
            );
            let is_right = articles.iter().any(|it| found.contains(&Some(*it)))
                || articles.is_empty() && found.is_empty();
            right[usize::from(articles.is_empty())] += u32::from(is_right);
            total[usize::from(articles.is_empty())] += 1;
        }
        println!(
            "{language:?}: found {}/{}, rightly nothing {}/{}",
            right[0], total[0], right[1], total[1]
        );
        *shares =
            (f64::from(right[0]) / f64::from(total[0]), f64::from(right[1]) / f64::from(total[1]));
    }
    shares
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "downloads the default encoder"]
async fn the_right_article_is_in_the_top_three() {
    let seen = shares(include_str!("../cases/rules-tuning.jsonl")).await;
    let unseen = shares(include_str!("../cases/rules-held-out.jsonl")).await;
    for ([korean, english], least) in [(seen, 0.9), (unseen, 0.8)] {
        assert!(korean.0 >= least && english.0 >= least - 0.1, "{korean:?} {english:?}");
        assert!(korean.1 >= 0.5 && english.1 >= 0.2, "{korean:?} {english:?}");
    }
}
