version: 1
name: queue-exhaustion
about: Core fills, then the queue, then max. Then tasks are rejected.
story: >-
  Two tasks arrive each second, and each takes 6 s. Watch the order in which a JDK
  pool gives way: 2 core workers, then the queue of 4, and only then workers 3 to
  5, whose tasks overtake the queued ones. The rest are rejected. Press ] to raise
  max, or try --set pools.jobs.when_full=caller-runs.

pools:
  jobs:
    core: 2
    queue: 4
    max: 5
    when_full: abort # or caller-runs, discard, discard-oldest, block
loads:
  main:
    rate: 2/s
    arrivals: even
    until: 6s
    do:
      - submit: jobs # with no wait, this is fire and forget
        do:
          - sleep: 6s
changes:
  - {at: 0s, say: "The first two tasks each start a core worker."}
  - {at: 1s, say: "Core is busy, so tasks queue, although max allows more workers."}
  - {at: 3s, say: "The queue is full. New workers take new tasks, ahead of the queue."}
  - {at: 4500ms, say: "All 5 workers are busy and the queue is full: tasks are rejected."}

expect:
  pools.jobs.peak_queue: 4
  pools.jobs.peak_workers: 5
  pools.jobs.completed: 9
  pools.jobs.rejected: 3
