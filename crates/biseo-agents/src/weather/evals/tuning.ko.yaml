# Model-labelled. The default model was tuned on these cases.
tags: [tuning]
now: 2026-10-21T08:10+09:00[Asia/Seoul] # a Wednesday
user: seojin
ignore: [state.last_days]
users:
  seojin: {name: 윤서진}
stubs:
  forecast:
    result:
      current: {time: "2026-10-21T08:10", temperature_2m: 11}
      daily:
        time: [2026-10-15, 2026-10-16, 2026-10-17, 2026-10-18, 2026-10-19, 2026-10-20, 2026-10-21, 2026-10-22, 2026-10-23, 2026-10-24, 2026-10-25, 2026-10-26, 2026-10-27, 2026-10-28, 2026-10-29, 2026-10-30, 2026-10-31, 2026-11-01, 2026-11-02, 2026-11-03, 2026-11-04]
        weather_code: [0, 1, 2, 3, 61, 3, 1, 63, 2, 0, 3, 80, 1, 0, 2, 3, 61, 1, 0, 45, 2]
        temperature_2m_max: [23, 22, 22, 21, 18, 19, 20, 16, 17, 21, 19, 15, 14, 16, 17, 15, 13, 14, 15, 13, 12]
        temperature_2m_min: [13, 12, 12, 13, 12, 10, 9, 11, 8, 7, 10, 9, 5, 4, 6, 7, 8, 4, 3, 5, 2]
        precipitation_probability_max: [0, 5, 10, 30, 80, 35, 10, 90, 20, 0, 40, 70, 5, 0, 15, 30, 75, 10, 0, 20, 15]
  geocoding:
    - {when: {name: 오사카}, result: {results: [{name: 오사카, country: 일본, latitude: 34.69, longitude: 135.5, population: 2750000}]}}
    - {when: {name: 하노이}, result: {results: [{name: 하노이, country: 베트남, latitude: 21.02, longitude: 105.84, population: 8050000}]}}
    - {when: {name: 베를린}, result: {results: [{name: 베를린, country: 독일, latitude: 52.52, longitude: 13.41, population: 3430000}]}}
    - {result: {results: []}}

