version: 1
name: process-pool
about: One greedy user takes a whole pool, unless it has a limit per user.
story: >-
  Two pools get the same exports: five from u1, then one each from u2 and u3. In
  open, u1 takes all 3 places, and the others queue behind u1's rest. In fair, u1 is
  refused after 2, and u2 starts at once. At 6 s u1 leaves, which cancels u1's
  exports. Select a process and press c to cancel it, or try
  --set pools.open.per_user=2.

pools:
  open: {kind: process, max: 3, queue: 4}
  fair: {kind: process, max: 3, queue: 4, per_user: 2}
initializers:
  backend: [sleep: 200ms] # such as opening a session
processes:
  export:
    environment: backend
    auto_cancel: true
    do: [sleep: 4s]
loads:
  greedy:
    at: [0s, 200ms, 400ms, 600ms, 800ms]
    user: u1
    do: &both
      - {start: export, pools: [open]}
      - {start: export, pools: [fair]}
  others:
    at: [1s, 1500ms]
    user: [u2, u3]
    do: *both
  logout:
    at: [6s]
    do: [leave: u1]
changes:
  - {at: 0s, say: "u1 starts five exports in each pool. fair allows a user only 2."}
  - {at: 1s, say: "u2 starts at once in fair, but queues behind u1 in open."}
  - {at: 6s, say: "u1 leaves, which cancels u1's exports."}

expect:
  findings.0.id: pool-hogged
  findings.0.subject: open
  pools.open.rejected: 0
  pools.fair.rejected: 3
  calls.10.started_ms: "> 4000" # u2's export in open
  calls.11.started_ms: "< 1500" # and in fair
  calls.6.work: interrupted # u1's fourth, when u1 leaves
