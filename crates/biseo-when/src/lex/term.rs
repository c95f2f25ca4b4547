//! The meanings that words can have, the same in both languages.

use jiff::civil::Weekday;

use crate::holidays::Holiday;

/// One meaning. A phrase is a row of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    Year(Named),
    Quarter(Named),
    /// 상반기 is 1.
    HalfYear(i32),
    Month(Named),
    /// A calendar week, counted from this one.
    Week(i32),
    /// The week that holds the day named with it.
    WeekOf,
    /// In these three, a negative number counts from the end.
    NthWeek(i32),
    NthDay(i32),
    Nth(i32),
    /// A day of the month.
    Day(i32),
    /// A day counted from today.
    Today(i32),
    Weekday(Weekday),
    Portion(Portion),
    Lean(Lean),
    Holiday(&'static Holiday),
    DaysOff(DaysOff),
    Lunar,
    LeapMonth,

    Clock(Clock),
    Part(Part),
    Meridiem(Meridiem),
    Zone(Zone),
    HalfDay,
    AllDay,
    Now,
    /// An hour, a day or a month: its neighbours decide.
    Number(Clock),

    Amount(Amount),
    /// The direction of an amount: 1 for 뒤 and "later", -1 for 전 and "earlier".
    Way(i32),
    /// The same, but always counted from now: "ago", "from now".
    WayFromNow(i32),
    /// Before an amount: "in", "for", and "the next" or "the past" with its direction.
    In,
    For,
    Nearest(i32),
    /// After an amount: 동안.
    During,
    /// On either side of an amount: "within", 안에.
    Within,

    /// An amount from what is named before it, or else from now.
    Later(Amount),
    FromNow(Amount),
    /// An amount from the day or time named with it.
    Shift(Amount),
    Length(Amount),

    /// A repeat with its interval. Without a unit, the days named with it give one.
    Every(Option<Unit>, i32),
    Count(i32),

    /// These stand before what they govern.
    From,
    Between,
    To,
    Till,
    /// These stand after it: 부터, 까지.
    Since,
    Until,
    Dash,
    Slash,
    And,
    Bound(Bound),
    /// 앞으로, "upcoming".
    Upcoming,
}

impl Term {
    /// Whether it helps to name a day.
    pub fn is_day(self) -> bool {
        use Term::*;
        matches!(
            self,
            Year(_)
                | Quarter(_)
                | HalfYear(_)
                | Month(_)
                | Week(_)
                | WeekOf
                | NthWeek(_)
                | NthDay(_)
                | Nth(_)
                | Day(_)
                | Today(_)
                | Weekday(_)
                | Portion(_)
                | Lean(_)
                | Holiday(_)
                | DaysOff(_)
                | Lunar
                | LeapMonth
        )
    }

    /// Whether it helps to name a time of day.
    pub fn is_time(self) -> bool {
        use Term::*;
        matches!(self, Clock(_) | Part(_) | Meridiem(_) | Zone(_) | HalfDay | AllDay | Number(_))
    }

    pub fn clock(hour: i32, padded: i32, minute: i32) -> Self {
        Self::Clock(Clock { hour, minute, is_24h: padded != 0 })
    }

    pub fn amount(count: i32, unit: Unit) -> Self {
        Self::Amount(Amount::of(count, unit))
    }

    /// A year of two digits is the nearer of 19xx and 20xx.
    pub fn year(number: i32) -> Self {
        Self::Year(Named::Number(match number {
            0..70 => 2000 + number,
            70..100 => 1900 + number,
            _ => number,
        }))
    }

    pub fn month(number: i32) -> Self {
        Self::Month(Named::Number(number))
    }

    /// Monday is 0.
    pub fn weekday(index: i32) -> Self {
        Self::Weekday(Weekday::Monday.wrapping_add(index))
    }
}

/// A year, quarter or month: by its number, or counted from the present one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Named {
    Number(i32),
    Offset(i32),
}

/// A stretch of a week, month or year.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Portion {
    Weekend,
    Workweek,
    Early,
    Middle,
    Late,
    /// "The end of": the last day where one day is needed.
    End,
    /// Some day in it: "다음 주 중".
    Sometime,
    /// From today on.
    Rest,
}

/// Which occurrence of a weekday, date or holiday.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lean {
    Last,
    This,
    Coming,
    Next,
    AfterNext,
}

/// The days off that come with a holiday.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DaysOff {
    /// 연휴.
    All,
    /// 대체공휴일.
    Substitute,
}

/// An hour and minute as they were said. "Ten to three" has hour 3 and minute -10.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub hour: i32,
    pub minute: i32,
    /// Written with a leading zero or in ISO 8601.
    pub is_24h: bool,
}

/// A part of the day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Dawn,
    Morning,
    Daytime,
    Lunch,
    Afternoon,
    Evening,
    Night,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meridiem {
    Am,
    Pm,
}

/// A time zone: a region, an offset in minutes, or both, as in "EST".
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    pub region: Option<&'static str>,
    pub offset: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Minute,
    Hour,
    Day,
    Week,
    Month,
    Year,
}

/// A length of time. Calendar units stay apart, since their lengths vary.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Amount {
    pub years: i32,
    pub months: i32,
    pub weeks: i32,
    pub days: i32,
    pub minutes: i32,
}

impl Amount {
    pub fn of(count: i32, unit: Unit) -> Self {
        let none = Self::default();
        match unit {
            Unit::Minute => Self { minutes: count, ..none },
            Unit::Hour => Self { minutes: count * 60, ..none },
            Unit::Day => Self { days: count, ..none },
            Unit::Week => Self { weeks: count, ..none },
            Unit::Month => Self { months: count, ..none },
            Unit::Year => Self { years: count, ..none },
        }
    }

    /// This amount and `sign` times the other.
    pub fn plus(self, other: Self, sign: i32) -> Self {
        Self {
            years: self.years + sign * other.years,
            months: self.months + sign * other.months,
            weeks: self.weeks + sign * other.weeks,
            days: self.days + sign * other.days,
            minutes: self.minutes + sign * other.minutes,
        }
    }

    pub fn signed(self, sign: i32) -> Self {
        Self::default().plus(self, sign)
    }

    pub fn has_days(self) -> bool {
        [self.years, self.months, self.weeks, self.days] != [0; 4]
    }

    /// The count and the unit, if it is made of one calendar unit.
    pub fn single(self) -> Option<(i32, Unit)> {
        [
            (self.years, Unit::Year),
            (self.months, Unit::Month),
            (self.weeks, Unit::Week),
            (self.days, Unit::Day),
        ]
        .into_iter()
        .find(|&(count, unit)| count != 0 && self == Self::of(count, unit))
    }
}

/// How a phrase stands to the point that it names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    /// 부터, "from".
    From,
    /// A deadline: 까지, "by".
    Until,
    /// 이후 and 이전, which include the point.
    OnOrAfter,
    OnOrBefore,
    After,
    Before,
    /// A deadline counted from now: "within 3 days".
    Within,
    /// All the time between now and the point: "the past 3 days".
    Nearest,
}
