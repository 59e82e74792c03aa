package page_test

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/export/film/filmtest"
	"github.com/pooltop/pooltop/internal/export/page"
	"github.com/pooltop/pooltop/internal/tui/incident"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

func randomFilm() *film.Film {
	f := filmtest.Random(rand.New(rand.NewPCG(1, 2)), 10)
	f.Incidents = new(incident.Log)
	return f
}

func encoded(t *testing.T, f *film.Film) string {
	t.Helper()
	var out strings.Builder
	if err := page.Encode(t.Context(), &out, f, func(float64) {}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func between(text, start, end string) string {
	_, text, _ = strings.Cut(text, start)
	text, _, _ = strings.Cut(text, end)
	return text
}

func TestThePolicyAllowsThePagesOwnScriptAndStyle(t *testing.T) {
	out := encoded(t, randomFilm())
	policy := html.UnescapeString(between(out, `"Content-Security-Policy" content="`, `"`))
	for directive, source := range map[string]string{
		"script-src": between(out, `<script type="module">`, "</script>"),
		"style-src":  between(out, "<style>", "</style>"),
	} {
		sum := sha256.Sum256([]byte(source))
		want := directive + " 'sha256-" + base64.StdEncoding.EncodeToString(sum[:])
		if !strings.Contains(policy, want) {
			t.Errorf("want %s in %s", want, policy)
		}
	}
}

func TestTheReelsChangedRowsAddUpToEachFrame(t *testing.T) {
	f := randomFilm()
	packed := between(encoded(t, f), `<div id="reel" hidden>`, "</div>")
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.URLEncoding, strings.NewReader(packed)))
	if err != nil {
		t.Fatal(err)
	}
	type row [][]any
	var reel struct{ Tracks []struct{ Rows [][][]row } }
	if err := json.NewDecoder(unpacked).Decode(&reel); err != nil {
		t.Fatal(err)
	}
	for y, line := range reel.Tracks[0].Rows[0] {
		var shown strings.Builder
		for shot, runs := range line {
			if runs != nil {
				shown.Reset()
			}
			for _, run := range runs {
				shown.WriteString(run[1].(string))
			}
			if want := f.Frames()[shot].Rows[y].Render(new(theme.Palette)); shown.String() != want {
				t.Errorf("line %d of shot %d: got %q, want %q", y, shot, &shown, want)
			}
		}
	}
}

func TestThePageFollowsTheReadersThemeUnlessOneWasChosen(t *testing.T) {
	for light, want := range map[watch.Maybe[bool]]string{
		{}:                 "",
		watch.Known(true):  ` data-theme="light"`,
		watch.Known(false): ` data-theme="dark"`,
	} {
		f := randomFilm()
		f.Light = light
		if got := between(encoded(t, f), `<html lang="en"`, ">"); got != want {
			t.Errorf("%v: got %q, want %q", light, got, want)
		}
	}
}
