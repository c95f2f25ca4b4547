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
            let count =
                |tag| model.cases.iter().filter(|case| self.tag_of(case) == Some(tag)).count();
            let [failures, errors, skipped] = ["failure", "error", "skipped"].map(count);
            xml += &format!(
                "  <testsuite name=\"{name}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\" skipped=\"{skipped}\" time=\"{time:.3}\">\n"
            );
            for case in &model.cases {
                let (own, time) = (escaped(&case.name), seconds(case));
                xml += &format!(
                    "    <testcase classname=\"{name}\" name=\"{own}\" time=\"{time:.3}\">"
                );
                if let Some(tag) = self.tag_of(case) {
                    let standing = case
                        .regression
                        .as_deref()
                        .or((tag == "skipped").then_some("it fails in the baseline too"));
                    let fault =
                        case.trials.iter().flat_map(|it| &it.faults).next().map(|it| &*it.message);
                    let message =
                        escaped(&Vec::from_iter(standing.into_iter().chain(fault)).join(": "));
                    let text = escaped(&format!("{}\n{}", case.heading(), case.explanation()));
                    xml += &format!("<{tag} message=\"{message}\">{text}</{tag}>");
                }
                xml += "</testcase>\n";
            }
            xml += "  </testsuite>\n";
        }
        xml + "</testsuites>\n"
    }

    /// Only what fails the run is a failure or an error.
    fn tag_of(&self, case: &CaseResult) -> Option<&'static str> {
        match (case.passed, &case.regression) {
            _ if case.is_aborted() => Some("error"),
            (true, None) => None,
            (false, None) if self.baseline.is_some() => Some("skipped"),
            _ => Some("failure"),
        }
    }
}
