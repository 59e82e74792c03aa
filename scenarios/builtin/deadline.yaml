version: 1
name: deadline
about: A timeout frees the caller. A deadline frees the workers too.
story: >-
  Two services, each with 4 workers, give their callers 1 s. rest has a timeout,
  which only the caller knows of. grpc has a deadline, which travels with the work
  into the queue and the read. From 2 s to 6 s the backend takes 4 s, and both fail
  their calls. Then grpc recovers at once, while rest goes on with a backlog of work
  that nobody wants. Give rest a deadline too:
  --set steps.budget.deadline=1s.

duration: 16s
backends:
  data: {latency: 400ms, read_timeout: 10s}
pools:
  rest: {core: 4}
  grpc: {core: 4}
loads:
  rest:
    rate: 6/s
    arrivals: even
    do:
      - id: budget
        deadline: forever # the work is never told of the caller's 1 s: this is the bug
        do:
          - {submit: rest, wait: 1s, do: [http: data]}
  grpc:
    rate: 6/s
    arrivals: even
    do:
      - deadline: 1s
        do:
          - {submit: grpc, wait: forever, do: [http: data]}
changes:
  - {at: 0s, say: "Two services call one backend, and give up after 1 s: rest by a timeout, grpc by a deadline."}
  - {at: 1900ms, set: {backends.data.latency: 4s}}
  - {at: 2s, say: "The backend slows to 4 s. The callers of both services fail after 1 s."}
  - {at: 4s, say: "The timeout leaves the workers of rest reading, and its queue growing. The deadline ends both."}
  - {at: 5800ms, set: {backends.data.latency: 400ms}}
  - {at: 7s, say: "The backend is well. grpc succeeds at once, while rest still works for callers that have left."}

expect:
  pools.grpc.orphaned: 0
  pools.rest.orphaned: "> 30"
  loads.grpc.failed: "< 25"
  loads.rest.failed: "> 40"
