version: 1
name: retry-storm
about: A spike of 2 s starts retries that keep the backend down after it.
story: >-
  The backend can serve 10 requests a second, and gets 6. From 3 s to 5 s it is
  slow, so reads time out and are retried, up to 4 times each. The backend still
  serves every request that its client has left, so its line grows. Watch the
  spike end, and the storm go on. Growing the pool makes it worse. Try
  --set steps.attempts.retry=1.

backends:
  data:
    latency: 200ms
    capacity: 2 # 2 at once, at 200 ms each, is 10 a second
    read_timeout: 500ms
pools:
  web: {kind: tomcat, core: 4, max: 16}
loads:
  main:
    rate: 6/s
    arrivals: even
    do:
      - submit: web
        wait: forever
        do:
          - id: attempts # gives this step paths, such as steps.attempts.retry
            retry: 4
            do:
              - http: data
changes:
  - {at: 3s, set: {backends.data.latency: 1s}}
  - {at: 5s, set: {backends.data.latency: 200ms}}
  - {at: 3s, say: "A spike: the backend is slow, so reads time out and are retried."}
  - {at: 5s, say: "The spike is over, but the backend has a backlog of abandoned work."}
  - {at: 10s, say: "Retries come faster than it can serve, so it never catches up."}
duration: 15s

expect:
  loads.main.requests: 90
  backends.data.requests: "> 250"
  loads.main.failed: "> 60" # only 12 arrived during the spike
  calls.89.outcome: failure # the last request, 10 s after it
