version: 1
name: fan-out
about: One search takes six workers, and starves the calls that share its pool.
story: >-
  Each search asks 6 shards at once, through the pool that profile lookups use too.
  At 2 searches a second that is 12 tasks a second, which need 2 of the 8 workers.
  At 4 s the shards slow from 150 ms to 900 ms, and the same searches need 11. The
  lookups take 20 ms and call nothing slow, yet time out in the queue. Size a pool
  by its tasks, not by its requests: try --set pools.shared.core=16.

duration: 16s
backends:
  shards: {latency: 150ms}
  profiles: {latency: 20ms}
pools:
  shared: {core: 8} # sized for 7 requests a second, which are 17 tasks: this is the bug
loads:
  search:
    rate: 2/s
    arrivals: even
    do:
      - parallel:
          - &shard {submit: shared, do: [http: shards]}
          - *shard
          - *shard
          - *shard
          - *shard
          - *shard
  profile:
    rate: 5/s
    arrivals: even
    from: 50ms
    do:
      - {submit: shared, wait: 700ms, on_timeout: cancel, do: [http: profiles]}
changes:
  - {at: 0s, say: "Each search fans out to 6 shards, and holds 6 of the 8 workers for a moment."}
  - {at: 4s, set: {backends.shards.latency: 900ms}}
  - {at: 4s, say: "The shards slow to 900 ms. Two searches now overlap, and want 12 workers."}
  - {at: 7s, say: "Profile lookups queue behind the shards' tasks, and time out before they begin."}
  - {at: 12s, set: {backends.shards.latency: 150ms}}
  - {at: 12s, say: "The shards are well again. The lookups recover only once the queue has drained."}

expect:
  loads.search.failed: 0 # the cause of the trouble sees no error
  loads.profile.failed: "> 15"
  pools.shared.peak_queue: "> 20"
