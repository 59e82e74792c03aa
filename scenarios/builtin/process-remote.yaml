version: 1
name: process-remote
about: Processes run on a second pooltop, and their status streams back.
story: >-
  This run starts a pooltop host as a child, and sends it each report. The pool here
  still does the admitting. The third process panics on the host, and the reason
  comes back to its handle. Press c to cancel one there. Or kill the host by the pid
  on screen: its processes fail within seconds, and are not run again.

pools:
  default:
    kind: process
    max: 2
    queue: 10
    host: local # or the URL of your own pooltop host
processes:
  report: {do: [db: 500ms, sleep: 2500ms]}
  broken: {do: [sleep: 1s, panic: disk full]}
loads:
  reports:
    at: [0s, 500ms, 2s, 4s, 6s, 7s]
    user: [u1, u2]
    tenant: acme
    do: [start: report]
  mistake:
    at: [1s]
    user: u3
    do: [start: broken]
changes:
  - {at: 0s, say: "This pool admits each process, and a second pooltop runs it."}
  - {at: 1s, say: "Both places are taken, so the third process queues here."}
  - {at: 4500ms, say: "It has panicked on the host, and the reason came back to its handle."}

expect:
  pools.default.completed: 7
  pools.default.failed: 1
  calls.2.work: failed
  loads.mistake.failed: 0 # nothing reaches the starter
