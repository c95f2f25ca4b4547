# Model-labelled. The default model was tuned on these cases.
tags: [tuning]
now: 2026-10-14T08:30+09:00[Asia/Seoul] # a Wednesday
user: mina
users:
  mina: {name: Mina Kwon, language: en}
ignore: [state.last_days]
stubs:
  forecast:
    result:
      current: {time: "2026-10-14T08:30", temperature_2m: 14}
      daily:
        time: [2026-10-08, 2026-10-09, 2026-10-10, 2026-10-11, 2026-10-12, 2026-10-13, 2026-10-14, 2026-10-15, 2026-10-16, 2026-10-17, 2026-10-18, 2026-10-19, 2026-10-20, 2026-10-21, 2026-10-22, 2026-10-23, 2026-10-24, 2026-10-25, 2026-10-26, 2026-10-27, 2026-10-28]
        weather_code: [0, 1, 2, 3, 61, 2, 0, 63, 3, 1, 0, 2, 80, 3, 1, 0, 45, 2, 61, 3, 0]
        temperature_2m_max: [25, 24, 24, 22, 20, 21, 23, 18, 19, 21, 22, 20, 17, 16, 18, 19, 17, 16, 14, 13, 15]
        temperature_2m_min: [15, 14, 14, 13, 13, 12, 11, 12, 10, 9, 10, 11, 10, 8, 7, 8, 7, 6, 7, 4, 3]
        precipitation_probability_max: [0, 5, 10, 30, 75, 15, 5, 85, 35, 10, 0, 20, 65, 30, 10, 0, 15, 20, 70, 25, 5]
  geocoding:
    - {when: {name: Tokyo}, result: {results: [{name: Tokyo, country: Japan, latitude: 35.69, longitude: 139.69, population: 9733276}]}}
    - {when: {name: Singapore}, result: {results: [{name: Singapore, country: Singapore, latitude: 1.29, longitude: 103.85, population: 5638700}]}}
    - {when: {name: San Francisco}, result: {results: [{name: San Francisco, admin1: California, country: United States, latitude: 37.77, longitude: -122.42, population: 827526}]}}
    - {when: {name: Berlin}, result: {results: [{name: Berlin, country: Germany, latitude: 52.52, longitude: 13.41, population: 3426354}]}}
    - {result: {results: []}}

