version: 1
name: hystrix-timeout
about: The caller gives up at 3 s. Its worker is stuck until 5 s.
story: >-
  Hystrix's timeout comes before the read timeout. At 3 s, HystrixTimer-1
  interrupts the worker and runs the fallback, and the caller goes on with null.
  Watch the worker's bar run on: no interrupt ends a socket read, so it is an
  orphan until the response comes at 5 s. Try --set backends.data.read_timeout=2900ms,
  or see orphan-pileup for what many such calls do to a pool.

backends:
  data:
    latency: 5s
    read_timeout: 10s
pools:
  queryData: {kind: hystrix, core: 10}
commands:
  queryData:
    pool: queryData
    timeout: 3s # comes first, and frees only the caller
loads:
  main:
    at: [0s]
    do:
      - command: queryData
        do:
          - http: data
        fallback: [] # answers null at once
changes:
  - {at: 0s, say: "Hystrix allows 3 s, and the read may take 10 s."}
  - {at: 3s, say: "The caller has its fallback. The worker is still reading."}
  - {at: 5s, say: "Hystrix times out first: the worker is stuck until 5 s."}

expect:
  commands.queryData.outcomes.timeout: 1
  calls.0.fallback_worker: HystrixTimer-1
  calls.0.ended_ms: "> 4900"
  pools.queryData.peak_orphans: 1
  loads.main.max_ms: "< 3500"
