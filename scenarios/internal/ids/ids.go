// Package ids opens the files of ids that a scenario's loaders name. Package scenarios checks each
// [File] as it reads a scenario, and streams it to the loader.
package ids

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pooltop/pooltop/engine/loader"
)

// A File is a name within a folder. The name cannot lead out of the folder, even by a link.
type File struct{ Folder, Name string }

// Source streams the file's ids in pages.
func (f File) Source(page int) loader.Source[string] {
	return loader.Lines(filepath.Join(f.Folder, f.Name), f.open, page)
}

// Check reports why the file cannot be read, or nil.
func (f File) Check() error {
	text, err := f.open()
	if err != nil {
		return err
	}
	return text.Close()
}

func (f File) open() (io.ReadCloser, error) {
	if !filepath.IsLocal(f.Name) {
		return nil, fmt.Errorf("%s must be a relative path that stays under the scenario's folder", f.Name)
	}
	root, err := os.OpenRoot(f.Folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// First, because even opening a pipe would block.
	if info, err := root.Stat(f.Name); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", f.Name)
	}
	file, err := root.Open(f.Name)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", f.Name, failure.Err)
	}
	return struct {
		io.Reader
		io.Closer
	}{transform.NewReader(file, encoding.BOMOverride(transform.Nop)), file}, err
}

// Title returns the file's first line if that looks like a column's title: it has no digit, and the
// last lines of a small sample have. An id may be any text, so only the user can tell for sure.
func (f File) Title() (line string, found bool) {
	const sample = 5
	pages, err := f.Source(sample)(context.Background())
	if err != nil {
		return "", false
	}
	defer pages.Close()
	first, _ := pages.Next(context.Background())
	wordy := func(id string) bool { return !strings.ContainsFunc(id, unicode.IsDigit) }
	if len(first) < 2 || !wordy(first[0]) || slices.ContainsFunc(first[len(first)/2:], wordy) {
		return "", false
	}
	return first[0], true
}
