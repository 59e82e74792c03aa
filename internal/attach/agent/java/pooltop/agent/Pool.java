package pooltop.agent;

import java.util.ArrayList;
import java.util.List;

/** A view of one of the application's pools, for the length of one request. Its JSON has the keys of a watch.Pool. */
abstract class Pool {
    /** The application's own object. */
    final Object object;
    final Fields fields;
    final List<Worker> workers = new ArrayList<>();

    /** A thread of a pool, and the object by which the pool knows that thread. */
    static final class Worker {
        final Thread thread;
        final Object handle;

        Worker(Thread thread, Object handle) {
            this.thread = thread;
            this.handle = handle;
        }
    }

    Pool(Object object, Fields fields) {
        this.object = object;
        this.fields = fields;
    }

    /** Returns the pool's watch.PoolKind. */
    abstract String kind();

    /** Writes the pool's limits and gauges, and leaves out each that is unknown. */
    abstract void writeFigures(JsonWriter out);

    /** Returns why nothing in the pool may be changed, or null if something may. */
    abstract String whyUnchangeable();

    /** Writes what is known of a worker, beyond its id and name. */
    void writeState(Worker worker, JsonWriter out) {}

    final void add(Thread thread, Object handle) {
        workers.add(new Worker(thread, handle));
    }

    /** Returns what tells the pool from any other, for as long as the pool lives, and in every session. */
    final String identity() {
        return Integer.toHexString(System.identityHashCode(object));
    }

    final void write(JsonWriter out) {
        out.beginObject().put("identity", identity()).put("kind", kind());
        writeFigures(out);
        out.key("workers").beginArray();
        for (Worker worker : workers) {
            out.beginObject().put("id", Threads.idOf(worker.thread, fields)).put("name", worker.thread.getName());
            writeState(worker, out);
            out.endObject();
        }
        out.endArray().endObject();
    }
}
