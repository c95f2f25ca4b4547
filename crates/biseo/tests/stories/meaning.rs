//! Memory's search by meaning: with made-up vectors, and with the real model.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use biseo::model::{Embedder, ModelError, async_trait};
use biseo::testing::ScriptedModel;
use biseo::{Agent, Language, Recall, Runtime, Session, Store};
use serde_json::json;

use crate::desk::user;

/// Gives each word a random direction, the same for `cat` and 고양이, and a text their sum.
struct Dictionary {
    model: &'static str,
    texts: AtomicUsize,
}

fn dictionary(model: &'static str) -> Arc<Dictionary> {
    Arc::new(Dictionary { model, texts: 0.into() })
}

fn random(seed: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    hasher.finish()
}

#[async_trait]
impl Embedder for Dictionary {
    fn model(&self) -> &str {
        self.model
    }

    async fn embed(&self, texts: &[String], _: Language) -> Result<Vec<Vec<f32>>, ModelError> {
        if self.model == "missing" {
            return Err(ModelError::Failed("No network.".into()));
        }
        self.texts.fetch_add(texts.len(), Ordering::Relaxed);
        let embed = |text: &String| {
            let mut sum = vec![0.0; 384];
            for word in text.replace("고양이", "cat").split(' ') {
                for (place, parts) in sum.chunks_mut(8).enumerate() {
                    let bytes = random((self.model, word, place)).to_le_bytes();
                    parts
                        .iter_mut()
                        .zip(bytes)
                        .for_each(|(part, it)| *part += f32::from(it) - 127.5);
                }
            }
            sum
        };
        Ok(texts.iter().map(embed).collect())
    }
}

struct Mind {
    runtime: Runtime,
    model: ScriptedModel,
    session: Session,
}

impl Mind {
    async fn open(folder: &Path, embedder: Arc<dyn Embedder>) -> Self {
        let model = ScriptedModel::new();
        let builder =
            Runtime::builder(Store::open(crate::place::of(folder)).unwrap(), model.clone());
        let builder = builder.embedder(embedder).agent(Agent::new("mind", "").memory());
        let runtime = builder.build().await.unwrap();
        Self { session: runtime.session("mind", &user("me"), "s1").unwrap(), runtime, model }
    }

    async fn remember(&self, facts: impl IntoIterator<Item = impl Into<String>>) {
        let turn = self.session.remember(facts.into_iter().map(Into::into).collect()).await;
        assert_eq!(turn.unwrap().receipts.len(), 1);
    }

