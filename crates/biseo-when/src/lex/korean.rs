//! The Korean lexicon.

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
        Sure "그끄저께|그끄제" => Today(-3);
        Sure "그저께|엊그제|엊그저께" => Today(-2);
        Weak "그제" => Today(-2);
        Sure "어제|어저께|작일" => Today(-1);
        Sure "어젯밤|지난_밤|간밤" => Today(-1), Part(P::Night);
        Sure "엊저녁" => Today(-1), Part(P::Evening);
        Sure "오늘|금일" => Today(0);
        Weak "이따|이따가" => Today(0);
        Sure "내일|명일|낼" => Today(1);
        Sure "모레|내일_모레|낼_모레|내일_모래|낼_모래" => Today(2);
        Weak "모래" => Today(2);
        Sure "오늘_내일" => Today(0), To, Today(1);
        Sure "글피" => Today(3);
        Sure "그글피" => Today(4);

        Sure "<ko-which> 주|주간" [n] => Week(n);
        Weak "전주" => Week(-1);
        Weak "금주" => Week(0);
        Sure "차주" => Week(1);
        Weak "내주" => Week(1);
        Sure "차차주" => Week(2);
        Sure "<ko-which> 주 중" [n] => Week(n), Portion(Of::Sometime);
        Sure "<ko-which> 주말" [n] => Week(n), Portion(Of::Weekend);
        Sure "<ko-which> 달" [n] => Month(Offset(n));
        Sure "이_달|금월|당월" => Month(Offset(0));
        Sure "내달|익월" => Month(Offset(1));
        Sure "<ko-which> 분기" [n] => Quarter(Offset(n));
        Sure "<ko-which> 해|년|년도|연도" [n] => Year(Offset(n));
        Sure "재작년" => Year(Offset(-2));
        Sure "작년|작년도" => Year(Offset(-1));
        Sure "올해|금년" => Year(Offset(0));
        Weak "올" => Year(Offset(0));
        Sure "내년|내년도|명년" => Year(Offset(1));
        Sure "내후년|후년" => Year(Offset(2));

        Sure "<sino> 년|년도" [y @ 1000..=9999] => Term::year(y);
        Weak +1 "<d2> 년|년도" [y] => Term::year(y);
        Weak "<sino> 분기" [q] => Quarter(Named::Number(q));
        Weak "상반기" => HalfYear(1);
        Weak "하반기" => HalfYear(2);
        Sure "<sino> 월 달?" [m] => Term::month(m);
        Sure "유월 달?" => Term::month(6);
        Sure "시월 달?" => Term::month(10);
        Sure "정월" => Lunar, Term::month(1);
        Sure "섣달" => Lunar, Term::month(12);
        Sure "<sino> 일" [d] => Day(d);
        Weak +2 "초하루|초하룻날" => Day(1);
        Weak +2 "보름" => Day(15);
        Weak "그믐" => Lunar, NthDay(-1);
        Sure "말일" => NthDay(-1);
        Weak "마지막|끝 날" => NthDay(-1);
        Weak "<ko-nth> 날" [n] => NthDay(n);
        Weak "<ko-nth> 주" [n] => NthWeek(n);
        Weak "<ko-count> 번째|째 주" [n] => NthWeek(n);
        Weak "첫_번째 주" => NthWeek(1);
        Weak "<d1> 주차" [n] => NthWeek(n);
        Weak "마지막 주" => NthWeek(-1);
        Weak "<ko-nth> 번째?" [n] => Nth(n);
        Weak "<ko-count> 번째|째" [n] => Nth(n);
        Weak "마지막" => Nth(-1);
        Weak "이|가 있는|낀|포함된 주" => WeekOf;

        Sure "<ko-weekday> 요일|욜" [day] => Term::weekday(day);
        Weak "<ko-weekday>" [day] => Term::weekday(day);
        Sure "주말" => Portion(Of::Weekend);
        Sure "평일|주중" => Portion(Of::Workweek);
        Weak "초|초순|상순|초반" => Portion(Of::Early);
        Weak "중순|중반" => Portion(Of::Middle);
        Weak "말|하순|후반" => Portion(Of::Late);
        Weak "남은" => Portion(Of::Rest);
        Sure +1 "월초" => Month(Offset(0)), Portion(Of::Early);
        Sure +1 "월말" => Month(Offset(0)), Portion(Of::End);
        Weak "월말|연말" => Portion(Of::End);
        Sure +1 "연말|년말" => Year(Offset(0)), Portion(Of::End);

        Weak "지난|저번|지난번" => Lean(L::Last);
        Weak "이번|요번" => Lean(L::This);
        Weak "오는|다가오는|돌아오는" => Lean(L::Coming);
        Weak "다음|담" => Lean(L::Next);
        Weak "다다음|다담" => Lean(L::AfterNext);

        Weak "설" => Holiday(holidays::SEOLLAL);
        Weak "연휴 기간?" => DaysOff(term::DaysOff::All);
        Weak "연휴 가? 끝나고|끝난|끝나는|끝나면|지나고|지난|지나서 나서? 바로? 그? 다음_날|담날|이튿날|익일"
            => DaysOff(term::DaysOff::All), Shift(term::Amount::of(1, Unit::Day));
        Weak "대체 공휴일|휴일|휴무일" => DaysOff(term::DaysOff::Substitute);
        Weak "음력|(음)" => Lunar;
        Weak "윤|윤달" => Lunar, LeapMonth;
        Weak "전날|전일|이브" => Shift(term::Amount::of(-1, Unit::Day));
        Weak "전전날" => Shift(term::Amount::of(-2, Unit::Day));
        Weak "그? 다음_날|담날|이튿날|익일" => Shift(term::Amount::of(1, Unit::Day));
        Weak "다다음_날" => Shift(term::Amount::of(2, Unit::Day));
    }
}

