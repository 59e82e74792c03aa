package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/spelling"
)

// mostProblems bounds the cost of a file that is wrong throughout.
const mostProblems = 100

// A Position is a line of a file or, with no line, a PATH=VALUE given from outside.
type Position struct {
	Source string
	Line   int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.Source
	}
	return fmt.Sprintf("%s:%d", p.Source, p.Line)
}

type problem struct {
	at    Position
	cause string
}

// Problems collects everything that is wrong, so that it can be told at once.
type Problems struct {
	found   []problem
	tooMany bool
}

// Add records a problem, unless an alias has led to the same one before.
func (p *Problems) Add(at Position, format string, args ...any) {
	if p.tooMany = len(p.found) >= mostProblems; p.tooMany {
		return
	}
	if next := (problem{at, fmt.Sprintf(format, args...)}); !slices.Contains(p.found, next) {
		p.found = append(p.found, next)
	}
}

// Unknown records that word is not among the valid ones. what leads up to it.
func (p *Problems) Unknown(at Position, what, word string, valid func() []string) {
	p.tooMany = len(p.found) >= mostProblems
	switch key, _, hasColon := strings.Cut(word, ":"); {
	case p.tooMany:
	case hasColon && slices.Contains(valid(), key):
		p.Add(at, "%s %s; YAML needs a space after the colon", what, quote(word))
	default:
		p.Add(at, "%s %s; %s", what, quote(word), spelling.Hint(word, valid()))
	}
}

// broken records the engine's objections to an entry, each at its own key.
func (p *Problems) broken(e entity, err error) {
	if joined, isJoin := err.(interface{ Unwrap() []error }); isJoin {
		for _, each := range joined.Unwrap() {
			p.broken(e, each)
		}
	} else if rule, ok := errors.AsType[*engine.ConfigError](err); ok {
		p.Add(e.entry().PositionOf(rule.Key), "%s: %v", e.title(), rule)
	}
}

// Lines returns one printable line for each problem, in the file's order.
func (p *Problems) Lines() []string {
	slices.SortStableFunc(p.found, func(a, b problem) int { return cmp.Compare(a.at.Line, b.at.Line) })
	var lines []string
	for _, each := range p.found {
		lines = append(lines, watch.Printable(each.at.String()+": "+each.cause))
	}
	if p.tooMany {
		lines = append(lines, fmt.Sprintf("stopped after %d problems", mostProblems))
	}
	return lines
}

// Err returns the problems as one error, or nil.
func (p *Problems) Err() error {
	if len(p.found) == 0 {
		return nil
	}
	return errors.New(strings.Join(p.Lines(), "\n"))
}

// quote shows a value in a message, without the secrets of a URL, and cut short if it is huge.
func quote(text string) string { return fmt.Sprintf("%.80q", redact(text)) }
