import java.util.concurrent.*;

/** Every kind of the JDK's pools and queues. */
class Kinds {
    static ExecutorService single;

    static void start() throws Exception {
        fill("linked", new LinkedBlockingQueue<>(10));
        fill("deque", new LinkedBlockingDeque<>(10))
                .setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy());
        fill("array", new ArrayBlockingQueue<>(10)).setRejectedExecutionHandler(new OwnPolicy());
        fill("priority", new PriorityBlockingQueue<>(1, (a, b) -> 0));
        fill("transfer", new LinkedTransferQueue<>());
        Host.occupy(Executors.newCachedThreadPool(Host.named("cached")), 2);
        ThreadPoolExecutor stock = Host.pool("", 2, 2, new SynchronousQueue<>());
        stock.setThreadFactory(new com.netflix.hystrix.StandInFactory());
        Host.occupy(stock, 2);
        Host.occupy(Host.pool("twin", 2, 2, new SynchronousQueue<>()), 1);
        Host.occupy(Host.pool("twin", 3, 3, new SynchronousQueue<>()), 1);
        Host.pool("unstarted", 2, 2, new SynchronousQueue<>());

        single = Executors.newSingleThreadExecutor(Host.named("single"));
        Host.occupy(single, 1);
        Host.occupy(Executors.newScheduledThreadPool(1, Host.named("single-timer")), 1);

        ScheduledExecutorService timer = Executors.newScheduledThreadPool(2, Host.named("timer"));
        Host.occupy(timer, 2);
        timer.execute(Host.FOREVER);
        timer.schedule(Host.FOREVER, 1, TimeUnit.DAYS);
        timer.schedule(Host.FOREVER, 1, TimeUnit.DAYS).cancel(false);

        ForkJoinPool stealing = new ForkJoinPool(2, pool -> {
            ForkJoinWorkerThread thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
            thread.setName("stealing-" + thread.getId());
            return thread;
        }, null, false);
        Host.occupy(stealing, 2);
        stealing.execute(Host.FOREVER);

        ThreadPoolExecutor closed = Host.pool("closed", 2, 2, new LinkedBlockingQueue<>());
        Host.occupy(closed, 2);
        closed.shutdown();

        ThreadPoolExecutor expiring = Host.pool("expiring", 2, 2, new LinkedBlockingQueue<>());
        expiring.allowCoreThreadTimeOut(true);
        Host.occupy(expiring, 2);

        Host.occupy(new ThreadPoolExecutor(2, 2, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), Host.named("own")) {
            @Override
            public void setCorePoolSize(int size) {}

            @Override
            public void purge() {}
        }, 2);

        ThreadPoolExecutor wrapped = Host.pool("", 2, 2, new SynchronousQueue<>());
        wrapped.setThreadFactory(task -> new Carrier(() -> task.run()));
        Host.occupy(wrapped, 2);

        ThreadPoolExecutor hidden = Host.pool("", 2, 2, new SynchronousQueue<>());
        hidden.setThreadFactory(task -> new Thread(new Unlistable(task), "hidden-1"));
        Host.occupy(hidden, 1);

        ThreadPoolExecutor finished = Host.pool("finished", 2, 2, new LinkedBlockingQueue<>());
        for (int i = 0; i < 7; i++) {
            finished.submit(() -> {}).get();
        }
        Host.occupy(finished, 2);
    }

    /** Makes a pool with two busy workers and three queued tasks, of which one is cancelled. */
    private static ThreadPoolExecutor fill(String name, BlockingQueue<Runnable> queue) {
        ThreadPoolExecutor pool = Host.pool(name, 2, 4, queue);
        Host.occupy(pool, 2);
        pool.submit(Host.FOREVER);
        pool.submit(Host.FOREVER).cancel(true);
        pool.execute(Host.FOREVER);
        return pool;
    }

    static void million() {
        ThreadPoolExecutor pool = Host.pool("million", 2, 2, new LinkedBlockingQueue<>());
        Host.occupy(pool, 2);
        FutureTask<?> cancelled = new FutureTask<>(() -> 0);
        cancelled.cancel(false);
        for (int i = 0; i < 1_000_000; i++) {
            pool.execute(cancelled);
        }
    }

    static class OwnPolicy extends ThreadPoolExecutor.AbortPolicy {}

    /** Keeps its task in a field of its own. */
    static class Carrier extends Thread {
        final Runnable load;

        Carrier(Runnable load) {
            this.load = load;
            setName("wrapped-" + getId());
        }

        @Override
        public void run() {
            load.run();
        }
    }

    /** The test deletes this class's file. */
    static class Missing {}

    static class Unlistable implements Runnable {
        final Runnable task;
        Missing missing;

        Unlistable(Runnable task) {
            this.task = task;
        }

        @Override
        public void run() {
            task.run();
        }
    }
}
