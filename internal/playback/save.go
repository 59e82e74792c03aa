package playback

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/scenarios"
)

// Save implements ui.Exporter.
func (l *LiveRun) Save(path string, overwrite bool) error { return save(path, overwrite, l.Export) }

// saveDraft writes a scenario that models the pools of a watched source.
func saveDraft(path string, overwrite bool, s watch.Snapshot) error {
	return save(path, overwrite, func() ([]byte, error) {
		text, err := importer.FromSnapshot(&s)
		return []byte(text), err
	})
}

// save writes the file that scenario returns, unless the file would not load from that path.
func save(path string, overwrite bool, scenario func() ([]byte, error)) error {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		path = filepath.Join(home, path[1:])
	}
	data, err := scenario()
	if err != nil {
		return err
	}
	// The path matters: a loader's input, for example, must be under the scenario's folder.
	if _, err := scenarios.Parse(path, data); err != nil {
		return err
	}
	switch existing, err := os.Lstat(path); {
	case err == nil && existing.IsDir():
		return fmt.Errorf("%s is a folder", path)
	case err == nil && !overwrite:
		return fs.ErrExist
	}
	err = writeAtomically(path, data)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", path, failure.Err) // rather than the temporary name
	}
	return err
}

// writeAtomically leaves either the old file or the whole new one, whatever happens.
func writeAtomically(path string, data []byte) error {
	temporary, err := os.CreateTemp(filepath.Dir(path), ".pooltop-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(data)
	if err := errors.Join(err, temporary.Chmod(0o644), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