cases:
  # Single requests
  - name: tuning en today
    tags: [plain]
    say: ["What's the weather like in Seoul today?", "How's it looking outside in Seoul?", Give me the current weather for Seoul]
    reference: [{tool: get_today_weather, args: {city: Seoul}}]
    expect: {state: {last_city: Seoul}, reply: [Seoul, Oct 14], reply_not: [Oct 15]}
  - name: tuning en city and weather
    tags: [terse]
    say: daejeon weather
    reference: [{tool: get_today_weather, args: {city: daejeon}}]
    expect: {state: {last_city: Daejeon}, reply: [Daejeon, Oct 14], reply_not: [Oct 15]}
  - name: tuning en temperature now
    tags: [plain]
    say: "How cold is it in Pangyo right now?"
    reference: [{tool: get_today_weather, args: {city: Pangyo}}]
    expect: {state: {last_city: Pangyo}, reply: [Pangyo, Oct 14], reply_not: [Oct 15]}
  - name: tuning en jacket today
    tags: [polite]
    say: "Good morning! I'm heading to our Suwon office today, would you say I need a jacket?"
    reference: [{tool: get_today_weather, args: {city: Suwon}}]
    expect: {state: {last_city: Suwon}, reply: [Suwon, Oct 14], reply_not: [Oct 15]}
  - name: tuning en misspelt today
    tags: [misspelt]
    say: whats the wether in incheon todya
    reference: [{tool: get_today_weather, args: {city: incheon}}]
    expect: {state: {last_city: Incheon}, reply: [Incheon, Oct 14], reply_not: [Oct 15]}
  - name: tuning en tonight
    tags: [plain]
    say: "Is it going to rain in Gangnam tonight?"
    reference: [{tool: get_today_weather, args: {city: Gangnam}}]
    expect: {state: {last_city: Gangnam}, reply: [Gangnam, Oct 14], reply_not: [Oct 15]}
  - name: tuning en tomorrow
    tags: [plain]
    say: ["Will it rain in Busan tomorrow?", "Tomorrow's forecast for Busan, please"]
    reference: [{tool: get_tomorrow_weather, args: {city: Busan}}]
    expect: {state: {last_city: Busan}, reply: [Busan, Oct 15], reply_not: [Oct 14]}
  - name: tuning en tomorrow in two words
    tags: [terse]
    say: ulsan tmrw
    reference: [{tool: get_tomorrow_weather, args: {city: ulsan}}]
    expect: {state: {last_city: Ulsan}, reply: [Ulsan, Oct 15], reply_not: [Oct 14]}
  - name: tuning en umbrella tomorrow
    tags: [plain]
    say: "got a client visit in Daegu tomorrow afternoon, should I bring an umbrella"
    reference: [{tool: get_tomorrow_weather, args: {city: Daegu}}]
    expect: {state: {last_city: Daegu}, reply: [Daegu, Oct 15], reply_not: [Oct 14]}
  - name: tuning en misspelt tomorrow
    tags: [misspelt]
    say: forcast for Jeonju tommorow
    reference: [{tool: get_tomorrow_weather, args: {city: Jeonju}}]
    expect: {state: {last_city: Jeonju}, reply: [Jeonju, Oct 15], reply_not: [Oct 14]}
  - name: tuning en weekend
    tags: [plain]
    say: ["What will the weather be in Jeju this weekend?", "I'm off to Jeju this weekend, will it be sunny?"]
    reference: [{tool: get_forecast, args: {city: Jeju, when: this weekend}}]
    expect: {state: {last_city: Jeju}, reply: [Jeju, Oct 17, Oct 18], reply_not: [Oct 14]}
  - name: tuning en a weekday
    tags: [polite]
    say: "Could you please check the forecast for Gangneung on Friday?"
    reference: [{tool: get_forecast, args: {city: Gangneung, when: Friday}}]
    expect: {state: {last_city: Gangneung}, reply: [Gangneung, Oct 16], reply_not: [Oct 14, Oct 15]}
  - name: tuning en day after tomorrow
    tags: [plain]
    say: "Weather in Sejong the day after tomorrow?"
    reference: [{tool: get_forecast, args: {city: Sejong, when: the day after tomorrow}}]
    expect: {state: {last_city: Sejong}, reply: [Sejong, Oct 16], reply_not: [Oct 15]}
  - name: tuning en next week
    tags: [terse]
    say: Seoul next week
    reference: [{tool: get_forecast, args: {city: Seoul, when: next week}}]
    expect: {state: {last_city: Seoul}, reply: [Seoul, Oct 19, Oct 25], reply_not: [Oct 14]}
  - name: tuning en a date
    tags: [plain]
    say: "Our team hike is on October 24 in Sokcho. What's the outlook?"
    reference: [{tool: get_forecast, args: {city: Sokcho, when: October 24}}]
    expect: {state: {last_city: Sokcho}, reply: [Sokcho, Oct 24], reply_not: [Oct 14]}
  - name: tuning en a range of days
    tags: [plain]
    say: "How warm will Yeosu be from Oct 20 to Oct 22?"
    reference: [{tool: get_forecast, args: {city: Yeosu, when: from Oct 20 to Oct 22}}]
    expect: {state: {last_city: Yeosu}, reply: [Yeosu, Oct 20, Oct 22], reply_not: [Oct 14, Oct 23]}
  - name: tuning en yesterday
    tags: [plain]
    say: did it rain in pohang yesterday
    reference: [{tool: get_forecast, args: {city: pohang, when: yesterday}}]
    expect: {state: {last_city: Pohang}, reply: [Pohang, Oct 13], reply_not: [Oct 14]}
  - name: tuning en abroad tomorrow
    tags: [polite]
    say: "I fly to Tokyo tomorrow. Would you mind telling me what the weather will be there?"
    reference: [{tool: get_tomorrow_weather, args: {city: Tokyo}}]
    expect: {state: {last_city: Tokyo}, reply: [Tokyo, Oct 15], reply_not: [Oct 14]}
  - name: tuning en abroad for three days
    tags: [plain]
    say: San Francisco forecast for the next 3 days
    reference: [{tool: get_forecast, args: {city: San Francisco, when: the next 3 days}}]
    expect: {state: {last_city: San Francisco}, reply: [San Francisco, Oct 15, Oct 16], reply_not: [Oct 20]}
  - name: tuning en abroad today
    tags: [terse]
    say: temp in Singapore
    reference: [{tool: get_today_weather, args: {city: Singapore}}]
    expect: {state: {last_city: Singapore}, reply: [Singapore, Oct 14], reply_not: [Oct 15]}

  # Follow-ups and corrections
  - name: tuning en another city
    tags: [follow-up]
    steps:
      - {say: "Weather in Seoul tomorrow?", reference: [{tool: get_tomorrow_weather, args: {city: Seoul}}]}
      - {say: ["What about Busan?", and in Busan, same for Busan please], reference: [{tool: repeat_for_city, args: {city: Busan}}]}
    expect: {state: {last_city: Busan}, reply: [Busan, Oct 15], reply_not: [Oct 14]}
  - name: tuning en another day
    tags: [follow-up]
    steps:
      - {say: "Is it sunny in Chuncheon today?", reference: [{tool: get_today_weather, args: {city: Chuncheon}}]}
      - {say: "And tomorrow?", reference: [{tool: get_tomorrow_weather, args: {}}]}
    expect: {state: {last_city: Chuncheon}, reply: [Chuncheon, Oct 15]}
  - name: tuning en the weekend there
    tags: [follow-up]
    steps:
      - {say: how's Gyeongju today, reference: [{tool: get_today_weather, args: {city: Gyeongju}}]}
      - {say: "will it be dry there on Saturday?", reference: [{tool: get_forecast, args: {when: Saturday}}]}
    expect: {state: {last_city: Gyeongju}, reply: [Gyeongju, Oct 17]}
  - name: tuning en another city and day
    tags: [follow-up]
    steps:
      - {say: Forecast for Incheon on Sunday, reference: [{tool: get_forecast, args: {city: Incheon, when: Sunday}}]}
      - {say: "ok and Berlin on Monday?", reference: [{tool: get_forecast, args: {city: Berlin, when: Monday}}]}
    expect: {state: {last_city: Berlin}, reply: [Berlin, Oct 19]}
  - name: tuning en wrong city
    tags: [correction]
    steps:
      - {say: Cheongju weather on Friday, reference: [{tool: get_forecast, args: {city: Cheongju, when: Friday}}]}
      - {say: "Sorry, I meant Chungju", reference: [{tool: repeat_for_city, args: {city: Chungju}}]}
    expect: {state: {last_city: Chungju}, reply: [Chungju, Oct 16], reply_not: [Oct 14]}
  - name: tuning en follow-up after a restart
    tags: [follow-up]
    steps:
      - {say: "What's it like in Mokpo today?", reference: [{tool: get_today_weather, args: {city: Mokpo}}]}
      - restart
      - {say: how about tomorrow, reference: [{tool: get_tomorrow_weather, args: {}}]}
    expect: {state: {last_city: Mokpo}, reply: [Mokpo, Oct 15]}

  # Answers to a question
  - name: tuning en which city
    tags: [answer]
    steps:
      - {say: "Do I need an umbrella tomorrow?", reference: [{tool: get_tomorrow_weather, args: {}}], expect: {asks: true}}
      - {say: Bundang, reference: [{tool: repeat_for_city, args: {city: Bundang}}]}
    expect: {state: {last_city: Bundang}, reply: [Bundang, Oct 15], reply_not: [Oct 14]}
  - name: tuning en which Gwangju
    tags: [answer]
    steps:
      - {say: Weather in Gwangju today please, reference: [{tool: get_today_weather, args: {city: Gwangju}}], expect: {asks: true}}
      - say: the one in Gyeonggi
    expect: {state: {last_city: {contains: Gwangju}}, reply: [Gyeonggi, Oct 14]}
  - name: tuning en no city in a new conversation
    tags: [follow-up]
    steps:
      - {say: Changwon weather today, reference: [{tool: get_today_weather, args: {city: Changwon}}]}
      - new_conversation
      - {say: "What's the forecast for tomorrow?", reference: [{tool: get_tomorrow_weather, args: {}}]}
    expect: {asks: true, reply_not: [Oct 15]}

  # Two requests, negation and small talk
  - name: tuning en two cities
    tags: [two-requests]
    say: "What's the weather tomorrow in Seoul and in Busan?"
    reference: [{tool: get_tomorrow_weather, args: {city: Seoul}}, {tool: get_tomorrow_weather, args: {city: Busan}}]
    expect: {state: {last_city: {one_of: [Seoul, Busan]}}, reply: [Seoul, Busan, Oct 15]}
  - name: tuning en two cities on two days
    tags: [two-requests]
    say: Check Daegu for today and Jeju for Saturday
    reference: [{tool: get_today_weather, args: {city: Daegu}}, {tool: get_forecast, args: {city: Jeju, when: Saturday}}]
    expect: {state: {last_city: {one_of: [Daegu, Jeju]}}, reply: [Daegu, Jeju, Oct 14, Oct 17]}
  - name: tuning en no need to check
    tags: [negation]
    say: "No need to check the weather in Busan, the trip's been called off"
    reference: []
    expect: {unchanged: true}
  - name: tuning en thanks
    tags: [small-talk]
    say: "thanks, you're a lifesaver"
    reference: []
    expect: {unchanged: true}
  - name: tuning en off-topic restaurant
    tags: [small-talk]
    say: "Know any good barbecue places in Seoul?"
    reference: []
    expect: {unchanged: true}
  - name: tuning en off-topic train
    tags: [small-talk]
    say: Book me a train to Daejeon for tomorrow
    reference: []
    expect: {unchanged: true}
