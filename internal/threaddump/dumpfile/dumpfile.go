// Package dumpfile finds the thread dumps in files as people save them, and puts the dumps in order.
// The dump command calls [Series], which returns a snapshot for each dump, or for each line of a log
// that holds a pool's state. formats.go has the table of the formats that are read.
package dumpfile

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
	"github.com/pooltop/pooltop/internal/threaddump/loglines"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

const cutNotice = "%s:%d: the dump is cut off or damaged here, so threads are missing, and the last may be misread."

// contents is what some files hold.
type contents struct {
	dumps   []threaddump.Dump
	samples []loglines.Sample
	// written has the time of each dump's file, or zero for a dump that came through a pipe.
	written []time.Time
}

// readAll returns the contents in the order of the paths, and a notice for each dump that is cut off.
// It leaves out the dumps that are cut off before their first stack.
func readAll(paths []string, stdin io.Reader) (all contents, notices []string, _ error) {
	threadCount := 0
	for _, path := range paths {
		found, written, err := readPath(path, stdin)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // so that the path is not repeated
		}
		if err != nil {
			return contents{}, nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, dump := range found.dumps {
			if dump.CutAt > 0 {
				notices = append(notices, fmt.Sprintf(cutNotice, path, dump.CutAt))
			}
			if isUsable(dump) {
				all.dumps = append(all.dumps, dump)
				all.written = append(all.written, written)
			}
			threadCount += len(dump.Threads)
		}
		all.samples = append(all.samples, found.samples...)
		switch {
		case threadCount > limits.DumpThreads.Max:
			return contents{}, nil, fmt.Errorf("%s: %w", path, limits.DumpThreads)
		case len(all.samples) > limits.LogSamples.Max:
			return contents{}, nil, fmt.Errorf("%s: %w", path, limits.LogSamples)
		}
	}
	return all, notices, nil
}

func isUsable(dump threaddump.Dump) bool { return len(dump.Threads) > 0 || dump.CutAt == 0 }

// readPath also returns when the file was last written, unless it is a pipe.
func readPath(path string, stdin io.Reader) (_ contents, written time.Time, _ error) {
	if path == Stdin {
		found, err := read(stdin, 0)
		return found, written, err
	}
	file, err := os.Open(path)
	if err != nil {
		return contents{}, written, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return contents{}, written, err
	case info.Size() > int64(limits.DumpBytes.Max):
		return contents{}, written, limits.DumpBytes
	case info.Mode().IsRegular():
		written = info.ModTime()
	}
	found, err := read(file, info.Size())
	return found, written, err
}

// read returns the contents of a file, which is UTF-8 unless a byte order mark says otherwise.
// size is 0 if it is unknown.
func read(file io.Reader, size int64) (contents, error) {
	unpacked, err := unpack(file)
	if err != nil {
		return contents{}, fmt.Errorf("it cannot be unpacked: %w", err)
	}
	limited := &io.LimitedReader{R: unpacked, N: int64(limits.DumpBytes.Max) + 1}
	var text doublingBuilder
	text.Grow(int(size))
	_, err = io.Copy(&text, transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	isCutArchive := errors.Is(err, io.ErrUnexpectedEOF)
	switch {
	case err != nil && !isCutArchive:
		return contents{}, err
	case limited.N == 0:
		return contents{}, limits.DumpBytes
	}
	found, err := parse(text.String())
	if isCutArchive {
		if err != nil {
			return contents{}, fmt.Errorf("the archive is cut off, and %w", err)
		}
		found.markCut(1 + strings.Count(text.String(), "\n"))
	}
	return found, err
}

// markCut gets a notice for a file that is known to be cut off, even if its format has no end to miss.
func (c *contents) markCut(line int) {
	if len(c.dumps) == 0 || c.dumps[len(c.dumps)-1].CutAt == 0 {
		c.dumps = append(c.dumps, threaddump.Dump{Line: line, CutAt: line})
	}
}

// unpack returns what a file holds, which is the file itself unless it is gzip.
func unpack(file io.Reader) (io.Reader, error) {
	const gzipMagic = "\x1f\x8b"
	buffered := bufio.NewReader(file)
	if start, _ := buffered.Peek(len(gzipMagic)); string(start) != gzipMagic { // an error comes again on reading
		return buffered, nil
	}
	return gzip.NewReader(buffered)
}

// A doublingBuilder copies a long text of unknown size far less often than a strings.Builder, which
// grows by a quarter at a time.
type doublingBuilder struct{ strings.Builder }

func (b *doublingBuilder) Write(p []byte) (int, error) {
	b.Grow(len(p))
	return b.Builder.Write(p)
}
