version: 1
name: hystrix-no-timeout
about: Nothing times out, so the UUID arrives after 5 s.
story: >-
  The first of three runs of one slow call. The backend takes 5 s, and both
  timeouts are 10 s. Watch the caller wait exactly as long as its worker reads,
  and get the UUID. Then try hystrix-read-timeout and hystrix-timeout, which each
  lower one of the two timeouts to 3 s.

backends:
  data:
    latency: 5s
    read_timeout: 10s # the HTTP client's limit
pools:
  queryData: {kind: hystrix, core: 10}
commands:
  queryData:
    pool: queryData
    timeout: 10s # Hystrix's limit
loads:
  main:
    at: [0s]
    do:
      - command: queryData
        do:
          - http: data
        fallback: [] # answers null at once
changes:
  - {at: 0s, say: "The backend takes 5 s, and both timeouts are 10 s."}
  - {at: 3s, say: "Nothing times out, so the caller goes on waiting."}
  - {at: 5s, say: "No timeout: the caller has its answer at 5 s."}

expect:
  commands.queryData.outcomes.success: 1
  commands.queryData.fallbacks: 0
  pools.queryData.peak_orphans: 0
  loads.main.max_ms: "> 4900"
