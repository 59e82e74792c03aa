package record

import (
	"errors"
	"math"
	"os"

	"golang.org/x/sys/windows"
)

// lock returns errLocked if another writer has the file. Windows keeps readers out of a
// locked range, so the range is one byte far beyond the end.
func lock(file *os.File) error {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	beyondTheEnd := &windows.Overlapped{OffsetHigh: math.MaxInt32}
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, beyondTheEnd)
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return errLocked
	}
	return nil
}
