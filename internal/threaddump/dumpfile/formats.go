package dumpfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/threaddump"
	"github.com/pooltop/pooltop/internal/threaddump/godump"
	"github.com/pooltop/pooltop/internal/threaddump/jvmdump"
	"github.com/pooltop/pooltop/internal/threaddump/loglines"
)

// formats is the one table of dump formats. Finding a dump in a log, reading the dump, and the
// error for a file that has none all follow from it.
var formats = formatList{jvmdump.Text, jvmdump.JSON, jvmdump.Javacore, godump.Text}

// fragmentReaders take frames for a stack although no header comes before them. Many a log has such
// frames, so these readers are tried only on a text that has nothing else.
var fragmentReaders = []func(text string) ([]threaddump.Dump, error){godump.ReadFragment, jvmdump.ReadFragment}

// parse returns the dumps of every format in the order of the text, and the log's samples. If there is
// no sample, at least one dump is usable.
func parse(text string) (contents, error) {
	if dump, err := godump.ReadProtobuf(text); !errors.Is(err, godump.ErrNotProtobuf) {
		return contents{dumps: []threaddump.Dump{dump}}, err
	}
	text = unwrapJSONLog(normalise(text))
	samples, err := loglines.Read(text)
	if err != nil {
		return contents{}, err
	}
	candidates := formats.markedIn(text)
	text = stripLogPrefixes(text, candidates)
	dumps, err := candidates.read(text)
	switch {
	case err != nil:
		return contents{}, err
	case len(samples) > 0 || slices.ContainsFunc(dumps, isUsable):
		return contents{dumps: dumps, samples: samples}, nil
	case len(dumps) > 0:
		return contents{}, fmt.Errorf("the dump at line %d is cut off before its first stack", dumps[0].Line)
	}
	text = unquote(text)
	for _, readFragment := range fragmentReaders {
		if dumps, err := readFragment(text); err != nil || slices.ContainsFunc(dumps, isUsable) {
			return contents{dumps: dumps}, err
		}
	}
	return contents{}, fmt.Errorf("there is no thread dump in it; expected %s", formatNames())
}

type formatList []threaddump.Format

// markedIn returns the formats of which a text may have a dump.
func (l formatList) markedIn(text string) formatList {
	inText := func(marker string) bool { return strings.Contains(text, marker) }
	return slices.DeleteFunc(slices.Clone(l), func(format threaddump.Format) bool {
		return !slices.ContainsFunc(format.Markers, inText)
	})
}

func (l formatList) read(text string) ([]threaddump.Dump, error) {
	var dumps []threaddump.Dump
	for _, format := range l {
		found, err := format.Read(text)
		if err != nil {
			return nil, err
		}
		dumps = append(dumps, found...)
	}
	slices.SortStableFunc(dumps, func(a, b threaddump.Dump) int { return a.Line - b.Line })
	return dumps, nil
}

// formatNames lists all that is read, as "A, B, or C".
func formatNames() string {
	var names []string
	for _, format := range formats {
		names = append(names, format.Name)
	}
	return strings.Join(names, ", ") + ", or a log's line in which a pool turns work away"
}

// start returns the first offset at which a dump or a thread begins in a line, or -1.
func (l formatList) start(line string) int {
	first := -1
	for _, format := range l {
		if start := format.Start(line); start >= 0 && (first < 0 || start < first) {
			first = start
		}
	}
	return first
}
