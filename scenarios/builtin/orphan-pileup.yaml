version: 1
name: orphan-pileup
about: Every caller has its fallback after 1 s, yet the pool is full.
story: >-
  Two calls a second need less than one of the 8 workers. At 2 s the backend turns
  slow. Each caller gets its fallback after 1 s, but its worker stays in the read
  for 8 s, so orphans take the pool. At 7 s the backend is well again, and healthy
  calls are still rejected until the orphans end. It repeats every 16 s. Adding
  workers with ] helps once there are 11. The real fix is a read timeout below 1 s:
  press ! during the outage, or --set backends.data.read_timeout=900ms.

backends:
  data:
    latency: &healthy {min: 200ms, max: 400ms}
    read_timeout: 10s # far above the command's timeout: this is the bug
pools:
  queryData: {kind: hystrix, core: 8}
commands:
  queryData:
    pool: queryData
    timeout: 1s
    breaker: {mode: disabled} # circuit-breaker shows what one adds
loads:
  main:
    rate: 2/s # endless: it runs until you quit, or for 60 s when piped
    arrivals: even
    do:
      - command: queryData
        do:
          - http: data
        fallback: []
changes:
  - {at: 2s, every: 16s, set: {backends.data.latency: 8s}}
  - {at: 7s, every: 16s, set: {backends.data.latency: *healthy}}
  - {at: 0s, say: "All is well: two calls a second need less than one worker."}
  - {at: 2s, every: 16s, say: "The backend turns slow: a read now takes 8 s."}
  - {at: 3s, say: "A caller gets its fallback after 1 s. Its worker stays in the read."}
  - {at: 7s, every: 16s, say: "The backend is well again."}
  - {at: 7500ms, say: "The backend is well, yet calls are rejected: orphans hold the pool."}
  - {at: 10s, say: "As the reads end, workers come free, and calls succeed again."}

expect:
  pools.queryData.peak_orphans: ">= 7"
  commands.queryData.outcomes.rejected: "> 0"
  loads.main.failed: 0 # no caller sees an error
  loads.main.max_ms: "< 1500"
