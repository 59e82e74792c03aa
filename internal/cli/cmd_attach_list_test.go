package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/hotspot"
)

func TestTheListOfJVMsHasEachAgeInItsTwoLargestUnits(t *testing.T) {
	for age, want := range map[time.Duration]string{
		61500 * time.Millisecond:    "1m1s",
		2*time.Hour + 5*time.Minute: "2h5m",
		76 * time.Hour:              "3d4h",
	} {
		jvm := hotspot.JVM{PID: 7, User: "app", Program: "shop.Main", AgeMillis: watch.Known(age.Milliseconds())}
		got := strings.Join(strings.Fields(listJVMs([]hotspot.JVM{jvm})), " ")
		if got != "PID USER AGE PROGRAM 7 app "+want+" shop.Main" {
			t.Errorf("at %v: %s", age, got)
		}
	}
}
