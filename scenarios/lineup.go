package scenarios

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
)

// A Lineup is scenarios that are shown together, stacked on one time axis.
type Lineup struct {
	// Name is a built-in lineup's own, or else joins the scenarios' names.
	Name string
	// About and Story are a built-in lineup's own, or those of the only scenario. Otherwise they are empty.
	About, Story string
	Scenarios    []*Scenario
}

// Duration returns the longest of the scenarios' durations.
func (l *Lineup) Duration() (longest time.Duration) {
	for _, s := range l.Scenarios {
		longest = max(longest, s.Duration())
	}
	return longest
}

// ThreeTimeouts names the built-in lineup: one slow call, with each order of its two timeouts.
const ThreeTimeouts = "three-timeouts"

const (
	threeTimeoutsAbout = "One slow call three times: no timeout, the read's first, Hystrix's first."
	threeTimeoutsStory = "The backend takes 5 s each time. With no timeout, the caller waits as long as its worker. " +
		"When the read times out first, both are free at 3 s. When Hystrix times out first, the caller gets the " +
		"same fallback at 3 s, but the worker is stuck in its read until 5 s. Press enter to open one run alone."
)

// threeTimeoutsFile returns the built-in lineup as a file, with a YAML document for each scenario.
func threeTimeoutsFile() []byte {
	var documents [][]byte
	for _, name := range []string{"hystrix-no-timeout", "hystrix-read-timeout", "hystrix-timeout"} {
		document, _ := Builtin(name) // the file is embedded
		documents = append(documents, document)
	}
	return bytes.Join(documents, []byte("---\n"))
}

// LoadLineup reads each file or built-in as [Load] does, and gives the overrides to every scenario.
// A file may hold several scenarios, as YAML documents that each have a name.
func LoadLineup(namesOrPaths []string, overrides ...watch.Change) (*Lineup, error) {
	var all []*Scenario
	for _, nameOrPath := range namesOrPaths {
		data, err := readFileOrBuiltin(nameOrPath)
		if err != nil {
			return nil, err
		}
		lineup, err := ParseLineup(nameOrPath, data, overrides...)
		if err != nil || len(namesOrPaths) == 1 {
			return lineup, err
		}
		all = append(all, lineup.Scenarios...)
		if len(all) > limits.Lineup.Max {
			return nil, limits.Lineup
		}
	}
	return lineupOf(all), nil
}

// ParseLineup is like [Parse], for a file that may hold several scenarios.
func ParseLineup(file string, data []byte, overrides ...watch.Change) (*Lineup, error) {
	documents := namedDocuments(data)
	if len(documents) > limits.Lineup.Max {
		return nil, fmt.Errorf("%s:1: %w", watch.Printable(file), limits.Lineup)
	}
	var all []*Scenario
	linesAbove := 0
	for _, document := range documents {
		// Blank lines stand for the documents above, so that an error has the file's line number.
		s, err := Parse(file, append(bytes.Repeat([]byte("\n"), linesAbove), document...), overrides...)
		if err != nil {
			return nil, err
		}
		all = append(all, s)
		linesAbove += bytes.Count(document, []byte("\n"))
	}
	lineup := lineupOf(all)
	if strings.EqualFold(file, ThreeTimeouts) && bytes.Equal(data, threeTimeoutsFile()) {
		lineup.Name = ThreeTimeouts
		lineup.About = threeTimeoutsAbout
		lineup.Story = threeTimeoutsStory
	}
	return lineup, nil
}

func lineupOf(all []*Scenario) *Lineup {
	if len(all) == 1 {
		return &Lineup{Name: all[0].Name(), About: all[0].About(), Story: all[0].Story(), Scenarios: all}
	}
	names := make([]string, len(all))
	for i, s := range all {
		names[i] = s.Name()
	}
	return &Lineup{Name: strings.Join(names, " + "), Scenarios: all}
}
