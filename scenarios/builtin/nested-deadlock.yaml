version: 1
name: nested-deadlock
about: Every worker waits for a task that is queued behind it.
story: >-
  Each order submits a part to its own pool, and waits for it. One order at a time
  works. Then three come close together and take all 3 workers, and their parts
  wait in the queue for a worker that will never be free. Press ] while it is
  stuck: one more worker is enough to untie it, until the next such burst.

pools:
  orders: {core: 3}
loads:
  main:
    at: [0s, 2s, 2200ms, 2400ms, 5s, 7s]
    do:
      - submit: orders
        wait: forever
        do:
          - sleep: 600ms
          - submit: orders # the same pool
            wait: forever
            do:
              - sleep: 600ms
changes:
  - {at: 0s, say: "One order alone works: its part finds a free worker."}
  - {at: 2400ms, say: "Three orders have taken all 3 workers."}
  - {at: 3s, say: "Each waits for its part, and each part for a worker: deadlock."}
duration: 12s

expect:
  ended_by: stuck
  findings.0.id: deadlock
  loads.main.ok: 1
  loads.main.unfinished: 5
