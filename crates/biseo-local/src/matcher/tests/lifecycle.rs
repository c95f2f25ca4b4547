//! The whole matcher on a tiny random encoder, where only spelling can be learnt.

use std::fs;
use std::path::Path;

use biseo_core::example::Example;
use biseo_core::model::{Message, Model, ModelError, ModelRequest};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use proptest::{prop_assert, prop_assert_eq};
use serde_json::{Value, json};

use super::{fixture, saying, schedule_agent, shop_agent};
use crate::matcher::call::Caution;
use crate::matcher::sentence::Sentence;
use crate::matcher::{check_examples, prepare, respond};
use crate::{Hub, Matcher};

fn matcher(cache: &Path) -> Matcher {
    Matcher::with_encoder(Hub::new(cache), fixture("tiny-bert").to_str().unwrap())
}

async fn ask(matcher: &Matcher, request: &ModelRequest) -> Result<(String, Value), ModelError> {
    let turn = matcher.respond(request, &|_| panic!("the matcher writes no text")).await?;
    assert!(turn.wordless && turn.text.is_empty() && turn.calls.len() == 1);
    Ok((turn.calls[0].tool.clone(), serde_json::from_str(&turn.calls[0].arguments).unwrap()))
}

#[tokio::test]
async fn a_fit_is_made_once_and_again_when_it_is_stale_or_damaged() {
    let cache = tempfile::tempdir().unwrap();
    let request = saying(&shop_agent(), "형광펜 3개 주문해줘");
    let expected = Ok(("order".to_owned(), json!({"product": "형광펜", "count": 3})));

    let first = matcher(cache.path());
    assert_eq!(ask(&first, &request).await, Err(ModelError::NotReady));
    first.prepare(&request).await.unwrap();
    assert_eq!(ask(&first, &request).await, expected);
    assert_eq!(ask(&matcher(cache.path()), &request).await, expected);

    let mut edited = request.clone();
    edited.examples = request.examples[1..].into();
    assert_eq!(ask(&first, &edited).await, Err(ModelError::NotReady));

    for file in fs::read_dir(cache.path().join("fits")).unwrap() {
        fs::write(file.unwrap().path(), "damaged").unwrap();
    }
    let later = matcher(cache.path());
    assert_eq!(ask(&later, &request).await, Err(ModelError::NotReady));
    later.prepare(&request).await.unwrap();
    assert_eq!(ask(&later, &request).await, expected);
}

#[tokio::test]
async fn it_abstains_instead_of_taking_the_next_best_tool() {
    let cache = tempfile::tempdir().unwrap();
    let matcher = matcher(cache.path());
    let mut request = saying(&shop_agent(), "형광펜 3개 주문해줘");
    request.tools.retain(|tool| tool.name != "order");
    matcher.prepare(&request).await.unwrap();
    assert!(matches!(ask(&matcher, &request).await, Err(ModelError::Abstained(_))));
    assert!(ask(&matcher, &saying(&request, "형광펜 얼마야?")).await.is_ok());
}

#[tokio::test]
async fn what_it_cannot_take_needs_no_download() {
    let cache = tempfile::tempdir().unwrap();
    let matcher = Matcher::new(Hub::new(cache.path()));
    let order = saying(&shop_agent(), "Order pens");
    assert_eq!(ask(&matcher, &order).await, Err(ModelError::NotReady));

    let mut requests = vec![order.clone(); 3];
    requests[0].messages.push(Message::Notice("approved".into()));
    requests[1].examples = [].into();
    requests[2].answer_tool = Some("final_answer".into());
    requests.extend([" ?! ", &"pens ".repeat(100)].map(|text| saying(&order, text)));
    for request in requests {
        assert!(matches!(ask(&matcher, &request).await, Err(ModelError::Abstained(_))));
    }
}

#[test]
fn only_the_newest_fits_are_kept() {
    let cache = tempfile::tempdir().unwrap();
    let fits = cache.path().join("fits");
    fs::create_dir(&fits).unwrap();
    for number in 0..40 {
        let old = fs::File::create(fits.join(format!("{number}.safetensors"))).unwrap();
        old.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    let request = saying(&shop_agent(), "형광펜 얼마야?");
    prepare(&matcher(cache.path()).library, &request).unwrap();
    assert!(respond(&matcher(cache.path()).library, &request, Caution::USUAL).is_ok());
    let (kept, lock) = (32, 1);
    assert_eq!(fs::read_dir(fits).unwrap().count(), kept + lock);
}

#[test]
fn too_many_labels_are_refused_before_any_work() {
    let cache = tempfile::tempdir().unwrap();
    let mut request = shop_agent();
    let order = |count| {
        Example::parse(Some("order"), &format!("[count={count} some] [product pens]")).unwrap()
    };
    request.examples = (0..200).map(order).collect();
    let error = prepare(&matcher(cache.path()).library, &request).unwrap_err();
    assert!(error.to_string().contains("at most 200"), "{error}");
}

#[test]
fn examples_are_checked_against_the_schemas() {
    assert_eq!(check_examples(&schedule_agent()), Ok(()));
    let mut request = shop_agent();
    request.examples = [Example::parse(Some("order"), "Buy [item pens]").unwrap()].into();
    let error = check_examples(&request).unwrap_err().to_string();
    assert!(error.contains("Buy pens") && error.contains("product, count, express"), "{error}");
}

#[test]
fn any_text_is_covered_by_units_and_gives_a_call_or_an_abstention() {
    let cache = tempfile::tempdir().unwrap();
    let (library, agent) = (matcher(cache.path()).library, shop_agent());
    prepare(&library, &agent).unwrap();
    let config = Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let texts = r"(\PC|[\s가-힣]|주문해줘| 내일 |3시|에서 |from 2pm| to 4pm|Order |ordr | and |, |고 |말고 | 30분 전|주문헤줘|\u{301}){0,20}";
    let outcome = TestRunner::new(config).run(&texts, |text| {
        let sentence = Sentence::new(&text);
        let covered: String = sentence.units.iter().map(|unit| sentence.words_of(unit)).collect();
        prop_assert_eq!(
            covered.split_whitespace().collect::<String>(),
            text.split_whitespace().collect::<String>()
        );
        let answer = respond(&library, &saying(&agent, &text), Caution::USUAL);
        prop_assert!(matches!(answer, Ok(_) | Err(ModelError::Abstained(_))), "{answer:?}");
        Ok(())
    });
    outcome.unwrap();
}
