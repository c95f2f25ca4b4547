//! What a request's body may hold.

use serde_json::json;

use crate::office::{Office, session};

#[tokio::test]
async fn a_field_that_a_route_does_not_know_is_refused() {
    let office = Office::new().await;
    let me = office.user("me", &[]).await;
    let misspelt = json!({"tool": "list_schedules", "arguments": {"when": "tomorrow"}});
    let answer = me.post(&session("s1", "/calls"), misspelt).await;
    answer.is(422, "invalid_input");
    assert!(answer.text.contains("arguments"), "{}", answer.text);

    let document = me.get("/openapi.json").await.body;
    let paths = document["paths"].as_object().unwrap().values();
    let mut lenient = Vec::new();
    for operation in paths.flat_map(|methods| methods.as_object().unwrap().values()) {
        let body = &operation["requestBody"]["content"]["application/json"]["schema"];
        let schema = body["$ref"].as_str().map_or(body, |at| document.pointer(&at[1..]).unwrap());
        if schema["type"] == "object" && schema["additionalProperties"] != false {
            lenient.push(operation["operationId"].as_str().unwrap());
        }
    }
    lenient.sort();
    // A decision warns of unknown keys, and a state is a free map.
    assert_eq!(lenient, ["decide", "set_state"]);
}
