version: 1
name: time-limiter
about: Resilience4j's time limiter frees the caller, but its worker runs on.
story: >-
  From about 2 s to 6 s the backend takes 8 s to answer. Each attempt times out after 1 s, but
  the time limiter only completes a future: it never interrupts the worker, whatever
  cancel_running_future says. Each retry then takes another worker, so a few calls fill
  the bulkhead with orphans, and it stays full long after the backend has recovered.
  Try --set backends.prices.read_timeout=900ms, which ends each read before its attempt times out.

backends:
  prices: {latency: 150ms, read_timeout: 30s}
pools:
  prices: {kind: bulkhead, core: 8, max: 8, queue: 0}
commands:
  price:
    kind: resilience4j
    pool: prices
    timeout: 1s
    cancel_running_future: true # the default, and it reaches no bulkhead's worker
    retry: {attempts: 3, backoff: 170ms}
loads:
  main:
    rate: 2/s
    arrivals: even
    do:
      - command: price
        do:
          - http: prices
        fallback: []
changes:
  - {at: 0s, say: "Each call takes a worker for 150 ms, so the bulkhead is nearly idle."}
  - {at: 1900ms, set: {backends.prices.latency: 8s}}
  - {at: 1900ms, say: "The backend now takes 8 s. The time limiter allows each attempt 1 s."}
  - {at: 3100ms, say: "An attempt has timed out, but its worker reads on. The retry takes another worker."}
  - {at: 5200ms, say: "Orphans fill the bulkhead, so it rejects every attempt."}
  - {at: 5900ms, set: {backends.prices.latency: 150ms}}
  - {at: 5900ms, say: "The backend has recovered, but no worker is free to find that out."}
  - {at: 10100ms, say: "The old reads end at last, and only now do calls succeed again."}
duration: 14s

expect:
  pools.prices.peak_orphans: 8
  calls.4.attempts: 3 # the first call that meets the slow backend
  calls.14.outcome: rejected # at 7 s, when the backend is well again
  calls.24.outcome: success
  loads.main.failed: 0 # the fallback hides it all
