package film

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/escape"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// Title describes a picture of the source, for a reader who cannot see the picture.
func (a *Account) Title() string {
	var sentences []string
	for _, verdict := range a.Verdicts {
		sentences = append(sentences, cmp.Or(verdict.Of, a.Name)+": "+verdict.Text)
	}
	return strings.Join(sentences, " ")
}

// Words returns the moment's text, and how often the same change was made.
func (m Moment) Words() string {
	switch {
	case m.Repeats == 0 || m.Kind == Caption:
		return m.Text
	case m.Repeats == 1:
		return m.Text + " (and once more later)"
	default:
		return fmt.Sprintf("%s (and %d more times later)", m.Text, m.Repeats)
	}
}

// TriedFixes returns the fixes of all the findings, each once. Those of the worst finding come first.
func (a *Account) TriedFixes() (fixes []watch.TriedFix) {
	for _, f := range a.Findings {
		for _, fix := range f.Fixes {
			isSame := func(other watch.TriedFix) bool { return slices.Equal(other.Changes, fix.Changes) }
			if !slices.ContainsFunc(fixes, isSame) {
				fixes = append(fixes, fix)
			}
		}
	}
	return fixes
}

// StackText returns the innermost frames of the stack, one to a line.
func (a *Account) StackText() string {
	const maxFrames = 30
	var lines strings.Builder
	for _, frame := range a.Stack[:min(len(a.Stack), maxFrames)] {
		fmt.Fprintln(&lines, watch.Printable(frame.String()))
	}
	if more := len(a.Stack) - maxFrames; more > 0 {
		fmt.Fprintf(&lines, "... %d more\n", more)
	}
	return lines.String()
}

// Certainty says how sure a finding is, and what would settle it. It is empty if the source knows outright.
func Certainty(f watch.Finding) string {
	if f.Certainty == "" {
		return ""
	}
	return strings.TrimSpace(string(f.Certainty) + ". " + f.Confirm)
}

// SetFlags returns the flags of pooltop run that make some changes, as a shell takes them.
func SetFlags(changes []watch.Change) string {
	flags := make([]string, len(changes))
	for i, c := range changes {
		flags[i] = "--set " + escape.ShellWord(string(c.Path)) + "=" + escape.ShellWord(setting.Redact(c.Value))
	}
	return strings.Join(flags, " ")
}
