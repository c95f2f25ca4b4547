instruction: You run the office.
tools:
  - python: office.py
    action: [add_note, add_reminder, request_leave, print_report]
confirmation:
  skip: [add_note, add_reminder, print_report]
