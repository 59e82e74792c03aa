package hotspot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
)

// Files is what it takes to share files with a JVM, which may be in a container.
type Files struct {
	// Tmp is the JVM's own /tmp. It is closed with the Probe.
	Tmp *os.Root
	// UID and GID are those of the JVM's user, in this namespace.
	UID, GID int
	// Open has the path of each file that the JVM has open.
	Open []string
}

// Files returns the JVM's files as they are now.
func (p *Probe) Files() Files { return p.process.files() }

// A NotLoadedError says that the JVM has turned an agent down before it put the jar on its class path.
type NotLoadedError struct{ Reason string }

func (e *NotLoadedError) Error() string { return e.Reason }

// LoadAgent has the JVM run the agentmain of a jar, whose path is as the JVM sees it. After any error other than
// a [NotLoadedError], the JVM may have that path on its class path, or may yet read the jar.
func (p *Probe) LoadAgent(ctx context.Context, jar, arguments string) error {
	const isAbsolute = "false" // of the library instrument, which loads Java agents
	load := request{command: "load", arguments: [3]string{"instrument", isAbsolute, jar + "=" + arguments}}
	answer, err := p.process.send(ctx, load)
	if err != nil {
		return err
	}
	return answer.loadError()
}

// loadError reads the reply to a load. Its status tells little: JDK 21 refuses with status 0 and a sentence.
// The codes are those of the JDK's InvocationAdapter.c.
func (r reply) loadError() error {
	output := strings.TrimSpace(r.output)
	code := strings.TrimPrefix(output, "return code: ") // JDK 8 has the code alone
	switch {
	case r.succeeded() && code == "0":
		return nil
	case strings.Contains(output, "EnableDynamicAgentLoading"):
		return &NotLoadedError{"it forbids loading an agent while it runs; start it with -javaagent, " +
			"or with -XX:+EnableDynamicAgentLoading"}
	case strings.Contains(output, "Module java.instrument not found"):
		return &NotLoadedError{"its runtime lacks the module java.instrument"}
	case code == "100":
		return &NotLoadedError{"it cannot read the agent's jar"}
	case code == "102":
		return errors.New("the agent could not start, as under a SecurityManager; the JVM's standard error says why")
	default:
		return fmt.Errorf("it answered with status %.20q and %.200q", r.status, output)
	}
}
