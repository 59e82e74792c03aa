package pooltop.agent;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The message {@code set}: new limits for one or more executors. */
final class Resize implements Change {
    private static final String SECTION = "pools.";

    /** Each is a watch.Change, whose path is pools.NAME@IDENTITY.KEY. */
    private final List<?> requested;
    private final Map<String, Edit> editsByPool = new LinkedHashMap<>();
    /** The edits that apply has begun, the latest first. */
    private final List<Edit> begun = new ArrayList<>();

    /** What is to become of one pool. */
    private static final class Edit {
        final String entry;
        final Setters setters;
        final Limits before;
        Limits after;

        Edit(String entry, Setters setters) {
            this.entry = entry;
            this.setters = setters;
            this.before = setters.pool.limits();
            this.after = before;
        }
    }

    Resize(List<?> requested) {
        this.requested = requested;
    }

    @Override
    public void prepare(List<Pool> pools) throws Refusal {
        for (Object element : requested) {
            Map<?, ?> change = (Map<?, ?>) element;
            add(pools, (String) change.get("path"), (String) change.get("value"));
        }
        for (Edit edit : editsByPool.values()) {
            ResizeRules.check(edit.entry, edit.setters.pool, edit.before, edit.after);
        }
    }

    private void add(List<Pool> pools, String path, String value) throws Refusal {
        int lastDot = path.lastIndexOf('.');
        String name = path.substring(SECTION.length(), lastDot);
        Edit edit = editsByPool.get(name);
        if (edit == null) {
            edit = new Edit(SECTION + name, Setters.of(pools, name, path));
            edit.setters.checkLimitSetters(path);
            editsByPool.put(name, edit);
        }
        try {
            edit.after = edit.after.with(path.substring(lastDot + 1), value);
        } catch (IllegalArgumentException unfit) {
            throw new Refusal(path, "a JVM's pool cannot take the value " + value);
        }
    }

    @Override
    public void apply() throws Refusal {
        for (Edit edit : editsByPool.values()) {
            begun.add(0, edit);
            edit.setters.setLimits(edit.after);
        }
    }

    @Override
    public void undo() {
        for (Edit edit : begun) {
            restore(edit);
            edit.after = edit.setters.pool.limits();
        }
    }

    private static void restore(Edit edit) {
        for (int attempt = 0; attempt < Limits.KEYS.length; attempt++) {
            try {
                edit.setters.setLimits(edit.before);
                return;
            } catch (Throwable failure) {
                // A setter stores its value before it runs anything that can fail, so the next attempt gets further.
            }
        }
    }

    @Override
    public String fateIfLate() {
        return "the change will be undone as soon as the pool answers";
    }

    @Override
    public List<String> describe() {
        List<String> lines = new ArrayList<>();
        for (Edit edit : editsByPool.values()) {
            for (String key : Limits.KEYS) {
                if (edit.after.differsIn(key, edit.before)) {
                    lines.add("changed " + edit.entry + "." + key
                            + " from " + edit.before.text(key) + " to " + edit.after.text(key));
                }
            }
        }
        return lines;
    }

    /** Writes the path, the value and the old value of each setting that has changed. */
    @Override
    public void writeResult(JsonWriter out) {
        out.beginArray();
        for (Edit edit : editsByPool.values()) {
            for (String key : Limits.KEYS) {
                if (edit.after.differsIn(key, edit.before)) {
                    out.beginObject()
                            .put("path", edit.entry + "." + key)
                            .put("value", edit.after.text(key))
                            .put("old", edit.before.text(key))
                            .endObject();
                }
            }
        }
        out.endArray();
    }
}
