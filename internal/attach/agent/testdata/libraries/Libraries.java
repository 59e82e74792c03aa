import com.zaxxer.hikari.HikariDataSource;
import io.netty.channel.DefaultEventLoopGroup;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.TaskThreadFactory;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The pools of real libraries, each with work that waits. */
class Libraries {
    /** Is apart from the others, because Tomcat 10.1 needs JDK 11. */
    static class Tomcat {
        /** Sets the executor up as AbstractEndpoint.createExecutor does. */
        static void start() {
            TaskQueue queue = new TaskQueue();
            TaskThreadFactory factory = new TaskThreadFactory("http-nio-8080-exec-", true, Thread.NORM_PRIORITY);
            ThreadPoolExecutor pool = new ThreadPoolExecutor(2, 3, 60, TimeUnit.SECONDS, queue, factory);
            queue.setParent(pool);
            Host.occupy(pool, 3);
            pool.execute(Host.FOREVER);
            pool.execute(Host.FOREVER);
        }
    }

    static void jetty() throws Exception {
        QueuedThreadPool full = jetty("jetty-full");
        Host.occupy(full, 4);
        full.execute(Host.FOREVER);
        Host.occupy(jetty("jetty-calm"), 1);
    }

    private static QueuedThreadPool jetty(String name) throws Exception {
        QueuedThreadPool pool = new QueuedThreadPool(4, 3);
        pool.setName(name);
        pool.start();
        return pool;
    }

    static void netty() {
        block(new NioEventLoopGroup(2, new io.netty.util.concurrent.DefaultThreadFactory("nio")));
        block(new DefaultEventLoopGroup(2, Host.named("plain")));
    }

    private static void block(EventLoopGroup group) {
        Host.occupy(group, 2);
        for (int i = 0; i < 3; i++) {
            group.execute(Host.FOREVER);
        }
    }

    static void hikari() throws Exception {
        HikariDataSource source = new HikariDataSource();
        source.setPoolName("db");
        source.setMaximumPoolSize(2);
        source.setConnectionTimeout(3_600_000);
        source.setDataSource(fake(DataSource.class));
        source.getConnection();
        source.getConnection();
        new Thread(() -> {
            try {
                source.getConnection();
            } catch (java.sql.SQLException timedOut) {
                throw new IllegalStateException(timedOut);
            }
        }).start();
    }

    /** Stands in for a database's driver. */
    private static <T> T fake(Class<T> type) {
        ClassLoader loader = Libraries.class.getClassLoader();
        return type.cast(Proxy.newProxyInstance(loader, new Class<?>[] {type}, (proxy, method, arguments) -> {
            Class<?> result = method.getReturnType();
            if (result == Connection.class) {
                return fake(Connection.class);
            } else if (result == boolean.class) {
                return method.getName().equals("isValid");
            }
            return result == int.class ? (Object) 0 : null;
        }));
    }
}
