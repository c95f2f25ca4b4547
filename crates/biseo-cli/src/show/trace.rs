//! A session's steps: tool, arguments, verdict and stored change.

use anstyle::Style;
use biseo::decide::Assessment;
use biseo::trace::{Step, StepKind, TracedCall};
use biseo::{CallOutcome, Check, Language, Runtime, Verdict, worded};
use serde_json::Value;

use super::text::{self, BAD, BOLD, CAUTION, DIM, GOOD, NAME, padded, paint};
use super::turn::{Changes, warning};

const LABEL_COLUMNS: usize = 10;
const SHOWN_RECORDS: usize = 20;
const SHOWN_JSON_CHARS: usize = 600;

/// `language` overrides that of each turn.
pub fn trace(runtime: &Runtime, agent: &str, steps: &[Step], language: Option<Language>) -> String {
    let mut page = Page {
        changes: Changes { runtime, agent, language: Language::English },
        lines: Vec::new(),
    };
    let mut previous = None;
    for step in steps {
        if let StepKind::Start { language: own, .. } = step.kind {
            page.changes.language = language.unwrap_or(own);
        }
        let millis = previous
            .replace(step.at)
            .map_or(0, |before| step.at.duration_since(before).as_millis());
        page.step(step, millis);
    }
    page.lines.join("\n").trim_start().to_owned()
}

struct Page<'a> {
    changes: Changes<'a>,
    lines: Vec<String>,
}

impl Page<'_> {
    fn step(&mut self, step: &Step, millis: i128) {
        let language = self.changes.language;
        match &step.kind {
            StepKind::Start { text, asked_at, .. } => {
                let heading =
                    format!("#{} · {}", step.seq, asked_at.strftime("%Y-%m-%d %H:%M %:Q"));
                self.lines.push(format!("\n{}", paint(DIM, &heading)));
                if let Some(text) = text {
                    self.row("사용자", "user", paint(BOLD, &text::lines(text)));
                }
            }
            StepKind::Model { model, text, usage, .. } => {
                let (input, output) = (usage.input, usage.output);
                let tokens = match input + output {
                    0 => String::new(),
                    _ => worded!(
                        language,
                        ", 토큰 {input} → {output}",
                        ", tokens {input} → {output}"
                    ),
                };
                let cost = paint(DIM, &format!("({millis} ms{tokens})"));
                self.row(
                    "모델",
                    "model",
                    format!("{} {cost}\n{}", text::line(model), text::lines(text)),
                );
            }
            StepKind::SentBack { reason, .. } => {
                self.row("재요청", "sent back", paint(CAUTION, &text::lines(reason)))
            }
            StepKind::Intent { tool, .. } => self.row("실행 시작", "starting", text::line(tool)),
            StepKind::Call(call) => self.call(call),
            StepKind::Assessment(assessment) => self.assessment(assessment),
            StepKind::Decision { approval, summary, verdict, .. } => {
                let (style, verdict) = decision(*verdict, language);
                self.row(
                    "결정",
                    "decision",
                    format!(
                        "{} {}  {}",
                        paint(style, verdict),
                        paint(DIM, approval),
                        text::line(summary)
                    ),
                );
            }
            StepKind::Trimmed { from, .. } => {
                let note = worded!(
                    language,
                    "모델은 #{from}부터 봐요",
                    "the model sees the steps from #{from} on"
                );
                self.row("대화 정리", "trimmed", note);
            }
            StepKind::Reply { text, warnings, doubt, .. } => {
                if let Some(doubt) = doubt {
                    self.row("판단 보류", "unsure", paint(CAUTION, &text::line(doubt)));
                }
                let extra = warnings.iter().filter(|it| !text.contains(&it.message)).map(warning);
                self.row(
                    "답변",
                    "reply",
                    [text::lines(text)].into_iter().chain(extra).collect::<Vec<_>>().join("\n"),
                );
            }
            _ => {}
        }
    }

    fn assessment(&mut self, found: &Assessment) {
        let language = self.changes.language;
        let style = if found.ruling.needs_a_person() { CAUTION } else { GOOD };
        let shares = found
            .probabilities
            .iter()
            .map(|(option, it)| format!("{} {:.1}%", text::line(option), it * 100.0));
        let mut lines = vec![
            format!(
                "{} {}",
                paint(NAME, &text::line(&found.name)),
                paint(style, found.ruling.label(language))
            ),
            Vec::from_iter(shares).join(" · "),
        ];
        let caveat = language.pick(" (보정되지 않은 확률)", " (not calibrated)");
        let caveat = if found.calibrated || found.engine.is_empty() { "" } else { caveat };
        lines.push(text::line(&found.engine) + caveat);
        lines.extend(found.notes.iter().map(|note| text::line(note)));
        lines.retain(|line| !line.is_empty());
        self.row("판단", "assessed", lines.join("\n"));
    }

    fn call(&mut self, traced: &TracedCall) {
        let (call, language) = (&traced.call, self.changes.language);
        self.row(
            "도구",
            "tool",
            format!("{} {}", paint(NAME, &text::line(&call.tool)), self.json(&call.args)),
        );
        if let Some(agent) = &traced.agent {
            self.row("담당", "agent", text::line(agent));
        }
        if traced.all_users {
            self.row(
                "범위",
                "access",
                paint(CAUTION, language.pick("모든 사용자의 기록", "all users' records")),
            );
        }
        for date in &traced.dates {
            self.row(
                "날짜",
                "date",
                format!("\"{}\" → {}", text::line(&date.words), self.json(&date.read_as)),
            );
        }
        let (style, verdict) = verdict(call.outcome, call.refused_by, language);
        let reason = call.reason.as_deref().map(|reason| format!(": {}", text::lines(reason)));
        self.row("판정", "verdict", paint(style, verdict) + &reason.unwrap_or_default());
        if let Some(approval) = &traced.approval {
            let records = self.changes.records(&approval.changes, SHOWN_RECORDS);
            self.row("제안", "proposed", format!("{}\n{records}", approval.id));
        }
        match (&traced.receipt, &call.result) {
            (Some(receipt), _) => {
                let records = self.changes.records(&receipt.changes, SHOWN_RECORDS);
                self.row("영수증", "receipt", format!("{}\n{records}", receipt.id));
            }
            (None, Some(result)) => self.row("결과", "result", self.json(result)),
            (None, None) => {}
        }
        for file in &traced.artifacts {
            self.row("파일", "file", super::turn::file(file, language));
        }
        for (key, value) in &traced.state {
            self.row("상태", "state", format!("{} = {}", text::line(key), self.json(value)));
        }
    }

    fn json(&self, value: &Value) -> String {
        let json = value.to_string();
        match json.char_indices().nth(SHOWN_JSON_CHARS) {
            None => text::line(&json),
            Some((end, _)) => {
                let more =
                    self.changes.language.pick("… (전체는 --json)", "… (--json has the rest)");
                text::line(&json[..end]) + &paint(DIM, more)
            }
        }
    }

    fn row(&mut self, korean: &str, english: &str, body: String) {
        let label = paint(DIM, &padded(self.changes.language.pick(korean, english), LABEL_COLUMNS));
        let body = text::indented(&body, LABEL_COLUMNS + 1);
        self.lines.push(format!("{label} {}", body.get(LABEL_COLUMNS + 1..).unwrap_or_default()));
    }
}

