package jvmdump

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// JSON is the format of the JDK's Thread.dump_to_file, and that of Spring Boot's Actuator.
var JSON = threaddump.Format{
	Name:    "the JSON of Thread.dump_to_file or of Actuator's threaddump",
	Markers: []string{firstKeyPrefix},
	Start:   startOfJSON,
	Read:    ReadJSON,
}

const space = " \t\r\n"

var errNoThreads = errors.New("the value of threads is not a list")

// firstKeyPrefix begins the first key of every JSON dump.
const firstKeyPrefix = `"thread`

var (
	// firstKey matches the first key of the JDK's format, of Actuator's, and of the bare list of Boot 1.
	firstKey = regexp.MustCompile(`^"(threadDump|threads|threadName)"\s*:`)
	// firstKeyLine matches a line of indented JSON that has such a key, and captures what precedes the key.
	firstKeyLine = regexp.MustCompile(`^([^{]*)"(threadDump|threads)" ?: [\[{]`)
)

func startOfJSON(line string) int {
	quote := strings.IndexByte(line, '"')
	if quote < 0 || !strings.HasPrefix(line[quote:], firstKeyPrefix) { // which spares most lines the pattern
		return -1
	}
	match := firstKeyLine.FindStringSubmatch(line)
	if match == nil {
		return -1
	}
	return len(match[1])
}

// ReadJSON returns the dumps that Thread.dump_to_file or Actuator wrote, among any other text.
func ReadJSON(text string) ([]threaddump.Dump, error) {
	var dumps []threaddump.Dump
	line := 1 // the number of the line at which text begins
	threadCount := 0
	for {
		start, keyEnd, found := findJSON(text)
		if !found {
			if dumps != nil && endsInFirstKey(text) {
				line += strings.Count(strings.TrimRight(text, space), "\n")
				dumps = append(dumps, threaddump.Dump{Line: line, CutAt: line})
			}
			return dumps, nil
		}
		decoder := json.NewDecoder(strings.NewReader(text[start:]))
		r := jsonReader{decoder: decoder, traces: traceCache{}, threadCount: threadCount}
		r.dump.Line = line + strings.Count(text[:start], "\n")
		var err error
		if text[start] == '[' {
			err = r.readThreads()
		} else {
			err = r.readObject()
		}
		threadCount = r.threadCount
		if threadCount > limits.DumpThreads.Max {
			return nil, limits.DumpThreads
		}

		end := max(start+int(r.decoder.InputOffset()), keyEnd)
		line += strings.Count(text[:end], "\n")
		text = text[end:]
		if err != nil {
			r.dump.CutAt = line
		}
		if len(r.dump.Threads) > 0 || r.isSurelyADump && isCut(err) {
			dumps = append(dumps, r.dump.finish())
		}
		if len(dumps) > limits.DumpThreads.Max {
			return nil, limits.DumpThreads
		}
	}
}

// isCut tells JSON that stops short from whole JSON that is no dump.
func isCut(err error) bool {
	_, malformed := errors.AsType[*json.SyntaxError](err)
	return malformed || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// endsInFirstKey reports whether text is nothing but the start of a dump, up to some point in the first key.
func endsInFirstKey(text string) bool {
	rest, opened := strings.CutPrefix(strings.Trim(text, space), "{")
	rest = strings.TrimLeft(rest, space)
	beginsWithRest := func(key string) bool { return strings.HasPrefix(key, rest) }
	return opened && (beginsWithRest(`"threadDump"`) || beginsWithRest(`"threads"`))
}

// findJSON returns the offset of the first dump in text, and of the end of the dump's first key. It
// looks for the key first, which is many times quicker on a large log than a pattern for the whole.
func findJSON(text string) (start, keyEnd int, found bool) {
	for offset := 0; ; offset += len(firstKeyPrefix) {
		skipped := strings.Index(text[offset:], firstKeyPrefix)
		if skipped < 0 {
			return 0, 0, false
		}
		offset += skipped
		key := firstKey.FindStringSubmatch(text[offset:])
		if key == nil {
			continue
		}
		before, opensDump := strings.CutSuffix(strings.TrimRight(text[:offset], space), "{")
		if opensDump && key[1] == "threadName" {
			before, opensDump = strings.CutSuffix(strings.TrimRight(before, space), "[")
		}
		if opensDump {
			return len(before), offset + len(key[0]), true
		}
	}
}

// A jsonReader decodes one thread at a time, so that a dump that is cut off gives the threads that it has.
type jsonReader struct {
	decoder *json.Decoder
	dump    builder
	traces  traceCache
	// container is the executor whose threads are being read.
	container string
	// threadCount includes the threads of the text's earlier dumps.
	threadCount int
	// isSurelyADump is true once the JSON has shown a key that only a dump has, or the start of a list of threads.
	isSurelyADump bool
}

// readObject reads a whole object, and takes the keys that matter from any depth of it.
func (r *jsonReader) readObject() error {
	depth := 0
	for {
		token, err := r.decoder.Token()
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		case "threadDump":
			r.isSurelyADump = true
		case "container":
			err = r.decoder.Decode(&r.container)
		case "time":
			err = r.readTime()
		case "threads":
			err = r.readThreads()
		}
		if err != nil || depth == 0 {
			return err
		}
	}
}

func (r *jsonReader) readTime() error {
	var timestamp string
	err := r.decoder.Decode(&timestamp)
	r.dump.Taken, _ = time.Parse(time.RFC3339, timestamp) // a malformed time stays unknown
	r.dump.Zoned = true
	return err
}

// readThreads reads an array of threads, with its brackets.
func (r *jsonReader) readThreads() error {
	token, err := r.decoder.Token()
	if err == nil && token != json.Delim('[') {
		return errNoThreads
	}
	r.isSurelyADump = true
	if err != nil {
		return err
	}
	for r.decoder.More() {
		if err := r.readThread(); err != nil {
			return err
		}
	}
	_, err = r.decoder.Token()
	return err
}

func (r *jsonReader) readThread() error {
	r.threadCount++
	if r.threadCount > limits.DumpThreads.Max {
		return limits.DumpThreads
	}
	var either struct {
		jdkThread
		actuatorThread
	}
	if err := r.decoder.Decode(&either); err != nil {
		return err
	}
	if either.StackTrace != nil {
		trace, err := linesOf[stackTraceElement](r.traces, either.StackTrace)
		if err == nil {
			r.dump.add(either.actuatorThread.toJava(trace))
		}
		return err
	}
	trace, err := linesOf[string](r.traces, either.Stack)
	if err == nil {
		r.dump.add(either.jdkThread.toJava(r.container, trace))
		r.dump.AddCaveat(either.caveat())
	}
	return err
}
