package pooltop.agent;

import java.util.Collection;

/** A group of Netty's event loops, or one loop that has no group. Each loop has one thread and one queue. */
final class NettyPool extends Pool {
    /** Is in the name of the class of the task that runs a loop. */
    static final String LOOP_TASK = "netty.util.concurrent.SingleThreadEventExecutor$";

    NettyPool(Object group, Fields fields) {
        super(group, fields);
    }

    /** Returns the group of a loop, or the loop itself if it has none. */
    static Object groupOf(Object loop, Fields fields) {
        boolean hasGroup = fields.follow(loop, "parent", "children") instanceof Object[];
        return hasGroup ? fields.get(loop, "parent") : loop;
    }

    @Override
    String kind() {
        return "netty";
    }

    @Override
    String whyUnchangeable() {
        return "Netty's group can only be watched, because its number of loops is fixed when it is made";
    }

    @Override
    void writeFigures(JsonWriter out) {
        Object children = fields.follow(object, "children");
        Object[] loops = children == null ? new Object[] {object} : (Object[]) children;
        out.put("core", loops.length).put("max", loops.length).put("ceiling", loops.length).put("size", workers.size());
        long queued = 0;
        long capacity = 0;
        for (Object loop : loops) {
            int depth = depthOf(fields.get(loop, "taskQueue"));
            if (depth == WorkQueue.UNKNOWN) {
                return;
            }
            queued += depth;
            capacity += fields.getInt(loop, "maxPendingTasks");
        }
        out.put("queued", queued).putLimit("queue_limit", (int) Math.min(capacity, Integer.MAX_VALUE));
    }

    /** The array queues of JCTools, which Netty bundles, work out their size from two indexes, with no lock. */
    private int depthOf(Object queue) {
        String name = queue.getClass().getName();
        if (name.contains("org.jctools.queues.") && name.endsWith("ArrayQueue")) {
            return ((Collection<?>) queue).size();
        }
        return new WorkQueue(queue, fields).depth();
    }
}
