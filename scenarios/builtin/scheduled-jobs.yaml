version: 1
name: scheduled-jobs
about: Two scheduled jobs share one thread, and the quick one runs late.
story: >-
  Spring Boot runs every @Scheduled method on one thread, unless it is told
  otherwise. A heartbeat that takes 50 ms is due every second, and a report that
  takes 6 s every 10 s. While the report runs, no heartbeat does, and then the
  missed ones run in a burst. No caller waits for either job, so nothing fails and
  nothing is logged. Add a thread, as spring.task.scheduling.pool.size does:
  --set pools.scheduling.core=2.

duration: 22s
pools:
  scheduling: {core: 1, thread_name: "scheduling-{n}"} # one thread for both jobs: this is the bug
loads:
  heartbeat:
    rate: 1/s
    arrivals: even
    do:
      - {submit: scheduling, do: [block: 50ms]} # no wait, so nobody sees how late it runs
  report:
    rate: 6/m
    arrivals: even
    from: 2500ms
    do:
      - {submit: scheduling, do: [block: 6s]}
changes:
  - {at: 0s, say: "A heartbeat runs once a second, for 50 ms, on the scheduler's only thread."}
  - {at: 2500ms, say: "The report takes that thread for 6 s. Each heartbeat that falls due has to wait."}
  - {at: 8500ms, say: "The report ends, and six heartbeats run at once, up to 5.5 s late. Nothing has failed."}
  - {at: 12500ms, say: "It happens with every report. A peer that expects a beat each second takes this one for dead."}

expect:
  loads.heartbeat.failed: 0
  pools.scheduling.queue_wait_p99_ms: "> 5000"
  findings.0.id: long-wait
