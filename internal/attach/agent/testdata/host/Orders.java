import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The pool of package controltest, whose workers are unlike the JVM's other threads. */
class Orders {
    static ThreadPoolExecutor pool;
    static WeakReference<Object> dropped;

    static void start() throws Exception {
        pool = Host.pool("orders", 2, 2, new LinkedBlockingQueue<>());
        Thread starter = new Thread(new ThreadGroup("shop"), () -> Host.occupy(pool, 2));
        starter.setPriority(3);
        starter.setContextClassLoader(new URLClassLoader(new URL[0]));
        starter.start();
        starter.join();
        for (int i = 0; i < 6; i++) {
            Future<?> future = pool.submit(Host.FOREVER);
            if (i >= 4) {
                future.cancel(false);
            }
        }
    }

    static String limits() {
        return pool.getCorePoolSize() + "/" + pool.getMaximumPoolSize();
    }

    /** Returns each different set of inherited traits among the workers. */
    static Set<String> traits() {
        Set<String> traits = new TreeSet<>();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().startsWith("orders-")) {
                traits.add(thread.getThreadGroup().getName() + " " + thread.isDaemon() + " " + thread.getPriority()
                        + " " + thread.getContextClassLoader());
            }
        }
        return traits;
    }

    static void drop() throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, interrupted) -> {});
        pool.shutdownNow();
        pool.awaitTermination(1, TimeUnit.MINUTES);
        dropped = new WeakReference<>(pool);
        pool = null;
    }

    static boolean isCollected() {
        System.gc();
        return dropped.get() == null;
    }
}
