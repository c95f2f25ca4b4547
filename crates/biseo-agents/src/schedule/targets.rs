//! The schedules that a change is about, or else a question or a refusal.

use biseo::{Choice, Read, Result, ToolError, ensure, worded};
use unicode_normalization::UnicodeNormalization;

use super::record::Schedule;
use super::search::{Found, Search};

const MAX_CHOICES: usize = 10;

impl Search {
    /// The schedules that a change is about: at least one, and never simply all.
    pub async fn targets(&self, cx: &Read) -> Result<Vec<Found>> {
        ensure!(
            self.has_condition(),
            cx.language() => "조건 없이 일정을 지우거나 바꿀 수는 없어요. 어떤 일정인지 제목이나 날짜를 알려 주세요.",
            "I can't delete or change schedules with no condition. Tell me the title or the date."
        );
        let people = self.people(cx).await?;
        let found = self.run_with(cx, &people).await?;
        ensure!(!found.is_empty(), cx.language() => "해당하는 일정을 찾지 못했어요.", "I found no such schedule.");
        // A guess may pick one schedule, and never several.
        let is_literal = |it: &Found| {
            self.title
                .as_ref()
                .is_none_or(|title| folded(&it.schedule.title).contains(&folded(title)))
        };
        match people.is_ambiguous || !found.iter().all(is_literal) {
            true => Ok(vec![the_only_one(cx, found)?]),
            false => Ok(found),
        }
    }
}

fn folded(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

/// The only one, or else a question whose answer sets the call's `id`.
pub(super) fn the_only_one(cx: &Read, mut found: Vec<Found>) -> Result<Found> {
    let (language, count) = (cx.language(), found.len());
    if count == 1 {
        return Ok(found.remove(0));
    }
    let question = match count > MAX_CHOICES {
        false => worded!(
            language,
            "맞는 일정이 {count}건 있어요. 어느 것인가요?",
            "{count} schedules fit. Which one do you mean?"
        ),
        true => worded!(
            language,
            "맞는 일정이 {count}건 있어요. 처음 {MAX_CHOICES}건 중에서 고르거나 날짜와 함께 다시 말씀해 주세요.",
            "{count} schedules fit. Pick one of the first {MAX_CHOICES}, or ask again with its date."
        ),
    };
    let choice = |Found { schedule: it, .. }: &Found| {
        Choice::new(it.describe(language, cx.asked_at()), "id", &*it.id).on(it.when())
    };
    Err(ToolError::choose(question, found.iter().take(MAX_CHOICES).map(choice)))
}

pub(super) fn only_its_owner(cx: &Read, schedule: &Schedule) -> String {
    let what = schedule.describe(cx.language(), cx.asked_at());
    worded!(
        cx.language(),
        "초대받은 일정은 만든 사람만 바꾸거나 지울 수 있어요: {what}. 불참으로 답할 수는 있어요.",
        "Only its owner changes or deletes a schedule that you are invited to: {what}. You can decline it."
    )
}
