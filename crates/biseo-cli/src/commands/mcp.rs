//! `biseo mcp`: an agent's tools as an MCP server, behind the same guard as its own model.

use std::sync::Arc;

use anyhow::Result;
use biseo::{
    Approval, CallOutcome, Effect, Language, Runtime, Session, Status, ToolSpec, Turn, User, worded,
};
use clap::{Args, ValueEnum};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ElicitRequest,
    ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema, Implementation,
    InputRequest, InputRequiredResult, ListToolsResult, PaginatedRequestParams, ServerCapabilities,
    ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::app::App;
use crate::args::SessionChoice;
use crate::show::turn::Changes;

/// The name of the one question, and of its one field.
const APPROVE: &str = "approve";

#[derive(Args)]
pub struct Mcp {
    /// A shipped agent, such as schedule, or a folder
    pub agent: String,
    #[command(flatten)]
    session: SessionChoice,
    /// Where changes are approved
    #[arg(long, value_name = "HOW", default_value = "inbox")]
    confirm: Confirm,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Confirm {
    /// With `biseo approve`, or in the web UI
    Inbox,
    /// In the client, which could also answer by itself
    Elicitation,
}

pub async fn serve(app: &App, options: Mcp) -> Result<()> {
    let runtime = app.runtime_of(&options.agent).await?;
    let session = app.session(&runtime, &options.agent, &options.session, None).await?;
    let agent = app.agent(&options.agent)?;
    let offered = agent.tools().filter(|it| !app.options.read_only || it.effect == Effect::Read);
    let (tools, user) = (offered.map(listed).collect(), app.user());
    let server = Server { runtime, session, user, tools, confirm: options.confirm };
    server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}

fn listed(spec: &ToolSpec) -> Tool {
    let schema = Arc::new(spec.parameters.as_object().cloned().unwrap_or_default());
    Tool::new(spec.name.clone(), spec.description.clone(), schema)
        .with_annotations(ToolAnnotations::new().read_only(spec.effect == Effect::Read))
}

struct Server {
    runtime: Runtime,
    session: Session,
    user: User,
    tools: Vec<Tool>,
    confirm: Confirm,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("biseo", env!("CARGO_PKG_VERSION")))
            .with_instructions("A change is made only once its result has a receipt. Until then it waits for the user.")
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !self.tools.iter().any(|tool| tool.name == request.name) {
            return Err(ErrorData::invalid_params(
                format!("there is no tool {:?}", request.name),
                None,
            ));
        }
        let failed = |error: biseo::Error| {
            CallToolResult::error(vec![ContentBlock::text(error.to_string())]).into()
        };
        Ok(self.call(request, context).await.unwrap_or_else(failed))
    }
}

