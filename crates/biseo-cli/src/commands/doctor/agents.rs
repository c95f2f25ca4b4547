//! Whether agents load, each by itself and all together, and whether their cases can be read.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use biseo::model::Model;
use biseo::{Agent, Language, Runtime, Store, worded};
use biseo_eval::Suite;

use super::{Area, Finding, Report, Status, fault};
use crate::agents::{self, Loaded};
use crate::app::App;
use crate::commands::eval;

/// Gives the models that the agents use.
pub(super) async fn check(app: &App, words: &[String], report: &mut Report) -> Vec<Arc<dyn Model>> {
    let (mut agents, mut uses_the_usual) = (Vec::new(), false);
    for word in agents::each_named(words) {
        let loaded = match words.is_empty() {
            true => app.loader().load_shipped(&word),
            false => app.loader().load(&word).await,
        };
        uses_the_usual |=
            !loaded.as_ref().is_ok_and(|it| biseo::host::own_model(&it.agent).is_some());
        match loaded {
            Ok(loaded) => {
                report.add(Area::Agent, &word, findings(&loaded, app.language()));
                agents.push(loaded.agent);
            }
            Err(error) => report.add(Area::Agent, &word, [fault(error)]),
        }
    }

    let mut models = BTreeMap::from_iter(agents.iter().flat_map(own_models));
    models.extend(uses_the_usual.then(|| (app.model().name().to_owned(), app.model())));
    report.add(Area::Agent, &words.join(" "), together(app, agents).await.err().map(fault));
    models.into_values().collect()
}

fn findings(loaded: &Loaded, language: Language) -> Vec<Finding> {
    let loads = biseo::host::offered_tools(&loaded.agent).map_or_else(fault, |tools| {
        let tools = tools.len();
        (Status::Ok, worded!(language, "불러왔어요. 도구 {tools}개.", "It loads. Tools: {tools}."))
    });
    let warnings = loaded.notices().map(|notice| (Status::Warning, notice.clone()));
    let folder = loaded.folders.first().map(|folder| folder.join(eval::FOLDER));
    let cases = folder.filter(|folder| folder.is_dir()).map(|folder| {
        Suite::read(folder).map_or_else(fault, |suite| {
            let cases = suite.len();
            let words = worded!(
                language,
                "평가 사례 {cases}개를 읽었어요.",
                "Its evaluation cases can be read. Cases: {cases}."
            );
            (Status::Ok, words)
        })
    });
    [loads].into_iter().chain(warnings).chain(cases).collect()
}

/// By name, with those of its sub-agents.
fn own_models(agent: &Agent) -> Vec<(String, Arc<dyn Model>)> {
    let found = RefCell::new(Vec::new());
    drop(biseo::host::map_models(agent.clone(), &|model| {
        found.borrow_mut().push((model.name().to_owned(), model));
        None
    }));
    found.into_inner()
}

/// As a server would have them, but on a store that nothing keeps.
async fn together(app: &App, agents: Vec<Agent>) -> Result<()> {
    let runtime = Runtime::builder(Store::in_memory()?, app.model()).build().await?;
    Ok(runtime.with_agents(agents).await.map(drop)?)
}
