rule_files: [../../../../docs/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'pooltop_pool_orphaned_workers{instance="a", pool="p"}', values: 4x20}
      - {series: 'pooltop_pool_reachable_workers{instance="a", pool="p"}', values: 8x20}
      - {series: 'pooltop_pool_orphaned_workers{instance="b", pool="p"}', values: 1x20}
      - {series: 'pooltop_pool_reachable_workers{instance="b", pool="p"}', values: 8x20}
      - {series: 'pooltop_pool_rejected_total{instance="a", pool="p"}', values: 0+5x20}
      - {series: 'pooltop_pool_submitted_total{instance="a", pool="p"}', values: 0+100x20}
      - {series: 'hystrix_threadpool_threads_active_current_count{instance="a", key="stock"}', values: 10x20}
      - {series: 'hystrix_threadpool_threads_max_pool_current_size{instance="a", key="stock"}', values: 10x20}
      - {series: 'hystrix_concurrent_execution_current{instance="a", group="stock", key="Get"}', values: 1x20}
      - {series: 'hystrix_threadpool_threads_active_current_count{instance="b", key="stock"}', values: 10x20}
      - {series: 'hystrix_threadpool_threads_max_pool_current_size{instance="b", key="stock"}', values: 10x20}
      - {series: 'hystrix_concurrent_execution_current{instance="b", group="stock", key="Get"}', values: 9x20}
      - {series: 'executor_queued_tasks{instance="a", name="mail"}', values: 100+50x20}
      - {series: 'executor_queued_tasks{instance="b", name="mail"}', values: 500x20}
      - {series: 'up{instance="a"}', values: 1x20}
      - {series: 'up{instance="hung"}', values: 1x5 0x15}
      - {series: 'pooltop_pool_orphaned_workers{instance="unbounded", pool="p"}', values: 40x20}
      - {series: 'pooltop_pool_workers{instance="unbounded", pool="p"}', values: 50x20}
      - {series: 'pooltop_pool_reachable_workers{instance="unbounded", pool="p"}', values: Inf Inf Inf Inf Inf Inf Inf Inf Inf Inf Inf Inf}
      - {series: 'pooltop_pool_workers{instance="b", pool="p"}', values: 1x20}
      - {series: 'hystrix_threadpool_threads_active_current_count{instance="relabelled", group="east", key="stock"}', values: 10x20}
      - {series: 'hystrix_threadpool_threads_max_pool_current_size{instance="relabelled", group="east", key="stock"}', values: 10x20}
      - {series: 'hystrix_concurrent_execution_current{instance="relabelled", group="east", exported_group="stock", key="Get"}', values: 0x20}
      - {series: 'hystrix_threadpool_threads_active_current_count{instance="twins", cluster="east", key="stock"}', values: 10x20}
      - {series: 'hystrix_threadpool_threads_max_pool_current_size{instance="twins", cluster="east", key="stock"}', values: 10x20}
      - {series: 'hystrix_concurrent_execution_current{instance="twins", cluster="east", group="stock", key="Get"}', values: 0x20}
      - {series: 'hystrix_threadpool_threads_active_current_count{instance="twins", cluster="west", key="stock"}', values: 10x20}
      - {series: 'hystrix_threadpool_threads_max_pool_current_size{instance="twins", cluster="west", key="stock"}', values: 10x20}
      - {series: 'hystrix_concurrent_execution_current{instance="twins", cluster="west", group="stock", key="Get"}', values: 10x20}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="OrphansHoldThePool", instance="a"}', value: 1}
          - {labels: '{alertname="PoolRejects", instance="a"}', value: 1}
          - {labels: '{alertname="HystrixOrphansSuspected", instance="a"}', value: 1}
          - {labels: '{alertname="ExecutorQueueGrows", instance="a"}', value: 1}
          - {labels: '{alertname="InstanceDown", instance="hung"}', value: 1}
          - {labels: '{alertname="OrphansHoldThePool", instance="unbounded"}', value: 1}
          - {labels: '{alertname="HystrixOrphansSuspected", instance="relabelled"}', value: 1}
          - {labels: '{alertname="HystrixOrphansSuspected", instance="twins"}', value: 1}
