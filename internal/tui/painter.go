package tui

import (
	"bytes"
	"io"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// A painter writes the model's frames to the terminal as soon as they are drawn, and leaves only the terminal's modes
// to Bubble Tea. Bubble Tea's own renderer polls for frames, which wakes a paused program and delays each key, and it
// measures every line twice, though the canvas knows their widths.
type painter struct {
	*model
	terminal io.Writer
	// shown has the lines that are on the terminal, or is nil if those are unknown.
	shown  []string
	output bytes.Buffer
}

// A resizeMsg is a tea.WindowSizeMsg that Bubble Tea's renderer does not see.
type resizeMsg tea.WindowSizeMsg

// options keep Bubble Tea's renderer out of the way. With no width to fill and an empty view, it erases nothing.
func (*painter) options() []tea.ProgramOption {
	hideSize := func(_ tea.Model, msg tea.Msg) tea.Msg {
		if size, ok := msg.(tea.WindowSizeMsg); ok {
			return resizeMsg(size)
		}
		return msg
	}
	return []tea.ProgramOption{tea.WithFPS(1), tea.WithFilter(hideSize)}
}

func (p *painter) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch m := msg.(type) {
	case resizeMsg:
		msg = tea.WindowSizeMsg(m)
		p.shown = nil
	case tea.ResumeMsg:
		p.shown = nil
	}
	_, command := p.model.Update(msg)
	return p, command
}

// View paints the lines that have changed. It gives Bubble Tea a view with no cell, which "" would not be.
func (p *painter) View() string {
	lines := strings.Split(p.model.View(), "\n")[:p.height]
	p.output.Reset()
	for y, line := range lines {
		if y < len(p.shown) && line == p.shown[y] {
			continue
		}
		p.output.WriteString(ansi.CursorPosition(1, y+1))
		p.output.WriteString(line)
		if !p.canvas.FillsRow(y) { // at the right edge, this would erase the last cell
			p.output.WriteString(ansi.EraseLineRight)
		}
	}
	p.shown = lines
	if p.output.Len() > 0 {
		_, _ = p.terminal.Write(p.output.Bytes()) // a terminal that has gone also ends the input
	}
	return ansi.ResetStyle
}
