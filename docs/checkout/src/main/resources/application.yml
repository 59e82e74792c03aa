resilience4j:
  timelimiter.instances.stock.timeoutDuration: 3s
  thread-pool-bulkhead.instances.stock:
    coreThreadPoolSize: 8
    maxThreadPoolSize: 8
    queueCapacity: 10
