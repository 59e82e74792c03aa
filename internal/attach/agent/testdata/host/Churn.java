import java.util.concurrent.CountDownLatch;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A pool whose workers leave as soon as they are idle, and whose threads then live on. */
class Churn {
    static final AtomicLong begun = new AtomicLong();
    static ThreadPoolExecutor pool;

    static void start() {
        ThreadFactory named = Host.named("churn");
        pool = new ThreadPoolExecutor(0, 1000, 1, TimeUnit.NANOSECONDS, new SynchronousQueue<>(),
                worker -> named.newThread(() -> {
                    worker.run();
                    Host.await(new CountDownLatch(1));
                }));
        Host.occupy(pool, 1);
    }

    static void burst() {
        for (int i = 0; i < 3; i++) {
            pool.execute(begun::incrementAndGet);
        }
    }

    static long begun() {
        return begun.get();
    }
}
