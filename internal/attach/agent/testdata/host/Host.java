import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The application under test. Each line of input names a static method, whose result is printed after an "=". */
public class Host {
    static final Runnable FOREVER = () -> await(new CountDownLatch(1));

    public static void main(String[] args) throws Exception {
        System.out.println("=ready");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] names = line.split("\\.");
            try {
                System.out.println("=" + Class.forName(names[0]).getDeclaredMethod(names[1]).invoke(null));
            } catch (Throwable failure) {
                failure.printStackTrace();
                System.exit(1);
            }
        }
        System.exit(0);
    }

    /** Leaves a new thread to inherit its group, daemon flag, priority and context loader. */
    static ThreadFactory named(String prefix) {
        AtomicInteger count = new AtomicInteger();
        return task -> new Thread(task, prefix + "-" + count.incrementAndGet());
    }

    static ThreadPoolExecutor pool(String name, int core, int max, BlockingQueue<Runnable> queue) {
        return new ThreadPoolExecutor(core, max, 60, TimeUnit.SECONDS, queue, named(name));
    }

    /** Returns once some workers have each begun a task that never ends. */
    static void occupy(java.util.concurrent.Executor pool, int workers) {
        CountDownLatch begun = new CountDownLatch(workers);
        for (int i = 0; i < workers; i++) {
            pool.execute(() -> {
                begun.countDown();
                FOREVER.run();
            });
        }
        await(begun);
    }

    static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }
}
