package scenarios_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

func TestNoErrorOrSettingShowsTheSecretOfAURL(t *testing.T) {
	const valid = "backends: {b: {}}\npools: {p: {kind: process}}\n"
	addresses := []string{
		"http://me:s3cret@localhost/", "htp://me:s3cret@localhost/", "http//me:s3cret@localhost", "me:s3cret@localhost",
		"http:/me:s3cret@localhost", "http://me:s3cret@localhost:port", "http://me:s3cret/?#@localhost",
		"http://me:a@s3cret b@localhost", "http://s3cret@localhost", "s3cret@localhost:8080",
		"http://localhost/?key=s3cret", "localhost:8080/?key=s3cret", "ftp://localhost/?to=a@b&key=s3cret",
		"http://me:s3cret" + strings.Repeat("x", 100) + "@localhost:port",
	}
	files := []string{
		"backends: {b: {url: %q}}", "backends: {b: {latency: %q}}", "backends: {b: %q}", "backends: %q",
		"backends: {b: {%q}}", "pools: {p: {kind: process, host: %q}}", "loads: {l: {at: 0s, do: [http: %q]}}",
		valid + "changes: [{at: 1s, set: {backends.b.url: %q}}]",
	}
	for _, address := range addresses {
		inspect := func(s *scenarios.Scenario, err error) {
			t.Helper()
			shown := fmt.Sprint(err)
			if err == nil {
				shown = fmt.Sprint(s.Settings(), s.Warnings(), s.Allows(virtual))
			}
			if strings.Contains(shown, "s3cret") {
				t.Errorf("%s is shown: %.300s", address, shown)
			}
		}
		for _, file := range files {
			inspect(scenarios.Parse("test.yaml", fmt.Appendf(nil, file, address)))
		}
		for _, path := range []string{"backends.b.url", "backends.b.ulr", "backends.typo.url", "pools.p.host"} {
			change := watch.Change{Path: watch.Path(path), Value: address}
			inspect(scenarios.Parse("test.yaml", []byte(valid), change))
			inspect(nil, start(t, parse(t, valid), virtual).Set(change))
		}
	}
}

func TestAMistypedURLIsStillRecognisable(t *testing.T) {
	_, err := scenarios.Parse("test.yaml", []byte(`backends: {b: {url: "htp://me:s3cret@localhost/data"}}`))
	if want := `found "htp://xxxxx@localhost/data"`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestAChangeToTheSecretOfAURLIsNoticed(t *testing.T) {
	const file = `backends: {b: {url: "http://me:%s@localhost/"}}`
	run := start(t, parse(t, fmt.Sprintf(file, "old")), scenarios.Options{})
	if _, err := run.Reload(parse(t, fmt.Sprintf(file, "new"))); err == nil {
		t.Error("the run took a new password, which it does not use")
	}
}
