package host_test

import (
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/scenarios/internal/host"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

func poolOn(address string) *spec.Pool {
	return &spec.Pool{Config: engine.Config{Kind: engine.Process}, Host: address}
}

func TestTheVirtualClockHasAModelOfEachHost(t *testing.T) {
	hosts := &host.Hosts{Virtual: true}
	for address, want := range map[string]string{spec.LocalHost: "local", "http://localhost:7878/x": "localhost:7878"} {
		got, err := hosts.Of(nil, poolOn(address))
		if err != nil || got.Name() != want {
			t.Errorf("%s gives %v and %v, want %s", address, got, err, want)
		}
	}
	if got, err := hosts.Of(nil, poolOn("")); got != nil || err != nil {
		t.Errorf("a pool with no host gets %v and %v", got, err)
	}
}

func TestOnlyALocalHostInRealTimeNeedsAProgram(t *testing.T) {
	for _, test := range []struct {
		virtual bool
		address string
		needs   bool
	}{
		{address: spec.LocalHost, needs: true},
		{address: spec.LocalHost, virtual: true},
		{address: ""},
	} {
		err := (&host.Hosts{Virtual: test.virtual}).Prepare([]*spec.Pool{poolOn(test.address)})
		if lacks := err != nil && strings.Contains(err.Error(), "no Program"); lacks != test.needs {
			t.Errorf("%+v gives %v", test, err)
		}
	}
}
