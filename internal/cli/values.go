package cli

import (
	"errors"
	"time"
)

// A span is the value of a flag that takes a time above 0.
type span time.Duration

func positive(d *time.Duration, usual time.Duration) *span {
	*d = usual
	return (*span)(d)
}

func (s *span) Set(text string) error {
	d, err := time.ParseDuration(text)
	if *s = span(d); err != nil || d <= 0 {
		return errors.New("expected a time such as 500ms or 2s")
	}
	return nil
}

func (s *span) String() string {
	if *s == 0 {
		return "" // so that the help names no default
	}
	return time.Duration(*s).String()
}

func (*span) Type() string { return "TIME" }
