//! `new` and `schema`: a folder to start from, and what editors check it with.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use biseo::worded;
use serde_json::json;

use crate::app::App;
use crate::show::text::{line, shell_word};
use crate::terminal;

const AGENT: &str = include_str!("../../starter/agent.yaml");
const TOOLS: &str = include_str!("../../starter/tools.py");
const EXAMPLES: &str = include_str!("../../starter/examples.yaml");
const CASES: &str = include_str!("../../starter/evals/orders.yaml");

pub fn new(app: &App, folder: &Path) -> Result<()> {
    let name = agent_name(&std::path::absolute(folder)?);
    let files = [
        ("agent.yaml", AGENT.replace("name: starter", &format!("name: {}", json!(name)))),
        ("tools.py", TOOLS.into()),
        ("examples.yaml", EXAMPLES.into()),
        ("evals/orders.yaml", CASES.into()),
        ("agent.schema.json", format!("{:#}\n", biseo::host::agent_file_schema())),
    ];
    for (file, _) in &files {
        let path = folder.join(file);
        ensure!(
            !path.exists(),
            "{} exists already, so nothing was written; choose a new folder",
            path.display()
        );
    }
    let write = || {
        fs::create_dir_all(folder.join("evals"))?;
        files.iter().try_for_each(|(file, text)| fs::write(folder.join(file), text))
    };
    write().with_context(|| format!("cannot write to {}", folder.display()))?;

    if app.options.json {
        return terminal::print_json(
            &json!({"name": name, "folder": folder.to_string_lossy(), "files": files.map(|it| it.0)}),
        );
    }
    let (place, word) = (line(&folder.to_string_lossy()), shell_word(&folder.to_string_lossy()));
    terminal::print(&worded!(
        app.language(),
        "{place}에 사무용품 신청을 받는 에이전트를 만들었어요. agent.yaml, tools.py, examples.yaml을 고쳐 쓰세요.\n\n  biseo run {word} \"금요일까지 볼펜 10개 신청해 줘\"\n  biseo web {word}    # 저장할 때마다 다시 불러와요\n  biseo eval {word}   # evals/의 사례로 채점해요",
        "{place} now holds an agent that takes orders for office supplies. Make it yours in agent.yaml, tools.py and examples.yaml.\n\n  biseo run {word} \"Order 10 pens by Friday\"\n  biseo web {word}    # reloads when you save\n  biseo eval {word}   # grades it on the cases in evals/"
    ))
}

pub fn schema() -> Result<()> {
    terminal::print_json(&biseo::host::agent_file_schema())
}

/// The folder's name, as far as a name allows. Its data is stored under this, so two folders with
/// Korean names must not both become `agent`.
fn agent_name(folder: &Path) -> String {
    let own = folder.file_name().unwrap_or_default().to_string_lossy();
    let plain =
        own.chars().take(48).map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' });
    let plain = String::from_iter(plain).trim_matches(['_', '-']).to_owned();
    if own.is_ascii() && plain.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return plain;
    }
    let checksum =
        own.bytes().fold(0_u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    format!("agent_{checksum:08x}")
}
