//! The English lexicon.

use super::classes::unit;
use super::pattern::{Rule, rules};
use super::term::Named::Offset;
use super::term::Term::{self, *};
use super::term::{
    self, Bound as B, Lean as L, Meridiem as M, Named, Part as P, Portion as Of, Unit,
};
use crate::holidays;

pub fn lexicon() -> Vec<Rule> {
    [days(), times(), amounts(), repeats(), links()].into_iter().flatten().collect()
}

fn days() -> Vec<Rule> {
    rules! {
        Sure "the? day before yesterday" => Today(-2);
        Sure "yesterday" => Today(-1);
        Sure "late? last night" => Today(-1), Part(P::Night);
        Sure "later? today" => Today(0);
        Sure "this morning" => Today(0), Part(P::Morning);
        Sure "this afternoon" => Today(0), Part(P::Afternoon);
        Sure "this evening" => Today(0), Part(P::Evening);
        Sure "late|later? tonight|tonite" => Today(0), Part(P::Night);
        Sure "tomorrow|tomorrows|tmr|tmrw|tmw|tomorow|tommorow|tommorrow" => Today(1);
        Sure "the? day after tomorrow" => Today(2);

        Sure "<en-which> week|wk" [n] => Week(n);
        Sure "the? week after next" => Week(2);
        Sure "the? week before last" => Week(-2);
        Sure "<en-which> weekend|week-end|wkend" [n] => Week(n), Portion(Of::Weekend);
        Sure "the? weekend after next" => Week(2), Portion(Of::Weekend);
        Sure "<en-which> month" [n] => Month(Offset(n));
        Sure "the? month after next" => Month(Offset(2));
        Sure "<en-which> quarter|qtr" [n] => Quarter(Offset(n));
        Sure "<en-which> year|yr" [n] => Year(Offset(n));
        Sure "the? year after next" => Year(Offset(2));
        Weak +1 "of the? week" => Week(0);
        Weak +1 "of|in the? month" => Month(Offset(0));
        Weak +1 "of the? year" => Year(Offset(0));
        Weak "all week" => Week(0);
        Weak "the? week of" => WeekOf;
        Weak "<ordinal> quarter|qtr" [q] => Quarter(Named::Number(q));

        Weak "<month>" [m] => Term::month(m);
        Sure "in|during <month>" [m] => Term::month(m);
        Sure "<month> .|-? the? <en-day>" [m, d] => Term::month(m), Day(d);
        Sure "the? <ordinal> of? <month>" [d, m] => Day(d), Term::month(m);
        Sure "the? <d> of|-|/? <month>" [d, m] => Day(d), Term::month(m);
        Sure "<d> -|/ <month> -|/ <d4>" [d, m, y] => Day(d), Term::month(m), Term::year(y);
        Sure "<month> <d4>" [m, y @ 1900..=2099] => Term::month(m), Term::year(y);
        Weak "the? <ordinal>" [d] => Day(d);
        Weak +1 "the <d>" [d] => Day(d);
        Weak +1 "<d> of" [d] => Day(d);
        Weak "the? <ordinal> day" [n] => NthDay(n);
        Weak "the? last|final day" => NthDay(-1);
        Weak "the? <ordinal> to? last day" [n] => NthDay(-n);
        Weak "the? <ordinal> week" [n] => NthWeek(n);
        Weak +1 "the? last|final week" => NthWeek(-1);
        Weak "the? <ordinal> to? last week" [n] => NthWeek(-n);
        Weak +1 "the? <ordinal>" [n @ 1..=5] => Nth(n);
        Sure +1 "the? <ordinal> <weekday>" [n @ 1..=5, day] => Nth(n), Term::weekday(day);
        Weak +1 "the? last|final" => Nth(-1);
        Weak "the? <ordinal> to? last" [n @ 1..=5] => Nth(-n);

        Sure "<weekday>" [day] => Term::weekday(day);
        Weak "<short-weekday>" [day] => Term::weekday(day);
        Sure "on <short-weekday>" [day] => Term::weekday(day);
        Sure "weekend|week-end|wkend" => Portion(Of::Weekend);
        Weak "weekday|workday|business_day|working_day" => Portion(Of::Workweek);
        Weak "early|beginning|start" => Portion(Of::Early);
        Weak "mid|mid-|middle" => Portion(Of::Middle);
        Weak "late" => Portion(Of::Late);
        Weak "sometime|some_time" => Portion(Of::Sometime);
        Weak "end" => Portion(Of::End);
        Weak "rest|remainder|later" => Portion(Of::Rest);
        Sure "eod|end_of_day|end_of_the_day" => Today(0);
        Weak "eod|end_of_day|end_of_the_day" =>;
        Sure "eow" => Week(0), Portion(Of::End);
        Sure "eom|month_end|month-end" => Month(Offset(0)), Portion(Of::End);
        Sure "eoy|year_end|year-end" => Year(Offset(0)), Portion(Of::End);

        Weak "last|past|previous|this_past" => Lean(L::Last);
        Weak "this" => Lean(L::This);
        Weak "this? coming|upcoming" => Lean(L::Coming);
        Weak "next" => Lean(L::Next);
        Weak "after next" => Lean(L::AfterNext);

        Weak "holiday|holidays|break" => DaysOff(term::DaysOff::All);
        Sure "the? day after the? <holiday> holiday|holidays|break ends|end|is_over|are_over" [index]
            => Holiday(holidays::get(index)), DaysOff(term::DaysOff::All), Shift(term::Amount::of(1, Unit::Day));
        Weak "lunar calendar?" => Lunar;
        Weak "leap month?" => Lunar, LeapMonth;
        Weak "the? day before" => Shift(term::Amount::of(-1, Unit::Day));
        Weak "the previous day" => Shift(term::Amount::of(-1, Unit::Day));
        Sure "a week on <weekday>" [day] => Shift(term::Amount::of(1, Unit::Week)), Term::weekday(day);
        Weak "the? day after" => Shift(term::Amount::of(1, Unit::Day));
        Weak "the? next|following day" => Shift(term::Amount::of(1, Unit::Day));
        Weak "the night|evening before" => Shift(term::Amount::of(-1, Unit::Day)), Part(P::Evening);
    }
}

