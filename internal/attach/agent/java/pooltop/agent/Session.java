package pooltop.agent;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Answers one pooltop, on one daemon thread, until its pipe closes.
 *
 * <p>Each line is a JSON object. A request has an {@code id}, a {@code message} and a {@code body}. Its reply has the
 * same {@code id}, and a {@code body} or a {@code refusal}. The greeting is the reply with id 0.
 */
final class Session implements Runnable {
    /** Must equal protocolVersion in client.go. */
    private static final int PROTOCOL_VERSION = 1;

    private final Pipes pipes;
    private final HikariPool.Known hikariPools = new HikariPool.Known();

    private Session(Pipes pipes) {
        this.pipes = pipes;
    }

    /** Greets the pooltop whose pipes are in a folder, and starts the thread that answers it. */
    static void start(File folder) throws IOException {
        Pipes pipes = Pipes.open(folder);
        try {
            JsonWriter greeting = replyTo(0).key("body").beginObject().put("protocol", PROTOCOL_VERSION).endObject();
            pipes.send(greeting.endObject());
            Threads.startDaemon("pooltop-agent", new Session(pipes));
        } catch (IOException gone) {
            pipes.close(); // pooltop has left already, which is no failure of the agent's
        } catch (RuntimeException | Error failure) {
            pipes.close();
            throw failure;
        }
    }

    private static JsonWriter replyTo(long id) {
        return new JsonWriter().beginObject().put("id", id);
    }

    @Override
    public void run() {
        try (Pipes open = pipes) {
            for (String line = open.awaitPooltop(); line != null; line = open.awaitPooltop()) {
                open.send(answer((Map<?, ?>) JsonReader.read(line)));
            }
        } catch (Throwable failure) {
            // pooltop has gone, or sees the pipes close. The application's handler of uncaught exceptions must not run.
        }
    }

    private JsonWriter answer(Map<?, ?> request) {
        long id = (Long) request.get("id");
        try {
            JsonWriter reply = replyTo(id).key("body");
            writeBody((String) request.get("message"), request.get("body"), reply);
            return reply.endObject();
        } catch (Throwable failure) {
            JsonWriter reply = replyTo(id).key("refusal");
            Refusal.of(failure).write(reply);
            return reply.endObject();
        }
    }

    private void writeBody(String message, Object body, JsonWriter out) throws Refusal {
        switch (message) {
            case "snapshot":
                writeSnapshot(out);
                break;
            case "set":
                change(new Resize((List<?>) body), out);
                break;
            case "do":
                change(new Purge((Map<?, ?>) body), out);
                break;
            default:
                throw new Refusal("the agent does not know the message " + message);
        }
    }

    private void change(Change change, JsonWriter out) throws Refusal {
        ChangeRunner.run(change, hikariPools);
        change.writeResult(out);
    }

    private void writeSnapshot(JsonWriter out) {
        out.beginObject().key("pools").beginArray();
        for (Pool pool : PoolFinder.findAll(hikariPools)) {
            int start = out.position();
            try {
                pool.write(out);
            } catch (RuntimeException | LinkageError unreadable) {
                out.rewind(start); // a version of a library with other fields is left to the thread dump
            }
        }
        out.endArray().endObject();
    }
}
