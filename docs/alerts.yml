# Example alerts for Prometheus. Add this file to rule_files.
groups:
  - name: pooltop
    rules:
      - alert: OrphansHoldThePool
        expr: pooltop_pool_orphaned_workers / pooltop_pool_reachable_workers >= 0.5
        for: 1m
        annotations:
          summary: Half of {{ $labels.pool }} on {{ $labels.instance }} works for callers that have left.
          fix: Set a read timeout below the caller's.

      - alert: PoolRejects
        expr: rate(pooltop_pool_rejected_total[5m]) / rate(pooltop_pool_submitted_total[5m]) > 0.01
        for: 5m
        annotations:
          summary: "{{ $labels.pool }} on {{ $labels.instance }} turns away more than 1% of its tasks."

      # A command's pool is its group, unless its code names another.
      - alert: HystrixOrphansSuspected
        expr: |
          (
            hystrix_threadpool_threads_active_current_count
              - on (instance, key)
            label_replace(sum by (instance, group) (hystrix_concurrent_execution_current), "key", "$1", "group", "(.*)")
          ) / on (instance, key) hystrix_threadpool_threads_max_pool_current_size >= 0.5
        for: 1m
        annotations:
          summary: Half of {{ $labels.key }} on {{ $labels.instance }} is busy with no command waiting.
          fix: Set a read timeout below the caller's.

      - alert: ExecutorQueueGrows
        expr: executor_queued_tasks > 100 and deriv(executor_queued_tasks[5m]) > 0
        for: 5m
        annotations:
          summary: The queue of {{ $labels.name }} on {{ $labels.instance }} keeps growing.
