package core

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Knob is one setting of a Draft, as text. Its Path is only its key.
type Knob struct {
	watch.Setting
	Turn func(value string) error
}

// IntKnob is for a count, or a limit that may be unbounded.
func IntKnob(key string, n *int, help string) Knob {
	return wordOr(Knob{Setting: watch.Setting{Path: watch.Path(key), Type: "limit", Value: strconv.Itoa(*n), Help: help}},
		n, "unbounded", strconv.Atoi, "a whole number")
}

// TimeKnob is for a duration, which may be forever.
func TimeKnob(key string, d *time.Duration, help string) Knob {
	return wordOr(Knob{Setting: watch.Setting{Path: watch.Path(key), Type: "time", Value: d.String(), Help: help}},
		d, "forever", time.ParseDuration, "a time such as 250ms")
}

func wordOr[T int | time.Duration](k Knob, value *T, endless string, parse func(string) (T, error), expected string) Knob {
	if *value == math.MaxInt {
		k.Value = endless
	}
	k.Turn = func(text string) (err error) {
		if strings.EqualFold(text, endless) {
			*value = math.MaxInt
		} else if *value, err = parse(text); err != nil {
			return errors.New("expected " + expected + ", or " + endless)
		}
		return nil
	}
	return k
}

// FlagKnob is for true or false.
func FlagKnob(key string, on *bool, help string) Knob {
	return Knob{watch.Setting{Path: watch.Path(key), Type: "flag", Value: strconv.FormatBool(*on), Help: help}, func(text string) (err error) {
		if *on, err = strconv.ParseBool(text); err != nil {
			return errors.New("expected true or false")
		}
		return nil
	}}
}

// WordKnob is for one of some words, as in a|b. The draft's Validate refuses any other.
func WordKnob[T ~string](key string, word *T, words, help string) Knob {
	return Knob{watch.Setting{Path: watch.Path(key), Type: words, Value: string(*word), Help: help}, func(text string) error {
		*word = T(strings.ToLower(text))
		return nil
	}}
}
