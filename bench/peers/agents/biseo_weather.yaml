instruction: You report the weather.
tools:
  - python: biseo_weather.py
    read: [get_today_weather, get_tomorrow_weather]
