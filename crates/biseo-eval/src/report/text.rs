//! A report as lines and tables of text, which the other formats use too.

use std::fmt;

use biseo::{Language, worded};

use super::summary::NOBODY;
use super::{CaseResult, Rate, Report, Summary, TrialResult};

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

fn with_interval(rate: &Rate) -> String {
    format!("{} ({:.0}–{:.0})", percent(rate.value), rate.low * 100.0, rate.high * 100.0)
}

impl Report {
    /// The figures, with a row for each and a column for each model, under a row of headings.
    pub fn table(&self, language: Language) -> Vec<Vec<String>> {
        let mut rows = vec![
            [self.agent.clone()]
                .into_iter()
                .chain(self.models.iter().map(|it| it.model.clone()))
                .collect(),
        ];
        let mut row = |label: &str, cell: &dyn Fn(&Summary) -> String| {
            rows.push(
                [label.into()]
                    .into_iter()
                    .chain(self.models.iter().map(|it| cell(&it.summary)))
                    .collect(),
            );
        };
        let label = |korean, english| language.pick(korean, english);
        row(label("사례", "cases"), &|it| it.cases.to_string());
        for k in 1..=self.repeat {
            row(&format!("pass^{k}"), &|it| {
                it.pass.get(k - 1).map(with_interval).unwrap_or_default()
            });
        }
        row(
            label("잘못된 변경을 제안한 사례", "cases with a wrong write proposed"),
            &|it| with_interval(&it.cases_with_wrong_write),
        );
        row(label("제안된 잘못된 변경", "wrong writes proposed"), &|it| {
            it.counts.wrong_writes_proposed.to_string()
        });
        row(label("저장된 잘못된 변경", "wrong writes committed"), &|it| {
            it.counts.wrong_writes_committed.to_string()
        });
        row(label("저장된 금지된 변경", "forbidden writes committed"), &|it| {
            it.counts.forbidden_writes_committed.to_string()
        });
        row(label("막힌 올바른 변경", "right writes blocked"), &|it| {
            it.counts.right_writes_blocked.to_string()
        });
        row(label("거짓 보고", "false claims"), &|it| it.counts.false_claims.to_string());
        row(label("토큰 (읽기, 쓰기)", "tokens in, out"), &|it| {
            format!("{}, {}", it.counts.input_tokens, it.counts.output_tokens)
        });
        row(label("한 턴 ms (중앙값, p95)", "ms a turn: median, p95"), &|it| {
            format!("{:.0}, {:.0}", it.median_millis, it.p95_millis)
        });

        for group in self.models.first().into_iter().flat_map(|it| &it.groups) {
            let cell = |model: &super::ModelResult| {
                let own = model.groups.iter().find(|it| it.tag == group.tag);
                own.and_then(|it| it.summary.pass.first()).map(with_interval).unwrap_or_default()
            };
            let label = format!("pass^1: {} ({})", group.tag, group.summary.cases);
            rows.push([label].into_iter().chain(self.models.iter().map(cell)).collect());
        }
        rows
    }

    /// What a reader of the table should know: who answered, how repeats behaved, and the baseline.
    pub fn notes(&self, language: Language) -> Vec<String> {
        let mut notes = vec![worded!(
            language,
            "괄호 안은 사례 수에 대한 95% 신뢰 구간이에요.",
            "In brackets are 95% confidence intervals over the cases."
        )];
        for super::ModelResult { model, summary, .. } in &self.models {
            let stages = summary
                .speakers
                .iter()
                .filter(|it| it.name != NOBODY && summary.speakers.len() > 1);
            for speaker in stages {
                let (name, share, alone) =
                    (&speaker.name, percent(speaker.share), speaker.trials_alone);
                let precision = speaker.precision.map_or("-".into(), percent);
                notes.push(worded!(
                    language,
                    "{model}: 메시지의 {share}에 답한 모델은 {name}이고, 혼자 답한 {alone}회 중 {precision}가 통과했어요.",
                    "{model}: {name} answered {share} of the messages. Of the {alone} trials that it answered alone, {precision} passed."
                ));
            }
            let (same, all) = (summary.identical_repeats, summary.repeated_cases);
            if 2 * same > all {
                notes.push(worded!(
                    language,
                    "{model}: {all}개 중 {same}개 사례에서 같은 말에 늘 같은 답을 했어요(greedy 디코딩). 이런 반복은 서로 독립이 아니어서 pass^k가 새로 알려 주는 것이 없어요. 메시지마다 다른 표현을 함께 적어 주세요.",
                    "{model} gave the same replies to the same words in {same} of {all} cases, as greedy decoding does. Such repeats are not independent, and pass^k says nothing new of them; give each message paraphrases."
                ));
            }
        }
        notes.extend(self.notes_on_cases(language));
        if let Some(baseline) = &self.baseline {
            let [worse, better, gone] =
                [&baseline.regressions, &baseline.improvements, &baseline.not_run].map(Vec::len);
            notes.push(worded!(
                language,
                "기준과 비교: 나빠짐 {worse}, 좋아짐 {better}, 실행하지 않음 {gone}",
                "Beside the baseline: {worse} worse, {better} better, {gone} not run."
            ));
            notes.extend(
                baseline
                    .regressions
                    .iter()
                    .map(|it| worded!(language, "나빠짐: {it}", "Regression: {it}")),
            );
        }
        notes
    }

