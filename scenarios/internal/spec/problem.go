package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
	"github.com/pooltop/pooltop/internal/base/spelling"
)

// maxProblems bounds the cost of a file that is wrong throughout.
const maxProblems = 100

// A Position is a line of a file or, with no line, a PATH=VALUE given from outside.
type Position = watch.Position

// Problems collects diagnostics, so that everything wrong with a file is reported at once. The zero
// value is ready to use.
type Problems struct {
	found   watch.Diagnostics
	tooMany bool
}

// Add records an error.
func (p *Problems) Add(at Position, format string, args ...any) {
	p.record(watch.Diagnostic{Position: at, Message: fmt.Sprintf(format, args...)})
}

// Warn records a warning about the setting or the entry at path, which may be empty.
func (p *Problems) Warn(at Position, path watch.Path, format string, args ...any) {
	p.record(watch.Diagnostic{Position: at, Path: path, Message: fmt.Sprintf(format, args...), Warning: true})
}

// record keeps a diagnostic, unless a YAML alias has led to the same one before.
func (p *Problems) record(next watch.Diagnostic) {
	p.tooMany = len(p.found) >= maxProblems
	repeats := func(d watch.Diagnostic) bool { return d.Position == next.Position && d.Message == next.Message }
	if !p.tooMany && !slices.ContainsFunc(p.found, repeats) {
		p.found = append(p.found, next)
	}
}

// AddUnknown records the error `WHAT "WORD"; HINT`, whose hint is the nearest of the valid words.
func (p *Problems) AddUnknown(at Position, what, word string, valid func() []string) {
	p.tooMany = len(p.found) >= maxProblems
	if p.tooMany { // spare the cost of a hint
		return
	}
	key, _, hasColon := strings.Cut(word, ":")
	switch {
	case hasColon && slices.Contains(valid(), key):
		p.Add(at, "%s %s; YAML needs a space after the colon", what, setting.Quote(word))
	default:
		p.Add(at, "%s %s; %s", what, setting.Quote(word), spelling.Hint(word, valid()))
	}
}

// addConfigErrors records each engine.ConfigError in err, at the position of the key that the error names.
func (p *Problems) addConfigErrors(e entity, err error) {
	if joined, isJoin := err.(interface{ Unwrap() []error }); isJoin {
		for _, each := range joined.Unwrap() {
			p.addConfigErrors(e, each)
		}
	} else if rule, ok := errors.AsType[*engine.ConfigError](err); ok {
		p.record(watch.Diagnostic{
			Position: e.entry().PositionOf(rule.Key),
			Path:     pathOf(e, rule.Key),
			Message:  fmt.Sprintf("%s: %v", e.title(), rule),
		})
	}
}

// Diagnostics returns the problems in the order of their lines.
func (p *Problems) Diagnostics() watch.Diagnostics {
	all := slices.Clone(p.found)
	slices.SortStableFunc(all, func(a, b watch.Diagnostic) int { return cmp.Compare(a.Position.Line, b.Position.Line) })
	if p.tooMany {
		all = append(all, watch.Diagnostic{Message: fmt.Sprintf("stopped after %d problems", maxProblems)})
	}
	return all
}

// Err returns the problems as a [watch.Diagnostics], or nil if there are none.
func (p *Problems) Err() error {
	if len(p.found) == 0 {
		return nil
	}
	return p.Diagnostics()
}
