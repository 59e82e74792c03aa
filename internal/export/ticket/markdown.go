package ticket

import (
	"regexp"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

// A document is Markdown in which no text from outside becomes markup, by CommonMark's rules or by GitHub's.
type document struct{ blocks []string }

func (d *document) String() string { return strings.Join(d.blocks, "\n\n") + "\n" }

// block adds Markdown as it is.
func (d *document) block(markdown string) {
	if markdown != "" {
		d.blocks = append(d.blocks, markdown)
	}
}

func (d *document) heading(level int, text string) {
	d.block(strings.Repeat("#", level) + " " + inline(text))
}

// blockStart matches the start of a line that would begin a list, or be a rule.
var blockStart = regexp.MustCompile(`^(\d+)([.)](?: |$))|^()([-+=])`)

func (d *document) paragraph(text string) {
	d.block(blockStart.ReplaceAllString(inline(text), `$1$3\$2$4`))
}

// list adds items that are Markdown already.
func (d *document) list(items []string) {
	if len(items) > 0 {
		d.block("- " + strings.Join(items, "\n- "))
	}
}

func (d *document) code(language, text string) {
	const shortestFence = 3
	fence := strings.Repeat("`", max(shortestFence, longestBackticks(text)+1))
	lines := []string{fence + language}
	for line := range strings.Lines(text) {
		lines = append(lines, watch.Printable(strings.TrimSuffix(line, "\n")))
	}
	d.block(strings.Join(append(lines, fence), "\n"))
}

var (
	// markup matches what may begin markup in a line, or make a link of a bare address.
	markup = regexp.MustCompile("[\\\\`*\\[\\]<>&|~#$@]|://")
	// Underscores mean nothing inside a word, and a setting's name reads better without escapes.
	underscores = regexp.MustCompile(`[[:alnum:]]?_+[[:alnum:]]?`)
	insideWord  = regexp.MustCompile(`^[^_]_+[^_]$`)
	bareAddress = regexp.MustCompile(`(?i)(www)\.`)
)

// inline returns text that shows as it is, on one line.
func inline(text string) string {
	text = markup.ReplaceAllString(watch.Printable(strings.TrimSpace(text)), `\$0`)
	text = bareAddress.ReplaceAllString(text, `$1\.`)
	return underscores.ReplaceAllStringFunc(text, func(match string) string {
		if insideWord.MatchString(match) {
			return match
		}
		return strings.ReplaceAll(match, "_", `\_`)
	})
}

func codeSpan(text string) string {
	text = watch.Printable(text)
	longest := longestBackticks(text)
	if longest > 0 {
		text = " " + text + " "
	}
	delimiter := strings.Repeat("`", longest+1)
	return delimiter + text + delimiter
}

func longestBackticks(text string) (longest int) {
	for backticks := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(backticks))
	}
	return longest
}
