// Package page writes a film as one web page that needs nothing else: the account, and a player of the screens.
// The player's frames are packed into the page, and player.js draws them as package svg would.
// Package export calls [Encode].
package page

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/export/glyph"
	"github.com/pooltop/pooltop/internal/export/svg"
	"github.com/pooltop/pooltop/internal/export/ticket"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	styleSheet string
	//go:embed player.js
	player string
)

// contents is what the layout is filled with. The template escapes all but the fields of its own types.
type contents struct {
	*film.Film
	// Theme is dark or light, or empty to follow the reader's system.
	Theme  string
	Policy string
	Style  template.CSS
	Script template.JS
	// Picture is shown until the player has started, and where scripts are not allowed.
	Picture template.HTML
	Reel    string
	Ticket  string
}

// Encode writes the page. It calls onProgress with the share of the work that is done.
func Encode(ctx context.Context, w io.Writer, f *film.Film, onProgress func(share float64)) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"text":      watch.Printable,
		"lines":     printableLines,
		"stamp":     text.Stamp,
		"certainty": film.Certainty,
		"setFlags":  film.SetFlags,
	}).Parse(layout)
	if err != nil {
		return err
	}
	reel, err := packReel(ctx, f, onProgress)
	if err != nil {
		return err
	}
	style := themes() + styleSheet
	return page.Execute(w, contents{
		Film:  f,
		Theme: themeOf(f.Light),
		Policy: fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; "+
			"style-src %s; script-src %s", hashOf(style), hashOf(player)),
		Style:   template.CSS(style),                              //nolint:gosec // it has nothing of the source
		Script:  template.JS(player),                              //nolint:gosec // likewise
		Picture: template.HTML(svg.Picture(f.Still(), f.Title())), //nolint:gosec // package svg escapes the text
		Reel:    reel,
		Ticket:  ticket.Text(&f.Account),
	})
}

func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = watch.Printable(lines[i])
	}
	return strings.Join(lines, "\n")
}

// hashOf names an inline script or style sheet, so that the page's policy can allow it and no other.
func hashOf(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func themeOf(light watch.Maybe[bool]) string {
	switch {
	case !light.Known:
		return ""
	case light.Value:
		return "light"
	default:
		return "dark"
	}
}

// themes returns the CSS that gives the page the interface's colours.
func themes() string {
	rules := func(root, scheme string) string {
		looks := theme.NewLooks(scheme == "light")
		ink := func(style theme.Style) string { return theme.Hex(looks[style].Ink) }
		variables := fmt.Sprintf("color-scheme:%s;--paper:%s;--ink:%s;--dim:%s;--faint:%s;"+
			"--key:%s;--alert:%s;--problem:%s;--good:%s",
			scheme, theme.Hex(looks[theme.Plain].Paper), ink(theme.Plain), ink(theme.Dim), ink(theme.Faint),
			ink(theme.Key), ink(theme.Alert), ink(theme.Problem), ink(theme.Good))
		return root + "{" + variables + "}" + svg.Colours(root+" ", looks) + "\n"
	}
	return fmt.Sprintf(":root{--mono:%s;--cell-font:%dpx}\n", svg.Fonts, glyph.FontSize) +
		rules(":root", "dark") +
		rules(":root[data-theme=light]", "light") +
		"@media (prefers-color-scheme:light){" + rules(":root:not([data-theme=dark])", "light") + "}\n"
}
