package pooltop.agent;

/** What a new thread inherits from the thread that makes it, as one of a pool's workers has it. */
final class ThreadModel {
    private final ThreadGroup group;
    private final boolean daemon;
    private final int priority;
    private final ClassLoader contextLoader;

    ThreadModel(Thread worker, Fields fields) throws Refusal {
        daemon = worker.isDaemon();
        priority = worker.getPriority();
        contextLoader = (ClassLoader) fields.get(worker, "contextClassLoader");
        group = worker.getThreadGroup();
        if (group == null) {
            throw new Refusal("the pool's worker has just ended; try again");
        }
    }

    /** Starts a thread that is like the worker. It has none of the worker's thread-local values. */
    Thread start(String name, Runnable task) {
        Thread thread = new Thread(group, task, name);
        thread.setDaemon(daemon);
        thread.setPriority(priority);
        thread.setContextClassLoader(contextLoader);
        thread.start();
        return thread;
    }
}
