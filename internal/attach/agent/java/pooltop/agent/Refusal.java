package pooltop.agent;

/** Why a request was not carried out. Its JSON is that of a watch.Diagnostic. */
final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    /** The setting that the refusal is about, or empty. */
    private final String path;

    Refusal(String reason) {
        this("", reason);
    }

    Refusal(String path, String reason) {
        super(reason, null, false, false);
        this.path = path;
    }

    /** Names only the class of any other failure, since its message may be the application's code, or its secret. */
    static Refusal of(Throwable failure) {
        if (failure instanceof Refusal) {
            return (Refusal) failure;
        }
        return new Refusal("it failed with " + failure.getClass().getName());
    }

    void write(JsonWriter out) {
        out.beginObject().put("path", path).put("message", getMessage()).endObject();
    }
}
