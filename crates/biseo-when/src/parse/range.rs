//! A phrase that happens once: a point, a range, or a point with a length or a bound.

use super::point::{fill, point};
use super::tree::{Phrase, Point};
use crate::lex::term::{Amount, Bound, Named, Term, Unit};

pub fn phrase(terms: &[Term]) -> Option<Phrase> {
    let mut phrase = Phrase::default();
    let mut rest = Vec::new();
    for &term in terms {
        match term {
            Term::Length(length) => fill(&mut phrase.length, length)?,
            Term::Amount(length) => {
                fill(&mut phrase.length, length)?;
                phrase.length_is_bare = true;
            }
            _ => rest.push(term),
        }
    }
    // The "to" of "move it to 1pm".
    let rest = rest.strip_prefix(&[Term::To]).unwrap_or(&rest);
    match link(rest) {
        Some(at) if phrase.length.is_none() => {
            range(&mut phrase, &rest[..at], rest[at], &rest[at + 1..])?
        }
        Some(_) => return None,
        None => single(&mut phrase, rest)?,
    }
    fits_length(&phrase, terms).then_some(phrase)
}

/// The position of the word that parts a start from an end.
fn link(terms: &[Term]) -> Option<usize> {
    (1..terms.len().saturating_sub(1)).find(|&at| match terms[at] {
        Term::To | Term::Dash | Term::Since => true,
        // "Friday by 5pm" is one deadline.
        Term::Till => {
            terms[..at].iter().any(|term| !term.is_day())
                || terms[at..].iter().any(|term| term.is_day())
                || matches!(terms[at - 1..], [Term::Day(_), _, Term::Number(_)])
        }
        Term::And => terms[..at].contains(&Term::Between) || are_neighbours(&terms[at - 1..]),
        Term::Slash => matches!(terms[0], Term::Year(_)),
        _ => false,
    })
}

/// "오늘과 내일" is a range, since no day lies between.
fn are_neighbours(pair: &[Term]) -> bool {
    match *pair {
        [Term::Today(a), _, Term::Today(b)]
        | [Term::Day(a), _, Term::Day(b)]
        | [Term::Week(a), _, Term::Week(b)] => b == a + 1,
        [Term::Day(a), _, Term::Number(b)] => b.hour == a + 1,
        [Term::Weekday(a), _, Term::Weekday(b)] => b == a.next(),
        _ => false,
    }
}

fn single(phrase: &mut Phrase, terms: &[Term]) -> Option<()> {
    let terms = match terms {
        [Term::Upcoming] => &[Term::Today(0), Term::Bound(Bound::OnOrAfter)],
        terms => terms,
    };
    let mut rest = Vec::new();
    for (index, &term) in terms.iter().enumerate() {
        match term {
            // "금요일 전까지", "금요일 이후부터".
            Term::Until | Term::Since
                if index > 0 && matches!(terms[index - 1], Term::Bound(_)) => {}
            Term::Bound(bound) => {
                // "Friday after 3pm" bounds the hour; "the Friday after Easter" is not read.
                let names_day = |terms: &[Term]| terms.iter().any(|term| term.is_day());
                (!(names_day(&terms[..index]) && names_day(&terms[index..]))).then_some(())?;
                fill(&mut phrase.bound, bound)?;
            }
            Term::Dash if index == 0 => fill(&mut phrase.bound, Bound::Until)?,
            Term::Since | Term::Until if index == 0 => return None,
            Term::From | Term::Till if index + 1 == terms.len() => return None,
            Term::From | Term::Since | Term::Dash => fill(&mut phrase.bound, Bound::From)?,
            Term::Till | Term::Until => fill(&mut phrase.bound, Bound::Until)?,
            // "이번 주 안에".
            Term::Within => fill(&mut phrase.bound, Bound::Within)?,
            _ => rest.push(term),
        }
    }
    phrase.start = point(&rest)?;
    let start = &mut phrase.start;
    if start.number.is_some() && (rest.len() > 1 || phrase.bound.is_some()) {
        match start.day.month {
            Some(Named::Offset(_)) if !start.day.is_exact() => return None,
            Some(_) if !start.day.is_exact() => {
                start.day.of_month = Some(start.number.take()?.hour)
            }
            _ if start.number?.hour > 12 && !start.hour.is_marked() => return None,
            _ => start.take_number_as_hour(),
        }
        start.number.is_none().then_some(())?;
    }
    (!start.is_empty() || phrase.length.is_some() && terms.is_empty()).then_some(())
}

