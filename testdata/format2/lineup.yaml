# A lineup with every scenario key that came after the fixture in format1. Each scenario has its recording here.
# These files never change.
version: 1
name: guards
about: Resilience4j's layers, each with all its keys.
seed: 7
duration: 4s
imported:
  commands.price: resilience4j.timelimiter.instances.price
  pools.prices.core: "src/main/java/Pools.java:12"
backends:
  prices: {latency: 1s}
  stock: {latency: 300ms}
pools:
  prices: {kind: bulkhead, core: 2, max: 2, queue: 1}
  unused: {kind: bulkhead}
commands:
  price:
    kind: resilience4j
    retry: {attempts: 4, backoff: 100ms, multiplier: 2, max_backoff: 300ms}
    timeout: 200ms
    cancel_running_future: false
    pool: prices
  stock:
    kind: resilience4j
    breaker:
      window: 2
      volume: 2
      errors: 50%
      slow_after: 100ms
      slow_calls: 100%
      sleep: 1s
      auto_half_open: true
      trials: 1
      trial_wait: 500ms
      mode: auto
  quota:
    kind: resilience4j
    rate_limit: {limit: 1, period: 1s, timeout: 1500ms}
    breaker: {window: 10s}
  narrow: {kind: resilience4j, permits: 1, max_wait: 150ms, retry: false}
  defaults: {kind: resilience4j, retry: {}, breaker: {}, timeout: {}, pool: unused}
  classic: {kind: hystrix, permits: 1}
loads:
  price: {at: 0s, do: [{command: price, do: [http: prices], fallback: []}]}
  stock: {at: [0s, 400ms, 800ms, 3s], do: [{command: stock, do: [http: stock]}]}
  quota: {at: 0s, count: 3, do: [{command: quota, do: [sleep: 10ms]}]}
  narrow: {at: 0s, count: 3, do: [{command: narrow, do: [sleep: 100ms]}]}
  plain: {at: 0s, do: [{command: defaults, do: [sleep: 10ms]}, {command: classic, do: [sleep: 10ms]}]}
changes:
  - {at: 200ms, say: The time limiter frees the caller.}
  - {at: 3500ms, set: {commands.stock.breaker: false}}
expect:
  ended_by: done
  calls.0.attempts: 4
  loads.price.degraded: 1
  loads.price.max_ms: 1400
  commands.stock.outcomes.short_circuited: 2
  commands.quota.outcomes.rejected: 1
  commands.narrow.outcomes.rejected: 1
  loads.plain.ok: 1
---
version: 1
name: services
about: Cores, fan-out, deadlines, connecting, backoff, chance and a ramp.
seed: 7
duration: 4s
cores: 500m
backends:
  near: {connect: {min: 10ms, max: 20ms}, connect_timeout: 1s, latency: 10ms}
  gone: {connect: forever, connect_timeout: 100ms}
pools:
  fetch: {core: 2}
  bounded: {core: 1}
  connections: {kind: borrow, max: 1, max_waiters: 1}
loads:
  compute: {at: 0s, count: 2, do: [cpu: 100ms]}
  page:
    at: 0s
    do:
      - parallel:
          - {submit: fetch, do: [sleep: 100ms]}
          - {submit: fetch, do: [sleep: 1s]}
        wait: 500ms
        on_timeout: interrupt
  hurried: {at: 0s, count: 2, do: [{deadline: 200ms, do: [{submit: bounded, wait: forever, do: [sleep: 1s]}]}]}
  retried: {at: 0s, do: [{retry: 4, backoff: 100ms, multiplier: 2, max_backoff: 300ms, do: [http: gone]}]}
  borrowers: {at: 0s, count: 3, do: [{borrow: connections, do: [sleep: 100ms]}]}
  rising: {rate: {from: 0/s, to: 10/s, over: 2s}, arrivals: even, do: [{http: near, chance: 50%}]}
changes:
  - {at: 1s, set: {cores: 2}}
expect:
  ended_by: done
  loads.compute.mean_ms: 400
  cpu.busy_share: "> 0"
  loads.page.max_ms: 500
  loads.hurried.max_ms: 200
  loads.retried.max_ms: 1000
  backends.gone.requests: 0
  pools.connections.rejected: 1
  loads.rising.requests: 30
  backends.near.requests: "< 30"
