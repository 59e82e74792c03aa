package tui

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// Tick is what Bubble Tea sends ten times a second.
var Tick tea.Msg = tickMsg{}

// NewModel returns what Run gives Bubble Tea, and how to end it.
func NewModel(entries []Entry, options Options) (_ tea.Model, end func(), _ error) {
	m, err := newModel(entries, options)
	return m, func() { m.playback.Close() }, err
}

// PartingWords returns what Run would print at exit.
func PartingWords(m tea.Model) string { return m.(*model).partingWords() }

// ExportWith gives the entry on screen its ExportFunc.
func ExportWith(m tea.Model, export ExportFunc) { m.(*model).entry.Export = export }

// KeyTable returns the key table as Markdown, and the name of every key in it.
func KeyTable() (markdown string, keys []string) {
	var table strings.Builder
	table.WriteString("| Group | Key | Does |\n|---|---|---|\n")
	for _, group := range keyTable {
		title := group.title
		for _, a := range group.actions {
			fmt.Fprintf(&table, "| %s | `%s` | %s |\n", title, a.Help().Key, a.Help().Desc)
			title, keys = "", append(keys, a.Keys()...)
		}
	}
	return table.String(), keys
}
