package pooltop.agent;

import java.util.concurrent.ForkJoinPool;

/** A ForkJoinPool. Its fields differ in every JDK, but its getters take no lock. */
final class WorkStealingPool extends Pool {
    WorkStealingPool(Object pool, Fields fields) {
        super(pool, fields);
    }

    @Override
    String kind() {
        return "fork-join";
    }

    @Override
    String whyUnchangeable() {
        return "a ForkJoinPool can only be watched, because it sizes itself";
    }

    @Override
    void writeFigures(JsonWriter out) {
        out.put("size", workers.size());
        if (object.getClass() != ForkJoinPool.class) { // a subclass's getters are the application's code
            return;
        }
        ForkJoinPool pool = (ForkJoinPool) object;
        out.put("status", pool.isShutdown() ? "draining" : "open")
                .put("core", pool.getParallelism())
                .put("active", Math.min(pool.getActiveThreadCount(), workers.size()))
                .put("queued", pool.getQueuedTaskCount() + pool.getQueuedSubmissionCount())
                .putLimit("queue_limit", Integer.MAX_VALUE);
    }
}