fn times() -> Vec<Rule> {
    rules! {
        Sure "<ko-hour> 시 정각?" [h, padded] => Term::clock(h, padded, 0);
        Sure "<ko-hour> 시 반" [h, padded] => Term::clock(h, padded, 30);
        Sure "<ko-hour> 시 <sino> 분" [h, padded, m] => Term::clock(h, padded, m);
        Sure "<ko-hour> 시 <sino> 분 <sino> 초" [h, padded, m, 0..60] => Term::clock(h, padded, m);
        Sure "<ko-hour> 시 <sino> 분 전" [h, padded, m @ ..60] => Term::clock(h, padded, -m);
        Weak "<ko-hour> 시 <d2>" [h, padded, m @ ..60] => Term::clock(h, padded, m);
        Sure "영 시" => Term::clock(0, 1, 0);
        Sure "정오" => Term::clock(12, 0, 0), Meridiem(M::Pm);
        Sure "자정" => Term::clock(24, 0, 0), Meridiem(M::Am);
        Sure "오전" => Meridiem(M::Am);
        Sure "오후" => Meridiem(M::Pm);
        Weak "새벽" => Part(P::Dawn);
        Weak "이른? 아침 일찍?" => Part(P::Morning);
        Weak "낮|한낮" => Part(P::Daytime);
        Weak "점심 시간|때?" => Part(P::Lunch);
        Weak "늦은|초? 저녁|저녘 시간|때|늦게?" => Part(P::Evening);
        Weak "늦은? 밤|야간|심야 늦게?" => Part(P::Night);
        Sure "이번 아침" => Today(0), Part(P::Morning);
        Sure "이번 저녁" => Today(0), Part(P::Evening);
        Sure "반차" => HalfDay;
        Weak "하루|온? 종일" => AllDay;
        Weak "지금|방금|지금_당장|지금_바로" => Now;
    }
}

