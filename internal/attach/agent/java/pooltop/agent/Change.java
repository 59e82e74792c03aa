package pooltop.agent;

import java.util.List;

/** Something that is done to the application's pools. A {@link ChangeRunner} calls the methods in their order here. */
interface Change {
    /** Finds the pools to change, and refuses whatever is unsafe. It changes nothing. */
    void prepare(List<Pool> pools) throws Refusal;

    /** Makes the change. It runs the application's code, so it may throw anything, or never return. */
    void apply() throws Refusal;

    /** Takes back as much as apply has done, where that is possible. */
    void undo();

    /** Says what becomes of the change if it is given up while apply runs. It ends a sentence. */
    String fateIfLate();

    /** Returns a line for the JVM's log on each thing that was changed. */
    List<String> describe();

    /** Writes the body of the reply. */
    void writeResult(JsonWriter out);
}
