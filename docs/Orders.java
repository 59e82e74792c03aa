// A service with an outage, to try pooltop's agent on. It has never heard of pooltop.
//
//     java docs/Orders.java
//
// Each order asks a stock server over HTTP, gives up after 3 s with cancel(true), and queues a receipt. For a few
// seconds the server loses its requests. It recovers, but the service does not: with no read timeout, all eight workers
// stay in their reads, and everything else waits in the queue.

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

public final class Orders {
    private static final int WORKERS = 8;
    private static final long ORDER_EVERY_MILLIS = 200;
    private static final long TIMEOUT_MILLIS = 3000;
    private static final long RECEIPT_MILLIS = 40;

    /** The stock server never answers the requests that have these numbers. */
    private static final int FIRST_LOST_REQUEST = 5;
    private static final int LAST_LOST_REQUEST = FIRST_LOST_REQUEST + WORKERS - 1;

    private static final AtomicInteger stockRequests = new AtomicInteger();
    private static final ExecutorService orders = Executors.newFixedThreadPool(WORKERS, named("orders"));
    private static final ScheduledExecutorService timer = Executors.newScheduledThreadPool(1, named("timer"));

    private Orders() {}

    public static void main(String[] args) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", Orders::serveStock);
        server.start();
        URL stock = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/").toURL();

        String pid = ManagementFactory.getRuntimeMXBean().getName().split("@")[0];
        System.out.println("Taking orders. In another terminal: pooltop attach " + pid + " --agent");
        timer.scheduleAtFixedRate(() -> takeOrder(stock), 0, ORDER_EVERY_MILLIS, TimeUnit.MILLISECONDS);
    }

    private static void takeOrder(URL stock) {
        Future<Integer> answer = orders.submit(() -> queryStock(stock));
        timer.schedule(() -> answer.cancel(true), TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
        orders.submit(Orders::printReceipt);
    }

    /** The defect: no interrupt ends this read, and nobody has called setReadTimeout. */
    private static int queryStock(URL stock) throws IOException {
        try (InputStream body = stock.openConnection(Proxy.NO_PROXY).getInputStream()) {
            return body.read();
        }
    }

    private static Void printReceipt() throws InterruptedException {
        Thread.sleep(RECEIPT_MILLIS);
        return null;
    }

    private static void serveStock(HttpExchange exchange) throws IOException {
        int number = stockRequests.incrementAndGet();
        if (number < FIRST_LOST_REQUEST || number > LAST_LOST_REQUEST) {
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        }
    }

    private static ThreadFactory named(String prefix) {
        AtomicInteger count = new AtomicInteger();
        return task -> new Thread(task, prefix + "-" + count.incrementAndGet());
    }
}
