//! A report as one page with no script, which needs no other file.

use biseo::{Language, worded};

use super::text::percent;
use super::{ModelResult, Rate, Report, escaped};

const STYLE: &str = include_str!("report.css");
const COLOURS: usize = 5;

impl Report {
    /// The table, charts of the rates, and every case with its failures.
    pub fn to_html(&self, language: Language) -> String {
        let (agent, at) = (escaped(&self.agent), self.at.strftime("%Y-%m-%d %H:%M UTC"));
        let title = worded!(language, "{agent} 평가", "Evaluation of {agent}");
        let row = |(index, cells): (usize, &Vec<String>)| {
            let tag = |column| if index == 0 || column == 0 { "th" } else { "td" };
            let cells = cells
                .iter()
                .zip(0..)
                .map(|(cell, n)| format!("<{0}>{1}</{0}>", tag(n), escaped(cell)));
            format!("<tr>{}</tr>\n", String::from_iter(cells))
        };
        let rows = String::from_iter(self.table(language).iter().enumerate().map(row));
        let notes = String::from_iter(
            self.notes(language).iter().map(|it| format!("<li>{}</li>", escaped(it))),
        );
        let cases = String::from_iter(self.models.iter().map(|model| cases(model, language)));
        let (verdict, tone) = (self.verdict(language), if self.passed() { "good" } else { "bad" });
        let (subject, differences) =
            (escaped(self.title.as_deref().unwrap_or_default()), self.differences(language));
        format!(
            "<!doctype html>\n<html lang=\"{}\"><meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title><style>{STYLE}</style>\n\
             <main><h1>{title}</h1><p class=\"quiet\">{at} {subject}</p><p class=\"verdict {tone}\">{verdict}</p>\n\
             <div class=\"top\"><div><table>{rows}</table><ul class=\"quiet\">{notes}</ul></div>\n\
             <div>{}</div></div>\n{differences}{cases}</main></html>\n",
            language.pick("ko", "en"),
            self.charts(language),
        )
    }

    /// The cases that some models pass more often than others.
    fn differences(&self, language: Language) -> String {
        let row = |(place, case): (usize, &super::CaseResult)| {
            let passes = Vec::from_iter(
                self.models.iter().filter_map(|it| Some(it.cases.get(place)?.passes())),
            );
            let cells =
                String::from_iter(passes.iter().map(|it| format!("<td>{it}/{}</td>", self.repeat)));
            passes
                .iter()
                .any(|it| *it != passes[0])
                .then(|| format!("<tr><th>{}</th>{cells}</tr>\n", escaped(&case.name)))
        };
        let cases = self.models.first().into_iter().flat_map(|it| &it.cases);
        let rows = String::from_iter(cases.enumerate().filter_map(row));
        let names = String::from_iter(
            self.models.iter().map(|it| format!("<th>{}</th>", escaped(&it.model))),
        );
        let heading = language.pick("모델마다 결과가 다른 사례", "Where the models differ");
        if rows.is_empty() {
            rows
        } else {
            format!("<h2>{heading}</h2><table><tr><th></th>{names}</tr>\n{rows}</table>\n")
        }
    }

    fn charts(&self, language: Language) -> String {
        let key = self.models.iter().zip(0..).map(|(it, n)| {
            format!("<span><i class=\"c{}\"></i>{}</span>", n % COLOURS, escaped(&it.model))
        });
        let bars = |label: &str, rate: &dyn Fn(&ModelResult) -> Option<Rate>| {
            let bars = self.models.iter().zip(0..).filter_map(|(it, n)| Some(bar(rate(it)?, n)));
            format!(
                "<div class=\"bars\"><span>{}</span><div>{}</div></div>\n",
                escaped(label),
                String::from_iter(bars)
            )
        };
        let by_k = (0..self.repeat)
            .map(|k| bars(&format!("pass^{}", k + 1), &|it| it.summary.pass.get(k).copied()));
        let tags = self.models.first().into_iter().flat_map(|it| &it.groups).map(|group| {
            bars(&format!("{} ({})", group.tag, group.summary.cases), &|model| {
                model.groups.iter().find(|it| it.tag == group.tag)?.summary.pass.first().copied()
            })
        });
        let mut by_tag = String::from_iter(tags);
        if !by_tag.is_empty() {
            by_tag.insert_str(0, language.pick("<h2>태그별 pass^1</h2>", "<h2>pass^1 by tag</h2>"));
        }
        let heading = language.pick("k번 모두 통과할 확률", "The chance that k trials all pass");
        format!(
            "<p class=\"key\">{}</p><h2>{heading}</h2>{}{by_tag}",
            String::from_iter(key),
            String::from_iter(by_k)
        )
    }
}

/// A bar, with a line for its interval.
fn bar(rate: Rate, model: usize) -> String {
    let [value, low, high] = [rate.value, rate.low, rate.high].map(percent);
    format!(
        "<p><svg role=\"img\" aria-label=\"{value} ({low}–{high})\"><rect class=\"track\" width=\"100%\" height=\"100%\"/>\
         <rect class=\"c{}\" width=\"{value}\" height=\"100%\"/><line x1=\"{low}\" x2=\"{high}\" y1=\"50%\" y2=\"50%\"/></svg>{value}</p>",
        model % COLOURS
    )
}

fn cases(model: &ModelResult, language: Language) -> String {
    let (passed, failed): (Vec<_>, Vec<_>) = model.cases.iter().partition(|case| case.passed);
    let failures = failed.iter().map(|case| {
        let [heading, text] = [case.heading(), case.explanation()].map(|it| escaped(&it));
        format!(
            "<details class=\"failed\"><summary>{heading}</summary><pre>{text}</pre></details>\n"
        )
    });
    let names =
        String::from_iter(passed.iter().map(|case| format!("<li>{}</li>", escaped(&case.name))));
    let (name, failed, passed) = (escaped(&model.model), failed.len(), passed.len());
    format!(
        "<h2>{}</h2>{}<details><summary>{}</summary><ul>{names}</ul></details>\n",
        worded!(language, "{name}: 실패 {failed}개", "{name}: {failed} failed"),
        String::from_iter(failures),
        worded!(language, "통과 {passed}개", "{passed} passed"),
    )
}
