package pooltop.agent;

/** The settings of an executor that can be changed. It is immutable. */
final class Limits {
    static final String CORE = "core";
    static final String MAX = "max";
    static final String KEEP_ALIVE = "keep_alive";
    static final String[] KEYS = {CORE, MAX, KEEP_ALIVE};

    private static final String UNBOUNDED = "unbounded";

    final int core;
    final int max;
    final long keepAliveNanos;

    Limits(int core, int max, long keepAliveNanos) {
        this.core = core;
        this.max = max;
        this.keepAliveNanos = keepAliveNanos;
    }

    /**
     * Returns a copy with one setting changed. pooltop sends a time as a whole number of ns.
     *
     * @throws IllegalArgumentException if the key is unknown, or the value does not fit the setting's type
     */
    Limits with(String key, String value) {
        switch (key) {
            case CORE:
                return new Limits(Integer.parseInt(value), max, keepAliveNanos);
            case MAX:
                return new Limits(
                        core, value.equals(UNBOUNDED) ? Integer.MAX_VALUE : Integer.parseInt(value), keepAliveNanos);
            case KEEP_ALIVE:
                return new Limits(core, max, Long.parseLong(value.replace("ns", "")));
            default:
                throw new IllegalArgumentException(key);
        }
    }

    /** Returns a setting's value as a scenario file would have it. */
    String text(String key) {
        switch (key) {
            case CORE:
                return Integer.toString(core);
            case MAX:
                return max == Integer.MAX_VALUE ? UNBOUNDED : Integer.toString(max);
            default:
                return timeText(keepAliveNanos);
        }
    }

    boolean differsIn(String key, Limits other) {
        return !text(key).equals(other.text(key));
    }

    private static String timeText(long nanos) {
        if (nanos % 1_000_000_000 == 0) {
            return nanos / 1_000_000_000 + "s";
        }
        return nanos % 1_000_000 == 0 ? nanos / 1_000_000 + "ms" : nanos + "ns";
    }
}
