version: 1
name: tenant-context
about: "One task on three pools: its tenant is lost, stale or right."
story: >-
  Three shops take turns to save a model, and each save hands the same database task
  to three pools. On lost, a bare thread has no tenant, so the task fails. On stale,
  the worker inherited acme when it started, and writes everyone's data to acme's
  database without an error. On right, each task has its own caller's tenant. Watch
  the TENANT column. Try --set pools.stale.context=caller.

pools:
  lost: {context: none} # a plain ThreadLocal
  stale: {context: inherit} # an InheritableThreadLocal
  right: {context: caller} # captured at submit, and cleared afterwards
loads:
  save:
    rate: 1/s
    arrivals: even
    until: 9s
    tenant: [acme, globex, initech]
    do:
      - {submit: lost, do: &export [sleep: 300ms, db: 500ms]}
      - {submit: stale, do: *export}
      - {submit: right, do: *export}
changes:
  - {at: 0s, say: "acme saves first, so the worker of stale inherits acme."}
  - {at: 1s, say: "globex saves. lost has no tenant, and stale still has acme."}
  - {at: 3s, say: "Only right follows its caller. stale is wrong, yet never fails."}

expect:
  pools.lost.failed: 9
  pools.stale.failed: 0 # which is what makes it the worse bug
  calls.3.tenant: null # globex's task, on each of the three
  calls.4.tenant: acme
  calls.5.tenant: globex