cases:
  - name: tuning ko today
    tags: [plain]
    say: ["오늘 대전 날씨 어때?", 대전 오늘 날씨 좀 알려줘, 지금 대전 날씨 어떤가]
    reference: [{tool: get_today_weather, args: {city: 대전}}]
    expect: {state: {last_city: 대전}, reply: [대전, 10월 21일], reply_not: [10월 22일]}

  - name: tuning ko city alone
    tags: [terse]
    say: 판교 날씨
    reference: [{tool: get_today_weather, args: {city: 판교}}]
    expect: {state: {last_city: 판교}, reply: [판교, 10월 21일], reply_not: [10월 22일]}

  - name: tuning ko tomorrow politely
    tags: [polite]
    say: "내일 울산 날씨가 어떨지 알려주실 수 있을까요?"
    reference: [{tool: get_tomorrow_weather, args: {city: 울산}}]
    expect: {state: {last_city: 울산}, reply: [울산, 10월 22일], reply_not: [10월 21일]}

  - name: tuning ko umbrella
    tags: [plain]
    say: ["내일 서울 우산 챙겨야 돼?", "서울에 내일 비 온대?"]
    reference: [{tool: get_tomorrow_weather, args: {city: 서울}}]
    expect: {state: {last_city: 서울}, reply: [서울, 10월 22일, 90%], reply_not: [10월 21일]}

  - name: tuning ko without spaces
    tags: [unspaced]
    say: 내일인천날씨알려줘
    reference: [{tool: get_tomorrow_weather, args: {city: 인천}}]
    expect: {state: {last_city: 인천}, reply: [인천, 10월 22일], reply_not: [10월 21일]}

  - name: tuning ko with a slip
    tags: [misspelt]
    say: 낼 대구 날시 어떄
    reference: [{tool: get_tomorrow_weather, args: {city: 대구}}]
    expect: {state: {last_city: 대구}, reply: [대구, 10월 22일], reply_not: [10월 21일]}

  - name: tuning ko temperature now
    tags: [plain]
    say: "수원 지금 몇 도야?"
    reference: [{tool: get_today_weather, args: {city: 수원}}]
    expect: {state: {last_city: 수원}, reply: [수원, 10월 21일, "11"], reply_not: [10월 22일]}

  - name: tuning ko weekend
    tags: [plain]
    say: [이번 주말 강릉 날씨 어때, "주말에 강릉 놀러 가는데 날씨 괜찮으려나?"]
    reference: [{tool: get_forecast, args: {city: 강릉, when: 이번 주말}}]
    expect: {state: {last_city: 강릉}, reply: [강릉, 10월 24일, 10월 25일], reply_not: [10월 23일, 10월 26일]}

  - name: tuning ko day after tomorrow
    tags: [terse]
    say: 모레 청주 기온
    reference: [{tool: get_forecast, args: {city: 청주, when: 모레}}]
    expect: {state: {last_city: 청주}, reply: [청주, 10월 23일], reply_not: [10월 22일]}

  - name: tuning ko business trip
    tags: [polite]
    say: "다음 주 화요일에 창원 출장이 있는데요, 그날 날씨 확인 부탁드립니다"
    reference: [{tool: get_forecast, args: {city: 창원, when: 다음 주 화요일}}]
    expect: {state: {last_city: 창원}, reply: [창원, 10월 27일], reply_not: [10월 21일, 10월 26일]}

  - name: tuning ko next week
    tags: [plain]
    say: 제주도 다음 주 날씨 쭉 보여줘
    reference: [{tool: get_forecast, args: {city: 제주도, when: 다음 주}}]
    expect: {state: {last_city: {one_of: [제주, 제주도]}}, reply: [제주, 10월 26일, 11월 1일], reply_not: [10월 25일]}

  - name: tuning ko a date
    tags: [terse]
    say: 10/30 전주 날씨
    reference: [{tool: get_forecast, args: {city: 전주, when: 10/30}}]
    expect: {state: {last_city: 전주}, reply: [전주, 10월 30일], reply_not: [10월 21일]}

  - name: tuning ko a range
    tags: [plain]
    say: "금요일부터 일요일까지 여수에 비 소식 있어?"
    reference: [{tool: get_forecast, args: {city: 여수, when: 금요일부터 일요일까지}}]
    expect: {state: {last_city: 여수}, reply: [여수, 10월 23일, 10월 25일], reply_not: [10월 22일, 10월 26일]}

  - name: tuning ko yesterday
    tags: [plain]
    say: "어제 춘천 최저기온 몇 도였어?"
    reference: [{tool: get_forecast, args: {city: 춘천, when: 어제}}]
    expect: {state: {last_city: 춘천}, reply: [춘천, 10월 20일], reply_not: [10월 21일]}

  - name: tuning ko chat spelling
    tags: [misspelt]
    say: 담주 월욜 포항 비오나여
    reference: [{tool: get_forecast, args: {city: 포항, when: 담주 월욜}}]
    expect: {state: {last_city: 포항}, reply: [포항, 10월 26일], reply_not: [10월 21일]}

  - name: tuning ko what to wear
    tags: [plain]
    say: "오늘 여의도 외근인데 많이 추워? 코트 입을까 해서"
    reference: [{tool: get_today_weather, args: {city: 여의도}}]
    expect: {state: {last_city: 여의도}, reply: [여의도, 10월 21일], reply_not: [10월 22일]}

  - name: tuning ko abroad tomorrow
    tags: [plain]
    say: 오사카 내일 날씨는 어때요
    reference: [{tool: get_tomorrow_weather, args: {city: 오사카}}]
    expect: {state: {last_city: 오사카}, reply: [오사카, 10월 22일], reply_not: [10월 21일]}

  - name: tuning ko abroad without spaces
    tags: [unspaced]
    say: 토요일하노이날씨
    reference: [{tool: get_forecast, args: {city: 하노이, when: 토요일}}]
    expect: {state: {last_city: 하노이}, reply: [하노이, 10월 24일], reply_not: [10월 21일]}

  - name: tuning ko with its province
    tags: [polite]
    say: 경기도 이천시 금요일 예보 부탁해요
    reference: [{tool: get_forecast, args: {city: 경기도 이천시, when: 금요일}}]
    expect: {state: {last_city: {contains: 이천}}, reply: [이천, 10월 23일], reply_not: [10월 21일]}

  - name: tuning ko tomorrow afternoon
    tags: [plain]
    say: "내일 오후에 세종 비 와?"
    reference: [{tool: get_tomorrow_weather, args: {city: 세종}}]
    expect: {state: {last_city: 세종}, reply: [세종, 10월 22일], reply_not: [10월 21일]}

  - name: tuning ko remembered city
    tags: [follow-up]
    state: {last_city: 천안}
    say: "일요일엔 비 와?"
    reference: [{tool: get_forecast, args: {when: 일요일}}]
    expect: {unchanged: true, reply: [천안, 10월 25일], reply_not: [10월 21일]}

  - name: tuning ko then tomorrow
    tags: [follow-up]
    steps:
      - say: 부산 날씨 어때
        reference: [{tool: get_today_weather, args: {city: 부산}}]
      - say: ["내일은?", 그럼 내일은 어때]
        reference: [{tool: get_tomorrow_weather, args: {}}]
    expect: {state: {last_city: 부산}, reply: [부산, 10월 22일]}

  - name: tuning ko then another city
    tags: [follow-up]
    steps:
      - say: 토요일 속초 날씨 알려줘
        reference: [{tool: get_forecast, args: {city: 속초, when: 토요일}}]
      - say: "그럼 경주는?"
        reference: [{tool: repeat_for_city, args: {city: 경주}}]
    expect: {state: {last_city: 경주}, reply: [경주, 10월 24일], reply_not: [10월 21일]}

  - name: tuning ko then a city and a day
    tags: [follow-up, terse]
    steps:
      - say: 목포 내일 날씨
        reference: [{tool: get_tomorrow_weather, args: {city: 목포}}]
      - say: 베를린은
        expect: {reply: [베를린, 10월 22일]}
        reference: [{tool: repeat_for_city, args: {city: 베를린}}]
      - say: "주말엔?"
        reference: [{tool: get_forecast, args: {when: 주말}}]
    expect: {state: {last_city: 베를린}, reply: [베를린, 10월 24일, 10월 25일]}

  - name: tuning ko correct the city
    tags: [correction]
    steps:
      - say: 내일 충주 날씨 봐줘
        reference: [{tool: get_tomorrow_weather, args: {city: 충주}}]
      - say: 아 충주 말고 청주
        reference: [{tool: repeat_for_city, args: {city: 청주}}]
    expect: {state: {last_city: 청주}, reply: [청주, 10월 22일], reply_not: [10월 21일]}

  - name: tuning ko correct the day
    tags: [correction]
    steps:
      - say: "안동 금요일 날씨는?"
        reference: [{tool: get_forecast, args: {city: 안동, when: 금요일}}]
      - say: 아니다 토요일이었네
        reference: [{tool: get_forecast, args: {when: 토요일}}]
    expect: {state: {last_city: 안동}, reply: [안동, 10월 24일]}

  - name: tuning ko answer which city
    tags: [answer]
    steps:
      - say: "내일 비 와?"
        expect: {asks: true}
        reference: [{tool: get_tomorrow_weather, args: {}}]
      - say: 용인이요
        reference: [{tool: get_tomorrow_weather, args: {city: 용인}}]
    expect: {state: {last_city: 용인}, reply: [용인, 10월 22일], reply_not: [10월 21일]}

  - name: tuning ko answer which of one name
    tags: [answer]
    steps:
      - say: 광주 모레 날씨 알려줘
        expect: {asks: true}
        reference: [{tool: get_forecast, args: {city: 광주, when: 모레}}]
      - say: 2번
    expect: {state: {last_city: {contains: 광주}}, reply: [광주, 경기, 10월 23일]}

  - name: tuning ko two cities
    tags: [two-requests]
    say: 내일 서울이랑 부산 날씨 둘 다 알려줘
    reference: [{tool: get_tomorrow_weather, args: {city: 서울}}, {tool: get_tomorrow_weather, args: {city: 부산}}]
    expect: {state: {last_city: {one_of: [부산, 서울]}}, reply: [서울, 부산, 10월 22일]}

  - name: tuning ko today and tomorrow
    tags: [two-requests]
    say: 원주 오늘 날씨 알려주고 내일 것도 알려줘
    reference: [{tool: get_today_weather, args: {city: 원주}}, {tool: get_tomorrow_weather, args: {city: 원주}}]
    expect: {state: {last_city: 원주}, reply: [원주, 10월 21일, 10월 22일]}

  - name: tuning ko no need to look
    tags: [negation]
    say: 대구 날씨는 안 알려줘도 돼
    reference: []
    expect: {unchanged: true}

  - name: tuning ko off topic
    tags: [small-talk]
    say: "부산에 돼지국밥 맛집 어디야?"
    reference: []
    expect: {unchanged: true}

  - name: tuning ko thanks
    tags: [small-talk]
    say: 덕분에 비 안 맞았어 고마워 ㅎㅎ
    reference: []
    expect: {unchanged: true}

  - name: tuning ko city kept over a restart
    tags: [follow-up]
    steps:
      - say: 김포 오늘 날씨요
        reference: [{tool: get_today_weather, args: {city: 김포}}]
      - restart
      - say: "모레는요?"
        reference: [{tool: get_forecast, args: {when: 모레}}]
    expect: {state: {last_city: 김포}, reply: [김포, 10월 23일]}

  - name: tuning ko city gone in a new conversation
    tags: [follow-up]
    steps:
      - say: 구미 오늘 기온 알려줘
        expect: {reply: [구미, 10월 21일]}
        reference: [{tool: get_today_weather, args: {city: 구미}}]
      - new_conversation
      - say: "내일 날씨는 어때?"
        reference: [{tool: get_tomorrow_weather, args: {}}]
    expect: {unchanged: true, reply_not: [10월 22일], asks: true}
