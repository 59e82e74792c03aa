version: 1
name: spring-async
about: Named Spring pools. One never reaches its max, and drains on shutdown.
story: >-
  gigya has core 25 and max 60, but its queue is unbounded, so it never passes 25
  workers. Work with no pool name goes to the single blog thread, and one task goes
  to a pool that is not there, and is logged. At 5 s both pools are shut down. Watch
  gigya drain its queue, while the default pool interrupts its task and drops the
  rest. Try --set pools.gigya.wait_for_tasks=false.

pools:
  gigya:
    kind: spring
    core: 25
    max: 60
    thread_name: "gigya-async-{n}"
    wait_for_tasks: true
    await_termination: 10s
  default: {kind: spring, core: 1, max: 1, thread_name: "blog-async-{n}"}
loads:
  customers:
    rate: 20/s
    arrivals: even
    until: 5s
    tenant: [acme, globex]
    do: [{submit: gigya, do: [db: 100ms, sleep: 1900ms]}]
  posts:
    rate: 2/s
    arrivals: even
    until: 5s
    tenant: acme
    do: [{submit: "", do: [sleep: 900ms]}]
  orders:
    at: [1s]
    do: [{submit: erp, do: [sleep: 1s]}] # there is no such pool
changes:
  - {at: 5s, shutdown: gigya}
  - {at: 5s, shutdown: default}
  - {at: 1s, say: "A task goes to erp, a pool that does not exist, and is dropped."}
  - {at: 2s, say: "gigya queues its tasks at 25 workers, although its max is 60."}
  - {at: 5s, say: "Shutdown: gigya finishes its queue, and default drops its own."}

expect:
  pools.gigya.peak_workers: 25
  pools.gigya.completed: 100
  pools.gigya.dropped: 0
  pools.default.dropped: "> 0"
  findings.0.id: max-unreachable
  findings.1.id: unknown-pool
