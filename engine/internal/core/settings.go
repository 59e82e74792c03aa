package core

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

// An adjustable is a Part whose settings can be changed from outside the program.
type adjustable interface{ Draft() Draft }

// A Draft is a copy of a part's settings, with the knobs that change the copy.
type Draft struct {
	// Entry is the start of its paths, such as pools.orders.
	Entry  watch.Path
	Knobs  []Knob
	Config interface{ Validate() error }
	Apply  func() error
}

func (rt *Runtime) drafts() (all []Draft) {
	for _, part := range rt.allParts() {
		if a, is := part.(adjustable); is {
			all = append(all, a.Draft())
		}
	}
	return all
}

// Settings lists the knobs of every part.
func (rt *Runtime) Settings() (all []watch.Setting) {
	for _, d := range rt.drafts() {
		for _, k := range d.Knobs {
			k.Path = d.Entry.Key(string(k.Path))
			all = append(all, k.Setting)
		}
	}
	return all
}

// Set checks all the changes before it makes any.
func (rt *Runtime) Set(changes []watch.Change) error {
	rt.setting.Lock()
	defer rt.setting.Unlock()
	drafts, told := rt.drafts(), map[int][]string{}
	for _, c := range changes {
		i, knob := findKnob(drafts, c.Path)
		if i < 0 {
			return refusal(c, errors.New("there is no such setting"))
		}
		if err := knob.Turn(strings.TrimSpace(c.Value)); err != nil {
			return refusal(c, err)
		}
		told[i] = append(told[i], c.String())
	}
	changed := slices.Sorted(maps.Keys(told))
	for _, i := range changed {
		if err := drafts[i].Config.Validate(); err != nil {
			return fmt.Errorf("%s: %w", drafts[i].Entry, err)
		}
	}
	var failures []error
	for _, i := range changed {
		failures = append(failures, drafts[i].Apply())
		rt.Publish(&watch.Event{Kind: watch.Changed, Text: "set " + strings.Join(told[i], ", ")})
	}
	return errors.Join(failures...)
}

func refusal(c watch.Change, cause error) watch.Diagnostic {
	return watch.Diagnostic{Position: watch.Position{Source: c.String()}, Path: c.Path, Message: cause.Error(), Cause: cause}
}

// findKnob returns -1 for a draft if none has the path.
func findKnob(drafts []Draft, path watch.Path) (draft int, _ Knob) {
	for i, d := range drafts {
		key, within := strings.CutPrefix(string(path), string(d.Entry)+".")
		if j := slices.IndexFunc(d.Knobs, func(k Knob) bool { return within && k.Path.EqualFold(watch.Path(key)) }); j >= 0 {
			return i, d.Knobs[j]
		}
	}
	return -1, Knob{}
}
