# Model-labelled, held out, and written without sight of the agents' examples.
tags: [test]
now: 2026-11-04T08:50+09:00[Asia/Seoul] # a Wednesday
user: seoyeon
ignore: [state.last_days]
users:
  seoyeon: {name: 한서연, language: ko}
stubs:
  forecast:
    result:
      current: {time: "2026-11-04T08:45", temperature_2m: 9}
      daily:
        time: [2026-10-29, 2026-10-30, 2026-10-31, 2026-11-01, 2026-11-02, 2026-11-03, 2026-11-04, 2026-11-05, 2026-11-06, 2026-11-07, 2026-11-08, 2026-11-09, 2026-11-10, 2026-11-11, 2026-11-12, 2026-11-13, 2026-11-14, 2026-11-15, 2026-11-16, 2026-11-17, 2026-11-18]
        weather_code: [0, 1, 3, 2, 0, 3, 1, 61, 3, 0, 2, 63, 3, 0, 1, 2, 51, 3, 0, 1, 71]
        temperature_2m_max: [19, 18, 17, 18, 16, 15, 17, 13, 14, 16, 18, 12, 11, 13, 14, 15, 10, 9, 8, 10, 5]
        temperature_2m_min: [9, 8, 10, 7, 5, 6, 7, 8, 4, 3, 6, 7, 2, 1, 3, 5, 4, 1, 0, 2, -1]
        precipitation_probability_max: [1, 6, 31, 16, 2, 27, 12, 83, 34, 3, 18, 91, 38, 4, 9, 21, 57, 42, 7, 14, 66]
  geocoding:
    - when: {name: 하노이}
      result:
        results: [{name: 하노이, country: 베트남, latitude: 21.02, longitude: 105.84, population: 8053663}]
    - when: {name: Hanoi}
      result:
        results: [{name: 하노이, country: 베트남, latitude: 21.02, longitude: 105.84, population: 8053663}]

