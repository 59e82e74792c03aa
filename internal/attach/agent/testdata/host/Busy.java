import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.LongAdder;

/** The benchmarks' load: 200 idle threads in 10 pools, and a pool that keeps every processor busy. */
class Busy {
    static final LongAdder done = new LongAdder();
    static final List<Thread> busyWorkers = new CopyOnWriteArrayList<>();
    static volatile long sink;

    static void idle() {
        for (int i = 0; i < 10; i++) {
            Host.pool("idle" + (char) ('a' + i), 20, 20, new LinkedBlockingQueue<>()).prestartAllCoreThreads();
        }
    }

    static void work() {
        int workers = Runtime.getRuntime().availableProcessors();
        ThreadPoolExecutor pool = Host.pool("busy", workers, workers, new LinkedBlockingQueue<>());
        pool.setThreadFactory(worker -> {
            Thread thread = new Thread(worker, "busy-" + busyWorkers.size());
            busyWorkers.add(thread);
            return thread;
        });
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

    /** Returns the tasks that are done, and the ns of processor time of the whole JVM and of the busy workers. */
    static String progress() {
        long workers = 0;
        for (Thread worker : busyWorkers) {
            workers += ManagementFactory.getThreadMXBean().getThreadCpuTime(worker.getId());
        }
        long whole = ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime();
        return done.sum() + " " + whole + " " + workers;
    }
}
