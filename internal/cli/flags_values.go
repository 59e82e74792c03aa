package cli

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
)

// A positiveDuration is the value of a flag that takes a time above 0.
type positiveDuration time.Duration

// positiveDurationFlag sets d to its default, and returns a flag value that writes to d.
func positiveDurationFlag(d *time.Duration, byDefault time.Duration) *positiveDuration {
	*d = byDefault
	return (*positiveDuration)(d)
}

func (s *positiveDuration) Set(text string) error {
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return errors.New("expected a time such as 500ms or 2s")
	}

	*s = positiveDuration(d)
	return nil
}

func (s *positiveDuration) String() string {
	if *s == 0 {
		return "" // so that the help names no default
	}
	return time.Duration(*s).String()
}

func (*positiveDuration) Type() string { return "TIME" }

// repeated is the value of a flag that may be given many times. Cobra's completion knows that from its Type.
type repeated[T any] struct {
	all   *[]T
	parse func(string) (T, error)
}

func (repeated[T]) String() string { return "" }

func (repeated[T]) Type() string { return "stringArray" }

func (r repeated[T]) Set(text string) error {
	value, err := r.parse(text)
	*r.all = append(*r.all, value)
	return err
}

func declareTimeout(cmd *cobra.Command, timeout *time.Duration) {
	const help = "suspect a Hystrix worker that stays in one read for longer than `TIME`"
	cmd.Flags().Var(positiveDurationFlag(timeout, time.Second), "timeout", help)
}

func parseAssignment(text string) (watch.Change, error) {
	path, value, found := strings.Cut(text, "=")
	if !found {
		return watch.Change{}, errors.New("expected PATH=VALUE, such as pools.queryData.core=20")
	}
	return watch.Change{Path: watch.Path(path), Value: value}, nil
}

// assignments returns the value of a flag that adds a PATH=VALUE to all each time it is given.
func assignments(all *[]watch.Change) repeated[watch.Change] {
	return repeated[watch.Change]{all, parseAssignment}
}

// shorthandFor returns the parser of a flag that stands for --set path=VALUE.
func shorthandFor(path watch.Path, changes *[]watch.Change) func(string) error {
	return func(value string) error {
		*changes = append(*changes, watch.Change{Path: path, Value: value})
		return nil
	}
}