fn times() -> Vec<Rule> {
    rules! {
        Sure "at|@ about|around? <en-hour>" [h @ ..=24, padded] => Term::clock(h, padded, 0);
        Weak "around <en-hour>" [h @ ..=12, padded] => Term::clock(h, padded, 0);
        Sure "<en-hour> o'clock|oclock|o_clock|ish" [h, padded] => Term::clock(h, padded, 0);
        Sure "<en-hour> am|a.m|a.m." [h, padded] => Term::clock(h, padded, 0), Meridiem(M::Am);
        Sure "<en-hour> pm|p.m|p.m." [h, padded] => Term::clock(h, padded, 0), Meridiem(M::Pm);
        Weak +1 "<en-hour> <en-minute>" [h @ 1..=12, padded, m @ 10..60] => Term::clock(h, padded, m);
        Sure "at <en-hour> .? <en-minute>" [h @ ..=24, padded, m @ ..60] => Term::clock(h, padded, m);
        Weak "<en-hour> oh <en-count>" [h, padded, m @ ..10] => Term::clock(h, padded, m);
        Sure "<hour> . <d2> am" [h, padded, m] => Term::clock(h, padded, m), Meridiem(M::Am);
        Sure "<hour> . <d2> pm" [h, padded, m] => Term::clock(h, padded, m), Meridiem(M::Pm);
        Sure "<d3-4> am|a.m|a.m." [n] => Term::clock(n / 100, 0, n % 100), Meridiem(M::Am);
        Sure "<d3-4> pm|p.m|p.m." [n] => Term::clock(n / 100, 0, n % 100), Meridiem(M::Pm);
        Weak "at <d3-4>" [n] => Term::clock(n / 100, 0, n % 100);
        Weak +2 "<d> h <d2>?" [h, m] => Term::clock(h, 1, m);
        Weak +5 "<en-hour>" [hour, 0] => Number(term::Clock { hour, minute: 0, is_24h: false });

        Sure "half past <en-hour>" [h, padded] => Term::clock(h, padded, 30);
        Weak "half <en-hour>" [h, padded] => Term::clock(h, padded, 30);
        Sure "a? quarter past|after <en-hour>" [h, padded] => Term::clock(h, padded, 15);
        Sure "a? quarter to|till|til|before <en-hour>" [h, padded] => Term::clock(h, padded, -15);
        Sure "<en-count> minutes? past|after <en-hour>" [m @ ..60, h, padded] => Term::clock(h, padded, m);
        Sure "<en-count> minutes to <en-hour>" [m @ ..60, h, padded] => Term::clock(h, padded, -m);
        // In digits or after "from", these are ranges: "10 to 5".
        Sure "at five to <en-hour>" [h, padded] => Term::clock(h, padded, -5);
        Sure "ten to <en-hour>" [h, padded] => Term::clock(h, padded, -10);
        Sure "twenty to <en-hour>" [h, padded] => Term::clock(h, padded, -20);
        Sure "twenty -? five to <en-hour>" [h, padded] => Term::clock(h, padded, -25);
        Sure "from ten to <en-hour>" [h, padded] => Term::clock(10, 0, 0), To, Term::clock(h, padded, 0);
        Weak "<en-count> minutes? past" [m @ ..60] => Shift(term::Amount::of(m, Unit::Minute));
        Weak "half past" => Shift(term::Amount::of(30, Unit::Minute));
        Weak "a? quarter past" => Shift(term::Amount::of(15, Unit::Minute));
        Weak "a? quarter to" => Shift(term::Amount::of(-15, Unit::Minute));

        Sure "12|twelve? noon|midday|mid_day" => Term::clock(12, 0, 0), Meridiem(M::Pm);
        Sure "12|twelve? midnight" => Term::clock(24, 0, 0), Meridiem(M::Am);
        Weak "am|a.m|a.m.|a_m" => Meridiem(M::Am);
        Weak "pm|p.m|p.m.|p_m" => Meridiem(M::Pm);
        Weak "<hour> :? <d2>? a" [h @ 1..=12, padded, m] => Term::clock(h, padded, m), Meridiem(M::Am);
        Weak "<hour> :? <d2>? p" [h @ 1..=12, padded, m] => Term::clock(h, padded, m), Meridiem(M::Pm);
        Weak "dawn" => Part(P::Dawn);
        Weak "early|late? morning" => Part(P::Morning);
        Sure "early|late? in the morning" => Part(P::Morning);
        Weak "lunchtime|lunch_time|lunch" => Part(P::Lunch);
        Weak "early|late? afternoon" => Part(P::Afternoon);
        Sure "early|late? in the afternoon" => Part(P::Afternoon);
        Weak "early|late? evening" => Part(P::Evening);
        Sure "early|late? in the evening" => Part(P::Evening);
        Weak "late? at? night" => Part(P::Night);
        Weak "all|the_whole|full -? day" => AllDay;
        Weak "half -? day off?" => HalfDay;
        Weak "right|just? now" => Now;
    }
}

