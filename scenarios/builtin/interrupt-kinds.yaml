version: 1
name: interrupt-kinds
about: One timeout against a sleep, a socket read and a cancellable request.
story: >-
  Three calls would each take 5 s, and all time out after 2 s. Watch which workers
  the interrupt frees. Worker 1 is asleep, and wakes. Worker 2 is in a blocking
  read, and does not notice. Worker 3 uses a client that honours its context, and
  hangs up. Try --set commands.query.interrupt=false to orphan all three.

backends:
  blocking: {latency: 5s} # as java.net.Socket is
  cancellable: {latency: 5s, cancellable: true}
pools:
  query: {kind: hystrix, core: 3}
commands:
  query: {pool: query, timeout: 2s}
loads:
  sleeper:
    at: [0s]
    do:
      - {command: query, do: [sleep: 5s], fallback: []}
  reader:
    at: [250ms]
    do:
      - {command: query, do: [http: blocking], fallback: []}
  canceller:
    at: [500ms]
    do:
      - {command: query, do: [http: cancellable], fallback: []}
changes:
  - {at: 0s, say: "A sleep, a socket read and a cancellable request each need 5 s."}
  - {at: 2s, say: "The timeouts begin. An interrupt ends the sleep at once."}
  - {at: 3s, say: "The cancellable request hung up too. Only the socket read goes on."}

expect:
  commands.query.outcomes.timeout: 3
  calls.0.work: interrupted
  calls.1.work: ok # three seconds after its caller left
  calls.1.orphaned: true
  calls.2.work: interrupted
