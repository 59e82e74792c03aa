package playback_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/playback"
)

// unanswering fails each change, as a process does that is too slow to answer, and keeps the change for later.
type unanswering struct {
	*engine.Engine
	pending []watch.Change
}

func (u *unanswering) Set(changes ...watch.Change) error {
	u.pending = changes
	return errors.New("no answer")
}

func poolOfTwoToFour(t *testing.T) *engine.Engine {
	t.Helper()
	e := engine.New(clock.NewVirtual())
	t.Cleanup(e.Close)
	config := engine.Defaults(engine.JDK)
	config.Core = 2
	config.Max = 4
	if _, err := e.NewPool("p", config); err != nil {
		t.Fatal(err)
	}
	return e
}

func poolChange(assignment string) watch.Change {
	key, value, _ := strings.Cut(assignment, "=")
	return watch.Change{Path: watch.Path("pools.p").Key(key), Value: value}
}

func TestALedgerListsWhatIsLeftChangedAndHowToUndoIt(t *testing.T) {
	tests := []struct {
		name, ours, theirs, want string
	}{
		{"two steps", "max=5 max=6", "", "[{pools.p.max 4 6}] [pools.p.max=4]"},
		{"there and back", "max=5 max=4", "", "[] []"},
		{"a refused change", "max=1", "", "[] []"},
		{"a max that comes to follow core", "core=4", "", "[{pools.p.core 2 4}] [pools.p.core=2 pools.p.max=4]"},
		{"changed again by the process", "max=5", "max=9", "[] []"},
		{"changed only by the process", "max=5", "core=3", "[{pools.p.max 4 5}] [pools.p.max=4]"},
	}
	for _, test := range tests {
		e := poolOfTwoToFour(t)
		ledger := playback.NewLedger(e)
		for assignment := range strings.FieldsSeq(test.ours) {
			_ = ledger.Set(poolChange(assignment)) // one case is of a refusal
		}
		for assignment := range strings.FieldsSeq(test.theirs) {
			if err := e.Set(poolChange(assignment)); err != nil {
				t.Fatal(err)
			}
		}
		if got := fmt.Sprint(ledger.Left()); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestALedgerListsAChangeThatWasMadeLate(t *testing.T) {
	process := &unanswering{Engine: poolOfTwoToFour(t)}
	ledger := playback.NewLedger(process)
	if ledger.Set(poolChange("max=5")) == nil || process.Engine.Set(process.pending...) != nil {
		t.Fatal("the change should fail at first, and then be made")
	}
	if got, want := fmt.Sprint(ledger.Left()), "[{pools.p.max 4 5}] [pools.p.max=4]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
