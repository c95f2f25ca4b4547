//! Whole requests, on a model that says yes if it has read "STOP".

use biseo_core::model::{Message, Model, ModelError, ModelRequest, ModelTurn, OnText};
use biseo_decide::{DecideError, Decider, Overflow, Prediction, Question, Request, State};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

struct Reader;

#[async_trait::async_trait]
impl Model for Reader {
    fn name(&self) -> &str {
        "reader"
    }

    async fn respond(
        &self,
        request: &ModelRequest,
        _: OnText<'_>,
    ) -> Result<ModelTurn, ModelError> {
        let has_it =
            matches!(&request.messages[0], Message::User { text, .. } if text.contains("STOP"));
        let yes = if has_it { 90 } else { 5 };
        Ok(ModelTurn::new(
            "reader",
            json!({"q1": {"o1": 100 - yes, "o2": yes}}).to_string(),
            Vec::new(),
        ))
    }
}

async fn answer(state: impl Into<State>, overflow: Overflow) -> Result<Prediction, DecideError> {
    let request = Request::new(state, [("stop", Question::noul("Is it to end?"))]);
    Decider::chat(Reader).answer(&request.max_len(64).overflow(overflow)).await
}

#[tokio::test]
async fn p10_a_fact_in_the_last_line_is_found_or_said_to_be_unread() {
    for filler in ["All is well. ", "별일 없습니다. "] {
        let text = filler.repeat(60) + "STOP";
        let whole = &answer(&*text, Overflow::Windows).await.unwrap().answers["stop"];
        let window = whole.window.as_ref().unwrap();
        assert_eq!(
            (whole.likeliest(), window.index + 1, window.agreeing),
            ("true", window.count, 1)
        );

        let cut = answer(&*text, Overflow::Truncate).await.unwrap();
        let part = &cut.answers["stop"];
        assert!(
            part.likeliest() == "false" && part.dropped.as_ref().unwrap().text.ends_with("STOP")
        );
        assert_eq!(cut.usage.state_tokens_dropped, cut.usage.state_tokens - 64);
        assert!(matches!(answer(&*text, Overflow::Refuse).await, Err(DecideError::DoesNotFit(_))));
    }
}

#[tokio::test]
async fn a_truncated_list_of_turns_keeps_its_end() {
    let turns = std::iter::repeat_n(("user", "All is well."), 40).chain([("user", "STOP")]);
    let cut = answer(State::turns(turns), Overflow::Truncate).await.unwrap();
    assert_eq!(
        (cut.answers["stop"].likeliest(), cut.answers["stop"].dropped.as_ref().unwrap().start),
        ("true", 0)
    );
    assert_eq!(serde_json::from_value::<Prediction>(json!(cut)).unwrap(), cut);
}

#[test]
fn a_wrong_question_is_named_with_its_fault() {
    let options = |count: usize| Value::from_iter(0..count);
    for (more, advice) in [
        (json!({"type": "essay"}), "choice, score or noul"),
        (json!({"instructions": null}), "instructions"),
        (json!({"criteria": []}), "criteria"),
        (json!({"criteria": [1, true]}), "twice"),
        (json!({"criteria": options(101)}), "there may be 100"),
        (json!({"type": "score", "criteria": options(33)}), "there may be 32"),
        (json!({"type": "score", "criteria": ["a", null]}), "null"),
        (json!({"type": "noul", "criteria": {"maybe": "a"}}), "true"),
        (json!({"option_order": [0, 0]}), "once"),
    ] {
        let mut question =
            json!({"type": "choice", "instructions": "Which?", "criteria": ["a", "b"]});
        question.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        let request = json!({"state": "", "questions": {"mine": question}}).to_string();
        let fault = Request::from_json(&request, Overflow::Windows).unwrap_err().to_string();
        assert!(fault.contains(advice) && fault.contains("mine"), "{fault}");
    }
}

#[test]
fn any_request_is_answered_or_refused() {
    let value = r#"(null|true|-1|0|9|70|1e999|""|"STOP 가"|\[\]|\[0,1\]|\{\}|\{"true":1\})"#;
    let question = format!(
        r#"\{{"type":"(noul|score|choice)","instructions":"a","(criteria|labels|option_order)":{value}\}}"#
    );
    let request = format!(
        r#"\{{"state":{value},"questions":\{{"q":{question}\}},"(max_len|min_confidence|overflow|id)":{value}\}}"#
    );
    let tokio = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let config = Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::with_cases(1000)
    };
    let outcome = TestRunner::new(config).run(&&*request, |json| {
        let answered = tokio.block_on(async {
            Decider::chat(Reader).answer(&Request::from_json(&json, Overflow::Windows)?).await
        });
        let total =
            |it: Prediction| it.answers["q"].probabilities().iter().map(|it| it.1).sum::<f64>();
        proptest::prop_assert!(answered.map_or(true, |it| (total(it) - 1.0).abs() < 1e-3));
        Ok(())
    });
    outcome.unwrap();
}

#[tokio::test]
async fn a_misspelt_key_is_named() {
    let json = r#"{"state": "", "overflw": "refuse", "questions": {"q": {"type": "Noul", "instructions": "a", "critera": 1}}}"#;
    let prediction =
        Decider::chat(Reader).answer(&Request::from_json(json, Overflow::Windows).unwrap()).await;
    assert!(prediction.unwrap().warnings[0].message.ends_with("overflw, critera"));
}