cases:
  - name: ko today in a city
    tags: [plain]
    say: 지금 판교 밖에 많이 추워?
    reference: [{tool: get_today_weather, args: {city: 판교}}]
    expect: {state: {last_city: 판교}, reply: [판교, 11월 4일], reply_not: [11월 5일]}

  - name: ko city and one word
    tags: [terse]
    say: 울산 날씨
    reference: [{tool: get_today_weather, args: {city: 울산}}]
    expect: {state: {last_city: 울산}, reply: [울산, 11월 4일]}

  - name: ko umbrella tomorrow
    tags: [plain]
    say: 내일 청주 외근인데 우산 들고 가야 되나
    reference: [{tool: get_tomorrow_weather, args: {city: 청주}}]
    expect: {state: {last_city: 청주}, reply: [청주, 11월 5일, 83%], reply_not: [11월 4일]}

  - name: ko a weekday
    tags: [polite]
    say: 금요일 대구 기온이 어느 정도일지 확인 부탁드립니다.
    reference: [{tool: get_forecast, args: {city: 대구, when: 금요일}}]
    expect: {state: {last_city: 대구}, reply: [대구, 11월 6일], reply_not: [11월 5일]}

  - name: ko the weekend
    tags: [plain]
    say: 이번 주말에 가평으로 캠핑 가는데 비 소식 있어?
    reference: [{tool: get_forecast, args: {city: 가평, when: 이번 주말}}]
    expect: {state: {last_city: 가평}, reply: [가평, 11월 7일, 11월 8일], reply_not: [11월 5일]}

  - name: ko without spaces
    tags: [unspaced]
    say: 모레여수날씨알려줘
    reference: [{tool: get_forecast, args: {city: 여수, when: 모레}}]
    expect: {state: {last_city: 여수}, reply: [여수, 11월 6일], reply_not: [11월 5일]}

  - name: ko chat spelling
    tags: [misspelt]
    say: 담주 월욜 인천 날시 어떰
    reference: [{tool: get_forecast, args: {city: 인천, when: 담주 월욜}}]
    expect: {state: {last_city: 인천}, reply: [인천, 11월 9일], reply_not: [11월 10일]}

  - name: ko a range of days
    tags: [polite]
    say: 11일부터 13일까지 창원 출장인데요, 그 기간 예보 좀 볼 수 있을까요?
    reference: [{tool: get_forecast, args: {city: 창원, when: 11일부터 13일까지}}]
    expect: {state: {last_city: 창원}, reply: [창원, 11월 11일, 11월 13일], reply_not: [11월 14일]}

  - name: ko a foreign city
    tags: [plain]
    say: 하노이는 내일 몇 도까지 올라가?
    reference: [{tool: get_tomorrow_weather, args: {city: 하노이}}]
    expect: {state: {last_city: {one_of: [하노이, Hanoi]}}, reply: [하노이, 11월 5일]}

  - name: ko yesterday
    tags: [plain]
    say: 어제 춘천 최저기온 얼마였어?
    reference: [{tool: get_forecast, args: {city: 춘천, when: 어제}}]
    expect: {state: {last_city: 춘천}, reply: [춘천, 11월 3일], reply_not: [11월 4일]}

  - name: ko same day in another city
    tags: [follow-up]
    steps:
      - say: 토요일에 전주 날씨 괜찮아?
        reference: [{tool: get_forecast, args: {city: 전주, when: 토요일}}]
      - say: 군산 쪽은 어때
        reference: [{tool: repeat_for_city, args: {city: 군산}}]
    expect: {state: {last_city: 군산}, reply: [군산, 11월 7일]}

  - name: ko another day after a restart
    tags: [follow-up]
    steps:
      - say: 오늘 수원 비 와요?
        reference: [{tool: get_today_weather, args: {city: 수원}}]
      - restart
      - say: 일요일에는요?
        reference: [{tool: get_forecast, args: {when: 일요일}}]
    expect: {state: {last_city: 수원}, reply: [수원, 11월 8일]}

  - name: ko correct the city
    tags: [correction]
    steps:
      - say: 낼 충주 날씨 좀
        reference: [{tool: get_tomorrow_weather, args: {city: 충주}}]
      - say: 아 충주 말고 원주
        reference: [{tool: repeat_for_city, args: {city: 원주}}]
    expect: {state: {last_city: 원주}, reply: [원주, 11월 5일]}

  - name: ko answer which city
    tags: [answer]
    steps:
      - say: 내일 패딩 입어야 할 날씨야?
        reference: [{tool: get_tomorrow_weather, args: {}}]
        expect: {asks: true}
      - say: 일산이요
        reference: [{tool: get_tomorrow_weather, args: {city: 일산}}]
    expect: {state: {last_city: 일산}, reply: [일산, 11월 5일]}

  - name: ko two cities
    tags: [two-requests]
    say: 오늘 대전 날씨랑 내일 포항 날씨 같이 알려줘
    reference: [{tool: get_today_weather, args: {city: 대전}}, {tool: get_tomorrow_weather, args: {city: 포항}}]
    expect: {state: {last_city: {one_of: [포항, 대전]}}, reply: [대전, 11월 4일, 포항, 11월 5일]}

  - name: ko no need to look
    tags: [negation]
    say: 강릉 출장 취소돼서 거기 날씨는 안 봐줘도 돼
    reference: []
    expect: {unchanged: true}

  - name: ko asks for a restaurant
    tags: [small-talk]
    say: 속초에 물회 잘하는 집 알아?
    reference: []
    expect: {unchanged: true}

  - name: ko next week in the remembered city
    tags: [terse]
    state: {last_city: 세종}
    say: 다음주 주간예보
    reference: [{tool: get_forecast, args: {when: 다음주}}]
    expect: {unchanged: true, reply: [세종, 11월 9일, 11월 15일], reply_not: [11월 8일]}
