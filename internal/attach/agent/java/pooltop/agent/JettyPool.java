package pooltop.agent;

import java.util.concurrent.atomic.AtomicLong;

/** Jetty's QueuedThreadPool. */
final class JettyPool extends Pool {
    static final String RUNNER = "jetty.util.thread.QueuedThreadPool$Runner";

    JettyPool(Object pool, Fields fields) {
        super(pool, fields);
    }

    @Override
    String kind() {
        return "jetty";
    }

    @Override
    String whyUnchangeable() {
        return "Jetty's pool can only be watched, because raising its max starts no thread for the jobs that wait";
    }

    @Override
    void writeFigures(JsonWriter out) {
        int max = fields.getInt(object, "_maxThreads");
        int idle = lowHalf(fields.get(object, "_counts"));
        int reserved = lowHalf(fields.follow(object, "_tryExecutor", "_count"));
        out.put("core", fields.getInt(object, "_minThreads"))
                .putLimit("max", max)
                .putLimit("ceiling", max)
                .put("size", workers.size())
                .put("active", Math.max(workers.size() - idle - reserved, 0))
                .put("when_full", "abort");
        new WorkQueue(fields.get(object, "_jobs"), fields).write(out);
    }

    /** Reads the second count of an AtomicBiInteger. The count of idle threads is below 0 while jobs wait. */
    private static int lowHalf(Object counts) {
        return counts instanceof AtomicLong ? Math.max((int) ((AtomicLong) counts).get(), 0) : 0;
    }
}
