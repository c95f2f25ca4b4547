//! One day and time. Each term fills its own slot, so their order is free.

use super::tree::{Day, Point};
use crate::calendar::Weekdays;
use crate::lex::term::{Lean, Named, Portion, Term, Unit};

/// Fills a slot that is still empty.
pub fn fill<T>(slot: &mut Option<T>, value: T) -> Option<()> {
    slot.replace(value).is_none().then_some(())
}

/// Fills a slot that may be said twice, as in "오후 3pm".
fn repeat<T: Copy + PartialEq>(slot: &mut Option<T>, value: T) -> Option<()> {
    (*slot.get_or_insert(value) == value).then_some(())
}

fn raise(flag: &mut bool) -> Option<()> {
    *flag = true;
    Some(())
}

pub fn point(terms: &[Term]) -> Option<Point> {
    let mut point = Point::default();
    for (index, &term) in terms.iter().enumerate() {
        let lists_weekdays = index > 0
            && matches!(
                terms[index - 1..],
                [Term::Weekday(_), Term::And | Term::Slash, Term::Weekday(_), ..]
            );
        if !lists_weekdays {
            add(&mut point, term)?;
        }
    }
    narrow_lead(&mut point)?;
    (fits_together(&point.day) && is_whole(&point)).then_some(point)
}

fn add(point: &mut Point, term: Term) -> Option<()> {
    let has_anchor = point.names_day() || point.hour.clock.is_some();
    let Point { day, hour, .. } = point;
    match term {
        Term::Year(year) => fill(&mut day.year, year),
        Term::HalfYear(half) => fill(&mut day.half_year, half),
        Term::Quarter(quarter) => fill(&mut day.quarter, quarter),
        Term::Month(month) => fill(&mut day.month, month),
        Term::Week(week) => fill(&mut day.week, week),
        Term::WeekOf => raise(&mut day.week_of),
        Term::NthWeek(nth) => fill(&mut day.nth_week, nth),
        Term::NthDay(nth) => fill(&mut day.nth_day, nth),
        Term::Nth(nth) => fill(&mut day.nth, nth),
        Term::Day(number) => fill(&mut day.of_month, number),
        Term::Today(days) => repeat(&mut day.from_today, days),
        Term::Weekday(weekday) => {
            (!day.weekdays.contains(weekday)).then(|| day.weekdays.insert(weekday))
        }
        Term::Portion(portion) => fill(&mut day.portion, portion),
        Term::Lean(lean) => fill(&mut day.lean, lean),
        Term::Holiday(holiday) => fill(&mut day.holiday, holiday),
        Term::DaysOff(days) => fill(&mut day.days_off, days),
        Term::Lunar => raise(&mut day.lunar),
        Term::LeapMonth => raise(&mut day.leap_month),
        Term::Clock(clock) => fill(&mut hour.clock, clock),
        Term::Part(part) => repeat(&mut hour.part, part),
        Term::Meridiem(meridiem) => repeat(&mut hour.meridiem, meridiem),
        // "+09:00[Asia/Seoul]": the offset already says it all.
        Term::Zone(zone)
            if zone.offset.is_none() && hour.zone.is_some_and(|first| first.region.is_none()) =>
        {
            Some(())
        }
        Term::Zone(zone) => fill(&mut hour.zone, zone),
        Term::HalfDay => raise(&mut hour.half_day),
        Term::AllDay => raise(&mut hour.all_day),
        Term::Now => raise(&mut point.now),
        Term::Number(number) => fill(&mut point.number, number),
        Term::Shift(amount) => fill(&mut point.shift, amount),
        Term::Later(amount) if has_anchor => fill(&mut point.shift, amount),
        Term::Later(amount) => fill(&mut point.lead, amount),
        Term::FromNow(amount) => {
            raise(&mut point.leads_from_now).and(fill(&mut point.lead, amount))
        }
        _ => None,
    }
}

/// In "2주 뒤 금요일" and "두 달 뒤 5일" the amount picks a week or a month, not a day.
fn narrow_lead(point: &mut Point) -> Option<()> {
    let (Some(lead), day) = (point.lead, &mut point.day) else {
        return Some(());
    };
    if day.from_today == Some(0) {
        day.from_today = None;
        point.leads_from_now = true;
    }
    if day.is_empty() {
        return Some(());
    }
    (point.lead, point.leads_from_now) = (None, false);
    match lead.single()? {
        (count, Unit::Year) => fill(&mut day.year, Named::Offset(count)),
        (count, Unit::Month) => fill(&mut day.month, Named::Offset(count)),
        (count, Unit::Week) => fill(&mut day.week, count),
        (count, _) => fill(&mut day.from_today, count),
    }
}

