//! The `leave` agent: the company's rules, each employee's balance, requests and their decisions.

mod account;
mod accrual;
mod adjustment;
mod balance;
mod employee_tools;
mod hr_tools;
mod ledger;
mod manager_tools;
mod policy;
mod requests;
mod rules;
mod sample;
mod staff;
mod staff_file;
mod team;
mod views;
mod wish;

use biseo::{Agent, Collection, Documents, Grant, Read};

const INSTRUCTION: &str = include_str!("instruction.txt");
const SYNONYMS: &str = include_str!("synonyms.txt");

/// The role that sees all requests, and decides where no manager can.
const HR: &str = "hr";
/// The roles that load the staff list and set the rules.
const KEEPERS: [&str; 2] = [HR, "admin"];

/// The agent.
pub fn agent() -> Agent {
    let search = "Search the company's rules, on leave or anything else. Answer only from what it finds, and cite the article.";
    let agent = Agent::new(crate::company::KEEPER, INSTRUCTION)
        .label("휴가", "Leave")
        .description(
            "남은 연차를 알려 주고, 휴가를 신청하고 승인하며, 사내 규정을 찾아 줘요.",
            "Tells your balance, takes and decides leave requests, and looks up the company's rules.",
        )
        .starter("내 연차 며칠 남았어?", "How much leave do I have left?")
        .starter("다음 주 금요일 오후 반차 쓸게", "I'd like next week Friday afternoon off")
        .starter("결혼하면 휴가 며칠 받아?", "How many days off do I get when I marry?")
        .documents(documents())
        .collection(staff::collection())
        .collection(requests::collection())
        .collection(adjustment::collection())
        .tool(Documents::tool("search_rules", search))
        .examples(include_str!("examples/requests.yaml"))
        .examples(include_str!("examples/rules.yaml"))
        .examples(include_str!("examples/team.yaml"))
        .examples(include_str!("examples/other.yaml"));
    let agent = policy::collections().into_iter().fold(agent, Agent::collection);
    let tools = [
        employee_tools::get_my_leave(),
        employee_tools::request_leave().calls_per_request(3),
        // An undo would bring back an approval that the manager no longer expects.
        employee_tools::cancel_leave().without_undo().calls_per_request(3),
        manager_tools::list_team_requests(),
        manager_tools::decide_leave().without_undo().calls_per_request(20),
        hr_tools::adjust_leave(),
        hr_tools::set_leave_policy(),
        hr_tools::add_company_holiday(),
        sample::load_sample_company(),
        sample::remove_sample_company(),
    ];
    let agent = tools.into_iter().map(biseo::Tool::all_users).fold(agent, Agent::tool);
    views::all().into_iter().fold(agent, Agent::view)
}

fn documents() -> Documents {
    let synonyms = SYNONYMS.lines().filter_map(|line| line.split_once(':'));
    synonyms.fold(Documents::new().writer(HR), |all, (words, said)| {
        all.synonyms(words, said.split(','))
    })
}

fn kept_by_hr(collection: Collection) -> Collection {
    let keepers = KEEPERS.map(|role| Grant::Role(role.into()));
    keepers.into_iter().fold(collection, Collection::writer).only_writers_write().users_may_import()
}

/// Whether the user may set the rules. On a store with no accounts, nobody has a role, and anyone may.
async fn is_keeper(cx: &Read) -> biseo::Result<bool> {
    Ok(KEEPERS.iter().any(|role| cx.has_role(role)) || cx.people().await?.is_empty())
}

/// A record as a collection's check gets it.
fn typed<T: biseo::Record>(
    fields: &Option<serde_json::Map<String, serde_json::Value>>,
) -> biseo::Result<Option<T>> {
    Ok(fields.as_ref().map(T::deserialize).transpose()?)
}
