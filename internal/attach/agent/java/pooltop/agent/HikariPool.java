package pooltop.agent;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** HikariCP's pool of connections. It has no workers, and is found through its housekeeper's task. */
final class HikariPool extends Pool {
    private static final String HOUSEKEEPER = "hikari.pool.HikariPool$HouseKeeper";
    private static final int POOL_SHUTDOWN = 2;
    private static final int STATE_IN_USE = 1;

    /** Remembers pools weakly, because a housekeeper's task is out of its scheduler's queue while it runs. */
    static final class Known {
        private List<WeakReference<Object>> references = new ArrayList<>();

        /** Returns the open pools that were known before, and those whose housekeepers are in the schedulers. */
        synchronized List<Pool> update(List<Pool> executors, Fields fields) {
            List<Object> candidates = new ArrayList<>();
            for (WeakReference<Object> reference : references) {
                candidates.add(reference.get());
            }
            for (Pool executor : executors) {
                if (executor instanceof ExecutorPool && ((ExecutorPool) executor).isScheduler()) {
                    addHousekept((ExecutorPool) executor, candidates);
                }
            }
            references = new ArrayList<>();
            List<Pool> pools = new ArrayList<>();
            Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<Object, Boolean>());
            for (Object pool : candidates) {
                Object state = fields.follow(pool, "poolState");
                if (state != null && !state.equals(POOL_SHUTDOWN) && seen.add(pool)) {
                    references.add(new WeakReference<>(pool));
                    pools.add(new HikariPool(pool, fields));
                }
            }
            return pools;
        }

        private static void addHousekept(ExecutorPool scheduler, List<Object> pools) {
            for (Object future : scheduler.queue().firstTasks()) {
                Object task = scheduler.fields.follow(future, "callable", "task");
                if (task != null && task.getClass().getName().endsWith(HOUSEKEEPER)) {
                    pools.add(scheduler.fields.follow(task, "this$0"));
                }
            }
        }
    }

    private HikariPool(Object pool, Fields fields) {
        super(pool, fields);
    }

    @Override
    String kind() {
        return "borrow";
    }

    @Override
    String whyUnchangeable() {
        return "HikariCP's pool can only be watched, because the database limits its connections too";
    }

    @Override
    void writeFigures(JsonWriter out) {
        Object config = fields.get(object, "config");
        Object bag = fields.get(object, "connectionBag");
        Object[] connections = (Object[]) fields.get(fields.get(bag, "sharedList"), "array");
        int lent = 0;
        for (Object connection : connections) {
            if (fields.getInt(connection, "state") == STATE_IN_USE) {
                lent++;
            }
        }
        int max = fields.getInt(config, "maxPoolSize");
        out.put("name", (String) fields.get(object, "poolName"))
                .put("core", fields.getInt(config, "minIdle"))
                .putLimit("max", max)
                .putLimit("ceiling", max)
                .put("size", connections.length)
                .put("active", lent)
                .put("queued", fields.getInt(bag, "waiters"));
    }
}
