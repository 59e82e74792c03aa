// Pooltop is top for thread pools. It runs outage scenarios on a real pool engine,
// and shows which workers are orphans: still busy for callers that have left.
package main

import (
	"os"

	"github.com/pooltop/pooltop/internal/cli"
	"github.com/pooltop/pooltop/internal/cli/quietterm"
)

func main() {
	quietterm.Restore()
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
}
