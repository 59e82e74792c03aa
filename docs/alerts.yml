# Example alerts for Prometheus. Add this file to rule_files.
# Where a target has a label such as name or pool, Prometheus renames the metric's own to exported_name or exported_pool.
groups:
  - name: pooltop
    rules:
      # A process that hangs loses its series, and so fires none of the rules below.
      - alert: InstanceDown
        expr: up == 0
        for: 1m
        annotations:
          summary: "{{ $labels.instance }} of {{ $labels.job }} does not answer, so its pools cannot be seen."
          fix: Take a thread dump of it before it is restarted.

      # The share of a pool that has no limit is of the workers that it has.
      - alert: OrphansHoldThePool
        expr: pooltop_pool_orphaned_workers / (pooltop_pool_reachable_workers < Inf or pooltop_pool_workers) >= 0.5
        for: 1m
        annotations:
          summary: Half of {{ or $labels.exported_pool $labels.pool }} on {{ $labels.instance }} works for callers that have left.
          fix: Set a read timeout below the caller's.

      - alert: PoolRejects
        expr: rate(pooltop_pool_rejected_total[5m]) / rate(pooltop_pool_submitted_total[5m]) > 0.01
        for: 5m
        annotations:
          summary: "{{ or $labels.exported_pool $labels.pool }} on {{ $labels.instance }} turns away more than 1% of its tasks."

      # A command's pool is its group, unless its code names another. The calls are added up by group, which is
      # then moved into key, where the pool's series have their name.
      - alert: HystrixOrphansSuspected
        expr: |
          (
            hystrix_threadpool_threads_active_current_count - (
              sum without (exported_group) (label_replace(
                sum without (key) (hystrix_concurrent_execution_current{exported_group!=""}),
                "key", "$1", "exported_group", "(.+)"))
              or
              sum without (group) (label_replace(
                sum without (key) (hystrix_concurrent_execution_current{exported_group=""}),
                "key", "$1", "group", "(.+)"))
            )
          ) / hystrix_threadpool_threads_max_pool_current_size >= 0.5
        for: 1m
        annotations:
          summary: Half of {{ $labels.key }} on {{ $labels.instance }} is busy with no command waiting.
          fix: Set a read timeout below the caller's.

      - alert: ExecutorQueueGrows
        expr: executor_queued_tasks > 100 and deriv(executor_queued_tasks[5m]) > 0
        for: 5m
        annotations:
          summary: The queue of {{ or $labels.exported_name $labels.name }} on {{ $labels.instance }} keeps growing.
