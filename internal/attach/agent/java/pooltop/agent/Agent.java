package pooltop.agent;

import java.io.File;
import java.io.IOException;

/** The two ways in which the agent starts. {@link Entry} calls them by name. */
public final class Agent {
    private Agent() {}

    /**
     * Answers the pooltop that has made a session's folder, until that pooltop leaves.
     *
     * @param sessionPath a folder inside the one that has the agent's jar
     * @throws IOException if the session's pipes cannot be opened
     */
    public static void serve(String sessionPath) throws IOException {
        File session = new File(sessionPath);
        // The jar is on the class path, so it stays, in a folder that no other user can enter, until the JVM exits.
        File home = session.getParentFile();
        home.deleteOnExit();
        for (File file : home.listFiles()) {
            if (file.isFile()) {
                file.deleteOnExit();
            }
        }
        Session.start(session);
    }

    /**
     * Answers each pooltop that comes, for as long as the JVM runs.
     *
     * @throws IOException if no folder can be made in /tmp
     */
    public static void listen() throws IOException {
        Threads.startDaemon("pooltop-listener", new Listener());
    }
}
