package watch_test

import (
	"errors"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
)

func TestAPathSplitsIntoWhatItWasMadeOf(t *testing.T) {
	for path, want := range map[watch.Path][3]string{
		"duration":                   {"", "", "duration"},
		watch.PoolSection.Entry("p"): {"pools", "p", ""},
		watch.CommandSection.Entry("c").Key("breaker.mode"): {"commands", "c", "breaker.mode"},
	} {
		section, name, key := path.Split()
		if got := [3]string{string(section), name, key}; got != want {
			t.Errorf("%s splits into %q, want %q", path, got, want)
		}
	}
}

func TestDiagnosticsPrintALineEachAndUnwrap(t *testing.T) {
	var err error = watch.Diagnostics{
		{Position: watch.Position{Source: "a.yaml", Line: 3}, Path: "seed", Message: "one\nline", Warning: true},
		{Position: watch.Position{Source: "seed=x"}, Message: "bad"},
		{Message: "no more"},
	}
	if want := "a.yaml:3: warning: " + watch.Printable("one\nline") + "\nseed=x: bad\nno more"; err.Error() != want {
		t.Errorf("the text is %q, want %q", err, want)
	}
	if first, ok := errors.AsType[watch.Diagnostic](err); !ok || first.Path != "seed" {
		t.Errorf("the first diagnostic is %#v", first)
	}
}
