version: 1
name: queue-loader
about: A fast reader feeds a reindex through a bounded queue.
story: >-
  The reader could deliver 5,000 ids a second, and 3 consumers index 1,000. Watch the
  queue fill and hold the reader back: a put waits and tries again, and no more than
  two pages and the queue are ever in memory. Press ] to add consumers, and see the
  time left shrink.

loaders:
  products:
    items: 12000
    page: 1000
    read: 200ms
    chunk: 100
    queue: 10
    wait: 100ms # a put waits this long for room,
    tries: 100 # this many times
    consumers: 3
    do: [sleep: 300ms] # for each chunk
loads:
  reindex:
    at: [0s]
    do: [populate: products]
changes:
  - {at: 0s, say: "The reader is five times as fast as its 3 consumers together."}
  - {at: 2s, say: "The queue is full, which holds the reader back and bounds memory."}
  - {at: 8s, say: "The consumers set the pace: only more of them would end this sooner."}

expect:
  loaders.products.status: done
  loaders.products.items_consumed: 12000
  loaders.products.retries: "> 0"
