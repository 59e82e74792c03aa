version: 1
name: shop
about: A slow database takes a shop down through its connection pool.
story: >-
  Five pools stand between the users and a database. From 20 s to 45 s the database
  takes 700 ms, not 40. Watch the trouble travel upstream: hikari's 10 connections
  fill, svc's workers queue for them, the bulkhead times out and leaves those workers
  orphaned, and the breaker opens. Every pool looks guilty, and none is the cause.
  Press ! during the outage to see which settings ease it, though none cures it, or try
  --set pools.hikari.max=30.

backends:
  db: {latency: {p50: 40ms, p99: 200ms}, capacity: 12} # at 700 ms, 12 at once is 17 a second
  price: {latency: 50ms, read_timeout: 5s}
  stock: {latency: 60ms, read_timeout: 5s}
  reco: {latency: 80ms, read_timeout: 5s}
pools:
  gateway: {kind: tomcat, max: 50}
  bulkhead: {core: 20, queue: 20}
  svc: {kind: tomcat, max: 30}
  hikari: {kind: borrow, max: 10, max_wait: 30s}
  fanout: {core: 16}
commands:
  orders: {pool: bulkhead, timeout: 1s}
loads:
  users:
    rate: 20/s
    do:
      - submit: gateway
        wait: 5s
        do:
          - cpu: 5ms
          - retry: 3
            backoff: 100ms
            do:
              - command: orders
                do:
                  - {submit: svc, wait: 10s, do: [{borrow: hikari, do: [{http: db}]}]}
          - {submit: fanout, wait: 2s, do: [{http: price}]}
          - {submit: fanout, wait: 2s, do: [{http: stock}]}
          - {submit: fanout, wait: 2s, do: [{http: reco}]}
changes:
  - {at: 10s, set: {loads.users.rate: 30/s}}
  - {at: 15s, set: {loads.users.rate: 40/s}}
  - {at: 20s, set: {backends.db.latency: 700ms}}
  - {at: 45s, set: {backends.db.latency: 40ms}}
  - {at: 10s, say: "Traffic rises, to 40 requests a second by 15 s."}
  - {at: 20s, say: "The database turns slow, and hikari's 10 connections fill first."}
  - {at: 22s, say: "svc's workers wait for connections, and their callers time out."}
  - {at: 25s, say: "The breaker has opened. Every pool on the way looks guilty."}
  - {at: 45s, say: "The database is well again. Requests fail until the breaker closes."}
duration: 70s

expect:
  findings.0.id: root-cause
  findings.0.subject: db
  loads.users.failed: "> 700"
  pools.svc.peak_orphans: 30
  pools.hikari.peak_orphans: 10 # every connection is held for a caller that left
  pools.fanout.rejected: 0 # the pool that never calls the database is unharmed
