//! A report as JUnit XML, which CI services show.

use super::{CaseResult, Report, escaped};

impl Report {
    /// A test suite for each model, and a test for each case.
    pub fn to_junit(&self) -> String {
        let seconds =
            |case: &CaseResult| case.trials.iter().flat_map(|it| &it.millis).sum::<f64>() / 1e3;
        let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
        for model in &self.models {
            let name = escaped(&format!("{}.{}", self.agent, model.model));
            let (tests, time) = (model.cases.len(), model.cases.iter().map(seconds).sum::<f64>());
            let failures = model.cases.iter().filter(|case| !case.passed).count();
            xml += &format!(
                "  <testsuite name=\"{name}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"0\" time=\"{time:.3}\">\n"
            );
            for case in &model.cases {
                let (own, time) = (escaped(&case.name), seconds(case));
                xml += &format!(
                    "    <testcase classname=\"{name}\" name=\"{own}\" time=\"{time:.3}\">"
                );
                if let Some(fault) = case.trials.iter().flat_map(|it| &it.faults).next() {
                    let text = escaped(&format!("{}\n{}", case.heading(), case.explanation()));
                    xml += &format!(
                        "<failure message=\"{}\">{text}</failure>",
                        escaped(&fault.message)
                    );
                }
                xml += "</testcase>\n";
            }
            xml += "  </testsuite>\n";
        }
        xml + "</testsuites>\n"
    }
}
