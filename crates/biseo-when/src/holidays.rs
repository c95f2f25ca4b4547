//! Named days, and Korea's rules for substitute holidays.

use jiff::civil::{Date, Weekday};

use crate::calendar::{Weekdays, add_days, days_from, lunar, solar};

#[derive(Debug, PartialEq)]
pub struct Holiday {
    names: &'static str,
    pub falls: Falls,
    rest: Rest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Falls {
    Solar(i32, i32),
    Lunar(i32, i32),
    /// The month, which one (-1 is the last), and the weekday.
    Nth(i32, i8, Weekday),
    /// Days after Western Easter.
    Easter(i32),
}

/// What a day is worth in Korea.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Rest {
    Workday,
    DayOff,
    /// A day off that is made up when it falls on a weekend or another holiday.
    MadeUp,
    /// Three days off, made up when one falls on a Sunday or another holiday.
    ThreeDays,
}

const fn day(names: &'static str, falls: Falls, rest: Rest) -> Holiday {
    Holiday { names, falls, rest }
}

pub const SEOLLAL: &Holiday = &HOLIDAYS[0];

#[rustfmt::skip]
const HOLIDAYS: &[Holiday] = {
    use {Falls::*, Rest::*};
    &[
        day("설날|구정|음력_설|seollal|lunar_new_year|lunar_new_year's_day|korean_new_year", Lunar(1, 1), ThreeDays),
        day("추석|한가위|chuseok|korean_thanksgiving", Lunar(8, 15), ThreeDays),
        day("신정|새해_첫_날|양력_설|new_year's_day|new_years_day|new_year's|new_years", Solar(1, 1), DayOff),
        day("삼일절|3.1_절|3·1_절|31절|samiljeol|independence_movement_day", Solar(3, 1), MadeUp),
        day("노동절|근로자의_날|may_day", Solar(5, 1), MadeUp),
        day("어린이_날|children's_day|childrens_day", Solar(5, 5), MadeUp),
        day("부처님_오신_날|석가_탄신일|석탄일|사월_초파일|초파일|buddha's_birthday", Lunar(4, 8), MadeUp),
        day("현충일", Solar(6, 6), DayOff),
        day("제헌절|constitution_day", Solar(7, 17), MadeUp),
        day("광복절|liberation_day", Solar(8, 15), MadeUp),
        day("개천절|national_foundation_day", Solar(10, 3), MadeUp),
        day("한글날|hangul_day|hangeul_day", Solar(10, 9), MadeUp),
        day("크리스마스|성탄절|christmas|christmas_day|xmas|xmas_day", Solar(12, 25), MadeUp),

        day("정월_대보름|대보름", Lunar(1, 15), Workday),
        day("단오|단옷날", Lunar(5, 5), Workday),
        day("칠석|칠월_칠석", Lunar(7, 7), Workday),
        day("식목일", Solar(4, 5), Workday),
        day("어버이_날", Solar(5, 8), Workday),
        day("스승의_날", Solar(5, 15), Workday),
        day("국군의_날", Solar(10, 1), Workday),
        day("화이트_데이|white_day", Solar(3, 14), Workday),
        day("빼빼로_데이|pepero_day", Solar(11, 11), Workday),
        day("만우절|april_fools|april_fools_day|april_fool's_day|april_fools'_day", Solar(4, 1), Workday),
        day("발렌타인_데이|밸런타인_데이|valentine's_day|valentines_day|valentine's", Solar(2, 14), Workday),
        day("핼러윈|할로윈|핼러윈_데이|할로윈_데이|halloween", Solar(10, 31), Workday),
        day("크리스마스_이브|christmas_eve|xmas_eve", Solar(12, 24), Workday),
        day("new_year's_eve|new_years_eve|nye", Solar(12, 31), Workday),
        day("부활절|easter|easter_sunday", Easter(0), Workday),
        day("good_friday", Easter(-2), Workday),
        day("easter_monday", Easter(1), Workday),
        day("st_patrick's_day|st._patrick's_day|st_patricks_day", Solar(3, 17), Workday),
        day("boxing_day", Solar(12, 26), Workday),
        // These English names have their dates in the United States.
        day("mlk_day|martin_luther_king_day", Nth(1, 3, Weekday::Monday), Workday),
        day("mother's_day|mothers_day", Nth(5, 2, Weekday::Sunday), Workday),
        day("memorial_day", Nth(5, -1, Weekday::Monday), Workday),
        day("father's_day|fathers_day", Nth(6, 3, Weekday::Sunday), Workday),
        day("juneteenth", Solar(6, 19), Workday),
        day("independence_day", Solar(7, 4), Workday),
        day("labor_day", Nth(9, 1, Weekday::Monday), Workday),
        day("veterans_day", Solar(11, 11), Workday),
        day("추수감사절|thanksgiving|thanksgiving_day", Nth(11, 4, Weekday::Thursday), Workday),
    ]
};

pub fn names() -> impl Iterator<Item = &'static str> {
    HOLIDAYS.iter().map(|holiday| holiday.names)
}

/// The holiday at a position of [`names`].
pub fn get(index: i32) -> &'static Holiday {
    &HOLIDAYS[index as usize]
}

impl Holiday {
    pub fn date(&self, year: i32) -> Option<Date> {
        match self.falls {
            Falls::Solar(month, day) => solar(year, month, day),
            Falls::Lunar(month, day) => lunar(year, month, false, day),
            Falls::Nth(month, nth, weekday) => {
                solar(year, month, 1)?.nth_weekday_of_month(nth, weekday).ok()
            }
            Falls::Easter(days) => add_days(easter(year)?, days),
        }
    }

    /// Whether its 연휴 is set by law.
    pub fn has_three_days(&self) -> bool {
        self.rest == Rest::ThreeDays
    }

    /// The first and last of its days, without a substitute.
    pub fn days(&self, year: i32) -> Option<(Date, Date)> {
        let (date, reach) = (self.date(year)?, i32::from(self.has_three_days()));
        Some((add_days(date, -reach)?, add_days(date, reach)?))
    }

    /// The first working day after it, in a year when it is made up.
    pub fn substitute(&self, year: i32) -> Option<Date> {
        let others: Vec<_> = HOLIDAYS
            .iter()
            .filter(|&other| other != self && other.rest != Rest::Workday)
            .filter_map(|other| other.days(year))
            .collect();
        let is_taken = |day: Date| others.iter().any(|&(first, last)| first <= day && day <= last);
        let is_weekend = |day: Date| Weekdays::WEEKEND.contains(day.weekday());
        let is_lost = |day: Date| match self.rest {
            Rest::Workday | Rest::DayOff => false,
            Rest::MadeUp => is_weekend(day) || is_taken(day),
            Rest::ThreeDays => day.weekday() == Weekday::Sunday || is_taken(day),
        };
        let (first, last) = self.days(year)?;
        days_from(first).take_while(|&day| day <= last).find(|&day| is_lost(day))?;
        days_from(last).skip(1).find(|&day| !is_weekend(day) && !is_taken(day))
    }
}

/// The Sunday after the ecclesiastical full moon of the Gregorian calendar.
fn easter(year: i32) -> Option<Date> {
    let (golden, century) = (year % 19, year / 100);
    let moon = (19 * golden + 15 + century - century / 4 - (8 * century + 13) / 25) % 30;
    let moon = moon - i32::from(moon == 29 || (moon == 28 && golden > 10));
    add_days(solar(year, 3, 21)?, moon)?.nth_weekday(1, Weekday::Sunday).ok()
}
