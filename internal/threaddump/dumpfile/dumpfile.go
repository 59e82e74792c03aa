// Package dumpfile finds the thread dumps in files as people save them, and puts them in order.
package dumpfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
	"github.com/pooltop/pooltop/internal/threaddump/godump"
	"github.com/pooltop/pooltop/internal/threaddump/jvmdump"
)

var errNone = errors.New("there is no thread dump in it; expected the text of jstack, jcmd Thread.print or SIGQUIT, " +
	"the JSON of Thread.dump_to_file or of Actuator's threaddump, or a Go goroutine dump")

// read returns the dumps of a file, of which there is at least one. size is 0 if it is unknown.
func read(file io.Reader, size int64) ([]threaddump.Dump, error) {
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

// formats each find their own dumps in a text, and pass over any other's.
var formats = []func(string) ([]threaddump.Dump, error){jvmdump.ReadText, jvmdump.ReadJSON, godump.ReadText}

// parse returns the dumps of every format, in the order of the text. At least one has threads.
func parse(text string) (dumps []threaddump.Dump, _ error) {
	text = withoutPrefixes(withoutEnvelopes(withNewlines(text)))
	for _, format := range formats {
		found, err := format(text)
		if err != nil {
			return nil, err
		}
		dumps = append(dumps, found...)
	}
	slices.SortStableFunc(dumps, func(a, b threaddump.Dump) int { return a.Line - b.Line })
	switch {
	case slices.ContainsFunc(dumps, func(d threaddump.Dump) bool { return len(d.Threads) > 0 }):
		return dumps, nil
	case len(dumps) > 0:
		return nil, fmt.Errorf("the dump at line %d is cut off before its first stack", dumps[0].Line)
	case strings.HasPrefix(text, "\x1f\x8b"):
		return nil, errors.New("it is compressed; unpack it, or for a Go profile fetch it with ?debug=1")
	default:
		return nil, errNone
	}
}
