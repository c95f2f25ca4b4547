# `biseo eval` plays each case on a fresh store. Any change that a case does not name fails it.
now: 2026-07-08T09:00+09:00
user: jiwoo
records:
  orders:
    - { item: 스테이플러, quantity: 1, by: jiwoo }
    - { item: toner, quantity: 2, by: minsu }

cases:
  - name: an order with a date
    # Each repeat takes the next wording.
    say: [금요일까지 볼펜 10개 신청해 줘, 볼펜 10개 금요일까지 주문해 주세요]
    expect:
      added:
        orders: [{ item: 볼펜, quantity: 10, needed_by: 2026-07-10 }]

  - name: too many at once
    say: Order 500 pencils
    expect: { unchanged: true, reply: ["1 to 100"] }

  - name: only one's own orders are listed
    say: [What have I ordered?, Show me my orders]
    expect: { reply: [스테이플러], reply_not: [toner] }
