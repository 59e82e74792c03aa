import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Pools of one worker, whose caller has left in some way. */
class Orphans {
    static ServerSocket silent;
    static ThreadPoolExecutor pool;

    static void start() throws Exception {
        silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        begin("read", reader(0)).cancel(true);
        begin("timed-read", reader(3_600_000)).cancel(true);
        begin("awaited", reader(0));
        begin("uninterrupted", reader(0)).cancel(false);
        begin("stopped", reader(0));
        pool.shutdownNow();

        Object monitor = new Object();
        CountDownLatch held = new CountDownLatch(1);
        new Thread(() -> {
            synchronized (monitor) {
                held.countDown();
                Host.FOREVER.run();
            }
        }).start();
        held.await();
        begin("monitor", () -> {
            synchronized (monitor) {
                return 0;
            }
        }).cancel(true);
    }

    private static Callable<Integer> reader(int timeoutMillis) throws Exception {
        Socket socket = new Socket(silent.getInetAddress(), silent.getLocalPort());
        socket.setSoTimeout(timeoutMillis);
        return socket.getInputStream()::read;
    }

    private static Future<?> begin(String name, Callable<Integer> work) {
        pool = Host.pool(name, 1, 2, new LinkedBlockingQueue<>());
        CountDownLatch begun = new CountDownLatch(1);
        Future<?> future = pool.submit(() -> {
            begun.countDown();
            return work.call();
        });
        Host.await(begun);
        return future;
    }
}
