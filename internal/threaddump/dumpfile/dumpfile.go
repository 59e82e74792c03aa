// Package dumpfile finds the thread dumps in files as people save them, and puts the dumps in order.
// The dump command calls [Series], which returns a snapshot for each dump. formats.go has the table
// of the formats that are read.
package dumpfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

const cutNotice = "%s:%d: the dump is cut off or damaged here, so threads are missing, and the last may be misread."

// readAll returns the dumps that have threads, in the order of the paths, and a notice for each dump that is cut off.
func readAll(paths []string, stdin io.Reader) (all []threaddump.Dump, notices []string, _ error) {
	threadCount := 0
	for _, path := range paths {
		dumps, err := readPath(path, stdin)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // so that the path is not repeated
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, dump := range dumps {
			if dump.CutAt > 0 {
				notices = append(notices, fmt.Sprintf(cutNotice, path, dump.CutAt))
			}
			if len(dump.Threads) > 0 {
				all = append(all, dump)
			}
			threadCount += len(dump.Threads)
		}
		if threadCount > limits.DumpThreads.Max {
			return nil, nil, fmt.Errorf("%s: %w", path, limits.DumpThreads)
		}
	}
	return all, notices, nil
}

func readPath(path string, stdin io.Reader) ([]threaddump.Dump, error) {
	if path == Stdin {
		return read(stdin, 0)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.Size() > int64(limits.DumpBytes.Max):
		return nil, limits.DumpBytes
	default:
		return read(file, info.Size())
	}
}

// read returns the dumps of a file, which is UTF-8 unless a byte order mark says otherwise.
// size is 0 if it is unknown.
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
