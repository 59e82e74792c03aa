package tui

import (
	"github.com/charmbracelet/bubbles/key"
)

// An action is a key, what it does, and how it is described. Key handling, the key bar,
// the help and the docs all read the same actions, so they cannot disagree.
type action struct {
	key.Binding
	// hint is the action's entry in the key bar. It is empty if the key bar never offers the action.
	hint hint
	// do carries the action out, or returns the reason why it cannot.
	do func(*model) error
	// needs is nil if the action suits every source.
	needs need
	// forOneRun is true if the action makes no sense for a lineup.
	forOneRun bool
}

type hint struct{ keys, word string }

// bindChecked binds keys to a function that may fail. With no keys, the label is the key.
// help must read well after "Cannot ", which is how a failure is reported.
func bindChecked(label, help string, do func(*model) error, keys ...string) *action {
	if len(keys) == 0 {
		keys = []string{label}
	}
	return &action{Binding: key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help)), do: do}
}

// bind is bindChecked for a function that cannot fail.
func bind(label, help string, do func(*model), keys ...string) *action {
	checked := func(m *model) error {
		do(m)
		return nil
	}
	return bindChecked(label, help, checked, keys...)
}

func (a *action) withHint(keys, word string) *action {
	a.hint = hint{keys, word}
	return a
}

func (a *action) needing(n need) *action {
	a.needs = n
	return a
}

// forOneRun marks actions that make no sense for a lineup.
func forOneRun(actions ...*action) []*action {
	for _, a := range actions {
		a.forOneRun = true
	}
	return actions
}

func (a *action) suits(m *model) bool { return a.needs.metBy(m) && (m.lineup == nil || !a.forOneRun) }

// back returns the action that leaves an overlay, on esc and on any further keys.
func back(keys ...string) *action {
	return bind("esc", "go back", func(m *model) { m.overlay = nil }, append(keys, "esc")...).withHint("esc", "back")
}