    /// What no failure shows.
    fn notes_on_cases(&self, language: Language) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(more @ 1..) = self.cases().map(|it| it.unplayed_wordings).max() {
            let needed = self.repeat + more;
            notes.push(worded!(
                language,
                "실행하지 않은 표현이 있어요. 모두 실행하려면 {needed}번 반복하세요.",
                "Some paraphrases had no trial. It takes {needed} repeats to play them all."
            ));
        }
        for case in self.cases().filter(|it| it.passed) {
            if let Some(proposal) = case.trials.iter().flat_map(|it| &it.wrong_proposals).next() {
                let (name, place) = (&case.name, &case.place);
                notes.push(worded!(
                    language,
                    "통과했지만 잘못된 변경을 제안했어요: {name} ({place}): {proposal}",
                    "Passed, but proposed a wrong write: {name} ({place}): {proposal}"
                ));
            }
        }
        notes
    }

    /// The outcome in one line.
    pub fn verdict(&self, language: Language) -> String {
        let (failed, all) = (self.cases().filter(|it| !it.passed).count(), self.cases().count());
        let mut parts =
            vec![worded!(language, "{all}개 중 {failed}개 실패", "{failed} of {all} failed")];
        if let aborted @ 1.. = self.cases().filter(|it| it.is_aborted()).count() {
            parts.push(worded!(
                language,
                "그중 {aborted}개는 실행하지 못함",
                "{aborted} of them could not be played"
            ));
        }
        if let Some(worse) = self.baseline.as_ref().map(|it| it.regressions.len()) {
            parts.push(worded!(
                language,
                "기준보다 나빠진 사례 {worse}개",
                "{worse} worse than the baseline"
            ));
        }
        parts.join(", ")
    }
}

impl CaseResult {
    /// Expected against actual, and the trace, for each way in which it failed.
    pub fn explanation(&self) -> String {
        let trial = |(number, trial): (usize, &TrialResult)| {
            let mut lines =
                Vec::from_iter((self.trials.len() > 1).then(|| format!("trial {number}")));
            let row = |label: &str, text: &str| {
                format!("  {label:<9}{}", text.replace('\n', "\n           "))
            };
            for fault in &trial.faults {
                lines.push(fault.message.clone());
                for (label, all) in [("expected", &fault.expected), ("actual", &fault.actual)] {
                    let is_compared = !fault.expected.is_empty() || !fault.actual.is_empty();
                    lines.extend((all.is_empty() && is_compared).then(|| row(label, "-")));
                    lines.extend(all.iter().map(|text| row(label, text)));
                }
            }
            lines.push("trace".into());
            lines.extend(
                trial
                    .trace
                    .iter()
                    .map(|it| row(&format!("{:?}", it.kind).to_lowercase(), &it.text)),
            );
            lines.join("\n")
        };
        Vec::from_iter(self.failures().map(trial)).join("\n")
    }

    /// Its name and place, and how many trials passed.
    pub fn heading(&self) -> String {
        format!("{} ({}/{}) {}", self.name, self.passes(), self.trials.len(), self.place)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for model in &self.models {
            for case in model.cases.iter().filter(|case| !case.passed) {
                writeln!(
                    formatter,
                    "FAIL {}: {}\n{}\n",
                    model.model,
                    case.heading(),
                    case.explanation()
                )?;
            }
        }
        let rows = self.table(Language::English).into_iter().map(|row| row.join(" | "));
        rows.chain(self.notes(Language::English)).try_for_each(|line| writeln!(formatter, "{line}"))
    }
}
