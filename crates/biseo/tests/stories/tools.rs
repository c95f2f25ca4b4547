use biseo::testing::ScriptedModel;
use biseo::{Agent, Collection, Effect, Error, Runtime, Store, When, Write, tool};
use serde_json::json;

use crate::desk::*;

#[test]
fn the_signature_and_its_comments_give_the_schema() {
    #[derive(serde::Deserialize, schemars::JsonSchema)]
    #[serde(rename_all = "snake_case")]
    enum Size {
        Small,
        Large,
    }

    /// Book a room.
    /// It must be free.
    #[tool]
    #[allow(unused_variables)]
    async fn book(
        cx: &mut Write,
        /** When it starts. */
        when: When,
        r#type: Option<Size>,
        guests: Vec<String>,
    ) {
    }

    let tool = book();
    let spec = tool.spec();
    assert_eq!(
        (&*spec.name, &*spec.description, spec.effect),
        ("book", "Book a room.\nIt must be free.", Effect::Write)
    );
    let parameters = json!({
        "type": "object",
        "properties": {
            "when": {"type": "string", "format": "when", "description": "When it starts."},
            "type": {"type": "string", "enum": ["small", "large"]},
            "guests": {"type": "array", "items": {"type": "string"}},
        },
        "required": ["when", "guests"],
        "additionalProperties": false,
    });
    assert_eq!(spec.parameters, parameters);
}

#[tokio::test]
async fn a_mistake_in_an_agent_is_found_at_the_start() {
    let mistakes = [
        (agent().tool(save()), "two tools named save"),
        (Agent::new("my notes", ""), "must start with a letter"),
        (
            Agent::new("notes", "").collection(Collection::of::<Note>().index("txt")),
            "no field `txt`",
        ),
        (agent().examples("save:\n  - \"Note [txt milk]\""), "txt"),
    ];
    for (agent, advice) in mistakes {
        let built = Runtime::builder(Store::in_memory().unwrap(), ScriptedModel::new())
            .agent(agent)
            .build()
            .await;
        assert!(matches!(built, Err(Error::Definition(why)) if why.contains(advice)), "{advice}");
    }
}

#[test]
fn a_tools_error_prints_as_its_own_words() {
    use biseo::ToolError;

    let errors = [
        ToolError::refuse("No."),
        ToolError::ask("When?"),
        std::io::Error::other("Broken.").into(),
    ];
    assert_eq!(errors.map(|it| it.to_string()), ["No.", "When?", "Broken."]);
}
