// Package text words the figures and names that every part of the interface shows, so that all show them alike.
package text

import (
	"fmt"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// ListSome lists the first few names, and counts the rest.
func ListSome(names []string) string {
	const maxNames = 8
	if len(names) > maxNames {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNames], ", "), len(names)-maxNames)
	}
	return strings.Join(names, ", ")
}

// OrUnknown formats a value that is known, and says so of a value that is not.
func OrUnknown[T any](value watch.Maybe[T], format func(T) string) string {
	if !value.Known {
		return value.String()
	}
	return format(value.Value)
}

// Stamp formats an instant, to a tenth of a second.
func Stamp(at time.Duration) string {
	tenths := int64(at / (100 * time.Millisecond))
	seconds := tenths / 10
	switch {
	case at < time.Minute:
		return fmt.Sprintf("%d.%ds", seconds, tenths%10)
	case at < time.Hour:
		return fmt.Sprintf("%dm%02d.%ds", seconds/60, seconds%60, tenths%10)
	default:
		return fmt.Sprintf("%dh%02dm%02d.%ds", seconds/3600, seconds/60%60, seconds%60, tenths%10)
	}
}

// Plain returns text in the terminal's own colour.
func Plain(text string) canvas.Span { return canvas.Styled(theme.Plain, text) }

// Dim returns text of less importance.
func Dim(text string) canvas.Span { return canvas.Styled(theme.Dim, text) }

// DrawName takes a row's marker and name off the left of its line.
func DrawName(line *canvas.Area, width int, name string, selected bool) {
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

// Limit formats a limit that may be unknown or not set.
func Limit(limit watch.Maybe[int]) string {
	if limit.Value == watch.Unbounded {
		return "∞"
	}
	return limit.String()
}

// Count gives a count its style only if the count is known and not 0.
func Count[N int | int64](n watch.Maybe[N], style theme.Style) canvas.Span {
	if n.Value == 0 || !n.Known {
		style = theme.Dim
	}
	return canvas.Styled(style, n.String())
}
