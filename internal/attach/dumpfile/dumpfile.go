// Package dumpfile finds the thread dumps in files as people save them, and puts them in order.
package dumpfile

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pooltop/pooltop/internal/attach/godump"
	"github.com/pooltop/pooltop/internal/attach/jvmdump"
	"github.com/pooltop/pooltop/internal/attach/threads"
	"github.com/pooltop/pooltop/internal/limits"
)

var errNone = errors.New("there is no thread dump in it; expected the text of jstack, jcmd Thread.print or SIGQUIT, " +
	"the JSON of Thread.dump_to_file or of Actuator's threaddump, or a Go goroutine dump")

// read returns the dumps of a file, of which there is at least one. size is 0 if it is unknown.
func read(file io.Reader, size int64) ([]threads.Dump, error) {
	limited := &io.LimitedReader{R: file, N: int64(limits.DumpBytes.Max) + 1}
	var text strings.Builder
	text.Grow(int(size))
	_, err := io.Copy(&text, transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	switch {
	case err != nil:
		return nil, err
	case limited.N == 0:
		return nil, limits.DumpBytes
	default:
		return parse(text.String())
	}
}

func parse(text string) ([]threads.Dump, error) {
	text = withoutPrefixes(withoutEnvelopes(withNewlines(text)))
	for _, format := range []func(string) ([]threads.Dump, error){jvmdump.ReadText, jvmdump.ReadJSON, godump.ReadText} {
		if dumps, err := format(text); err != nil || dumps != nil {
			return dumps, err
		}
	}
	if strings.HasPrefix(text, "\x1f\x8b") {
		return nil, errors.New("it is compressed; unpack it, or for a Go profile fetch it with ?debug=1")
	}
	if before, _, found := strings.Cut(text, jvmdump.Banner); found {
		return nil, fmt.Errorf("the dump at line %d is cut off before its first stack", 1+strings.Count(before, "\n"))
	}
	return nil, errNone
}
