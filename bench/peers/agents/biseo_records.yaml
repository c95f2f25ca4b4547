instruction: You run the office.
tools:
  - python: biseo_records.py
    write: [add_note, add_reminder, request_leave, print_report]
confirmation:
  skip: [add_note, add_reminder, print_report]
collections:
  entries:
    fields:
      text?: text
      days?: integer
