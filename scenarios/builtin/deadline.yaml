version: 1
name: deadline
about: A timeout frees the caller. A deadline frees the workers too.
story: >-
  Two services, each with 4 workers, give their callers 1 s. One has a timeout,
  which only its caller knows of. The other has a deadline, which travels with the
  work into the queue and the read. From 2 s to 6 s the backend takes 4 s, and both
  fail their calls. Then the second recovers at once, while the first goes on with
  a backlog of work that nobody wants. Give the first a deadline too:
  --set steps.budget.deadline=1s.

duration: 16s
backends:
  data: {latency: 400ms, read_timeout: 10s}
pools:
  timeout: {core: 4}
  deadline: {core: 4}
loads:
  timeout:
    rate: 6/s
    arrivals: even
    do:
      - id: budget
        deadline: forever # the work is never told of the caller's 1 s: this is the bug
        do:
          - {submit: timeout, wait: 1s, do: [http: data]}
  deadline:
    rate: 6/s
    arrivals: even
    do:
      - deadline: 1s
        do:
          - {submit: deadline, wait: forever, do: [http: data]}
changes:
  - {at: 0s, say: "Two services call one backend, and give up after 1 s: one by a timeout, one by a deadline."}
  - {at: 1900ms, set: {backends.data.latency: 4s}}
  - {at: 2s, say: "The backend slows to 4 s. The callers of both services fail after 1 s."}
  - {at: 4s, say: "The timeout leaves its workers reading, and its queue growing. The deadline ends both."}
  - {at: 5800ms, set: {backends.data.latency: 400ms}}
  - {at: 7s, say: "The backend is well. With the deadline calls succeed, while the timeout's pool works for nobody."}

expect:
  pools.deadline.orphaned: 0
  pools.timeout.orphaned: "> 30"
  loads.deadline.failed: "< 25"
  loads.timeout.failed: "> 40"
