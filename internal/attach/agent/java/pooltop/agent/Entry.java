package pooltop.agent;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The class that the JVM calls. It runs {@link Agent} in a class loader of its own, which can be collected.
 *
 * <p>A JVM keeps the first Entry that it loads, and runs it for every later jar too. So what this class takes as
 * arguments, and what it calls in Agent, must never change.
 */
public final class Entry {
    private static final String[] OPENED_PACKAGES = {"java.lang", "java.util.concurrent", "java.util.concurrent.locks"};

    private Entry() {}

    /**
     * Starts to listen for pooltop, in a JVM that was given {@code -javaagent}.
     *
     * @param ignored the option's arguments
     * @param instrumentation opens the JDK's packages
     */
    public static void premain(String ignored, Instrumentation instrumentation) {
        try {
            File jar = new File(Entry.class.getProtectionDomain().getCodeSource().getLocation().toURI());
            load(jar, instrumentation).getMethod("listen").invoke(null);
        } catch (Throwable failure) { // which would abort the JVM
            report(failure);
        }
    }

    /**
     * Starts one session, in a JVM that is running.
     *
     * @param arguments the path of the jar, a comma, and the argument of {@link Agent#serve}
     * @param instrumentation opens the JDK's packages
     */
    public static void agentmain(String arguments, Instrumentation instrumentation) {
        try {
            // The jar's path is on the class path for good. A search makes the JVM open the jar at once,
            // so that it never loads a class from a file that is put at that path later.
            ClassLoader.getSystemResource("pooltop/agent/absent");
            String[] parts = arguments.split(",", 2);
            load(new File(parts[0]), instrumentation).getMethod("serve", String.class).invoke(null, parts[1]);
        } catch (Throwable failure) {
            report(failure);
        }
    }

    private static void report(Throwable failure) {
        Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
        System.err.println("pooltop agent: cannot start: " + cause);
    }

    private static Class<?> load(File jar, Instrumentation instrumentation)
            throws IOException, ReflectiveOperationException {
        Class<?> agent = new Loader(jar).loadClass("pooltop.agent.Agent");
        if (!System.getProperty("java.specification.version").startsWith("1.")) {
            openPackages(agent, instrumentation);
        }
        return agent;
    }

    /** Opens the JDK's packages to the agent's module alone. Entry's own module is the whole class path. */
    private static void openPackages(Class<?> agent, Instrumentation instrumentation)
            throws ReflectiveOperationException {
        Object agentModule = Class.class.getMethod("getModule").invoke(agent);
        Object baseModule = Class.class.getMethod("getModule").invoke(Object.class);
        Map<String, Set<Object>> opens = new HashMap<>();
        for (String name : OPENED_PACKAGES) {
            opens.put(name, Collections.singleton(agentModule));
        }
        Set<?> noSet = Collections.emptySet();
        Map<?, ?> noMap = Collections.emptyMap();
        Instrumentation.class
                .getMethod("redefineModule", baseModule.getClass(), Set.class, Map.class, Map.class, Set.class,
                        Map.class)
                .invoke(instrumentation, baseModule, noSet, noMap, opens, noSet, noMap);
    }

    /** Defines classes from a copy of a jar in memory. It has no parent, and so sees only the JDK. */
    private static final class Loader extends ClassLoader {
        private final Map<String, byte[]> files = new HashMap<>();
        /** A thread keeps the domains of the code that started it, so this one must not refer to the loader. */
        private final ProtectionDomain domain = new ProtectionDomain(null, null);

        Loader(File jar) throws IOException {
            super(null);
            try (ZipFile zip = new ZipFile(jar)) {
                for (ZipEntry entry : Collections.list(zip.entries())) {
                    files.put(entry.getName(), readAll(zip.getInputStream(entry)));
                }
            }
        }

        private static byte[] readAll(InputStream in) throws IOException {
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            byte[] buffer = new byte[4096];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                all.write(buffer, 0, count);
            }
            return all.toByteArray();
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] code = files.get(name.replace('.', '/') + ".class");
            if (code == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, code, 0, code.length, domain);
        }
    }
}
