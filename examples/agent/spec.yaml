# yaml-language-server: $schema=../../session/spec.schema.json
name: concierge
instructions: |
  You help with meals and travel. The user's diet: {user:diet}
  When they tell you their diet, or change it, remember it with the key diet.
memory:
  scope: examples/concierge
  conversation: {strategy: rolling_summary, budget: 2000}
  slots:
    - {key: diet, to: "user:diet"}

tasks:
  - name: dinner
    instructions: |
      Suggest one dinner. The user's diet: {user:diet}
      Do not repeat the last one: {user:last_dinner}
    tools: []
    memory:
      slots:
        - {key: diet, to: "user:diet"}
        - {key: dinner.last, to: "user:last_dinner"}
    effects:
      - name: note-dinner
        on: turn
        remember: {key: dinner.last, text: "{turn:reply}"}

  - name: trip
    instructions: |
      Plan a day trip from the user's home: {user:home}
      If they say where they live, remember it with the key home.
    tools: [today]
    memory:
      slots:
        - {key: home, to: "user:home"}
