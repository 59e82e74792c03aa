version: 1
name: circuit-breaker
about: A breaker opens on a failing backend, tries it now and then, and closes.
story: >-
  From 2 s to 9 s the backend answers only with errors. Watch the breaker open once
  half of the recent calls have failed. Calls are then refused without touching
  the pool or the backend, except for a trial every 3 s. The first trial that
  succeeds closes it. Try --set commands.query.breaker.mode=disabled, and compare
  the backend's requests.

backends:
  data: {latency: 300ms}
pools:
  query: {kind: hystrix, core: 5}
commands:
  query:
    pool: query
    timeout: 1s
    breaker:
      volume: 10 # fewer calls than this in the window never open it
      errors: 50%
      window: 4s
      sleep: 3s
loads:
  main:
    rate: 5/s
    arrivals: even
    do:
      - command: query
        do:
          - http: data
        fallback: []
changes:
  - {at: 2s, set: {backends.data.errors: 100%}}
  - {at: 9s, set: {backends.data.errors: 0%}}
  - {at: 2s, say: "The backend now fails every request."}
  - {at: 5s, say: "The breaker is open: calls get their fallback, and skip the backend."}
  - {at: 9s, say: "The backend is well, but only the next trial call can find that out."}
  - {at: 12s, say: "A trial call succeeded, so the breaker has closed."}
duration: 15s

expect:
  commands.query.breaker_opened: 1
  commands.query.outcomes.short_circuited: "> 20"
  commands.query.outcomes.success: "> 20" # 10 before the outage, the rest after it
  loads.main.failed: 0
