version: 1
name: borrow-vs-queue
about: One hook three ways. A queue makes the task wait, rather than its caller.
story: >-
  A hook calls a third party, which takes 1 s, in bursts of three. A thread per task
  returns at once, but pays for a new thread each time, and has no limit. Borrowing
  one of 2 threads holds the caller for the whole call, and the third of each burst
  fails with "pool exhausted". A queue before 2 workers holds the caller only for the
  hand-over, and loses nothing, but the third task waits 1 s in it. Compare who waits,
  and how long. Try --set pools.borrowed.max_wait=forever.

backends:
  partner: {latency: 1s}
pools:
  spawned: {kind: per-task, spawn: 200ms} # far slower than a real thread, so that it shows
  borrowed: {kind: borrow, max: 2, max_wait: 500ms}
  queued: {core: 2}
loads:
  spawn:
    at: &bursts [0s, 3s, 6s]
    count: 3
    do: [{submit: spawned, do: [http: partner]}]
  borrow:
    at: *bursts
    count: 3
    do: [{borrow: borrowed, do: [http: partner]}]
  queue:
    at: *bursts
    count: 3
    do: [{submit: queued, do: [http: partner]}]
changes:
  - {at: 0s, say: "Three calls each to a thread per task, a borrow pool and a queue."}
  - {at: 500ms, say: "The third borrower gives up. The third queued task just waits."}
  - {at: 3s, say: "Another burst. Only the borrowers are held for the whole call."}

expect:
  loads.spawn.max_ms: "< 400"
  pools.spawned.queue_wait_mean_ms: "> 150" # each task waits for its thread to start
  loads.borrow.max_ms: "> 950"
  loads.borrow.failed: 3
  loads.queue.max_ms: "< 400"
  pools.queued.completed: 9
  pools.queued.queue_wait_p99_ms: "> 900" # the wait has moved from the caller to the task