/// Whether the resolver reads every slot that is filled. Nothing said may be dropped.
fn fits_together(day: &Day) -> bool {
    let count = |slots: &[bool]| slots.iter().filter(|&&is_filled| is_filled).count();
    let year_parts = count(&[day.half_year.is_some(), day.quarter.is_some(), day.month.is_some()]);
    let counts =
        count(&[day.nth, day.nth_day, day.nth_week, day.of_month].map(|slot| slot.is_some()));
    let is_numbered = day.of_month.is_some();
    // A day or a week counted from today takes no month, but to say the same: "내일(7/9)".
    let stands_alone = is_numbered || !day.has_months() && counts == 0;

    let year = day.year.is_none() || !matches!(day.month.or(day.quarter), Some(Named::Offset(_)));
    let number = !is_numbered || day.half_year.is_none() && day.quarter.is_none();
    let week = day.week.is_none() || stands_alone || day.holiday.is_some();
    let week_of = !day.week_of || day.week.is_none() && (is_numbered || day.holiday.is_some());
    let from_today = day.from_today.is_none()
        || stands_alone && day.week.is_none() && day.holiday.is_none() && day.lean.is_none();
    let counts_weekdays = day.weekdays.single().is_some() || day.portion == Some(Portion::Weekend);
    let nth = day.nth.is_none() || counts_weekdays && (day.month.is_some() || !day.has_months());
    let is_month_end = day.nth_day == Some(-1);
    let lunar = !day.lunar
        || day.holiday.is_some()
        || matches!(day.month, Some(Named::Number(_))) && (is_numbered || is_month_end);
    let lean = day.lean.is_none()
        || day.year.is_none() && day.week.is_none() && day.nth.is_none() && lean_has_target(day);
    let holiday = match day.holiday {
        // Only a 연휴 has a first and a last day.
        Some(_) => {
            year_parts == 0 && (counts == 0 || day.nth_day.is_some() && day.days_off.is_some())
        }
        None => day.days_off.is_none(),
    };
    year_parts <= 1
        && counts <= 1
        && portion_fits(day)
        && [year, number, week, week_of, from_today, nth, lunar, lean, holiday]
            .into_iter()
            .all(|fits| fits)
}

fn portion_fits(day: &Day) -> bool {
    let has_only = |days: Weekdays| day.weekdays.iter().all(|weekday| days.contains(weekday));
    let names_one_day = day.of_month.or(day.nth_day).or(day.from_today).is_some()
        || day.holiday.is_some() && day.week.is_none();
    match day.portion {
        None => true,
        _ if names_one_day => false,
        Some(Portion::Weekend) => has_only(Weekdays::WEEKEND),
        Some(Portion::Workweek) => has_only(Weekdays::WORKWEEK),
        Some(_) => day.weekdays.is_empty() && (day.has_months() || day.week.is_some()),
    }
}

fn lean_has_target(day: &Day) -> bool {
    let by_weekday = !day.weekdays.is_empty() && !day.has_months() && day.nth_week.is_none();
    // "Last Monday of March" counts Mondays; it is not last March.
    let by_month = matches!(day.month, Some(Named::Number(_)))
        && (day.weekdays.is_empty() || day.of_month.is_some())
        && day.portion != Some(Portion::Weekend);
    let by_day = day.of_month.is_some() && day.month.is_none() && day.lean != Some(Lean::Next);
    match day.lean {
        Some(Lean::AfterNext) => by_weekday && day.of_month.is_none(),
        _ => by_weekday || by_month || by_day || day.holiday.is_some(),
    }
}

fn is_whole(point: &Point) -> bool {
    let Point { day, hour, .. } = point;
    let is_moment = point.now || point.lead.is_some_and(|lead| lead.minutes != 0);
    let shifts_a_span = point.shift.is_some() && !day.is_empty() && !day.is_exact();
    let has_hour = hour.clock.is_some() || point.number.is_some();
    !(shifts_a_span
        || is_moment
            && (!hour.is_empty()
                || !Day { from_today: day.from_today.filter(|&days| days != 0), ..*day }
                    .is_empty())
        || point.now && point.lead.is_some()
        || hour.zone.is_some() && !has_hour
        || hour.half_day && has_hour
        || hour.all_day && (has_hour || hour.half_day || hour.is_marked()))
}
