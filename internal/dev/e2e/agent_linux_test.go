package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/scenarios"
)

// startOrders starts the Java service of the docs, and returns its pid.
func startOrders(t *testing.T, options ...string) string {
	t.Helper()
	slowtest.Skip(t)
	need(t, "javac")
	orders := start(t, "java", os.Environ(), append(options, "../../../docs/Orders.java")...)
	_, command, _ := strings.Cut(orders.says("pooltop attach"), "pooltop attach ")
	return strings.TrimSuffix(command, " --agent")
}

// hasAgent reports whether a JVM has the agent's jar open, as it has from the first load on.
func hasAgent(pid string) bool {
	descriptors, _ := filepath.Glob("/proc/" + pid + "/fd/*")
	return slices.ContainsFunc(descriptors, func(descriptor string) bool {
		file, _ := os.Readlink(descriptor)
		return strings.Contains(file, ".pooltop-")
	})
}

func TestTheOutageOfTheDocsIsSeenAndRelieved(t *testing.T) {
	t.Parallel()
	pid := startOrders(t)

	readOnly := startInTerminal(t, exec.Command(binary, "attach", pid, "--read-only"))
	readOnly.sees("orders")
	readOnly.press("]")
	readOnly.sees("this source is read-only")
	readOnly.press("q")
	readOnly.exitsRestored(0)

	screen := startInTerminal(t, exec.Command(binary, "attach", pid))
	screen.sees("orders")
	screen.press("L")
	screen.sees("JDK 21 and later")
	if hasAgent(pid) {
		t.Fatal("the agent was loaded without a yes")
	}
	screen.press("y")
	screen.sees(`8 of 8 orders workers are orphans(?s).*Orders.queryStock`)
	screen.sees(`> orders .* \d\d+↑ +\d+ +0 `) // the queue, its cancelled tasks, and a rate that has been measured
	if !hasAgent(pid) {
		t.Fatal("hasAgent cannot see the agent")
	}

	draft := filepath.Join(t.TempDir(), "draft.yaml")
	screen.press("w" + draft + "\r")
	screen.sees("Saved")
	text, _ := os.ReadFile(draft)
	if _, err := scenarios.Parse(draft, text); err != nil || !strings.Contains(string(text), "measured over") {
		t.Errorf("%v in the draft\n%s", err, text)
	}

	screen.press("]")
	screen.sees("pools.orders.core: 8 → 9")
	screen.press("y")
	screen.sees(`> orders .*/9 +\S+ +8 +0[ ↓]`)
	screen.press("q")
	screen.sees(`To undo: pooltop set ` + pid + ` pools.orders.core=8 pools.orders.max=8`)
	screen.exitsRestored(0)

	startProgram(t, nil, "set", pid, "pools.orders.core=20", "pools.orders.max=10").exits(2)
	undo := startProgram(t, nil, "set", pid, "pools.orders.core=8", "pools.orders.max=8")
	undo.says("^pools.orders.max=8$")
	undo.says("^To undo: pooltop set " + pid + " pools.orders.core=9 pools.orders.max=9$")
	undo.exits(0)

	view := viewWhen(t, func(*printer.View) bool { return true }, pid, "--agent", "--read-only")
	orders := poolOf(view, "orders")
	if orders.Orphans != watch.Known(8) || orders.Max != watch.Known(8) || !orders.Workers[0].Interrupted {
		t.Errorf("one run of --json should show the orphans: %+v", orders)
	}
	if findingOf(view, findings.Orphans).ID == "" {
		t.Errorf("the orphans are no finding: %+v", view.Findings)
	}
}

func TestAJVMThatForbidsTheAgentIsWatchedByItsDumps(t *testing.T) {
	t.Parallel()
	pid := startOrders(t, "-XX:-EnableDynamicAgentLoading")
	view := viewWhen(t, func(v *printer.View) bool { return poolOf(v, "orders").Size.Known }, pid, "--agent")
	notices := strings.Join(view.Notices, "\n")
	if !strings.Contains(notices, "the agent did not load") || !strings.Contains(notices, "DynamicAgentLoading") {
		t.Errorf("the notices should say why there is no agent: %q", notices)
	}
	set := startProgram(t, nil, "set", pid, "pools.orders.max=9")
	set.says("cannot load the agent")
	set.exits(2)
}
