package pooltop.agent;

/** Builds one line of JSON, in ASCII. It supplies the commas. */
final class JsonWriter {
    /** The most characters of a string that are written. A thread's name may be of any length. */
    private static final int MAX_STRING_LENGTH = 1000;

    private final StringBuilder text = new StringBuilder();

    JsonWriter beginObject() {
        return separate().append('{');
    }

    JsonWriter endObject() {
        return append('}');
    }

    JsonWriter beginArray() {
        return separate().append('[');
    }

    JsonWriter endArray() {
        return append(']');
    }

    /** Writes a key, which must need no escaping. Its value must follow. */
    JsonWriter key(String key) {
        separate().text.append('"').append(key).append("\":");
        return this;
    }

    JsonWriter put(String key, long value) {
        key(key).text.append(value);
        return this;
    }

    JsonWriter put(String key, boolean value) {
        key(key).text.append(value);
        return this;
    }

    JsonWriter put(String key, String value) {
        key(key).append('"');
        int length = Math.min(value.length(), MAX_STRING_LENGTH);
        for (int i = 0; i < length; i++) {
            char c = value.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                text.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            } else {
                text.append(c);
            }
        }
        return append('"');
    }

    /** Writes a limit, in which Integer.MAX_VALUE stands for none, as watch.Unbounded does in Go. */
    JsonWriter putLimit(String key, int limit) {
        return put(key, limit == Integer.MAX_VALUE ? Long.MAX_VALUE : limit);
    }

    /** Returns a position to which {@link #rewind} can go back. */
    int position() {
        return text.length();
    }

    void rewind(int position) {
        text.setLength(position);
    }

    @Override
    public String toString() {
        return text.toString();
    }

    private JsonWriter separate() {
        if (text.length() == 0) {
            return this;
        }
        char last = text.charAt(text.length() - 1);
        return last == '{' || last == '[' || last == ':' ? this : append(',');
    }

    private JsonWriter append(char c) {
        text.append(c);
        return this;
    }
}
