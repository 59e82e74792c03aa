package loader

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
)

// A Source opens one pass over the items to load. A run calls it exactly once.
type Source[R any] func(ctx context.Context) (Pages[R], error)

// Pages is one pass over a source. One thread uses it, and always closes it.
type Pages[R any] interface {
	// Next returns the next page, which is empty at the end. The loader keeps it.
	Next(ctx context.Context) ([]R, error)
	// Total returns how many items there will be, or 0 if that cannot be known.
	Total() int64
	Close() error
}

// IDs returns a source of the numbers from 1 to count, in pages of that size.
func IDs(count int64, page int) Source[int64] {
	return func(context.Context) (Pages[int64], error) {
		return &ids{count: count, page: page}, checkPage(page)
	}
}

func checkPage(size int) error {
	if size < 1 {
		return fmt.Errorf("a page of %d items is too small", size)
	}
	return nil
}

type ids struct {
	count, last int64
	page        int
}

func (s *ids) Total() int64 { return s.count }
func (s *ids) Close() error { return nil }

func (s *ids) Next(context.Context) ([]int64, error) {
	page := make([]int64, max(0, min(int64(s.page), s.count-s.last)))
	for i := range page {
		s.last++
		page[i] = s.last
	}
	return page, nil
}

// Lines returns a source that streams ids from a text, one a line, in pages of that
// size. It trims each line, and skips those that are blank or begin with "# ". Its
// errors begin with name and the line.
func Lines(name string, open func() (io.ReadCloser, error), page int) Source[string] {
	return func(context.Context) (Pages[string], error) {
		if err := checkPage(page); err != nil {
			return nil, err
		}
		text, err := open()
		if err != nil {
			return nil, err
		}
		scanner := bufio.NewScanner(text)
		scanner.Buffer(nil, limits.IDBytes.Max+len("\r\n"))
		return &lines{Closer: text, name: name, scanner: scanner, page: page}, nil
	}
}

type lines struct {
	io.Closer
	name       string
	scanner    *bufio.Scanner
	page, line int
}

func (s *lines) Total() int64 { return 0 }

func (s *lines) Next(context.Context) (page []string, _ error) {
	for len(page) < s.page && s.scanner.Scan() {
		s.line++
		id := strings.TrimSpace(strings.TrimPrefix(s.scanner.Text(), "\ufeff"))
		switch {
		case strings.Contains(id, "\r"):
			return nil, fmt.Errorf("%s:%d: the lines end with CR alone; save the file with LF or CRLF", s.name, s.line)
		case strings.ContainsRune(id, 0):
			return nil, fmt.Errorf("%s:%d: this is not plain text", s.name, s.line)
		case id != "" && id != "#" && !strings.HasPrefix(id, "# "):
			page = append(page, id)
		}
	}
	err := s.scanner.Err()
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: %w", s.name, s.line+1, limits.IDBytes)
	case err != nil:
		return nil, fmt.Errorf("%s:%d: %w", s.name, s.line+1, err)
	}
	return page, nil
}
