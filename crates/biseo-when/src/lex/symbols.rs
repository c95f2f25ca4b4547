//! The lexicon that both languages share: digits, punctuation, ISO 8601 and names.

use super::pattern::{Rule, rules};
use super::term::Term::{self, *};
use super::term::{self, Unit};
use crate::{holidays, zones};

fn offset(sign: i32, hours: i32, minutes: i32) -> Term {
    Zone(term::Zone { region: None, offset: Some(sign * (hours * 60 + minutes)) })
}

fn is_offset(hours: i32, minutes: i32) -> bool {
    hours <= 14 && minutes < 60
}

pub fn lexicon() -> Vec<Rule> {
    let mut all = rules! {
        Sure "<d4> -|.|/ <d> -|.|/ <d>" [y, m, d] => Term::year(y), Term::month(m), Day(d);
        // Up to 12, the first number could as well be an American month.
        Sure "<d2> .|/ <d> .|/ <d>" [y @ 13..=99, m, d] => Term::year(y), Term::month(m), Day(d);
        Weak "<d2> - <d2> - <d2>" [y @ 13..=99, m, d] => Term::year(y), Term::month(m), Day(d);
        Sure "<d> -|.|/ <d> -|.|/ <d4>" [m, d, y] => Term::month(m), Day(d), Term::year(y);
        Weak "<d8>" [n] => Term::year(n / 10_000), Term::month(n / 100 % 100), Day(n % 100);
        Sure "<d> / <d>" [m @ 1..=12, d] => Term::month(m), Day(d);
        Weak "<d> . <d>" [m, d] => Term::month(m), Day(d);
        Weak +40 "<d> - <d>" [m, d] => Term::month(m), Day(d);
        Weak "<d4> -|.|/ <d>" [y, m] => Term::year(y), Term::month(m);
        Weak "<d> / <d4>" [m, y] => Term::year(y), Term::month(m);
        Weak "<d4>" [y @ 1900..=2099] => Term::year(y);
        Weak +5 "<hour>" [hour, padded] => Number(term::Clock { hour, minute: 0, is_24h: padded != 0 });

        Sure "<hour> : <d2>" [h, padded, m] => Term::clock(h, padded, m);
        Sure "<hour> : <d2> : <d2>" [h, _, m, 0..=60] => Term::clock(h, 1, m);
        Sure "<d4> - <d2> - <d2> t? <d2> : <d2>" [y, mo, d, h, m] => Term::year(y), Term::month(mo), Day(d), Term::clock(h, 1, m);
        Sure "t <d2> : <d2>" [h, m] => Term::clock(h, 1, m);
        Sure "t? <d2> : <d2> : <d2> .? <digits>?" [h, m, 0..=60, _] => Term::clock(h, 1, m);
        Weak "t <d4>" [n] => Term::clock(n / 100, 1, n % 100);
        Sure "t <digits>" [n @ 10_000..240_000] => Term::clock(n / 10_000, 1, n / 100 % 100);
        // A minus is an offset only after a T or seconds: "10:00-11:00" is a range.
        Sure "t <d2> : <d2> - <d2> :? <d2>?" [h, m, zh, zm] if is_offset(zh, zm) => Term::clock(h, 1, m), offset(-1, zh, zm);
        Sure "t? <d2> : <d2> : <d2> .? <digits>? - <d2> :? <d2>?" [h, m, 0..=60, _, zh, zm] if is_offset(zh, zm) => Term::clock(h, 1, m), offset(-1, zh, zm);
        Sure "t? <d2> : <d2> : <d2> .? <digits>? - <d4>" [h, m, 0..=60, _, z] if is_offset(z / 100, z % 100) => Term::clock(h, 1, m), offset(-1, z / 100, z % 100);
        Weak "+ <d2> :? <d2>?" [h, m] if is_offset(h, m) => offset(1, h, m);
        Weak "utc|gmt + <d> :? <d2>?" [h, m] if is_offset(h, m) => offset(1, h, m);
        Weak "utc|gmt? + <d4>" [z] if is_offset(z / 100, z % 100) => offset(1, z / 100, z % 100);
        Weak "utc|gmt - <d> :? <d2>?" [h, m] if is_offset(h, m) => offset(-1, h, m);
        Weak "z|utc|gmt" => offset(1, 0, 0);
        Weak "<zone> time|시간|기준?" [index] => Zone(zones::get(index));
        Weak "<place> time|시간|시각|기준" [index] => Zone(zones::get(index));
        Weak "/ pt <d> h" [h] => Length(term::Amount::of(h, Unit::Hour));
        Weak "/ pt <d> h <d> m" [h, m] => Length(term::Amount::of(h * 60 + m, Unit::Minute));
        Weak "/ pt <d> m" [m] => Length(term::Amount::of(m, Unit::Minute));
        Weak "/ p <d> d" [d] => Length(term::Amount::of(d, Unit::Day));

        Sure "<holiday>" [index] => Holiday(holidays::get(index));

        Weak "-|~|--|->|→" => Dash;
        Weak "/" => Slash;
        Weak "&|·|ㆍ|ᆞ" => And;
        Glue ",|.|(|)|[|]|!|\"|'|@" =>;
        Glue "?" =>;
        Chat "~|^^|;" =>;
    };
    all.extend(super::korean::lexicon());
    all.extend(super::english::lexicon());
    all
}
