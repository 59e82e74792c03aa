package pooltop.agent;

import java.util.Set;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.ReentrantLock;

/** A ThreadPoolExecutor: the JDK's, or Tomcat's copy, which has the same fields. */
final class ExecutorPool extends Pool {
    static final String TOMCAT_EXECUTOR = "org.apache.tomcat.util.threads.ThreadPoolExecutor";
    static final String TOMCAT_WORKER = TOMCAT_EXECUTOR + "$Worker";
    static final String JDK_WORKER = "java.util.concurrent.ThreadPoolExecutor$Worker";

    // The field ctl has the number of workers in its low bits, and above them the state, which only rises.
    private static final int WORKER_COUNT_MASK = (1 << 29) - 1;
    private static final int SHUTDOWN = 0;
    private static final int STOP = 1 << 29;

    ExecutorPool(Object executor, Fields fields) {
        super(executor, fields);
    }

    @Override
    String kind() {
        if (Fields.classEndingIn(object, TOMCAT_EXECUTOR) != null) {
            return "tomcat";
        }
        boolean isSprings = object.getClass().getName().startsWith("org.springframework.") && !isScheduler();
        return isSprings ? "spring" : "jdk";
    }

    @Override
    String whyUnchangeable() {
        return ctl() >= SHUTDOWN ? "the pool is shut down" : null;
    }

    boolean isScheduler() {
        return object instanceof ScheduledThreadPoolExecutor;
    }

    /** Is true if Hystrix made the pool's thread factory, and the pool is not Hystrix's timer. */
    boolean isRunByHystrix() {
        String factory = fields.get(object, "threadFactory").getClass().getName();
        return factory.startsWith("com.netflix.hystrix.") && !isScheduler();
    }

    /** Returns the class whose setters are known to be safe. */
    Class<?> baseClass() {
        if (object instanceof ThreadPoolExecutor) {
            return ThreadPoolExecutor.class;
        }
        return Fields.classEndingIn(object, TOMCAT_EXECUTOR);
    }

    Limits limits() {
        return new Limits(
                fields.getInt(object, "corePoolSize"),
                fields.getInt(object, "maximumPoolSize"),
                fields.getLong(object, "keepAliveTime"));
    }

    boolean allowsCoreTimeout() {
        return fields.getBoolean(object, "allowCoreThreadTimeOut");
    }

    WorkQueue queue() {
        return new WorkQueue(fields.get(object, "workQueue"), fields);
    }

    /** Returns the worker that a new one should be like. An idle one is best, since a task may alter its thread. */
    Thread modelWorker() {
        for (Worker worker : workers) {
            if (!isBusy(worker)) {
                return worker.thread;
            }
        }
        return workers.get(0).thread;
    }

    @Override
    void writeFigures(JsonWriter out) {
        Limits limits = limits();
        WorkQueue queue = queue();
        int size = ctl() & WORKER_COUNT_MASK;
        out.put("status", ctl() < SHUTDOWN ? "open" : "draining")
                .put("core", limits.core)
                .putLimit("max", limits.max)
                .putLimit("ceiling", queue.neverRefuses() ? Math.max(limits.core, 1) : limits.max)
                .put("keep_alive_ns", limits.keepAliveNanos)
                .put("size", size)
                .put("when_full", rejectionPolicy());
        writeCompleted(out);
        queue.write(out);
    }

    @Override
    void writeState(Worker worker, JsonWriter out) {
        long completed = completedBy(worker);
        boolean busy = isBusy(worker);
        out.put("completed", completed).put("busy", busy);
        // shutdownNow interrupts every worker, whether or not its caller still waits.
        if (busy && Threads.isInterrupted(worker.thread, fields) && ctl() < STOP) {
            out.put("interrupted", true);
        }
    }

    private int ctl() {
        return fields.getInt(object, "ctl");
    }

    /** A worker is a lock, which it holds while it runs a task. */
    private boolean isBusy(Worker worker) {
        return fields.getInt(worker.handle, "state") > 0;
    }

    private long completedBy(Worker worker) {
        return fields.getLong(worker.handle, "completedTasks");
    }

    /**
     * A worker that leaves adds its count to the pool's, and is then removed from the set, both under mainLock. Read in
     * this order, and not while that lock is held, the sum may miss such a worker but does not count it twice.
     */
    private void writeCompleted(JsonWriter out) {
        long completed = fields.getLong(object, "completedTaskCount");
        if (((ReentrantLock) fields.get(object, "mainLock")).isLocked()) {
            return;
        }
        Set<?> members = (Set<?>) fields.get(object, "workers");
        for (Worker worker : workers) {
            if (members.contains(worker.handle)) {
                completed += completedBy(worker);
            }
        }
        out.put("completed", completed);
    }

    /** Returns a scenario's word for one of the standard policies, or else the name of the handler's class. */
    private String rejectionPolicy() {
        String name = fields.get(object, "handler").getClass().getName();
        String standard = name.replace(TOMCAT_EXECUTOR, "").replace(ThreadPoolExecutor.class.getName(), "");
        switch (standard) {
            case "$AbortPolicy":
            case "$RejectPolicy":
                return "abort";
            case "$CallerRunsPolicy":
                return "caller-runs";
            case "$DiscardPolicy":
                return "discard";
            case "$DiscardOldestPolicy":
                return "discard-oldest";
            default:
                return name;
        }
    }
}
