package pooltop.agent;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Random;

/**
 * Waits for sessions under {@code -javaagent}, with no port and no token. The listener makes a folder that only the
 * JVM's user can enter, and holds a file in it open. pooltop finds that file among the JVM's open files, and puts a
 * session's folder beside it. The listener takes only pipes from there, and never code.
 */
final class Listener implements Runnable {
    private static final long POLL_MILLIS = 200;

    private Path home;
    private Object ownerId;
    private FileOutputStream marker;

    Listener() throws IOException {
        makeHome();
    }

    @Override
    public void run() {
        while (true) {
            try {
                awaitPooltop();
                if (!isHomeIntact()) {
                    marker.close();
                    makeHome();
                }
                acceptSessions();
            } catch (Throwable failure) {
                // The next round tries again, and a pooltop that gets no greeting says so.
            }
        }
    }

    /** Has a frame of its own, by which a thread dump shows the listener as idle. */
    private static void awaitPooltop() throws InterruptedException {
        Thread.sleep(POLL_MILLIS);
    }

    private void makeHome() throws IOException {
        // Files.createTempDirectory would set up the security providers before the application has chosen them.
        Path folder = Paths.get("/tmp", ".pooltop-" + Long.toHexString(new Random().nextLong()));
        Files.createDirectory(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        folder.toFile().deleteOnExit();
        home = folder;
        ownerId = ownerOf(home);
        marker = new FileOutputStream(markerFile());
        markerFile().deleteOnExit();
    }

    private File markerFile() {
        return home.resolve("listening").toFile();
    }

    /** Is false once a cleaner of /tmp has removed the folder, even if another user has made one of that name. */
    private boolean isHomeIntact() throws IOException {
        return markerFile().exists() && ownerId.equals(ownerOf(home));
    }

    private static Object ownerOf(Path path) throws IOException {
        return Files.getAttribute(path, "unix:uid", LinkOption.NOFOLLOW_LINKS);
    }

    private void acceptSessions() throws IOException {
        for (File file : home.toFile().listFiles()) {
            if (file.getName().startsWith("session-")) {
                Session.start(file);
            }
        }
    }
}