fn amounts() -> Vec<Rule> {
    rules! {
        Weak "<sino> 분" [n] => Term::amount(n, Unit::Minute);
        Weak "<ko-count> 시간" [n] => Term::amount(n, Unit::Hour);
        Weak "<ko-count> 시간 반" [n] => Term::amount(n * 60 + 30, Unit::Minute);
        Weak "<d> . <d1> 시간" [n, tenths] => Term::amount(n * 60 + tenths * 6, Unit::Minute);
        Weak "반 시간" => Term::amount(30, Unit::Minute);
        Weak +1 "<sino> 일" [n] => Term::amount(n, Unit::Day);
        Weak "<ko-days>" [n] => Term::amount(n, Unit::Day);
        Weak "<ko-count> 주|주일" [n] => Term::amount(n, Unit::Week);
        Weak "<ko-count> 달|개월" [n] => Term::amount(n, Unit::Month);
        Weak "<sino> 년" [n @ ..1000] => Term::amount(n, Unit::Year);
        Weak "<native> 해" [n] => Term::amount(n, Unit::Year);
        Weak "<sino> 년 반" [n @ ..1000] => Term::amount(n * 12 + 6, Unit::Month);
        Weak "반 년" => Term::amount(6, Unit::Month);
        Sure "<sino> 박 <sino> 일 간|동안?" [nights, days] if days > nights => Length(term::Amount::of(days, Unit::Day));
        Weak "<sino> 박" [nights] => Length(term::Amount::of(nights + 1, Unit::Day));

        Weak "뒤|후|있다가|이따가|지나서|늦게|더_늦게|나중" => Way(1);
        Weak "전|앞|일찍|더_일찍|빨리|먼저" => Way(-1);
        Weak "뒤로? 미뤄|미뤄서|미루기|늦춰|늦춰서|늦추기|미루자|늦추자|연기|연기해" => Way(1);
        Weak "앞으로? 앞당겨|앞당겨서|앞당기기|당겨|당겨서|당기기|앞당기자|당기자|땡겨" => Way(-1);
        Weak "동안|간|짜리|내내" => During;
        Weak "안|내|이내" => Within;
        Weak "<sino> 일 안|내|이내" [n] => Term::amount(n, Unit::Day), Within;
        Weak "앞으로|향후|다음" => Nearest(1);
        Weak +1 "지난|최근" => Nearest(-1);
    }
}

fn repeats() -> Vec<Rule> {
    rules! {
        Sure "매일|날마다|맨날|매일매일" => Every(Some(Unit::Day), 1);
        Sure "격일" => Every(Some(Unit::Day), 2);
        Sure "매_주|주마다" => Every(Some(Unit::Week), 1);
        Sure "격주" => Every(Some(Unit::Week), 2);
        Sure "매_주말" => Every(Some(Unit::Week), 1), Portion(Of::Weekend);
        Sure "매_달|매_월|달마다|다달이" => Every(Some(Unit::Month), 1);
        Sure "격월" => Every(Some(Unit::Month), 2);
        Sure "매_분기|분기마다" => Every(Some(Unit::Month), 3);
        Sure "매_년|매_해|해마다" => Every(Some(Unit::Year), 1);
        Sure "격년" => Every(Some(Unit::Year), 2);
        Weak "매|마다|간격|반복|에_한_번|에_한_번씩" => Every(None, 1);
        Sure "<sino> 일 마다|간격|에_한_번|에_한_번씩" [n] => Every(Some(Unit::Day), n);
        Weak "<ko-count> 회|차례" [n] => Count(n);
        Weak "총 <ko-count> 회|번|차례" [n] => Count(n);
        Weak "<ko-count> 번 반복" [n] => Count(n);
    }
}

fn links() -> Vec<Rule> {
    rules! {
        Weak "부터|부턴|로부터|으로부터|에서부터|에서|서부터" => Since;
        Weak "까지|까진|까지만" => Until;
        Weak "와|과|랑|이랑|하고|및|그리고" => And;
        Weak "이후" => Bound(B::OnOrAfter);
        Weak "이전" => Bound(B::OnOrBefore);
        Weak +3 "후|뒤|지나서|넘어서" => Bound(B::After);
        Weak +3 "전" => Bound(B::Before);
        Sure "앞으로|향후" => Upcoming;
        Weak "다가오는|예정된" => Upcoming;
        Glue "에|엔|의|은|는|을|를|로|으로|도|만|날|당일|때|중|사이|요|이요" =>;
        Glue "쯤|경|정도|즈음|께|무렵|약|대략|정각|딱|만큼|씩|양력|기준|줘|주세요" =>;
        Glue +3 "동안|내내" =>;
        Chat "네|예|응|어|아|음|아니|아니요|아뇨|그럼|그냥|당연히|물론|이야|야|이지|지|죠|이죠|임|용|욤" =>;
        Chat "이에요|예요|에요|입니다|이라고|라고|말이야|말한|거|건데|맞아|맞아요|맞습니다|이|가" =>;
        Chat "해|할게|할래|하자|하죠|해주라|부탁해|부탁해요|부탁드려요|부탁합니다|잡아|좋아|좋겠어|ᄋᄋ|ᄏ|ᄒ" =>;
    }
}