fn amounts() -> Vec<Rule> {
    rules! {
        Weak "<en-count> more|-? <unit>" [n, u] => Term::amount(n, unit(u));
        Weak "a|an|another <unit>" [u] => Term::amount(1, unit(u));
        Weak "a? couple|pair of? <unit>" [u] => Term::amount(2, unit(u));
        Weak "<d> h" [n] => Term::amount(n, Unit::Hour);
        Weak "<d> m" [n] => Term::amount(n, Unit::Minute);
        Weak "a fortnight" => Term::amount(2, Unit::Week);
        Weak "a? half an|-? hour" => Term::amount(30, Unit::Minute);
        Weak "a? quarter of an hour" => Term::amount(15, Unit::Minute);
        Weak "three -? quarters of an hour" => Term::amount(45, Unit::Minute);
        Weak "an hour and a half" => Term::amount(90, Unit::Minute);
        Weak "<en-count> hour|hours and a half" [n] => Term::amount(n * 60 + 30, Unit::Minute);
        Weak "<en-count> and a|an half hour|hours" [n] => Term::amount(n * 60 + 30, Unit::Minute);
        Weak "<d> . <d1> h|hr|hrs|hour|hours" [n, tenths] => Term::amount(n * 60 + tenths * 6, Unit::Minute);
        Weak "for? <en-count> night|nights" [n] => Length(term::Amount::of(n + 1, Unit::Day));

        Weak "<en-count> <unit> off|of_leave|of_vacation? starting|starting_from|beginning" [n, u] => Length(term::Amount::of(n, unit(u))), From;

        Weak "later|postpone|postponed|delay|delayed|push_back|pushed_back" => Way(1);
        Weak "earlier|sooner|early|bring_forward" => Way(-1);
        Weak "back by? <en-count> <unit>" [n, u] => Later(term::Amount::of(n, unit(u)));
        Weak "back by? a|an <unit>" [u] => Later(term::Amount::of(1, unit(u)));
        Weak "up by? <en-count> <unit>" [n, u] => Later(term::Amount::of(n, unit(u)).signed(-1));
        Weak "ago" => WayFromNow(-1);
        Weak "hence|from_now|from_right_now" => WayFromNow(1);
        Weak "in" => In;
        Weak "for|lasting" => For;
        Weak "long" => During;
        Weak "within" => Within;
        Weak "the? next|coming|upcoming" => Nearest(1);
        Weak "the? last|past|previous" => Nearest(-1);
    }
}

