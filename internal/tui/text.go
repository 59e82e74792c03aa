package tui

import (
	"fmt"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// item adds a named line, unless there is nothing to say.
func item(p *page.Page, name string, style theme.Style, text string) {
	if text != "" {
		p.Text(canvas.Styled(theme.Dim, fmt.Sprintf("%-10s", name)), canvas.Styled(style, text))
	}
}

// listSome lists the first few names, and counts the rest.
func listSome(names []string) string {
	const maxNames = 8
	if len(names) > maxNames {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNames], ", "), len(names)-maxNames)
	}
	return strings.Join(names, ", ")
}

func orUnknown[T any](value watch.Maybe[T], format func(T) string) string {
	if !value.Known {
		return value.String()
	}
	return format(value.Value)
}

// stamp formats an instant, to a tenth of a second.
func stamp(at time.Duration) string {
	tenths := int64(at / (100 * time.Millisecond))
	if at < time.Minute {
		return fmt.Sprintf("%d.%ds", tenths/10, tenths%10)
	}
	return fmt.Sprintf("%dm%02d.%ds", tenths/600, tenths/10%60, tenths%10)
}

func plain(text string) canvas.Span { return canvas.Styled(theme.Plain, text) }

func dim(text string) canvas.Span { return canvas.Styled(theme.Dim, text) }

// drawName takes a row's marker and name off the left of its line.
func drawName(line *canvas.Area, width int, name string, selected bool) {
	marker := line.CutLeft(2)
	place := line.CutLeft(width)
	style := theme.Plain
	if selected {
		style = theme.Selected
		marker.Set(0, ">", theme.Key)
		place.Fill(" ", style)
	}
	place.PrintTail(canvas.Styled(style, name))
}
