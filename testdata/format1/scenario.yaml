# Format 1, with every kind of entry, step and change. This file never changes.
version: 1
name: format-1
about: A little of everything.
story: Every later pooltop must open this file, and its recording.
seed: 7
duration: 1s
drain: 2s
timers: 1
imported: {pools.query: hystrix.threadpool.query}
backends:
  slow: {latency: 500ms, read_timeout: 1s, capacity: 4}
  odd: {latency: {p50: 5ms, p99: 20ms}, errors: 0%, hangs: 0%, cancellable: true}
pools:
  query: {kind: hystrix, core: 1, max: 1, queue: 2, threshold: 1}
  jobs: {kind: jdk, core: 1, max: 2, queue: 1, when_full: caller-runs, keep_alive: 1s, core_timeout: true, thread_name: "job-{n}", spawn: 10ms}
  async: {kind: spring, wait_for_tasks: true, await_termination: 1s, context: inherit}
  web: {kind: tomcat, core: 1, max: 2}
  each: {kind: per-task}
  connections: {kind: borrow, max: 2, max_wait: 100ms}
  default: {kind: process, max: 1, queue: 1, per_user: 1}
commands:
  query:
    pool: query
    timeout: 200ms
    interrupt: true
    fallback_permits: 2
    breaker: {volume: 5, errors: 50%, window: 10s, snapshot: 500ms, sleep: 1s, mode: auto}
  guarded: {permits: 1}
loaders:
  ids: {items: 6, page: 3, chunk: 2, read: 10ms, queue: 1, wait: 50ms, tries: 3, consumers: 1, do: [sleep: 10ms]}
initializers:
  backend: [sleep: 10ms]
processes:
  export: {environment: backend, auto_cancel: true, do: [sleep: forever]}
loads:
  orphan:
    at: [0s]
    count: 1
    do: [{command: query, do: [http: slow], fallback: []}]
  steady:
    rate: 2/s
    arrivals: even
    from: 100ms
    until: 900ms
    tenant: [acme, globex]
    do:
      - {id: fetch, submit: web, wait: 1s, on_timeout: interrupt, do: [{borrow: connections, leak: false, do: [http: odd]}]}
      - {submit: async, do: [db: 10ms]}
      - {submit: jobs, do: [{lock: x, do: [cpu: 1ms, block: {min: 1ms, max: 5ms}]}]}
  failing:
    clients: 1
    think: 1h
    do:
      - {submit: each, do: [panic: boom]}
      - {retry: 2, backoff: {mean: 5ms}, do: [{command: guarded, do: [{fail: no, chance: 100%, bad_request: true}]}]}
  systems:
    at: 0s
    user: u1
    do: [populate: ids, {start: export, pools: [default]}, sleep: 50ms, leave: u1]
changes:
  - {at: 100ms, set: {steps.fetch.wait: 2s}}
  - {at: 200ms, add_pool: {late: {core: 1}}}
  - {at: 300ms, interrupt: hystrix-query-1}
  - {at: 400ms, cancel: 1}
  - {at: 500ms, every: 400ms, purge: jobs}
  - {at: 700ms, fire: steady, count: 1}
  - {at: 900ms, shutdown: async}
  - {at: 900ms, shutdown_now: late}
expect:
  ended_by: done
  pools.query.orphaned: 1
  pools.query.orphan_ms: 300
  pools.async.completed: 3
  pools.each.failed: 1
  commands.guarded.outcomes.bad_request: 2
  loads.steady.ok: ">= 3"
  loaders.ids.items_consumed: 6
