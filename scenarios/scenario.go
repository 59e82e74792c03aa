package scenarios

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/provenance"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
	"github.com/pooltop/pooltop/scenarios/internal/steps"
)

// provenanceRecord is embedded under this name so that it is no part of the API.
type provenanceRecord = provenance.Record

// A Scenario is a checked scenario file. It never changes, so any number of runs
// may share it.
type Scenario struct {
	provenanceRecord
	spec *spec.Scenario
	// file, data and overrides are what the scenario was parsed from.
	file      string
	data      []byte
	overrides []watch.Change
}

// Load reads the file at a path or, if there is none, the built-in scenario of
// that name. Its errors are those of [Parse].
func Load(nameOrPath string, overrides ...watch.Change) (*Scenario, error) {
	lineup, err := LoadLineup([]string{nameOrPath}, overrides...)
	if err != nil {
		return nil, err
	}
	if count := len(lineup.Scenarios); count > 1 {
		return nil, fmt.Errorf("%s:1: this is %d scenarios, but here only one can be used, such as %s",
			watch.Printable(nameOrPath), count, watch.Printable(lineup.Scenarios[0].Name()))
	}
	return lineup.Scenarios[0], nil
}

func readFileOrBuiltin(nameOrPath string) ([]byte, error) {
	data, err := readFile(nameOrPath)
	if err == nil {
		return data, nil
	}
	builtin, unknown := Builtin(nameOrPath)
	looksLikeName := filepath.Ext(nameOrPath) == "" && !strings.ContainsAny(nameOrPath, `/\`)
	switch {
	case unknown == nil:
		return builtin, nil
	case errors.Is(err, fs.ErrNotExist) && looksLikeName:
		return nil, unknown
	default:
		return nil, fmt.Errorf("%s: %w", watch.Printable(nameOrPath), errors.Unwrap(err))
	}
}

// readFile reads just enough of a file that is too large to tell that it is.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(limits.FileBytes.Max)+1))
}

// Parse reads a scenario, and changes its settings as the overrides say. The error
// is a [watch.Diagnostics] of every problem, each with its file and line or its override.
func Parse(file string, data []byte, overrides ...watch.Change) (*Scenario, error) {
	var problems spec.Problems
	read := spec.Read(file, data, steps.Kinds, spec.Assignments(overrides), &problems)
	if read != nil {
		checkExpectations(read, &problems)
		checkFiles(read, &problems)
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return &Scenario{
		provenanceRecord: provenance.New(read.Line, read.Imported),
		spec:             read,
		file:             file,
		data:             slices.Clone(data),
		overrides:        slices.Clone(overrides),
	}, nil
}

// With returns the scenario with more overrides. Its errors are those of [Parse].
func (s *Scenario) With(overrides ...watch.Change) (*Scenario, error) {
	return Parse(s.file, s.data, slices.Concat(s.overrides, overrides)...)
}

// Name returns the scenario's name.
func (s *Scenario) Name() string { return s.spec.Top().Name }

// About returns one line on what the scenario shows.
func (s *Scenario) About() string { return s.spec.Top().About }

// Story returns a paragraph on what to watch and what to try.
func (s *Scenario) Story() string { return s.spec.Top().Story }

// Duration returns how long the scenario's loads go on, or 0 if their arrivals alone decide that.
func (s *Scenario) Duration() time.Duration {
	if top := s.spec.Top(); top.Given("duration") && top.Duration != clock.Forever {
		return top.Duration
	}
	return 0
}

// Seed returns the seed of the scenario's randomness.
func (s *Scenario) Seed() int64 { return s.spec.Top().Seed }

// Settings lists what an override can change.
func (s *Scenario) Settings() []watch.Setting { return s.spec.Settings(false) }

// Warnings returns a diagnostic for each thing that will not work as it seems to, such as
// a key that has no effect. The Path of a warning about a missing pool is that pool's.
func (s *Scenario) Warnings() watch.Diagnostics {
	return append(s.spec.Warnings(), warnOfTitles(s.spec)...)
}

// Allows returns why the scenario could not be started with these options, or nil.
func (s *Scenario) Allows(options Options) error { return options.check(s.spec) }

// endless reports whether the scenario has a load that nothing stops.
func (s *Scenario) endless() bool {
	return !s.spec.Top().Given("duration") && slices.ContainsFunc(spec.All[*spec.Load](s.spec), (*spec.Load).Endless)
}

// Schema returns the JSON Schema of a scenario file, for editors. Marshal it with
// encoding/json.
func Schema() any { return spec.Schema(steps.Kinds) }
