package threaddump_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Reading a dump must never reach the network. Every package that can reach it depends on net.
func TestNothingHereImportsTheNetwork(t *testing.T) {
	output, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...").
		Output()
	if err != nil || len(output) == 0 {
		t.Fatalf("cannot list the packages: %v", err)
	}
	for line := range strings.Lines(string(output)) {
		if paths := strings.Fields(line); slices.Contains(paths, "net") {
			t.Errorf("%s depends on package net", paths[0])
		}
	}
}