fn repeats() -> Vec<Rule> {
    rules! {
        Sure "every|each|once_a|once_every <unit>" [u] => Every(Some(unit(u)), 1);
        Sure "every other|second <unit>" [u] => Every(Some(unit(u)), 2);
        Sure "every|each quarter" => Every(Some(Unit::Month), 3);
        Sure "everyday" => Every(Some(Unit::Day), 1);
        Weak "daily" => Every(Some(Unit::Day), 1);
        Weak "nightly" => Every(Some(Unit::Day), 1), Part(P::Night);
        Weak "weekly" => Every(Some(Unit::Week), 1);
        Weak "biweekly|bi-weekly|fortnightly|every_fortnight" => Every(Some(Unit::Week), 2);
        Weak "monthly" => Every(Some(Unit::Month), 1);
        Weak "quarterly" => Every(Some(Unit::Month), 3);
        Weak "yearly|annually" => Every(Some(Unit::Year), 1);
        Weak "every|each|repeating" => Every(None, 1);
        Weak "every_other|alternate" => Every(None, 2);
        Sure "every second <weekday>" [day] => Every(None, 2), Term::weekday(day);
        Sure "every second <weekday> of|in the? month" [day] => Every(Some(Unit::Month), 1), Nth(2), Term::weekday(day);
        Sure "<weekdays>" [day] => Every(None, 1), Term::weekday(day);
        Sure "<weekday> mornings" [day] => Every(None, 1), Term::weekday(day), Part(P::Morning);
        Sure "<weekday> afternoons" [day] => Every(None, 1), Term::weekday(day), Part(P::Afternoon);
        Sure "<weekday> evenings" [day] => Every(None, 1), Term::weekday(day), Part(P::Evening);
        Sure "weekdays|workdays" => Every(None, 1), Portion(Of::Workweek);
        Sure "weekends" => Every(None, 1), Portion(Of::Weekend);
        Weak "<en-count> times|occurrences|sessions" [n] => Count(n);
        Weak "twice" => Count(2);
    }
}

fn links() -> Vec<Rule> {
    rules! {
        Weak "from|since|starting|starting_from|beginning|as_of" => From;
        Weak "between" => Between;
        Weak "to" => To;
        Weak "until|till|til|untill|through|thru|up_to|up_until|ending|by|due|due_by|no_later_than" => Till;
        Weak "and" => And;
        Weak "after|later_than" => Bound(B::After);
        Weak "before|earlier_than|prior_to" => Bound(B::Before);
        Weak "onward|onwards|and_later|or_later|on_or_after" => Bound(B::OnOrAfter);
        Weak "or_earlier|on_or_before" => Bound(B::OnOrBefore);
        Sure "upcoming|from_now_on|in_the_future" => Upcoming;
        Glue "at|on|the|of|'s|during|over|around|about|approximately|sharp|ish|-ish|exactly|all" =>;
        Glue +1 "in|for|'s_time|'_time|time" =>;
        Chat "yes|yeah|yep|no|oh|ok|okay|um|sorry|actually|please|pls|thanks|then|one|of_course" =>;
        Chat "i_mean|i_meant|it's|it_is|make_it|let's_do|let's_say|is_fine|works" =>;
    }
}
