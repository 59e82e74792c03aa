version: 1
name: max-never-reached
about: A pool with max 20 stays at 2 workers while its queue grows.
story: >-
  The load needs 5 workers, and max allows 20. But a pool grows past core only
  when its queue is full, and Spring's default queue is unbounded. Watch the queue
  climb beside 2 workers. Press ] to raise core, or try --set pools.async.queue=2.

pools:
  async:
    kind: spring
    core: 2
    max: 20 # never in force, because queue is left unbounded
loads:
  main:
    rate: 5/s
    arrivals: even
    until: 6s
    do:
      - submit: async
        do:
          - sleep: 1s
changes:
  - {at: 0s, say: "Five tasks a second, of 1 s each, need 5 workers. Max allows 20."}
  - {at: 2s, say: "Still 2 workers: an unbounded queue never fills, so none is added."}
  - {at: 6s, say: "Arrivals stop. The same 2 workers are left with the backlog."}

expect:
  pools.async.peak_workers: 2
  pools.async.peak_queue: "> 15"
  pools.async.rejected: 0
