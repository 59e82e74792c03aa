import java.lang.management.ManagementFactory;
import javax.management.ObjectName;

/** What the agent has left in the JVM. */
class Residue {
    static long threads() {
        return Thread.getAllStackTraces().keySet().stream().filter(t -> t.getName().startsWith("pooltop")).count();
    }

    /** Collects the garbage, and reports whether a class loader of the agent's is left. */
    static boolean hasLoader() throws Exception {
        Object histogram = ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
                new Object[] {new String[0]}, new String[] {String[].class.getName()});
        return histogram.toString().contains("pooltop.agent.Entry$Loader");
    }

    static boolean seesPlantedFile() {
        return ClassLoader.getSystemResource("planted") != null;
    }

    /** Opens every manifest, as a library that looks for its own version does. */
    static boolean readsManifests() throws Exception {
        for (java.net.URL url : java.util.Collections.list(ClassLoader.getSystemResources("META-INF/MANIFEST.MF"))) {
            url.openStream().close();
        }
        return true;
    }

    static boolean isJdkOpen() throws Exception {
        try {
            java.util.concurrent.ThreadPoolExecutor.class.getDeclaredField("ctl").setAccessible(true);
            return true;
        } catch (RuntimeException closed) {
            return false;
        }
    }

    @SuppressWarnings("removal")
    static void forbidEverything() {
        System.setSecurityManager(new SecurityManager());
    }
}
