package pooltop.agent;

import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The message {@code do}, whose only verb is purge: it takes the cancelled tasks out of an executor's queue. */
final class Purge implements Change {
    /** A purge takes the queue's lock for each task, and an array queue then shifts all that follow. */
    private static final int MAX_DEPTH = 10_000;

    private final String verb;
    private final String target;
    private Setters setters;
    private int depthBefore;
    private int depthAfter;

    /** Takes a watch.Action, whose target is NAME@IDENTITY. */
    Purge(Map<?, ?> action) {
        verb = (String) action.get("verb");
        target = (String) action.get("target");
    }

    @Override
    public void prepare(List<Pool> pools) throws Refusal {
        if (!verb.equals("purge")) {
            throw new Refusal("the agent's only action is purge");
        }
        setters = Setters.of(pools, target, "");
        setters.checkInherited("", "purge");
        depthBefore = setters.pool.queue().depth();
        if (depthBefore == WorkQueue.UNKNOWN) {
            throw new Refusal("the queue's depth is unknown, so a purge might stall the pool's users");
        }
        if (depthBefore > MAX_DEPTH) {
            throw new Refusal("the queue holds " + depthBefore + " tasks, and a purge of over " + MAX_DEPTH
                    + " would stall the pool's users");
        }
    }

    @Override
    public void apply() throws Refusal {
        setters.purge();
        depthAfter = setters.pool.queue().depth();
    }

    @Override
    public void undo() {
        // The tasks that were taken out would never have run.
    }

    @Override
    public String fateIfLate() {
        return "the purge will be finished when the pool answers";
    }

    @Override
    public List<String> describe() {
        return Collections.singletonList(
                "purged pools." + target + ", whose queue went from " + depthBefore + " to " + depthAfter);
    }

    @Override
    public void writeResult(JsonWriter out) {
        out.beginObject().put("before", depthBefore).put("after", depthAfter).endObject();
    }
}
