import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A JVM in a known state. It prints "ready", echoes its input, and ends when that does.
 * Its argument is how many idle workers to add.
 */
public class Shop {
    interface Task { void run() throws Exception; }

    static ServerSocket silent;

    static ExecutorService pool(String prefix, int size) {
        AtomicInteger count = new AtomicInteger();
        return Executors.newFixedThreadPool(size, task -> {
            Thread worker = new Thread(task, prefix + count.incrementAndGet());
            worker.setDaemon(true);
            return worker;
        });
    }

    static void run(ExecutorService pool, int times, Task task) {
        for (int i = 0; i < times; i++) {
            pool.submit(() -> { task.run(); return null; });
        }
    }

    static void callStock() throws IOException {
        try (Socket socket = new Socket(silent.getInetAddress(), silent.getLocalPort())) {
            socket.getInputStream().read();
        }
    }

    /** Always in the same read when it is looked at, but never for long. */
    static void callPrices() throws IOException {
        try (Socket socket = new Socket(silent.getInetAddress(), silent.getLocalPort())) {
            socket.setSoTimeout(40);
            while (true) {
                try {
                    socket.getInputStream().read();
                } catch (java.net.SocketTimeoutException expected) {
                    // on to the next request
                }
            }
        }
    }

    static void transfer(Object from, Object to, Phaser both) {
        synchronized (from) {
            both.arriveAndAwaitAdvance();
            synchronized (to) { to.notify(); }
        }
    }

    static void refresh(ReentrantLock lock) throws IOException {
        lock.lock();
        callStock();
    }

    public static void main(String[] args) throws Exception {
        silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        run(pool("hystrix-stock-", 3), 3, Shop::callStock);
        run(pool("hystrix-prices-", 2), 2, Shop::callPrices);

        ExecutorService transfers = pool("transfer-", 2);
        Object a = new Object(), b = new Object();
        Phaser both = new Phaser(2);
        run(transfers, 1, () -> transfer(a, b, both));
        run(transfers, 1, () -> transfer(b, a, both));

        ReentrantLock lock = new ReentrantLock();
        run(pool("cache-", 4), 4, () -> refresh(lock));

        ExecutorService reports = pool("report-", 2);
        CountDownLatch full = new CountDownLatch(2);
        run(reports, 2, () -> { full.countDown(); full.await(); reports.submit(() -> 1).get(); });

        int idle = args.length > 0 ? Integer.parseInt(args[0]) : 2;
        run(pool("spare-", idle), idle, () -> {});

        System.out.println("ready");
        for (int c; (c = System.in.read()) >= 0; System.out.flush()) {
            System.out.write(c);
        }
    }
}
