package dumpfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/threaddump"
	"github.com/pooltop/pooltop/internal/threaddump/godump"
	"github.com/pooltop/pooltop/internal/threaddump/jvmdump"
)

// formats is the one table of dump formats. Finding a dump in a log, reading the dump, and the
// error for a file that has none all follow from it.
var formats = []threaddump.Format{jvmdump.Text, jvmdump.JSON, godump.Text}

const gzipMagic = "\x1f\x8b"

// parse returns the dumps of every format, in the order of the text. At least one of them has threads.
func parse(text string) ([]threaddump.Dump, error) {
	text = stripLogPrefixes(unwrapDockerLog(normaliseNewlines(text)))
	var dumps []threaddump.Dump
	for _, format := range formats {
		found, err := format.Read(text)
		if err != nil {
			return nil, err
		}
		dumps = append(dumps, found...)
	}
	slices.SortStableFunc(dumps, func(a, b threaddump.Dump) int { return a.Line - b.Line })
	switch {
	case slices.ContainsFunc(dumps, func(dump threaddump.Dump) bool { return len(dump.Threads) > 0 }):
		return dumps, nil
	case len(dumps) > 0:
		return nil, fmt.Errorf("the dump at line %d is cut off before its first stack", dumps[0].Line)
	case strings.HasPrefix(text, gzipMagic):
		return nil, errors.New("it is compressed; unpack it, or for a Go profile fetch it with ?debug=1")
	default:
		return nil, fmt.Errorf("there is no thread dump in it; expected %s", formatNames())
	}
}

// formatNames lists the formats as "A, B, or C".
func formatNames() string {
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = format.Name
	}
	names[len(names)-1] = "or " + names[len(names)-1]
	return strings.Join(names, ", ")
}

// textBeforeDump returns what precedes the start of a dump or of a thread in a line, if the line has one.
func textBeforeDump(line string) string {
	for _, format := range formats {
		if start := format.Start(line); start >= 0 {
			return line[:start]
		}
	}
	return ""
}