    /// Searches until every entry has its vector.
    async fn recall(&self, query: &str) -> Recall {
        loop {
            let recall = self.runtime.recall("mind", &user("me"), query, 10).await.unwrap();
            if recall.warnings.iter().all(|warning| warning.code != "recall_incomplete") {
                return recall;
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    async fn found(&self, query: &str) -> Vec<String> {
        self.recall(query).await.entries.into_iter().map(|entry| entry.text).collect()
    }
}

#[tokio::test]
async fn meaning_finds_what_shares_no_word_until_it_is_forgotten() {
    let (folder, embedder) = (tempfile::tempdir().unwrap(), dictionary("one"));
    let mind = Mind::open(folder.path(), embedder.clone()).await;
    assert!(mind.found("cat").await.is_empty());
    mind.remember(["고양이 나비", "고양이 사료"]).await;
    mind.remember((0..600).map(|n| format!("noise{n}"))).await;
    mind.model.says("Hello.");
    mind.session.send("Hello").await.unwrap();
    assert_eq!(embedder.texts.load(Ordering::Relaxed), 0, "nothing has needed the model");

    let recall = mind.recall("cat").await;
    assert!(recall.by_meaning && recall.entries.len() == 2, "{recall:?}");
    mind.session.forget(vec![recall.entries[0].id.clone()], true).await.unwrap();
    assert_eq!(mind.found("cat").await, [recall.entries[1].text.clone()]);

    let same = dictionary("one");
    assert_eq!(Mind::open(folder.path(), same.clone()).await.found("cat").await.len(), 1);
    assert_eq!(same.texts.load(Ordering::Relaxed), 1, "only the query is embedded");
    assert_eq!(Mind::open(folder.path(), dictionary("two")).await.found("cat").await.len(), 1);
}

#[tokio::test]
async fn p10_without_the_model_words_are_still_found_and_the_turn_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let mind = Mind::open(folder.path(), dictionary("missing")).await;
    mind.remember(["회의는 월요일"]).await;
    mind.model.calls("recall", json!({"about": "회의"})).says("Monday.");
    let turn = mind.session.send("When is it?").await.unwrap();
    let result = turn.calls[0].result.as_ref().unwrap();
    assert_eq!(
        (&result["entries"][0]["text"], &result["by_meaning"]),
        (&json!("회의는 월요일"), &json!(false))
    );
    assert_eq!(turn.warnings[0].code, "recall_by_words_only");
    assert!(turn.warnings[0].message.ends_with("No network."));
}

#[cfg(feature = "local")]
#[tokio::test]
#[ignore = "needs the matcher's encoder"]
async fn the_default_encoder_recalls_across_languages() {
    let matcher = biseo::model::Matcher::new(biseo::model::Hub::from_env());
    let folder = tempfile::tempdir().unwrap();
    let mind = Mind::open(folder.path(), Arc::new(matcher)).await;
    let facts = [
        "우리 강아지 이름은 보리야",
        "나는 땅콩을 먹으면 두드러기가 나",
        "주간 회의는 월요일 10시에 해",
        "I drive a white Hyundai",
        "My daughter plays the violin",
        "여권은 책상 서랍에 있어",
    ];
    mind.remember(facts).await;
    let asked =
        ["my dog", "peanut allergy", "weekly meeting", "내 자동차", "딸이 배우는 악기", "passport"];
    for (query, fact) in asked.into_iter().zip(facts) {
        let found = mind.found(query).await;
        println!("{query}: {found:?}");
        assert_eq!(found.first().map(String::as_str), Some(fact));
    }
    for query in ["tax return deadline", "주식 시세", "혈액형", "날씨"] {
        assert_eq!(mind.found(query).await, [""; 0], "{query}");
    }
}

/// The requests are model-labelled, and none is among the examples.
#[cfg(feature = "local")]
#[tokio::test]
#[ignore = "needs the matcher's encoder"]
async fn the_matcher_uses_the_memory_tools() {
    let matcher = biseo::model::Matcher::new(biseo::model::Hub::from_env());
    let builder = Runtime::builder(Store::in_memory().unwrap(), matcher);
    let runtime = builder.agent(Agent::new("mind", "").memory()).build().await.unwrap();
    let requests = [
        ("내 고양이 이름은 나비야 기억해줘", "remember", "나비"),
        ("나는 우유를 못 마신다는 거 기억해 둬", "remember", "우유"),
        ("기억해줘, 현관 비밀번호는 바뀌었어", "remember", "현관"),
        ("제 사번은 20417이에요. 기억해 주세요", "remember", "20417"),
        ("Remember that my passport expires in March", "remember", "passport"),
        ("please remember I hate cilantro", "remember", "cilantro"),
        ("Don't forget my wife's name is Hana", "remember", "Hana"),
        ("고양이 이름 기억나?", "recall", "나비"),
        ("내 사번이 뭐였지?", "recall", "20417"),
        ("우유에 대해 내가 뭐라고 했지?", "recall", "못 마신다"),
        ("나에 대해 뭐 기억해?", "recall", "Hana"),
        ("Do you remember my cat's name?", "recall", "나비"),
        ("What did I tell you about my passport?", "recall", "March"),
        ("what do you remember about cilantro", "recall", "hate"),
        ("내 사번은 잊어줘", "forget", "20417"),
        ("현관 비밀번호 기억에서 지워줘", "forget", "현관"),
        ("Forget my wife's name", "forget", "Hana"),
        ("Please forget what I said about cilantro", "forget", "cilantro"),
        ("고마워요", "", ""),
        ("I forgot my umbrella", "", ""),
    ];
    let mut right = 0;
    for (text, tool, said) in requests {
        let session = runtime.new_session("mind", &user("me")).unwrap();
        let turn = session.send(crate::desk::yes(text)).await.unwrap();
        let called = turn.calls.first().map_or("", |call| &call.tool);
        assert!(
            called == tool || turn.receipts.is_empty(),
            "{text} changed memory: {}",
            turn.reply
        );
        match called == tool && turn.reply.contains(said) {
            true => right += 1,
            false => println!("missed: {text} -> {called}: {}", turn.reply),
        }
    }
    println!("{right} of {} right", requests.len());
    assert!(right >= 17);
}
