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

// mostProblems bounds the cost of a file that is wrong throughout.
const mostProblems = 100

// A Position is a line of a file or, with no line, a PATH=VALUE given from outside.
type Position = watch.Position

// Problems collects everything that is wrong, so that it can be told at once.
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
	p.tooMany = len(p.found) >= mostProblems
	repeats := func(d watch.Diagnostic) bool { return d.Position == next.Position && d.Message == next.Message }
	if !p.tooMany && !slices.ContainsFunc(p.found, repeats) {
		p.found = append(p.found, next)
	}
}

// Unknown records that word is not among the valid ones. what leads up to it.
func (p *Problems) Unknown(at Position, what, word string, valid func() []string) {
	p.tooMany = len(p.found) >= mostProblems
	switch key, _, hasColon := strings.Cut(word, ":"); {
	case p.tooMany:
	case hasColon && slices.Contains(valid(), key):
		p.Add(at, "%s %s; YAML needs a space after the colon", what, setting.Quote(word))
	default:
		p.Add(at, "%s %s; %s", what, setting.Quote(word), spelling.Hint(word, valid()))
	}
}

// broken records the engine's objections to an entry, each at its own key.
func (p *Problems) broken(e entity, err error) {
	if joined, isJoin := err.(interface{ Unwrap() []error }); isJoin {
		for _, each := range joined.Unwrap() {
			p.broken(e, each)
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
		all = append(all, watch.Diagnostic{Message: fmt.Sprintf("stopped after %d problems", mostProblems)})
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
