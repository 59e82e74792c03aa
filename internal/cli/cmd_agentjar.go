package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/internal/attach/agent"
)

func newAgentJar() *cobra.Command {
	return &cobra.Command{
		Use:     "agent-jar FILE",
		Short:   "Write the JVM agent's jar, for -javaagent",
		Example: "  pooltop agent-jar pooltop-agent.jar\n  java -javaagent:pooltop-agent.jar -jar shop.jar",
		Args:    cobra.ExactArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return writeAgentJar(args[0]) },
	}
}

// writeAgentJar never replaces a file, because a JVM can crash if a jar that it has open is rewritten.
func writeAgentJar(path string) error {
	const readableByAll = 0o644 // the JVM may be another user's
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, readableByAll)
	if err != nil {
		return err
	}
	_, err = file.WriteString(agent.Jar)
	return errors.Join(err, file.Close())
}
