package pooltop.agent;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** Calls the methods that change one executor. */
final class Setters {
    final ExecutorPool pool;
    private final ThreadModel model;

    private Setters(ExecutorPool pool) throws Refusal {
        this.pool = pool;
        this.model = new ThreadModel(pool.modelWorker(), pool.fields);
    }

    /**
     * Returns the setters of a pool that may be changed.
     *
     * @param name the pool's name, an @ and its identity; only the identity is used
     * @param path the path that a refusal is about
     */
    static Setters of(List<Pool> pools, String name, String path) throws Refusal {
        String identity = name.substring(name.lastIndexOf('@') + 1);
        Pool found = null;
        for (Pool pool : pools) {
            if (pool.identity().equals(identity)) {
                if (found != null) {
                    throw new Refusal(path, "two pools have the identity " + identity);
                }
                found = pool;
            }
        }
        if (found == null) {
            throw new Refusal(path, "the pool has no live thread, so it cannot be reached");
        }
        String reason = found.whyUnchangeable();
        if (reason != null) {
            throw new Refusal(path, reason);
        }
        return new Setters((ExecutorPool) found);
    }

    /** Refuses a subclass that has its own idea of what a change of limits means. */
    void checkLimitSetters(String path) throws Refusal {
        checkInherited(path, "setCorePoolSize", int.class);
        checkInherited(path, "setMaximumPoolSize", int.class);
        checkInherited(path, "setKeepAliveTime", long.class, TimeUnit.class);
    }

    void checkInherited(String path, String name, Class<?>... parameters) throws Refusal {
        Class<?> type = pool.object.getClass();
        try {
            if (type.getMethod(name, parameters).getDeclaringClass() != pool.baseClass()) {
                throw new Refusal(path, type.getName() + " overrides " + name + ", so its effect is unknown");
            }
        } catch (NoSuchMethodException | LinkageError unreadable) {
            throw new Refusal(path, "the methods of " + type.getName() + " cannot be listed");
        }
    }

    /** Gives the pool new limits, in an order that never puts core above max. */
    void setLimits(Limits wanted) throws Refusal {
        Limits current = pool.limits();
        if (wanted.max > current.max) {
            call("setMaximumPoolSize", new Class<?>[] {int.class}, wanted.max);
        }
        if (wanted.core != current.core) {
            call("setCorePoolSize", new Class<?>[] {int.class}, wanted.core);
        }
        if (wanted.max < current.max) {
            call("setMaximumPoolSize", new Class<?>[] {int.class}, wanted.max);
        }
        if (wanted.keepAliveNanos != current.keepAliveNanos) {
            Class<?>[] parameters = {long.class, TimeUnit.class};
            call("setKeepAliveTime", parameters, wanted.keepAliveNanos, TimeUnit.NANOSECONDS);
        }
    }

    void purge() throws Refusal {
        call("purge", new Class<?>[0]);
    }

    /** Calls a method on a thread like the pool's workers, because a worker that it starts inherits from it. */
    private void call(final String name, final Class<?>[] parameters, final Object... arguments) throws Refusal {
        final AtomicReference<Throwable> thrown = new AtomicReference<>();
        Runnable call = new Runnable() {
            @Override
            public void run() {
                try {
                    Method method = pool.baseClass().getMethod(name, parameters);
                    method.invoke(pool.object, arguments);
                } catch (InvocationTargetException failure) {
                    thrown.set(failure.getCause());
                } catch (Throwable failure) {
                    thrown.set(failure);
                }
            }
        };
        await(model.start("pooltop-setter", call));
        if (thrown.get() != null) {
            throw new Refusal(name + " threw " + thrown.get().getClass().getName() + ", so nothing was changed");
        }
    }

    private static void await(Thread thread) {
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException interrupted) {
                // What follows must not overtake the call.
            }
        }
    }
}
