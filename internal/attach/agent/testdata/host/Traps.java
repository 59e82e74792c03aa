import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.*;

/** Pools that notice when their code is run, whose locks are held, or that cannot start a worker. */
class Traps {
    static final Set<String> sprung = new ConcurrentSkipListSet<>();
    static final CountDownLatch release = new CountDownLatch(1);
    static ThreadPoolExecutor locked;

    static <T> T spring(String method, T result) {
        if (Thread.currentThread().getName().startsWith("pooltop")) {
            sprung.add(method);
        }
        return result;
    }

    static Set<String> sprung() {
        return sprung;
    }

    static void overrideEverything() {
        ThreadGroup group = new ThreadGroup("trap") {
            @Override public int activeCount() { return spring("activeCount", super.activeCount()); }
        };
        ThreadFactory factory = task -> new Thread(group, task, "trap-1") {
            @Override public int hashCode() { return spring("Thread.hashCode", 1); }
            @Override public boolean equals(Object other) { return spring("Thread.equals", other == this); }
            @Override public String toString() { return spring("Thread.toString", ""); }
            @Override public long getId() { return spring("getId", super.getId()); }
            @Override public State getState() { return spring("getState", super.getState()); }
            @Override public boolean isInterrupted() { return spring("isInterrupted", true); }
        };
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<Runnable>() {
            @Override public int size() { return spring("size", super.size()); }
            @Override public int remainingCapacity() { return spring("remainingCapacity", 0); }
            @Override public Iterator<Runnable> iterator() { return spring("iterator", super.iterator()); }
        };
        ThreadPoolExecutor pool = new ThreadPoolExecutor(2, 2, 1, TimeUnit.MINUTES, queue, factory) {
            int corePoolSize = 99;

            @Override public int hashCode() { return spring("hashCode", 1); }
            @Override public int getCorePoolSize() { return spring("getCorePoolSize", corePoolSize); }
            @Override public BlockingQueue<Runnable> getQueue() { return spring("getQueue", queue); }
            @Override public boolean isShutdown() { return spring("isShutdown", false); }
        };
        Host.occupy(pool, 2);
        pool.execute(new FutureTask<Integer>(() -> 0) {
            @Override public boolean isCancelled() { return spring("isCancelled", true); }
        });
        Host.occupy(new ForkJoinPool(1) {
            @Override public int getParallelism() { return spring("getParallelism", 1); }
            @Override public long getQueuedTaskCount() { return spring("getQueuedTaskCount", 0L); }
        }, 1);
    }

    /** Holds a pool's mainLock, and its queue's lock, until release. */
    static void holdLocks() {
        CountDownLatch held = new CountDownLatch(2);
        Runnable hold = () -> {
            held.countDown();
            Host.await(release);
        };
        locked = Host.pool("locked", 2, 2, new ArrayBlockingQueue<>(10));
        ThreadFactory named = Host.named("locked");
        locked.setThreadFactory(task -> new Thread(task, named.newThread(task).getName()) {
            @Override
            public boolean isInterrupted() { // which a pool asks under its mainLock, when it is shrunk
                if (Thread.currentThread().getName().equals("holder")) {
                    hold.run();
                }
                return false;
            }
        });
        Host.occupy(locked, 2);
        locked.execute(Host.FOREVER);
        new Thread(() -> locked.setKeepAliveTime(1, TimeUnit.SECONDS), "holder").start();
        new Thread(() -> locked.getQueue().contains(new Object() {
            @Override
            public boolean equals(Object other) {
                hold.run();
                return false;
            }
        })).start();
        Host.await(held);
    }

    static void release() {
        release.countDown();
    }

    static String lockedLimits() {
        return locked.getCorePoolSize() + "/" + locked.getMaximumPoolSize();
    }

    static void breakFactory() {
        ThreadPoolExecutor pool = Host.pool("barren", 2, 2, new LinkedBlockingQueue<>());
        Host.occupy(pool, 2);
        pool.execute(Host.FOREVER);
        pool.setThreadFactory(task -> {
            throw new OutOfMemoryError("unable to create native thread");
        });
    }
}
