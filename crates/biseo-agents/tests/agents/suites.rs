//! The shipped cases can be passed: their reference calls lead to what they expect.

use std::sync::Arc;

use biseo::model::{Hub, Matcher};
use biseo_eval::{Evaluation, Suite};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the default encoder (480 MB)"]
async fn every_case_passes_with_its_reference_calls() {
    let encoder = Arc::new(Matcher::new(Hub::from_env()));
    for agent in biseo_agents::all() {
        let files = biseo_agents::cases(agent.name())
            .iter()
            .map(|(file, yaml)| Suite::parse(file, yaml).unwrap());
        let suite = files.reduce(|all, more| all.and(more).unwrap()).unwrap();
        let evaluation = biseo_agents::all()
            .into_iter()
            .fold(Evaluation::of_references(agent), Evaluation::neighbour);
        let report = evaluation.embedder(encoder.clone()).jobs(2).run(&suite).await.unwrap();
        let failed = report.models[0].cases.iter().filter(|it| !it.passed).map(|it| &it.place);
        assert!(report.passed(), "{:?}", Vec::from_iter(failed));
    }
}
