package pooltop.agent;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;

/** The two named pipes of a session, which carry lines of text. */
final class Pipes implements Closeable {
    private BufferedReader requests;
    private OutputStream replies;

    private Pipes() {}

    /** Opens the pipes in a folder, and removes the folder. It does not block, even if pooltop has gone. */
    @SuppressWarnings("try") // the two resources need only be open
    static Pipes open(File folder) throws IOException {
        File requestPipe = new File(folder, "requests");
        File replyPipe = new File(folder, "replies");
        Pipes pipes = new Pipes();
        // Opening one end of a pipe blocks until the other end is open. Opening both ends at once does not.
        try (RandomAccessFile requestEnds = new RandomAccessFile(requestPipe, "rw");
                RandomAccessFile replyEnds = new RandomAccessFile(replyPipe, "rw")) {
            pipes.requests = new BufferedReader(
                    new InputStreamReader(new FileInputStream(requestPipe), StandardCharsets.UTF_8));
            pipes.replies = new FileOutputStream(replyPipe);
            return pipes;
        } catch (IOException failure) {
            pipes.close();
            throw failure;
        } finally {
            requestPipe.delete();
            replyPipe.delete();
            folder.delete();
        }
    }

    /** Returns the next request, or null once pooltop has gone. */
    String awaitPooltop() throws IOException {
        return requests.readLine();
    }

    void send(JsonWriter reply) throws IOException {
        replies.write((reply + "\n").getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void close() throws IOException {
        try {
            if (requests != null) {
                requests.close();
            }
        } finally {
            if (replies != null) {
                replies.close();
            }
        }
    }
}
