package pooltop.agent;

/** The limits that an executor may not be given, each with its reason. */
final class ResizeRules {
    /** The most workers that one change may start. */
    private static final int MAX_NEW_WORKERS = 1000;

    private ResizeRules() {}

    /**
     * Refuses new limits that are invalid or unsafe.
     *
     * @param entry the pool's path, as in pools.orders@1b6d3586
     */
    static void check(String entry, ExecutorPool pool, Limits before, Limits after) throws Refusal {
        String core = entry + "." + Limits.CORE;
        String max = entry + "." + Limits.MAX;
        String size = after.core == before.core ? max : core;
        boolean isResized = after.core != before.core || after.max != before.max;
        if (pool.isRunByHystrix()) {
            // On JDK 9 and later, a max below Hystrix's own core would also make each of those commands throw.
            throw new Refusal(size, "Hystrix sets the pool's limits again before each command; "
                    + "change its property hystrix.threadpool.KEY.coreSize");
        }
        if (pool.isScheduler() && after.max != before.max) {
            throw new Refusal(max, "a scheduled pool never grows beyond core, so max has no effect");
        }
        if (pool.isScheduler() && isResized && after.core == 0) {
            throw new Refusal(core, "a scheduled pool with core 0 may be left with no worker, or with one that spins");
        }
        if (after.max < 1) {
            throw new Refusal(max, "max must be at least 1");
        }
        if (isResized && after.core > after.max) {
            throw new Refusal(size, "core " + after.core + " would be more than max " + after.max + "; set both");
        }
        if (isResized && hasOneWorker(pool, before)) {
            throw new Refusal(size, "a pool of one worker may be relied on to run its tasks in order");
        }
        if (isResized && hasOneWorker(pool, after)) {
            throw new Refusal(size, "a pool of one worker is never resized, so this could not be undone");
        }
        if (workersStarted(pool, before, after) > MAX_NEW_WORKERS) {
            throw new Refusal(core, "that could start over " + MAX_NEW_WORKERS + " workers at once");
        }
        if (after.keepAliveNanos == 0 && pool.allowsCoreTimeout()) {
            throw new Refusal(entry + "." + Limits.KEEP_ALIVE, "it must be above 0, because core workers time out");
        }
    }

    /** Recognises what newSingleThreadExecutor and newSingleThreadScheduledExecutor make. */
    private static boolean hasOneWorker(ExecutorPool pool, Limits limits) {
        return pool.isScheduler() ? limits.core == 1 : limits.max == 1;
    }

    /** Raising core starts a worker for each queued task, up to the rise. */
    private static int workersStarted(ExecutorPool pool, Limits before, Limits after) {
        int rise = after.core - before.core;
        int depth = pool.queue().depth();
        return depth == WorkQueue.UNKNOWN ? rise : Math.min(rise, depth);
    }
}
