# Model-labelled, held out, and written without sight of the agents' examples.
tags: [test]
now: 2026-05-12T13:10+09:00[Asia/Seoul] # a Tuesday
user: nora
ignore: [state.last_days]
users:
  nora: {name: Nora Whitfield, language: en}
stubs:
  forecast:
    result:
      current: {time: "2026-05-12T13:00", temperature_2m: 21}
      daily:
        time: [2026-05-06, 2026-05-07, 2026-05-08, 2026-05-09, 2026-05-10, 2026-05-11, 2026-05-12, 2026-05-13, 2026-05-14, 2026-05-15, 2026-05-16, 2026-05-17, 2026-05-18, 2026-05-19, 2026-05-20, 2026-05-21, 2026-05-22, 2026-05-23, 2026-05-24, 2026-05-25, 2026-05-26]
        weather_code: [0, 2, 3, 61, 1, 0, 2, 63, 3, 0, 1, 80, 3, 0, 1, 2, 95, 3, 0, 1, 51]
        temperature_2m_max: [21, 22, 20, 18, 23, 24, 23, 19, 21, 25, 26, 22, 23, 27, 28, 26, 24, 25, 29, 28, 23]
        temperature_2m_min: [10, 11, 12, 13, 11, 12, 13, 14, 12, 13, 15, 16, 14, 15, 17, 16, 18, 17, 16, 18, 17]
        precipitation_probability_max: [10, 20, 36, 74, 15, 11, 17, 88, 33, 12, 14, 69, 41, 13, 16, 24, 79, 46, 18, 19, 55]
  geocoding:
    - when: {name: Rotterdam}
      result:
        results: [{name: Rotterdam, country: Netherlands, latitude: 51.92, longitude: 4.48, population: 598199}]
    - when: {name: Taipei}
      result:
        results: [{name: Taipei, country: Taiwan, latitude: 25.05, longitude: 121.53, population: 2602418}]

