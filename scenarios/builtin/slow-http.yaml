version: 1
name: slow-http
about: A slow backend fills a connection pool, and then all of Tomcat.
story: >-
  Checkout calls the payments backend through 4 connections. The home page calls
  nothing. From 3 s to 8 s payments is slow. Watch the trouble travel upstream:
  the connections fill, Tomcat's workers pile up waiting for one, and then even
  the home page waits in Tomcat's queue. Growing tomcat with ] only makes more of
  them wait; press tab and grow connections, or try
  --set pools.connections.max_wait=100ms.

backends:
  payments: {latency: &healthy {min: 100ms, max: 200ms}}
pools:
  tomcat: {kind: tomcat, core: 4, max: 10}
  connections: {kind: borrow, max: 4} # with no max_wait, a borrower waits for ever
loads:
  checkout:
    rate: 5/s
    arrivals: even
    do:
      - submit: tomcat
        wait: forever
        do:
          - borrow: connections
            do:
              - http: payments
  home:
    rate: 2/s
    arrivals: even
    do:
      - submit: tomcat
        wait: forever
        do:
          - sleep: 20ms
changes:
  - {at: 3s, set: {backends.payments.latency: 3s}}
  - {at: 8s, set: {backends.payments.latency: *healthy}}
  - {at: 3s, say: "Payments turns slow: each call holds a connection for 3 s."}
  - {at: 4s, say: "All 4 connections are in use, so Tomcat's workers wait for one."}
  - {at: 5500ms, say: "Tomcat is full. Even the home page, which calls nothing, must queue."}
  - {at: 8s, say: "Payments is well again. The backlog clears as the slow calls end."}
duration: 15s

expect:
  backends.payments.peak_concurrent: 4
  pools.tomcat.peak_workers: 10
  pools.tomcat.peak_queue: "> 5"
  loads.home.max_ms: "> 1000" # a page that never calls payments
  loads.home.unfinished: 0
