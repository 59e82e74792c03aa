//go:build unix

package export_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/internal/export"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/tui/caption"
)

// onPage runs a test on a source's page, which must ask for nothing but itself and must log nothing.
func onPage(t *testing.T, source film.Source, options export.Options, test func(b *browser, page string)) {
	t.Helper()
	slowtest.Skip(t)
	b := startBrowser(t)
	path, page := exported(t, source, ".html", options)
	b.resize(1280, 900)
	b.call("Page.navigate", object{"url": "file://" + path})
	b.until(`document.getElementById("theme")?.hidden === false`)
	test(b, page)
	b.evaluate("0") // for the last events
	requests := slices.DeleteFunc(b.requests, func(url string) bool { return url == "data:," })
	if !slices.Equal(requests, []string{"file://" + path}) || len(b.complaints) > 0 {
		t.Errorf("the page asked for %q, and logged %q", requests, b.complaints)
	}
}

func outage(t *testing.T) (film.Source, export.Options) {
	t.Helper()
	source := sourceOf(t, "orphan-pileup")
	source.Notes = []caption.Caption{{At: 4250 * time.Millisecond, Text: "The pager rang."}}
	return source, export.Options{To: watch.Known(16 * time.Second)}
}

func TestThePagePlaysScrubsAndSwitchesViews(t *testing.T) {
	source, options := outage(t)
	onPage(t, source, options, func(b *browser, _ string) {
		b.shows("time", "9.9s / 16.0s")
		b.shows("screen", "8 of 8 queryData workers")

		b.click("#play")
		b.until(`document.getElementById("scrub").value > 0.3 && document.getElementById("scrub").value < 9`)
		b.click("#play")
		b.shows("play", "Play")

		b.click("#scrub")
		b.until(`Math.abs(document.getElementById("scrub").value - 8) < 0.1`)
		b.shows("screen", "ORPHANED")

		b.click("#views button:nth-child(2)")
		b.shows("screen", "Charts: queryData")

		b.click("[data-seconds='4.25']")
		b.shows("time", "4.2s /")
		b.shows("screen", "The pager rang.")
	})
}

func TestThePageWorksByKeyboard(t *testing.T) {
	source, options := outage(t)
	options.Speed = 8
	options.Light = watch.Known(true)
	onPage(t, source, options, func(b *browser, _ string) {
		b.press("4")
		b.shows("screen", "[4 Findings")
		b.press("0", "ArrowRight")
		b.shows("time", "0.8s /")
		b.press("J")
		b.until(`document.querySelector("[aria-current=true]")?.dataset.seconds ===
			document.getElementById("scrub").value`)
		b.press("w")
		b.shows("time", "9.9s /")
		b.press(" ")
		b.shows("time", "16.0s /")
		b.shows("play", "Play")

		b.until(`getComputedStyle(document.body).backgroundColor === "rgb(255, 255, 255)"`)
		b.press("t")
		b.until(`getComputedStyle(document.body).backgroundColor === "rgb(18, 20, 25)"`)
	})
}

func TestAPhoneGetsNarrowScreensAndNeedNotScrollSideways(t *testing.T) {
	source, options := outage(t)
	onPage(t, source, options, func(b *browser, _ string) {
		b.resize(360, 740)
		b.until(`document.querySelector("#screen svg").viewBox.baseVal.width < 700`)
		b.shows("screen", "ORPHANED")
		b.until(`document.documentElement.scrollWidth <= 360`)
	})
}

func TestThePlayerDrawsWhatThePictureHas(t *testing.T) {
	source := sourceOf(t, "hystrix-timeout")
	source.Story = "漢字 e\u0301 🇩🇪 x  y"
	onPage(t, source, export.Options{}, func(b *browser, page string) {
		_, picture, _ := strings.Cut(page, `<div id="screen">`)
		picture, _, _ = strings.Cut(picture, "</div>")
		quoted, _ := json.Marshal(picture)
		b.until(`{
			const attributes = ["class", "x", "y", "textLength", "width", "d"];
			const describe = (root) => [...root.querySelectorAll("g > *")]
				.map((e) => [e.tagName, e.textContent, ...attributes.map((name) => e.getAttribute(name))]).join("\n");
			const picture = describe(new DOMParser().parseFromString(` + string(quoted) + `, "image/svg+xml"));
			picture.includes("漢") && picture === describe(document.getElementById("screen"));
		}`)
	})
}

func TestHostileTextStaysTextAsThePagePlays(t *testing.T) {
	for name, source := range hostileSources {
		t.Run(name, func(t *testing.T) {
			onPage(t, source(t), export.Options{}, func(b *browser, _ string) {
				for _, view := range []string{"2", "3", "4", "5", "6", "1"} {
					b.press(view, "0", "J", "w")
					b.shows("screen", "</script><img src=x onerror=alert(1)>")
					b.until(`document.images.length === 0 && document.scripts.length === 1`)
				}
				b.resize(360, 740)
				b.until(`document.documentElement.scrollWidth <= 360`)
			})
		})
	}
}
