version: 1
name: hystrix-read-timeout
about: The read gives up at 3 s. The worker runs the fallback, and is free.
story: >-
  The read timeout comes before Hystrix's. Watch the caller and the worker stop
  together at 3 s: the read fails, the worker itself runs the fallback, and the
  result is null. There is no orphan. Compare hystrix-timeout, where the caller
  sees just the same, but the worker stays stuck.

backends:
  data:
    latency: 5s
    read_timeout: 3s # comes first, and frees the worker
pools:
  queryData: {kind: hystrix, core: 10}
commands:
  queryData:
    pool: queryData
    timeout: 10s
loads:
  main:
    at: [0s]
    do:
      - command: queryData
        do:
          - http: data
        fallback: [] # answers null at once
changes:
  - {at: 0s, say: "The read may take 3 s, and Hystrix allows 10 s."}
  - {at: 3s, say: "The read times out first, and frees the worker too."}

expect:
  commands.queryData.outcomes.failure: 1 # to Hystrix, a read timeout is a failure
  calls.0.fallback_worker: hystrix-queryData-1
  pools.queryData.peak_orphans: 0
  loads.main.max_ms: "< 3500"
