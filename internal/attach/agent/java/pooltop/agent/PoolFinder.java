package pooltop.agent;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinWorkerThread;

/** Finds the pools that have a live thread, by following each thread's task to the pool that gave it. */
final class PoolFinder {
    /** The most objects that are looked at for one thread: its task, and the tasks that each of those wraps. */
    private static final int MAX_TASKS = 16;

    private final Fields fields = new Fields();
    private final Map<Object, Pool> poolsByObject = new IdentityHashMap<>();
    private final List<Pool> pools = new ArrayList<>();

    private PoolFinder() {}

    static List<Pool> findAll(HikariPool.Known hikariPools) {
        PoolFinder finder = new PoolFinder();
        for (Thread thread : Threads.all()) {
            try {
                finder.place(thread);
            } catch (RuntimeException | LinkageError unreadable) {
                // The thread is left to the thread dump.
            }
        }
        finder.pools.addAll(hikariPools.update(finder.pools, finder.fields));
        return finder.pools;
    }

    /** Adds a thread to its pool, if it has one. */
    private void place(Thread thread) {
        if (thread instanceof ForkJoinWorkerThread) {
            poolOf(fields.get(thread, "pool"), Library.FORK_JOIN).add(thread, thread);
            return;
        }
        // Up to JDK 18 the task is a field of the thread. A subclass may have the task in a field of its own.
        List<Object> tasks = fields.runnablesIn(thread);
        Object heldTask = fields.follow(thread, "holder", "task");
        if (heldTask != null) {
            tasks.add(0, heldTask);
        }
        for (int i = 0; i < Math.min(tasks.size(), MAX_TASKS); i++) {
            Object task = tasks.get(i);
            if (placeByTask(thread, task)) {
                return;
            }
            if (!(task instanceof Thread)) { // another thread's task says nothing of this thread
                tasks.addAll(fields.runnablesIn(task));
            }
        }
    }

    /** Reports whether a task is the loop in which a pool runs the thread, and if so adds the thread to that pool. */
    private boolean placeByTask(Thread thread, Object task) {
        String name = task.getClass().getName();
        if (name.equals(ExecutorPool.JDK_WORKER) || name.equals(ExecutorPool.TOMCAT_WORKER)) {
            if (fields.get(task, "thread") != thread) {
                return false;
            }
            poolOf(fields.get(task, "this$0"), Library.EXECUTOR).add(thread, task);
        } else if (name.endsWith(JettyPool.RUNNER)) {
            poolOf(fields.get(task, "this$0"), Library.JETTY).add(thread, task);
        } else if (name.contains(NettyPool.LOOP_TASK) && fields.follow(task, "this$0", "thread") == thread) {
            Object loop = fields.get(task, "this$0");
            poolOf(NettyPool.groupOf(loop, fields), Library.NETTY).add(thread, loop);
        } else {
            return false;
        }
        return true;
    }

    private enum Library { EXECUTOR, FORK_JOIN, JETTY, NETTY }

    private Pool poolOf(Object object, Library library) {
        Pool pool = poolsByObject.get(object);
        if (pool == null) {
            pool = newPool(object, library);
            poolsByObject.put(object, pool);
            pools.add(pool);
        }
        return pool;
    }

    private Pool newPool(Object object, Library library) {
        switch (library) {
            case FORK_JOIN:
                return new WorkStealingPool(object, fields);
            case JETTY:
                return new JettyPool(object, fields);
            case NETTY:
                return new NettyPool(object, fields);
            default:
                return new ExecutorPool(object, fields);
        }
    }
}