impl Server {
    async fn call(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, biseo::Error> {
        let elicitation = context.client_capabilities().and_then(|it| it.elicitation);
        let shows_forms = elicitation.is_some_and(|it| it.form.is_some() || it.url.is_none());
        let asks = self.confirm == Confirm::Elicitation && shows_forms;
        // Without the operator's leave, an answer that a client sends counts for nothing.
        let mut turn = match request.request_state.as_deref().filter(|_| asks) {
            Some(approval) => {
                let waiting = self.own_approval(approval, &request.name).await?;
                let answer = request.input_responses.as_ref().and_then(|it| it.get(APPROVE));
                let answer = answer.and_then(|it| ElicitResult::deserialize(it).ok());
                match self.decide(approval, answer).await? {
                    Some(turn) => turn,
                    None => {
                        return Ok(left_waiting(
                            &waiting,
                            Language::of(&waiting.summary).unwrap_or(Language::English),
                        )
                        .into());
                    }
                }
            }
            None => {
                let args = Value::Object(request.arguments.unwrap_or_default());
                self.session.call_tool(&request.name, args).await?
            }
        };
        // A yes leads to another question if the data has changed meanwhile.
        while let Some(approval) = turn.approvals.first().filter(|_| asks) {
            let question = self.question(&turn, approval);
            if context.protocol_version().is_some_and(|version| !version.has_initialize()) {
                let asked =
                    [(APPROVE.into(), InputRequest::Elicitation(ElicitRequest::new(question)))];
                return Ok(
                    InputRequiredResult::new(Some(asked.into()), Some(approval.id.clone())).into()
                );
            }
            // Nobody would hear of a change that a cancelled call went on to make.
            let answer = tokio::select! {
                biased;
                () = context.ct.cancelled() => None,
                answer = context.peer.create_elicitation(question) => answer.ok(),
            };
            match self.decide(&approval.id, answer).await? {
                Some(decided) => turn = decided,
                None => break,
            }
        }
        Ok(result(&turn).into())
    }

    /// A call decides only what its own tool has proposed in this session.
    async fn own_approval(&self, id: &str, tool: &str) -> Result<Approval, biseo::Error> {
        let pending = self.runtime.approval(&self.user, id).await?;
        let own = self.session.info().await?;
        match (pending.agent, pending.session) == (own.agent, own.id)
            && pending.approval.tool == tool
        {
            true => Ok(pending.approval),
            false => Err(biseo::Error::Forbidden("this approval is from another call".into())),
        }
    }

    /// `None` if the answer is neither a yes nor a no, which leaves the approval in the inbox.
    async fn decide(
        &self,
        id: &str,
        answer: Option<ElicitResult>,
    ) -> Result<Option<Turn>, biseo::Error> {
        let approves = answer.and_then(|answer| match answer.action {
            ElicitationAction::Accept => answer.content?[APPROVE].as_bool(),
            ElicitationAction::Decline => Some(false),
            _ => None,
        });
        Ok(match approves {
            Some(true) => Some(self.runtime.approve(&self.user, id).await?),
            Some(false) => Some(self.runtime.reject(&self.user, id, None).await?),
            None => None,
        })
    }

    fn question(&self, turn: &Turn, approval: &Approval) -> ElicitRequestParams {
        let changes =
            Changes { runtime: &self.runtime, agent: &turn.agent, language: turn.language };
        let message = anstream::adapter::strip_str(&changes.approval(approval)).to_string();
        let title = turn.language.pick("승인", "Approve");
        let form = ElicitationSchema::builder().required_bool_with(APPROVE, |it| it.title(title));
        ElicitRequestParams::FormElicitationParams {
            meta: None,
            message,
            requested_schema: form.build_unchecked(),
        }
    }
}

/// The turn as structured content, and what a model needs of it as text.
fn result(turn: &Turn) -> CallToolResult {
    if let Some(approval) = turn.approvals.first() {
        let mut result = left_waiting(approval, turn.language);
        result.structured_content = Some(json!(turn));
        return result;
    }
    let data = turn
        .calls
        .iter()
        .flat_map(|call| &call.result)
        .filter(|it| it.is_object() || it.is_array());
    let receipts = turn.receipts.iter().map(|it| format!("Receipt {}: {}", it.id, it.summary));
    let mut texts = vec![turn.reply.clone()];
    texts.extend(data.map(Value::to_string).chain(receipts));
    texts.extend(turn.warnings.iter().map(|it| it.message.clone()));
    texts.dedup();
    let content = texts.into_iter().map(ContentBlock::text).collect();
    let is_ok = turn.status != Status::Failed
        && turn.calls.iter().all(|call| call.outcome == CallOutcome::Ok);
    let mut result =
        if is_ok { CallToolResult::success(content) } else { CallToolResult::error(content) };
    result.structured_content = Some(json!(turn));
    result
}

fn left_waiting(Approval { id, summary, .. }: &Approval, language: Language) -> CallToolResult {
    CallToolResult::success(vec![ContentBlock::text(worded!(
        language,
        "아직 바뀐 것은 없어요. 사용자가 Biseo의 승인 대기함에서 승인하기를 기다리고 있어요({id}): {summary}",
        "Nothing has changed yet. This waits for the user's yes in Biseo's inbox ({id}): {summary}"
    ))])
}
