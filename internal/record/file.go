package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// A recording holds errors, stacks and tenants' names, so only its owner may read it.
const fileMode = 0o600

var errLocked = errors.New("another pooltop is recording to it")

// createFile opens an empty file for a recording, and locks it until it is closed. A file
// that has contents is replaced only if replace is true, and never while it is locked.
// Otherwise the error matches fs.ErrExist. A pipe or a device is opened as it is.
func createFile(path string, replace bool) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, fileMode)
	if err != nil {
		return nil, err
	}
	if err := lockAndEmpty(file, replace); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return file, nil
}

func lockAndEmpty(file *os.File, replace bool) error {
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return err
	}
	if err := lock(file); err != nil {
		return err
	}
	info, err := file.Stat() // again, because the lock's last holder may have written since
	if err != nil {
		return err
	}
	if info.Size() > 0 && !replace {
		return fmt.Errorf("%w; name another, or give --force to replace it", fs.ErrExist)
	}
	_ = file.Chmod(fileMode) // for a file that was there; some file systems have no modes
	return file.Truncate(0)
}
