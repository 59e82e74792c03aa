package pooltop.agent;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Reads objects' private fields. An instance remembers the classes that it has met, so it must not outlive one request.
 * A method that is asked for a field that is not there throws an IllegalArgumentException.
 */
final class Fields {
    private static final String[] JDK_PREFIXES = {"java.", "javax.", "jdk.", "sun.", "com.sun."};

    /** The boot loader's classes are never unloaded, so their layouts can be kept from request to request. */
    private static final Map<Class<?>, Layout> BOOT_LAYOUTS = new ConcurrentHashMap<>();

    private final Map<Class<?>, Layout> layouts = new IdentityHashMap<>();

    /** The instance fields of a class and of its superclasses. */
    private static final class Layout {
        /** Where two fields have one name, this has the superclass's, so that no subclass can hide a pool's field. */
        final Map<String, Field> byName = new HashMap<>();
        final List<Field> runnables = new ArrayList<>();
    }

    /** Returns the class or superclass of an object whose name ends in a suffix, or null. A shaded class matches. */
    static Class<?> classEndingIn(Object object, String suffix) {
        Class<?> type = object.getClass();
        while (type != null && !type.getName().endsWith(suffix)) {
            type = type.getSuperclass();
        }
        return type;
    }

    boolean has(Object object, String name) {
        return layoutOf(object.getClass()).byName.containsKey(name);
    }

    Object get(Object object, String name) {
        Field field = layoutOf(object.getClass()).byName.get(name);
        if (field == null) {
            throw new IllegalArgumentException("no field " + name);
        }
        return read(field, object);
    }

    /** Follows a chain of fields. It returns null if any of them is null or is not there. */
    Object follow(Object start, String... names) {
        Object object = start;
        for (String name : names) {
            if (object == null || !has(object, name)) {
                return null;
            }
            object = get(object, name);
        }
        return object;
    }

    /** Reads an int or an AtomicInteger. */
    int getInt(Object object, String name) {
        Object value = get(object, name);
        return value instanceof AtomicInteger ? ((AtomicInteger) value).get() : (Integer) value;
    }

    long getLong(Object object, String name) {
        return (Long) get(object, name);
    }

    boolean getBoolean(Object object, String name) {
        return (Boolean) get(object, name);
    }

    /** Returns what an object has in its fields of type Runnable, which is how one task wraps another. */
    List<Object> runnablesIn(Object object) {
        List<Object> found = new ArrayList<>();
        for (Field field : layoutOf(object.getClass()).runnables) {
            Object value = read(field, object);
            if (value != null) {
                found.add(value);
            }
        }
        return found;
    }

    private static Object read(Field field, Object object) {
        try {
            return field.get(object);
        } catch (IllegalAccessException closed) {
            throw new IllegalArgumentException(closed);
        }
    }

    private Layout layoutOf(Class<?> type) {
        Map<Class<?>, Layout> known = type.getClassLoader() == null ? BOOT_LAYOUTS : layouts;
        Layout layout = known.get(type);
        if (layout == null) {
            layout = newLayout(type);
            known.put(type, layout);
        }
        return layout;
    }

    private Layout newLayout(Class<?> type) {
        Layout layout = new Layout();
        for (Field field : declaredFields(type)) {
            layout.byName.put(field.getName(), field);
            if (Runnable.class.isAssignableFrom(field.getType())) {
                layout.runnables.add(field);
            }
        }
        if (type.getSuperclass() != null) {
            Layout inherited = layoutOf(type.getSuperclass());
            layout.byName.putAll(inherited.byName);
            layout.runnables.addAll(inherited.runnables);
        }
        return layout;
    }

    /** Returns the instance fields that a class declares, made accessible, or none if they cannot be. */
    private static List<Field> declaredFields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        if (isClosedPartOfJdk(type)) {
            return fields;
        }
        try {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    fields.add(field);
                }
            }
        } catch (LinkageError | RuntimeException unreadable) {
            fields.clear(); // the type of a field is missing, or the class is in a module that is not open
        }
        return fields;
    }

    /** JDK 9 to 15 print a warning if a package that Entry has not opened is reflected on. */
    private static boolean isClosedPartOfJdk(Class<?> type) {
        String name = type.getName();
        String inPackage = name.substring(0, name.lastIndexOf('.') + 1);
        if (inPackage.equals("java.lang.")
                || inPackage.equals("java.util.concurrent.")
                || inPackage.equals("java.util.concurrent.locks.")) {
            return false;
        }
        for (String prefix : JDK_PREFIXES) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
