//! Joins each amount with the words that say what it is for.

use crate::lex::term::Term::{self, *};
use crate::lex::term::{Bound as B, Unit};

pub fn join(terms: &[Term]) -> Vec<Term> {
    let summed = sum(terms);
    let mut joined = Vec::new();
    let mut rest = &summed[..];
    while let Some(&first) = rest.first() {
        let (used, made) = match *rest {
            [Nearest(way), Amount(a), During, ..] => {
                (3, vec![FromNow(a.signed(way)), Bound(B::Nearest)])
            }
            [Nearest(way), Amount(a), ..] => (2, vec![FromNow(a.signed(way)), Bound(B::Nearest)]),
            [Within, Nearest(1), Amount(a), ..] => (3, vec![FromNow(a), Bound(B::Within)]),
            [Within, Amount(a), ..] | [Amount(a), Within, ..] => {
                (2, vec![FromNow(a), Bound(B::Within)])
            }
            [In, Amount(a), ..] => (2, vec![FromNow(a)]),
            [Amount(a), WayFromNow(way), ..] => (2, vec![FromNow(a.signed(way))]),
            [Now, Since, Amount(a), Way(way), ..] => (4, vec![FromNow(a.signed(way))]),
            [Since | Till, Amount(a), Way(way), ..]
                if rest[0] == Since && !rest.contains(&Until) || joined.is_empty() =>
            {
                (3, vec![Later(a.signed(way))])
            }
            [Amount(a), Way(way), ..] | [Way(way), Amount(a), ..] => {
                (2, vec![Later(a.signed(way))])
            }
            [Way(way), Till, Amount(a), ..] => (3, vec![Later(a.signed(way))]),
            [Amount(a), Bound(B::OnOrAfter)] => (2, vec![Later(a)]),
            [Amount(a), Bound(B::OnOrBefore)] => (2, vec![Later(a.signed(-1))]),
            // "Book it for two days before Christmas."
            [For, Amount(_), Bound(B::Before | B::After) | Way(_) | WayFromNow(_), ..] => {
                (1, vec![])
            }
            [For, Amount(a), ..] | [Amount(a), During, ..] => (2, vec![Length(a)]),
            [Amount(a), Bound(B::After) | From, _, ..] => (2, vec![Shift(a)]),
            [Amount(a), Bound(B::Before), _, ..] => (2, vec![Shift(a.signed(-1))]),
            [Bound(B::After), Amount(a), ..] => (2, vec![Later(a)]),
            [Every(None, 1), Amount(a), ..] | [Amount(a), Every(None, 1), ..] => {
                let (count, unit) = a.single().unwrap_or((a.minutes, Unit::Minute));
                (2, vec![Every(Some(unit), count)])
            }
            // "By an hour" does not say which way.
            [Till, Amount(a)] if joined.is_empty() => (2, vec![Amount(a)]),
            _ => (1, vec![first]),
        };
        joined.extend(made);
        rest = &rest[used..];
    }
    joined
}

/// "1시간 30분" and "a week and two days" are one amount each: a smaller unit follows a larger.
fn sum(terms: &[Term]) -> Vec<Term> {
    let mut summed = Vec::new();
    for &term in terms {
        if let Amount(small) = term
            && let [.., Amount(large)] | [.., Amount(large), And] = summed[..]
            && units(large).last() < units(small).first()
        {
            summed.pop_if(|last| *last == And);
            summed.pop();
            summed.push(Amount(large.plus(small, 1)));
        } else {
            summed.push(term);
        }
    }
    summed
}

/// The units in an amount, numbered from years down to minutes.
fn units(amount: crate::lex::term::Amount) -> Vec<usize> {
    let counts = [
        amount.years,
        amount.months,
        amount.weeks,
        amount.days,
        amount.minutes / 60,
        amount.minutes % 60,
    ];
    (0..counts.len()).filter(|&unit| counts[unit] != 0).collect()
}
