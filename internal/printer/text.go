package printer

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/pooltop/pooltop/engine/watch"
)

const proseWidth = 80

// wrap makes text printable, and breaks it at spaces into lines that begin with indent.
func wrap(indent, text string) string { return wrapTo(proseWidth, indent, text) }

// wrapTo is wrap for lines of some width.
func wrapTo(width int, indent, text string) string {
	words := strings.Join(strings.Fields(watch.Printable(text)), " ")
	if words == "" {
		return ""
	}
	// Wordwrap also breaks at every hyphen, which would split flags and names. While it runs, the hyphens are
	// replaced by a control character, which printable text never holds.
	const hiddenHyphen = "\x01"
	wrapped := ansi.Wordwrap(strings.ReplaceAll(words, "-", hiddenHyphen), width-len(indent), "")
	return indent + strings.NewReplacer(hiddenHyphen, "-", "\n", "\n"+indent).Replace(wrapped)
}

// wrapAfter wraps text after a label, and indents the later lines by the label's width.
func wrapAfter(label, text string) string { return wrapAfterTo(proseWidth, label, text) }

// wrapAfterTo is wrapAfter for lines of some width.
func wrapAfterTo(width int, label, text string) string {
	indent := strings.Repeat(" ", len(label))
	return label + strings.TrimPrefix(wrapTo(width, indent, text), indent)
}

// paragraphs joins the parts that are not empty with blank lines.
func paragraphs(parts []string) string {
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), "\n\n")
}

// joinLines formats each item as one printable line.
func joinLines[T any](items []T, line func(T) string) string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = watch.Printable(line(item))
	}
	return strings.Join(all, "\n")
}
