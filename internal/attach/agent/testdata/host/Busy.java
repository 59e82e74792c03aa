import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.LongAdder;

/** The benchmarks' load: 200 idle threads in 10 pools, and a pool that keeps every processor busy. */
class Busy {
    static final LongAdder done = new LongAdder();
    static volatile long sink;

    static void idle() {
        for (int i = 0; i < 10; i++) {
            Host.pool("idle" + (char) ('a' + i), 20, 20, new LinkedBlockingQueue<>()).prestartAllCoreThreads();
        }
    }

    static void work() {
        int workers = Runtime.getRuntime().availableProcessors();
        ThreadPoolExecutor pool = Host.pool("busy", workers, workers, new LinkedBlockingQueue<>());
        for (int i = 0; i < 500; i++) {
            pool.execute(new Runnable() {
                @Override
                public void run() {
                    long x = sink;
                    for (int step = 0; step < 50_000; step++) {
                        x = x * 6364136223846793005L + (x >>> 7) + 1;
                    }
                    sink = x;
                    done.increment();
                    pool.execute(this);
                }
            });
        }
    }

    /** Returns the tasks that are done, and the nanoseconds of processor time that the whole JVM has used. */
    static String progress() {
        Object system = java.lang.management.ManagementFactory.getOperatingSystemMXBean();
        return done.sum() + " " + ((com.sun.management.OperatingSystemMXBean) system).getProcessCpuTime();
    }
}
