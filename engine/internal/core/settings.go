package core

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// A configurable is a part whose settings can be changed from outside the program.
type configurable interface{ EditConfig() ConfigEdit }

// A ConfigEdit is a copy of one part's config. Setting its fields changes only the copy,
// until Apply. The zero ConfigEdit has no settings.
type ConfigEdit struct {
	// Entry is the part's path, such as pools.orders.
	Entry watch.Path
	// Fields are bound to the copy. Those that are Ineffective or ScenarioOnly are not offered.
	Fields []setting.Field
	// DefaultKey names the field, if any, whose value follows another field's until it is set.
	DefaultKey string
	// Validate checks the copy, and Apply gives the copy to the part.
	Validate, Apply func() error
}

// configEdits starts an edit of every part that is configurable.
func (rt *Runtime) configEdits() []ConfigEdit {
	var edits []ConfigEdit
	for _, part := range rt.allParts() {
		if c, ok := part.(configurable); ok {
			edit := c.EditConfig()
			edit.Fields = slices.DeleteFunc(edit.Fields, isHidden)
			edits = append(edits, edit)
		}
	}
	return edits
}

func isHidden(f setting.Field) bool { return f.Ineffective || f.ScenarioOnly }

// Settings lists every setting that Set can change.
func (rt *Runtime) Settings() []watch.Setting {
	var all []watch.Setting
	for _, edit := range rt.configEdits() {
		for _, field := range edit.Fields {
			all = append(all, watch.Setting{
				Path:    edit.Entry.Key(field.Key),
				Type:    field.Name,
				Value:   field.Get(),
				Help:    field.Help,
				Default: field.Key == edit.DefaultKey,
			})
		}
	}
	return all
}

// Set checks all the changes before it makes any. The error for an unknown path or an
// unreadable value is a [watch.Diagnostic].
func (rt *Runtime) Set(changes []watch.Change) error {
	rt.setting.Lock()
	defer rt.setting.Unlock()
	edits := rt.configEdits()
	assigned := make([][]string, len(edits)) // the PATH=VALUE of each edit's changes
	for _, change := range changes {
		i, err := assign(edits, change)
		if err != nil {
			at := watch.Position{Source: change.String()}
			return watch.Diagnostic{Position: at, Path: change.Path, Message: err.Error(), Cause: err}
		}
		assigned[i] = append(assigned[i], change.String())
	}
	for i, edit := range edits {
		if len(assigned[i]) == 0 {
			continue
		}
		if err := edit.Validate(); err != nil {
			return fmt.Errorf("%s: %w", edit.Entry, err)
		}
	}
	var failures []error
	for i, edit := range edits {
		if len(assigned[i]) > 0 {
			failures = append(failures, edit.Apply())
			rt.Publish(&watch.Event{Kind: watch.Changed, Text: "set " + strings.Join(assigned[i], ", ")})
		}
	}
	return errors.Join(failures...)
}

// assign sets the field that a change names, and returns the index of that field's edit.
// The entry's name must match exactly, and the key in any case.
func assign(edits []ConfigEdit, change watch.Change) (index int, err error) {
	for i, edit := range edits {
		key, inEntry := strings.CutPrefix(string(change.Path), string(edit.Entry)+".")
		for _, field := range edit.Fields {
			if inEntry && strings.EqualFold(field.Key, key) {
				return i, field.Set(change.Value)
			}
		}
	}
	return 0, errors.New("there is no such setting")
}
