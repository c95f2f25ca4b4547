//! Examples with their date left out.
//!
//! If every example of a tool has a date, its absence would be learnt as a sign of another tool,
//! and "Borrow the drone" taken for a return. With these it is a borrowing that lacks an argument.

use biseo_core::example::{Example, Mark};

use super::sentence::is_syllable;

pub(super) fn without_dates(examples: &[Example]) -> Vec<Example> {
    let calls = || examples.iter().filter(|it| it.tool.is_some() && it.stands_alone());
    let undated_tools: std::collections::HashSet<_> =
        calls().filter(|it| date_of(it).is_none()).map(|it| &it.tool).collect();
    let always_dated = calls().filter(|it| !undated_tools.contains(&it.tool));
    always_dated.filter_map(|example| cut(example, date_of(example)?)).collect()
}

fn date_of(example: &Example) -> Option<&Mark> {
    example.marks.iter().find(|mark| {
        let words = example.text.get(mark.range.clone()).unwrap_or_default();
        biseo_when::find(words).iter().any(|found| found.len() == words.len())
    })
}

/// Cuts a mark with what binds it to the sentence: its particle, or else the word before it.
fn cut(example: &Example, date: &Mark) -> Option<Example> {
    let text = &example.text;
    let end = text.len() - text[date.range.end..].trim_start_matches(is_syllable).len();
    let before = text[..date.range.start].trim_end();
    let is_free = |at: &usize| {
        example.marks.iter().all(|it| it == date || it.range.end <= *at || it.range.start >= end)
    };
    let word_before = before.rfind(' ').filter(|_| !text.contains(is_syllable));
    let start = word_before.into_iter().chain([before.len()]).find(is_free)?;
    let end = if start == 0 { text.len() - text[end..].trim_start().len() } else { end };

    let moved = |mark: &Mark| {
        let by = if mark.range.start >= end { end - start } else { 0 };
        Mark::new(&mark.path, mark.fixed.clone(), mark.range.start - by..mark.range.end - by)
    };
    let marks = example.marks.iter().filter(|mark| *mark != date).map(moved).collect();
    let text = [&text[..start], &text[end..]].concat();
    text.contains(char::is_alphanumeric).then(|| Example::new(example.tool.clone(), text, marks))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_tool_that_always_has_a_date_gets_examples_without() {
        let examples = |yaml| Example::from_yaml(yaml).unwrap();
        let written = r#"
borrow:
  - "Lend me the [item tripod] until [due Friday]?"
  - "I need [item a desk] [due tomorrow]"
  - "[due 내일]까지 [item 카메라] 빌려줘"
  - "[item 마이크] [due 금요일]까지 빌릴게"
  - "[due tomorrow]"
list: ["What is due [due today]?", "Show the loans"]
none: ["See you [due tomorrow]"]"#;
        let made = r#"
borrow:
  - "Lend me the [item tripod]?"
  - "I need [item a desk]"
  - "[item 카메라] 빌려줘"
  - "[item 마이크] 빌릴게""#;
        assert_eq!(without_dates(&examples(written)), examples(made));
    }
}
