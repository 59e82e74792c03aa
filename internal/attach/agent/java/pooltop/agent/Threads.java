package pooltop.agent;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

/** Lists, reads and starts threads, without calling any method that a subclass of Thread could override. */
final class Threads {
    /** Thread.isInterrupted(boolean), on a JDK that has no field for the flag. It is null from JDK 14. */
    private static final Method NATIVE_IS_INTERRUPTED = findNativeIsInterrupted();

    private Threads() {}

    /** Returns the live platform threads. ThreadGroup.activeCount is not asked, because a group can override it. */
    static List<Thread> all() {
        ThreadGroup root = rootGroup();
        for (int capacity = 512; ; capacity *= 4) {
            Thread[] threads = new Thread[capacity];
            int count = root.enumerate(threads);
            if (count < capacity) {
                return Arrays.asList(threads).subList(0, count);
            }
        }
    }

    /** Returns the number by which a thread dump knows a thread. */
    static long idOf(Thread thread, Fields fields) {
        return fields.getLong(thread, "tid");
    }

    static boolean isInterrupted(Thread thread, Fields fields) {
        if (NATIVE_IS_INTERRUPTED == null) {
            return fields.getBoolean(thread, "interrupted");
        }
        try {
            boolean clearsFlag = false;
            return (Boolean) NATIVE_IS_INTERRUPTED.invoke(thread, clearsFlag);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** Starts a thread of the agent's own, which holds nothing of the application's. */
    static Thread startDaemon(String name, Runnable task) {
        Thread thread = new Thread(rootGroup(), task, name);
        thread.setDaemon(true);
        thread.setPriority(Thread.NORM_PRIORITY);
        thread.setContextClassLoader(null);
        thread.start();
        return thread;
    }

    private static ThreadGroup rootGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }

    private static Method findNativeIsInterrupted() {
        try {
            Method method = Thread.class.getDeclaredMethod("isInterrupted", boolean.class);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException absent) {
            return null;
        }
    }
}
