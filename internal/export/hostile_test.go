package export_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"html"
	"image"
	_ "image/gif"
	_ "image/png"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"

	"github.com/pooltop/pooltop/internal/base/escape"
	"github.com/pooltop/pooltop/internal/export"
	"github.com/pooltop/pooltop/internal/tui"
)

// staysText has the check of each form. The browser's test checks the page as it plays.
var staysText = map[string]func(t *testing.T, contents string){
	".html": pageStaysText,
	".md":   ticketStaysText,
	".svg":  pictureStaysText,
	".cast": castStaysText,
	".png":  decodes,
	".gif":  decodes,
}

func TestHostileTextStaysTextInEveryForm(t *testing.T) {
	for name, source := range hostileSources {
		for _, form := range export.Extensions() {
			t.Run(name+form, func(t *testing.T) {
				options := at(1500 * time.Millisecond)
				options.From -= time.Second
				options.Size = tui.Size{Width: 200, Height: 24}
				_, contents := exported(t, source(t), form, options)
				staysText[form](t, contents)
			})
		}
	}
}

func hasNoControls(t *testing.T, text string) {
	t.Helper()
	if i := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && escape.IsControl(r) }); i >= 0 {
		t.Errorf("there is a control character at %.40q", text[i:])
	}
}

var tag = regexp.MustCompile(`<(\w+)`)

func tagsOf(page string) (tags []string) {
	for _, match := range tag.FindAllStringSubmatch(page, -1) {
		tags = append(tags, match[1])
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

func pageStaysText(t *testing.T, page string) {
	t.Helper()
	hasNoControls(t, page)
	if slices.Contains(tagsOf(page), "img") || strings.Count(page, "</script>") != 1 {
		t.Errorf("text became markup: %v", tagsOf(page))
	}
	mustHave(t, html.UnescapeString(page), "<h1>"+harmless+"</h1>")
}

func ticketStaysText(t *testing.T, ticket string) {
	t.Helper()
	hasNoControls(t, ticket)
	var page strings.Builder
	passesHTML := goldmark.WithRendererOptions(renderer.WithUnsafe())
	trusting := goldmark.New(goldmark.WithExtensions(extension.GFM), passesHTML)
	if err := trusting.Convert([]byte(ticket), &page); err != nil {
		t.Fatal(err)
	}
	want := []string{"code", "h1", "h2", "li", "p", "pre", "strong", "ul"}
	if got := tagsOf(page.String()); !slices.Equal(got, want) || strings.Count(page.String(), "<h1>") != 1 {
		t.Errorf("the ticket has the elements %v:\n%s", got, &page)
	}
	mustHave(t, html.UnescapeString(page.String()),
		"<h1>"+harmless+"</h1>", "</strong> "+harmless+"</li>", `"language-sh">`+harmless+"\n</code>")
}

func pictureStaysText(t *testing.T, picture string) {
	t.Helper()
	hasNoControls(t, picture)
	var text strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(picture)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if characters, ok := token.(xml.CharData); ok {
			text.Write(characters)
		}
	}
	if got := tagsOf(picture); !slices.Equal(got, []string{"g", "path", "rect", "style", "svg", "text", "title"}) {
		t.Errorf("the picture has the elements %v", got)
	}
	mustHave(t, text.String(), harmless)
}

// ownSequence matches the cursor's moves, erasing to the right, and colours.
var ownSequence = regexp.MustCompile(`\x1b\[[\d;]*[HKm]`)

func castStaysText(t *testing.T, cast string) {
	t.Helper()
	hasNoControls(t, cast)
	lines := strings.Split(strings.TrimSpace(cast), "\n")
	var header struct{ Title string }
	_ = json.Unmarshal([]byte(lines[0]), &header)
	mustHave(t, header.Title, harmless)
	var shown string
	for _, line := range lines[2 : len(lines)-1] { // the first and the last event set the terminal up, and back
		var event [3]any
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatal(err)
		}
		shown += ownSequence.ReplaceAllString(event[2].(string), "")
	}
	hasNoControls(t, shown)
	mustHave(t, shown, harmless)
}

func decodes(t *testing.T, picture string) {
	t.Helper()
	if _, _, err := image.Decode(strings.NewReader(picture)); err != nil {
		t.Error(err)
	}
}
