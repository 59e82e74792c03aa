package pooltop.agent;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the JSON that pooltop sends: objects, arrays, strings and whole numbers, with no space between them. */
final class JsonReader {
    private final String text;
    private int position;

    private JsonReader(String text) {
        this.text = text;
    }

    /** Returns a Map, a List, a String or a Long. It throws a RuntimeException for any other text. */
    static Object read(String text) {
        return new JsonReader(text).value();
    }

    private Object value() {
        switch (text.charAt(position)) {
            case '{':
                return object();
            case '[':
                return array();
            case '"':
                return string();
            default:
                return number();
        }
    }

    private Map<String, Object> object() {
        Map<String, Object> members = new HashMap<>();
        expect('{');
        while (!skip('}')) {
            String key = string();
            expect(':');
            members.put(key, value());
            skip(',');
        }
        return members;
    }

    private List<Object> array() {
        List<Object> elements = new ArrayList<>();
        expect('[');
        while (!skip(']')) {
            elements.add(value());
            skip(',');
        }
        return elements;
    }

    private String string() {
        StringBuilder value = new StringBuilder();
        expect('"');
        while (!skip('"')) {
            value.append(skip('\\') ? escaped() : text.charAt(position++));
        }
        return value.toString();
    }

    private char escaped() {
        if (skip('u')) {
            position += 4;
            return (char) Integer.parseInt(text.substring(position - 4, position), 16);
        }
        return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(position++)));
    }

    private Long number() {
        int start = position;
        while (Character.isDigit(text.charAt(position))) {
            position++;
        }
        return Long.valueOf(text.substring(start, position));
    }

    private boolean skip(char c) {
        boolean found = text.charAt(position) == c;
        if (found) {
            position++;
        }
        return found;
    }

    private void expect(char c) {
        if (!skip(c)) {
            throw new IllegalArgumentException("expected " + c + " at " + position);
        }
    }
}