fn range(phrase: &mut Phrase, left: &[Term], link: Term, right: &[Term]) -> Option<()> {
    let is_opened = left.iter().any(|term| matches!(term, Term::From | Term::Between));
    let is_closed = right.contains(&Term::Until);
    let mut left: Vec<_> =
        left.iter().copied().filter(|term| !matches!(term, Term::From | Term::Between)).collect();
    let right = right.strip_prefix(&[Term::Dash]).filter(|_| link == Term::Since).unwrap_or(right);
    let mut right: Vec<_> = right.iter().copied().filter(|&term| term != Term::Until).collect();
    share_trailing(&mut left, &mut right);
    let (mut start, mut end) = (point(&left)?, point(&right)?);

    // "내일부터 3일" counts days, but "13일부터 15일" and "내일부터 3일까지" name the last one.
    if let ([Term::Day(days)], Term::Since, false) = (&right[..], link, is_closed)
        && start.day.of_month.is_none_or(|first| first >= *days)
    {
        (phrase.start, phrase.length) = (start, Some(Amount::of(*days, Unit::Day)));
        return start.number.is_none().then_some(());
    }
    if start.number.is_some()
        && end.number.is_some()
        && left.len() + right.len() == 2
        && link == Term::Dash
        && !is_opened
    {
        return None;
    }
    explain_number(&mut start, &end)?;
    explain_number(&mut end, &start)?;
    let ends_on_its_day = !end.names_day() && end.shift.is_none();
    if start.is_empty() || end.is_empty() || ends_on_its_day && !start.names_time() {
        return None;
    }
    (phrase.start, phrase.end) = (start, Some(end));
    Some(())
}

/// English names what both ends share last: "2-4pm on Friday", "13 to 15 July", "July 20-24, 2027".
fn share_trailing(left: &mut Vec<Term>, right: &mut Vec<Term>) {
    let has = |terms: &[Term], like: Term| {
        terms.iter().any(|term| std::mem::discriminant(term) == std::mem::discriminant(&like))
    };
    let is_counted = |term: &Term| matches!(term, Term::Number(_));
    let starts_with_time = right.first().is_some_and(|term| term.is_time());
    let names_time = |terms: &[Term]| terms.iter().any(|term| matches!(term, Term::Clock(_)));
    let day_follows_number =
        right.iter().any(|term| matches!(term, Term::Day(_) | Term::Weekday(_) | Term::Today(_)));
    if left.iter().all(|term| term.is_time())
        && starts_with_time
        && (names_time(right) || day_follows_number)
    {
        left.extend(right.extract_if(.., |term| term.is_day()));
        return;
    }
    let day_of = |terms: &[Term]| {
        terms.iter().find_map(|term| match *term {
            Term::Day(day) => Some(day),
            Term::Number(number) => Some(number.hour),
            _ => None,
        })
    };
    let month_of = |terms: &[Term]| {
        terms.iter().find_map(|term| match *term {
            Term::Month(Named::Number(month)) => Some(month),
            _ => None,
        })
    };
    let Some(named) = right
        .iter()
        .position(|term| matches!(term, Term::Day(_) | Term::Weekday(_)) || is_counted(term))
    else {
        return;
    };
    for index in (named + 1..right.len()).rev() {
        let term = right[index];
        let is_shared = match term {
            Term::Week(_) => {
                !left.iter().any(|term| term.is_day() && !matches!(term, Term::Weekday(_)))
            }
            Term::Month(_) => {
                day_of(left).is_some() && day_of(left) <= day_of(right) && !names_time(left)
            }
            Term::Year(_) => month_of(right).is_none() || month_of(left) <= month_of(right),
            _ => false,
        };
        if is_shared && !has(left, term) {
            left.push(right.remove(index));
        }
    }
}

/// A bare number is of the same kind as the other end: "2-4pm", "20~22일", "7~8월".
fn explain_number(point: &mut Point, other: &Point) -> Option<()> {
    let Some(number) = point.number else {
        return Some(());
    };
    let lacks_day = point.day.month.is_some() && !point.day.is_exact();
    if other.hour.clock.is_some() || point.hour.is_marked() {
        // "15 to noon" is not fifteen o'clock.
        let mixes_clocks = number.hour > 12 && other.hour.meridiem.is_some();
        point.take_number_as_hour();
        return (point.number.is_none() && !mixes_clocks).then_some(());
    }
    point.number = None;
    if other.day.of_month.is_some() || lacks_day {
        fill(&mut point.day.of_month, number.hour)
    } else if other.number.is_some() {
        fill(&mut point.hour.clock, number)
    } else {
        other.day.month.and(fill(&mut point.day.month, Named::Number(number.hour)))
    }
}

/// A length with no word of its own needs a start that it plainly goes on from.
fn fits_length(phrase: &Phrase, terms: &[Term]) -> bool {
    let Some(length) = phrase.length else {
        return true;
    };
    if phrase.length_is_bare && terms.contains(&Term::Dash) {
        return false;
    }
    let start = &phrase.start;
    let follows_start = phrase.bound == Some(Bound::From)
        || matches!(terms, [Term::Amount(_)])
        || matches!(terms.last(), Some(Term::Amount(_)))
            && if length.has_days() {
                length.days == 1 && (start.day.is_exact() || start.shift.is_some())
            } else {
                start.hour.clock.is_some()
            };
    length != Amount::default()
        && matches!(phrase.bound, None | Some(Bound::From))
        && (!phrase.length_is_bare || follows_start)
}
