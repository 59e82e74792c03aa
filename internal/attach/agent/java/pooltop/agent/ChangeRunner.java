package pooltop.agent;

import java.util.concurrent.atomic.AtomicReference;

/**
 * Makes a change whole or not at all, one at a time. The change has a thread of its own, so the session can give up
 * waiting for it, and it is finished or undone even if pooltop is killed.
 */
final class ChangeRunner implements Runnable {
    private static final long PATIENCE_MILLIS = 2000;
    /** The thread's name. A literal is one object in the whole JVM, so it is also a lock that all sessions share. */
    private static final String NAME = "pooltop-change";

    private enum State { RUNNING, DECIDED, GIVEN_UP }

    private final Change change;
    private final HikariPool.Known hikariPools;
    private final AtomicReference<State> state = new AtomicReference<>(State.RUNNING);
    /** Is written before the state becomes DECIDED, and is null if the change was made. */
    private Refusal refusal;

    private ChangeRunner(Change change, HikariPool.Known hikariPools) {
        this.change = change;
        this.hikariPools = hikariPools;
    }

    /** Returns once the change has been made. */
    static void run(Change change, HikariPool.Known hikariPools) throws Refusal {
        for (Thread thread : Threads.all()) {
            if (thread.getName().equals(NAME)) {
                throw new Refusal("an earlier change has not finished, and only one is made at a time");
            }
        }
        ChangeRunner runner = new ChangeRunner(change, hikariPools);
        try {
            Threads.startDaemon(NAME, runner).join(PATIENCE_MILLIS);
        } catch (InterruptedException interrupted) {
            // The application has interrupted the session's thread, which only ends the wait early.
        }
        if (runner.state.compareAndSet(State.RUNNING, State.GIVEN_UP)) {
            throw new Refusal("the pool has not answered in 2s, so its lock is held or its own code is slow; "
                    + change.fateIfLate());
        }
        if (runner.refusal != null) {
            throw runner.refusal;
        }
    }

    @Override
    public void run() {
        try {
            synchronized (NAME) {
                decide();
            }
        } catch (Throwable failure) {
            // The application's handler of uncaught exceptions must not run.
        }
    }

    private void decide() {
        try {
            change.prepare(PoolFinder.findAll(hikariPools));
            if (state.get() == State.GIVEN_UP) {
                return;
            }
            change.apply();
        } catch (Throwable failure) {
            change.undo();
            refusal = Refusal.of(failure);
            state.compareAndSet(State.RUNNING, State.DECIDED);
            return;
        }
        if (!state.compareAndSet(State.RUNNING, State.DECIDED)) {
            change.undo();
        }
        for (String line : change.describe()) {
            System.err.println("pooltop agent: " + line.replaceAll("\\p{Cntrl}", "?")); // a name may hold anything
        }
    }
}
