version: 1
name: queue-loader-stall
about: The consumers hang. The loader runs out of tries, rather than hang too.
story: >-
  At 3 s the search index stops answering, and both consumers hang. Watch the queue
  fill, and one put count its tries. After 25 the loader fails with the reason, and
  interrupts its consumers. More consumers would only hang too. Try --set
  backends.index.read_timeout=1s, with which the first cause is reported sooner.

backends:
  index: {latency: 200ms, cancellable: true}
loaders:
  products:
    items: 10000
    page: 500
    read: 100ms
    queue: 5
    wait: 200ms
    tries: 25
    consumers: 2
    do: [http: index]
loads:
  reindex:
    at: [0s]
    do: [populate: products]
changes:
  - {at: 3s, set: {backends.index.hangs: 100%}}
  - {at: 3s, say: "The index stops answering, and both consumers hang."}
  - {at: 4s, say: "The queue stays full, and one put counts its tries."}
  - {at: 7s, say: "After 25 tries the loader will fail, rather than hang too."}

expect:
  loaders.products.status: failed
  loaders.products.items_consumed: "< 4000"
  loaders.products.retries: ">= 24"
  loads.reindex.max_ms: "< 10000"
