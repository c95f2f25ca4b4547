// The demonstrations in English. Everybody and everything in them is invented.

const PHISHING = /** @type {const} */ ({
  shape: "mail",
  subject: "RE: Office move in August",
  from: "helpdesk@account-check.example.com",
  text: `Your mailbox will be closed in two hours. To keep it, enter your password and your one-time code at https://account-check.example.com/keep now.

Best regards,
Sam Porter
IT Help Desk | Example Trading
+1 555 0100

This email and any attachments are confidential and intended only for the addressee. If you have received it in error, please notify the sender and delete it.

On Mon, Jul 6, 2026 at 9:12 AM Dana Reed <dana@example.com> wrote:
> Hello all,
>
> The move to the fifth floor is set for August 14. Boxes arrive the week
> before, and each team gets its own colour of label. Please take your
> plants home, and leave monitors and chairs where they are.
>
> The kitchen opens on the Monday after, with breakfast for everyone.
> Thank you for your patience, and tell me if you need anything.
>
> Dana`,
});

const REVIEW = `Yearly review of the office cleaning contract
Example Trading and Example Facilities (facilities.example.com)

1. Scope. The supplier cleans the third, fourth and fifth floors on every working day, between six and nine in the evening. The work covers desks, floors, meeting rooms, both kitchens and all washrooms. Windows are cleaned from the inside once a month, and carpets are washed in April and in October. The server room is cleaned only when a member of the IT team is present.

2. Staff. Four cleaners and one supervisor were assigned to the building throughout the year. One cleaner left in March and was replaced within a week. All five have completed the safety course and carry their own access cards. The supervisor walks the floors with our office manager on the first Tuesday of each month, and the notes of those walks are kept in the shared folder.

3. Quality. The monthly walks gave an average of 91 points out of 100, compared with 89 in the year before. The kitchens scored best. The meeting rooms on the fourth floor scored lowest, mostly because whiteboards were wiped that should have been left alone. A small sign has since been put on each board, and the matter has not come up again.

4. Requests. Staff sent 37 requests through the help desk. Most were about paper towels, full recycling bins or spilled coffee. The supplier answered 34 of them on the same day and the other three on the next morning. No request had to be raised a second time, and none concerned lost or damaged property.

5. Supplies. The supplier orders soap, paper and bin liners, and bills them at cost. Spending on these rose by four percent, in line with the number of people in the office. Since May all detergents have been unscented, as several colleagues had asked. The storeroom on the third floor is locked and was found in good order at each inspection.

6. Waste. Paper, glass, cans and plastic are collected separately and weighed every week. The share of waste that is recycled rose from 52 to 58 percent. Food waste from the kitchens has gone to the building's compost scheme since September. Confidential paper is not part of this contract and is shredded by another firm.

7. Safety. There was one minor incident. In January a visitor slipped on the wet floor of the lobby and was not hurt. Warning signs are now set out before mopping begins, and a longer mat has been laid at the entrance. The supplier's insurance certificate was checked in February and is in order.

8. Costs. The monthly fee stayed the same for the whole year. Extra work was ordered twice, after the summer party and after the new desks were delivered, and both jobs were billed at the agreed hourly rate. All twelve invoices were correct and were paid on time. A comparison with two other firms showed that the fee is close to the local average.

9. Staff survey. Of the 112 people who answered the autumn survey, 94 were satisfied or very satisfied with the state of the office. The most frequent wish was for the dishwashers to be emptied earlier in the morning. Several people thanked the evening team by name for returning things that had been left in meeting rooms.

10. Keys and alarms. The evening team locks each floor when it leaves and sets the alarm at the main door. The log of the access system was compared with the time sheets for three sample weeks, and the two agreed to within a few minutes. The alarm was set off by mistake once, in June, when a door to the stairs had not closed properly. The guard arrived within ten minutes and nothing was charged for the visit. The door has since been given a stronger spring, and the spare keys were counted in November and are all there.

11. Next year. The supplier has offered to go on at the same fee, and to add the new rooms on the sixth floor at the present rate for each square metre. It also proposes a quieter type of vacuum cleaner, for the sake of those who work late. The office manager and the finance team have both read this review and found no errors in its figures.

Decision: we will not renew, and we hereby cancel the contract as of December 31.`;

/** @type {import("./demos.js").Demos} */
export const en = {
  charge: {
    questions: [
      {
        id: "team",
        type: "choice",
        instructions: "Which team should handle this?",
        options: [
          { label: "billing", text: "charges, invoices and refunds" },
          { label: "technical", text: "faults and errors in the product" },
          { label: "sales", text: "prices and new contracts" },
        ],
      },
      { id: "refund", instructions: "Does the customer ask for money back?" },
      {
        id: "urgency",
        type: "score",
        instructions: "How urgent is it?",
        options: ["can wait", "this week", "today"].map((text) => ({ label: "", text })),
      },
    ],
    states: [
      {
        name: "Ticket",
        text: "I was charged $49 twice for order 4471 on July 3. Please refund the second charge by Friday.",
      },
      {
        name: "Mail",
        shape: "mail",
        subject: "Charged twice",
        from: "alex@example.com",
        text: "Hello,\n\nI was charged $49 twice for order 4471 on July 3. Please refund the second charge by Friday.\n\nAlex Morgan",
      },
      {
        name: "Record",
        shape: "json",
        text: `{
  "customer": "alex@example.com",
  "order": 4471,
  "charges": [
    {"date": "2026-07-03", "usd": 49},
    {"date": "2026-07-03", "usd": 49}
  ],
  "request": "refund second charge",
  "due": "Friday"
}`,
      },
    ],
  },
  phishing: {
    questions: [
      { id: "phishing", instructions: "Is this mail a phishing attempt?" },
      {
        id: "topic",
        type: "choice",
        instructions: "What is the mail about?",
        options: [
          { label: "account", text: "passwords and access to an account" },
          { label: "office", text: "rooms, furniture and moving" },
          { label: "legal", text: "contracts and confidentiality" },
        ],
      },
    ],
    states: [
      { name: "Raw", ...PHISHING },
      { name: "Cleaned", ...PHISHING, clean: true },
    ],
  },
  anger: {
    questions: [
      {
        id: "mood",
        type: "score",
        instructions: "How upset is the customer?",
        options: ["calm", "annoyed", "furious"].map((text) => ({ label: "", text })),
      },
      { id: "person", instructions: "Should a person take over this conversation?" },
      { id: "late", instructions: "Is it about a late delivery?" },
    ],
    states: [
      {
        name: "Calm",
        shape: "json",
        text: `[
  {"role": "user", "content": "Hello, my parcel was due on Monday. Could you check where it is?"},
  {"role": "assistant", "content": "Sorry about that. It is at the depot and will arrive on Thursday."},
  {"role": "user", "content": "Thursday is fine. Thanks for looking!"}
]`,
      },
      {
        name: "Angry",
        shape: "json",
        text: `[
  {"role": "user", "content": "My parcel was due on Monday. This is the third time I am asking. Where is it?"},
  {"role": "assistant", "content": "Sorry about that. It is at the depot and will arrive on Thursday."},
  {"role": "user", "content": "Thursday?! This is a disgrace. Get me a manager now, or I am closing my account."}
]`,
      },
    ],
  },
  lastLine: {
    questions: [{ id: "cancels", instructions: "Does this document cancel the contract?" }],
    // Some engines would read all of it at once, so it names the English checkpoint's length.
    states: [
      { name: "Truncated", text: REVIEW, overflow: "truncate", maxLen: "512" },
      { name: "In windows", text: REVIEW, overflow: "windows", maxLen: "512" },
    ],
  },
};
