//! A small agent on the default encoder, against model-labelled requests that are not among its examples.

use std::sync::LazyLock;

use biseo_core::example::Example;
use biseo_core::model::{ModelError, ModelRequest};
use serde_json::{Value, json};

use super::{examples_in, fixture, saying, shop_agent};
use crate::matcher::call::Caution;
use crate::matcher::{prepare, respond};
use crate::{Hub, Matcher};

static MATCHER: LazyLock<Matcher> = LazyLock::new(|| Matcher::new(Hub::from_env()));

/// Each call as its tool and arguments.
fn calls(request: &ModelRequest) -> Value {
    prepare(&MATCHER.library, request).unwrap();
    let calls = match respond(&MATCHER.library, request, Caution::USUAL) {
        Err(ModelError::Abstained(_)) => Vec::new(),
        turn => turn.unwrap().calls,
    };
    calls
        .iter()
        .map(|it| json!([it.tool, serde_json::from_str::<Value>(&it.arguments).unwrap()]))
        .collect()
}

#[test]
#[ignore = "needs the default encoder (480 MB)"]
fn an_agent_is_learnt_from_a_few_examples() {
    let (agent, cases) = (shop_agent(), examples_in(&fixture("shop-requests.yaml")));
    let is_missed = |case: &&Example| {
        assert!(
            agent.examples.iter().all(|it| it.text != case.text),
            "{} is an example",
            case.text
        );
        let tool = agent.tools.iter().find(|tool| Some(&tool.name) == case.tool.as_ref());
        let expected = Value::from_iter(
            tool.map(|it| json!([it.name, case.arguments(&it.parameters).unwrap()])),
        );
        calls(&saying(&agent, &case.text)) != expected
    };
    let missed = Vec::from_iter(cases.iter().filter(is_missed).map(|it| &it.text));
    println!("of {}, missed: {missed:?}", cases.len());
    assert!(5 * missed.len() <= cases.len(), "{missed:?}");
}

#[test]
#[ignore = "needs the default encoder (480 MB)"]
fn slips_negations_and_two_requests_need_no_examples_of_their_own() {
    let order = |product| json!(["order", {"product": product, "count": 3}]);
    for (text, expected) in [
        ("ordr 3 staplers pls", json!([order("staplers")])),
        ("Don't order 3 staplers", json!([])),
        ("형광펜 3개 주문하지 마", json!([])),
        (
            "형광펜 3개 주문하고 지우개 얼마야?",
            json!([order("형광펜"), ["get_price", {"product": "지우개"}]]),
        ),
    ] {
        assert_eq!(calls(&saying(&shop_agent(), text)), expected, "{text}");
    }
}
