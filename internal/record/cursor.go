package record

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"

	"github.com/pooltop/pooltop/internal/base/limits"
)

// A cursor reads a recording's lines.
type cursor struct {
	*bufio.Scanner
	lineNumber int
	start      int64 // the offset of the line that was read last
	next       int64 // the offset of the line after it
}

// cursorAt returns a cursor over the valid lines from an offset of the text on.
func (r *Recording) cursorAt(offset int64) *cursor {
	return newCursor(io.LimitReader(r.text.from(offset), r.end-offset), offset)
}

// newCursor returns a cursor over lines, which begin at an offset of the text.
func newCursor(lines io.Reader, offset int64) *cursor {
	c := &cursor{Scanner: bufio.NewScanner(lines), next: offset}
	c.Buffer(nil, limits.LineBytes.Max)
	c.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, token, err := bufio.ScanLines(data, atEOF)
		if advance > 0 {
			c.lineNumber++
			c.start = c.next
			c.next += int64(advance)
		}
		return advance, token, err
	})
	return c
}

// read decodes the next line that is not blank, and returns io.EOF if there is none.
func (c *cursor) read(into any) error {
	for c.Scan() {
		if text := bytes.TrimSpace(bytes.TrimPrefix(c.Bytes(), []byte("\ufeff"))); len(text) > 0 {
			if err := json.Unmarshal(text, into); err != nil {
				return cmp.Or(c.Err(), err) // a failure to read cuts the last line short
			}
			return nil
		}
	}
	if errors.Is(c.Err(), bufio.ErrTooLong) {
		c.lineNumber++
		return limits.LineBytes
	}
	return cmp.Or(c.Err(), io.EOF)
}
