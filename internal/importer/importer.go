// Package importer writes a scenario file that resembles an application.
//
// FromApp works from the application's configuration, for pooltop import. FromSnapshot works from what was seen of a
// running process, for the key that saves a watch as a scenario. Both fill in a scenarioFile, in which a comment says
// where each value came from.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// Traffic is what an application's files cannot tell, in a scenario's notation. An empty field is guessed.
type Traffic struct{ Rate, Latency, Hangs string }

// UsualLatency is the median latency that is guessed for a backend.
const UsualLatency = 100 * time.Millisecond

// FromApp returns a scenario with a load for each of an application's chains. If only is not nil, the scenario has
// just the loads that it names, as LoadName does.
func FromApp(app *javaconf.App, traffic Traffic, only []string) (string, error) {
	all := withSemaphoreChains(app.Chains)
	chains, err := chooseChains(all, only)
	if err != nil {
		return "", err
	}
	w := writeChains(app, chains, traffic)
	return w.file.text("imported", "Made by pooltop import.") + unmodelledComment(app, all), nil
}

func chooseChains(all []javaconf.Chain, only []string) ([]javaconf.Chain, error) {
	if len(all) == 0 {
		return nil, errors.New("these files set no pool, timeout or client that pooltop knows")
	}
	var chosen []javaconf.Chain
	var names []string
	for _, chain := range all {
		name := LoadName(chain)
		names = append(names, name)
		if only == nil && !chain.Hypothetical || slices.Contains(only, name) {
			chosen = append(chosen, chain)
		}
	}
	for _, name := range only {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no load %.80q; %s", name, spelling.Hint(name, names))
		}
	}
	return chosen, nil
}

// LoadName names a chain's load after its guard, else its pool, else its client. It passes over a part that is named
// default, and the pool in front of a database. With no name left, the load is main.
func LoadName(chain javaconf.Chain) string {
	var names []string
	if chain.Guard != nil {
		names = append(names, chain.Guard.Name)
	}
	callsDatabase := chain.Client != nil && chain.Client.Database
	if chain.Pool != nil && !callsDatabase {
		names = append(names, chain.Pool.Name)
	}
	if chain.Client != nil {
		names = append(names, chain.Client.Name)
	}
	for _, name := range names {
		if name != "" && name != "default" {
			return safeName(name)
		}
	}
	return "main"
}

// unmodelledComment returns a comment that names each written setting which no load would model, or "" if there is
// none. The comment has no values, since some of those keys may hold secrets.
func unmodelledComment(app *javaconf.App, chains []javaconf.Chain) string {
	modelled := writeChains(app, chains, Traffic{}).modelled
	settings := slices.DeleteFunc(slices.Clone(app.Written), func(s javaconf.Setting) bool { return modelled[s] })
	if len(settings) == 0 {
		return ""
	}
	slices.SortStableFunc(settings, func(a, b javaconf.Setting) int {
		return cmp.Or(cmp.Compare(a.At.File, b.At.File), cmp.Compare(a.At.Line, b.At.Line))
	})
	var comment strings.Builder
	comment.WriteString("\n# These settings are not modelled, so a run does not show their effect:\n")
	for _, s := range settings {
		fmt.Fprintf(&comment, "#   %s (%s)\n", watch.Printable(s.Key), watch.Printable(s.At.String()))
	}
	return comment.String()
}
