// Package wholefile writes a file that the user has named, so that whatever happens there is either the old file or
// the whole new file. Saved scenarios and exports are written with [Write].
package wholefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ExpandHome replaces a leading ~/ in a path that was typed where no shell would do so.
func ExpandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[1:])
	}
	return path
}

// Check returns the error that Write would, as far as that can be told before any work is done.
func Check(path string, overwrite bool) error {
	switch existing, err := os.Lstat(path); {
	case err == nil && existing.IsDir():
		return fmt.Errorf("%s is a folder", path)
	case err == nil && !overwrite:
		return fmt.Errorf("%s: %w", path, fs.ErrExist)
	}
	_, err := os.Stat(filepath.Dir(path))
	return naming(path, err)
}

// Write writes data to a file. If the file exists and overwrite is false, the error matches fs.ErrExist.
func Write(path string, data []byte, overwrite bool) error {
	if err := Check(path, overwrite); err != nil {
		return err
	}
	temporary := filepath.Join(filepath.Dir(path), ".pooltop-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644) //nolint:gosec // it is for sharing
	if err != nil {
		return naming(path, err)
	}
	defer os.Remove(temporary)
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return naming(path, err)
	}
	return os.Rename(temporary, path)
}

// naming gives an error the user's path, in place of the path that the system call had.
func naming(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", path, failure.Err)
	}
	return err
}
