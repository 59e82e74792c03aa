version: 1
name: cpu-limit
about: On two cores, more workers make every caller late.
story: >-
  A request needs 100 ms of a core, so the pod's 2 cores can serve 20 a second. The
  rate climbs to 25. All 40 workers then share the cores, each request takes 2 s,
  and every caller has left after 1 s: the pod is flat out, and serves nobody. With
  fewer workers it turns a fifth away at once, and serves the rest in time. Try
  --set pools.render.core=4, or press ! for the other way out, more cores.

cores: 2 # the container's limit
duration: 24s
pools:
  render: {core: 40, queue: 0} # sized as if each worker had a core: this is the bug
loads:
  users:
    rate: {from: 15/s, to: 25/s, over: 8s}
    arrivals: even
    do:
      - submit: render
        wait: 1s
        do:
          - cpu: 100ms
changes:
  - {at: 0s, say: "Each request computes for 100 ms, so 2 cores can serve 20 a second. The rate is climbing."}
  - {at: 4s, say: "The rate passes 20 a second. Each new request finds a worker, and slows all the others."}
  - {at: 8.6s, say: "Over 20 workers share 2 cores, so 100 ms of work takes over 1 s. The callers start to leave."}
  - {at: 16s, say: "Both cores are busy, all for callers that have left. More workers would only add to the wait."}

expect:
  loads.users.failed_share: "> 0.6"
  pools.render.peak_orphans: ">= 19"
  cpu.busy_share: "> 0.95"
  findings.0.id: cpu-bound
