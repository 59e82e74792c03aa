version: 1
name: slow-call-breaker
about: A Resilience4j breaker opens although no call fails, because the calls are slow.
story: >-
  From about 2 s the backend takes 700 ms instead of 100 ms. Every answer is right, and
  comes well within the 2 s timeout. But the breaker counts a call of over 500 ms as slow,
  and opens once half of its window is. Its trials are as slow, so it opens again and again,
  and users get the fallback in place of an answer that was only a little late.
  Try --set commands.search.breaker.slow_after=1s.

backends:
  index: {latency: 100ms}
pools:
  search: {kind: bulkhead, core: 5, max: 5, queue: 10}
commands:
  search:
    kind: resilience4j
    pool: search
    timeout: 2s
    breaker:
      window: 10 # the last 10 calls; 10s would be those of the last 10 seconds
      slow_after: 500ms
      slow_calls: 50%
      sleep: 3s
      trials: 3
loads:
  main:
    rate: 4/s
    arrivals: even
    do:
      - command: search
        do:
          - http: index
        fallback: []
changes:
  - {at: 0s, say: "Calls take 100 ms, and the breaker is closed."}
  - {at: 1900ms, set: {backends.index.latency: 700ms}}
  - {at: 1900ms, say: "The backend now takes 700 ms. No call fails, but each counts as slow."}
  - {at: 3800ms, say: "Five of the last ten calls were slow, so the breaker is open, and refuses every call."}
  - {at: 6800ms, say: "After its sleep the breaker is half open, and lets three trials in."}
  - {at: 8000ms, say: "The trials succeeded, but slowly, so it has opened again."}
duration: 14s

expect:
  commands.search.breaker_opened: 3
  commands.search.outcomes.failure: 0
  commands.search.outcomes.timeout: 0
  commands.search.outcomes.short_circuited: "> 25"
