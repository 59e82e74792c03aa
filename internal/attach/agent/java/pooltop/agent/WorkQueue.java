package pooltop.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.SynchronousQueue;

/** Reads a pool's queue from its fields, without its lock, and in a time that does not grow with its depth. */
final class WorkQueue {
    static final int UNKNOWN = -1;

    /** The most tasks that are looked at, as watch.MostInspected says. */
    private static final int MAX_WALK = 1000;
    /** The least of the states of a FutureTask that mean that it was cancelled. */
    private static final int CANCELLED = 4;
    private static final String DELAYED_QUEUE = "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue";
    private static final String JETTY_QUEUE = "jetty.util.BlockingArrayQueue";

    private final Object queue;
    private final Fields fields;

    WorkQueue(Object queue, Fields fields) {
        this.queue = queue;
        this.fields = fields;
    }

    /** Returns how many tasks the queue holds, or UNKNOWN. */
    int depth() {
        if (isLinked() || queue instanceof ArrayBlockingQueue) {
            return fields.getInt(queue, "count");
        } else if (isHeap()) {
            return fields.getInt(queue, "size");
        } else if (isJettys()) {
            return fields.getInt(queue, "_size");
        }
        return queue instanceof SynchronousQueue ? 0 : UNKNOWN;
    }

    /** Returns the most tasks that the queue may hold, Integer.MAX_VALUE if there is no limit, or UNKNOWN. */
    int capacity() {
        if (isLinked()) {
            return fields.getInt(queue, "capacity");
        } else if (queue instanceof ArrayBlockingQueue) {
            return ((Object[]) fields.get(queue, "items")).length;
        } else if (isHeap() || queue.getClass() == LinkedTransferQueue.class) {
            return Integer.MAX_VALUE;
        } else if (isJettys()) {
            return fields.getInt(queue, "_maxCapacity");
        }
        return queue instanceof SynchronousQueue ? 0 : UNKNOWN;
    }

    /** Is true if the pool cannot grow beyond its core. A subclass, such as Tomcat's, may refuse a task to grow it. */
    boolean neverRefuses() {
        return capacity() == Integer.MAX_VALUE && queue.getClass().getName().startsWith("java.util.concurrent.");
    }

    void write(JsonWriter out) {
        int capacity = capacity();
        if (capacity != UNKNOWN) {
            out.putLimit("queue_limit", capacity);
        }
        int depth = depth();
        if (depth == UNKNOWN) {
            return;
        }
        if (isDelayed()) {
            out.put("scheduled", depth);
            writeDue(depth, out);
            return;
        }
        out.put("queued", depth);
        if (!isJettys()) {
            out.put("cancelled_in_queue", Math.min(countCancelled(firstTasks()), depth));
        }
    }

    /** Returns up to MAX_WALK tasks from the front. If the queue moves meanwhile, some may be missed. */
    List<Object> firstTasks() {
        if (queue instanceof LinkedBlockingQueue) {
            return walkNodes(fields.follow(queue, "head", "next"));
        } else if (queue instanceof LinkedBlockingDeque) {
            return walkNodes(fields.get(queue, "first"));
        } else if (queue instanceof ArrayBlockingQueue) {
            return walkRing((Object[]) fields.get(queue, "items"), fields.getInt(queue, "takeIndex"));
        } else if (isHeap()) {
            return walkRing((Object[]) fields.get(queue, "queue"), 0);
        }
        return new ArrayList<>();
    }

    private List<Object> walkNodes(Object first) {
        List<Object> tasks = new ArrayList<>();
        Object node = first;
        for (int i = 0; i < MAX_WALK && node != null; i++) {
            Object task = fields.get(node, "item");
            if (task != null) {
                tasks.add(task);
            }
            Object next = fields.get(node, "next");
            node = next == node ? null : next; // a node that has left the queue points to itself
        }
        return tasks;
    }

    private List<Object> walkRing(Object[] slots, int first) {
        List<Object> tasks = new ArrayList<>();
        int count = Math.min(Math.min(depth(), slots.length), MAX_WALK);
        for (int i = 0; i < count; i++) {
            Object task = slots[(first + i) % slots.length];
            if (task != null) {
                tasks.add(task);
            }
        }
        return tasks;
    }

    private int countCancelled(List<Object> tasks) {
        int cancelled = 0;
        for (Object task : tasks) {
            if (task instanceof FutureTask && fields.getInt(task, "state") >= CANCELLED) {
                cancelled++;
            }
        }
        return cancelled;
    }

    /** A scheduler's task is queued once its time has come. The count is left out unless every task can be read. */
    private void writeDue(int depth, JsonWriter out) {
        if (depth > MAX_WALK) {
            return;
        }
        long now = System.nanoTime();
        List<Object> due = new ArrayList<>();
        for (Object task : firstTasks()) {
            if (!task.getClass().getName().endsWith("ScheduledThreadPoolExecutor$ScheduledFutureTask")) {
                return;
            }
            if (fields.getLong(task, "time") - now <= 0) {
                due.add(task);
            }
        }
        out.put("queued", due.size()).put("cancelled_in_queue", countCancelled(due));
    }

    private boolean isLinked() {
        return queue instanceof LinkedBlockingQueue || queue instanceof LinkedBlockingDeque;
    }

    private boolean isHeap() {
        return queue instanceof PriorityBlockingQueue || isDelayed();
    }

    private boolean isDelayed() {
        return queue.getClass().getName().equals(DELAYED_QUEUE);
    }

    private boolean isJettys() {
        return Fields.classEndingIn(queue, JETTY_QUEUE) != null;
    }
}