fn verdict(
    outcome: CallOutcome,
    check: Option<Check>,
    language: Language,
) -> (Style, &'static str) {
    let (style, korean, english) = match (outcome, check) {
        (CallOutcome::Ok, _) => (GOOD, "실행함", "ok"),
        (CallOutcome::Waiting, _) => (CAUTION, "승인 대기", "waiting for approval"),
        (CallOutcome::Error, _) => (BAD, "오류", "error"),
        (CallOutcome::Unknown, _) => (BAD, "결과를 알 수 없음", "outcome unknown"),
        (_, Some(Check::Question)) => (CAUTION, "되물음", "asked the user"),
        (_, Some(Check::CutOff)) => (BAD, "거부 (잘린 응답)", "refused (cut off)"),
        (_, Some(Check::Allowlist)) => {
            (BAD, "거부 (허용되지 않은 도구)", "refused (not on the list)")
        }
        (_, Some(Check::Schema)) => (BAD, "거부 (잘못된 인자)", "refused (invalid arguments)"),
        (_, Some(Check::Budget)) => {
            (BAD, "거부 (요청당 횟수 초과)", "refused (used up for this request)")
        }
        (_, Some(Check::Limit)) => (BAD, "거부 (한도 초과)", "refused (over a limit)"),
        (_, Some(Check::Access)) => (BAD, "거부 (권한 없음)", "refused (no access)"),
        (_, Some(Check::NoCondition)) => (BAD, "거부 (조건 없음)", "refused (no condition)"),
        (_, Some(Check::Approval)) => (BAD, "승인되지 않음", "not approved"),
        _ => (BAD, "거부", "refused"),
    };
    (style, language.pick(korean, english))
}

fn decision(verdict: Verdict, language: Language) -> (Style, &'static str) {
    let (style, korean, english) = match verdict {
        Verdict::Approved => (GOOD, "승인", "approved"),
        Verdict::Rejected => (BAD, "거절", "rejected"),
        Verdict::Expired => (CAUTION, "기한 만료", "expired"),
        Verdict::Replaced => (CAUTION, "새 제안으로 대체", "replaced"),
        _ => (CAUTION, "데이터가 바뀌어 무효", "outdated"),
    };
    (style, language.pick(korean, english))
}