cases:
  - name: en today in a city
    tags: [plain]
    say: Is it warm enough to eat lunch outside in Yeouido today?
    reference: [{tool: get_today_weather, args: {city: Yeouido}}]
    expect: {state: {last_city: Yeouido}, reply: [Yeouido, May 12], reply_not: [May 13]}

  - name: en city and two words
    tags: [terse]
    say: daejeon temp now
    reference: [{tool: get_today_weather, args: {city: daejeon}}]
    expect: {state: {last_city: Daejeon}, reply: [Daejeon, May 12], reply_not: [May 13]}

  - name: en rain tomorrow
    tags: [plain]
    say: I'm driving down to Pyeongtaek tomorrow, any chance of rain there?
    reference: [{tool: get_tomorrow_weather, args: {city: Pyeongtaek}}]
    expect: {state: {last_city: Pyeongtaek}, reply: [Pyeongtaek, May 13, 88%], reply_not: [May 12]}

  - name: en a weekday
    tags: [polite]
    say: Could you check what Friday is looking like in Gyeongju, please?
    reference: [{tool: get_forecast, args: {city: Gyeongju, when: Friday}}]
    expect: {state: {last_city: Gyeongju}, reply: [Gyeongju, May 15], reply_not: [May 14]}

  - name: en the weekend
    tags: [plain]
    say: thinking of hiking near Sokcho this weekend, will it stay dry?
    reference: [{tool: get_forecast, args: {city: Sokcho, when: this weekend}}]
    expect: {state: {last_city: Sokcho}, reply: [Sokcho, May 16, May 17], reply_not: [May 15]}

  - name: en with typos
    tags: [misspelt]
    say: whats the wether in incheon tomorow
    reference: [{tool: get_tomorrow_weather, args: {city: incheon}}]
    expect: {state: {last_city: Incheon}, reply: [Incheon, May 13], reply_not: [May 12]}

  - name: en a date
    tags: [polite]
    say: Our team outing is in Chuncheon on May 22. May I have the forecast for that day?
    reference: [{tool: get_forecast, args: {city: Chuncheon, when: May 22}}]
    expect: {state: {last_city: Chuncheon}, reply: [Chuncheon, May 22], reply_not: [May 21]}

  - name: en next week abroad
    tags: [plain]
    say: Packing for Rotterdam next week. What sort of weather should I expect?
    reference: [{tool: get_forecast, args: {city: Rotterdam, when: next week}}]
    expect: {state: {last_city: Rotterdam}, reply: [Rotterdam, May 18, May 24], reply_not: [May 17]}

  - name: en a weekday abroad
    tags: [terse, misspelt]
    say: Taipei forcast thurs
    reference: [{tool: get_forecast, args: {city: Taipei, when: thurs}}]
    expect: {state: {last_city: Taipei}, reply: [Taipei, May 14], reply_not: [May 13]}

  - name: en the next days
    tags: [plain]
    say: how hot does Daegu get over the next 3 days
    reference: [{tool: get_forecast, args: {city: Daegu, when: the next 3 days}}]
    expect: {state: {last_city: Daegu}, reply: [Daegu, May 13, May 14], reply_not: [May 17]}

  - name: en same day in another city
    tags: [follow-up]
    steps:
      - say: Will it be sunny in Yeosu on Saturday?
        reference: [{tool: get_forecast, args: {city: Yeosu, when: Saturday}}]
      - say: is Mokpo any better?
        reference: [{tool: repeat_for_city, args: {city: Mokpo}}]
    expect: {state: {last_city: Mokpo}, reply: [Mokpo, May 16]}

  - name: en another day in the same city
    tags: [follow-up]
    steps:
      - say: current conditions in Ulsan
        reference: [{tool: get_today_weather, args: {city: Ulsan}}]
      - say: ok and the day after tomorrow?
        reference: [{tool: get_forecast, args: {when: the day after tomorrow}}]
    expect: {state: {last_city: Ulsan}, reply: [Ulsan, May 14]}

  - name: en correct the day
    tags: [correction]
    steps:
      - say: Jeonju weather for Saturday please
        reference: [{tool: get_forecast, args: {city: Jeonju, when: Saturday}}]
      - say: oops, wrong day, we're going Sunday
        reference: [{tool: get_forecast, args: {when: Sunday}}]
    expect: {state: {last_city: Jeonju}, reply: [Jeonju, May 17]}

  - name: en answer which city
    tags: [answer]
    steps:
      - say: do I need a jacket on Thursday
        reference: [{tool: get_forecast, args: {when: Thursday}}]
        expect: {asks: true}
      - say: I'm in Bundang
        reference: [{tool: get_forecast, args: {city: Bundang, when: Thursday}}]
    expect: {state: {last_city: Bundang}, reply: [Bundang, May 14]}

  - name: en no city in a new conversation
    tags: [follow-up]
    steps:
      - say: How's it looking outside in Suwon?
        reference: [{tool: get_today_weather, args: {city: Suwon}}]
        expect: {reply: [Suwon, May 12]}
      - new_conversation
      - say: Should I bring an umbrella tomorrow?
        reference: [{tool: get_tomorrow_weather, args: {}}]
    expect: {asks: true, reply_not: [88%]}

  - name: en two cities
    tags: [two-requests]
    say: give me tomorrow's weather for both Gimpo and Seogwipo
    reference: [{tool: get_tomorrow_weather, args: {city: Gimpo}}, {tool: get_tomorrow_weather, args: {city: Seogwipo}}]
    expect: {state: {last_city: {one_of: [Seogwipo, Gimpo]}}, reply: [Gimpo, Seogwipo, May 13], reply_not: [May 12]}

  - name: en no need to look
    tags: [negation]
    say: Don't bother looking up Pohang, I already saw the forecast
    reference: []
    expect: {unchanged: true}

  - name: en asks about a train
    tags: [small-talk]
    say: how long is the KTX ride to Busan?
    reference: []
    expect: {unchanged: true}
