//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/printer"
)

// need skips a test for want of a program, except where .ci/run has installed them all.
func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("POOLTOP_NO_SKIP") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("this test needs %s", program)
	}
}

// viewWhen runs attach --json until its view passes a test.
func viewWhen(t *testing.T, holds func(*printer.View) bool, args ...string) *printer.View {
	t.Helper()
	for deadline, retry := time.Now().Add(patience), time.Tick(100*time.Millisecond); ; <-retry {
		var view printer.View
		output, err := exec.Command(binary, append([]string{"attach", "--json"}, args...)...).CombinedOutput()
		if err == nil && json.Unmarshal(output, &view) == nil && holds(&view) {
			return &view
		}
		if time.Now().After(deadline) {
			t.Fatalf("%v: %s", err, output)
		}
	}
}

func poolOf(v *printer.View, name string) printer.PoolView {
	if i := slices.IndexFunc(v.Pools, func(p printer.PoolView) bool { return p.Name == name }); i >= 0 {
		return v.Pools[i]
	}
	return printer.PoolView{}
}

func findingOf(v *printer.View, id findings.ID) watch.Finding {
	if i := slices.IndexFunc(v.Findings, func(f watch.Finding) bool { return f.ID == id }); i >= 0 {
		return v.Findings[i]
	}
	return watch.Finding{}
}
