package agent

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/pooltop/pooltop/internal/attach/hotspot"
)

const homePrefix = ".pooltop-"

// A home is a folder in a JVM's /tmp that only the JVM's user can enter. It has the agent's jar, or the listener's
// marker, and each session that is starting. The JVM removes its home when it exits.
type home struct {
	hotspot.Files
	name string
}

// findHome returns the home in which the JVM has a file of some name open. A home that a killed JVM has left,
// or that anyone else has made, is never found.
func findHome(files hotspot.Files, fileName string) (_ home, found bool) {
	for _, open := range files.Open {
		candidate := home{files, path.Base(path.Dir(open))}
		if path.Base(open) == fileName && strings.HasPrefix(candidate.name, homePrefix) && candidate.isPrivate() {
			return candidate, true
		}
	}
	return home{}, false
}

func (h home) isPrivate() bool {
	info, err := h.Tmp.Lstat(h.name)
	return err == nil && info.IsDir() && info.Mode().Perm() == 0o700 && int(info.Sys().(*syscall.Stat_t).Uid) == h.UID
}

// makeHome makes a home that has the jar.
func makeHome(files hotspot.Files) (home, error) {
	h := home{files, homePrefix + rand.Text()}
	if err := h.Tmp.Mkdir(h.name, 0o700); err != nil {
		return home{}, err
	}
	if err := h.fill(); err != nil {
		return home{}, errors.Join(err, h.remove())
	}
	return h, nil
}

// fill writes the jar, and only then gives the home to the JVM's user.
func (h home) fill() error {
	jar, err := h.Tmp.OpenFile(path.Join(h.name, jarName()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o400)
	if err != nil {
		return err
	}
	_, err = jar.WriteString(Jar)
	if err := errors.Join(err, jar.Chown(h.UID, h.GID), jar.Close()); err != nil {
		return err
	}
	return h.Tmp.Lchown(h.name, h.UID, h.GID)
}

func (h home) remove() error { return h.Tmp.RemoveAll(h.name) }

// pathInJVM returns the path by which the JVM knows a file of its home.
func (h home) pathInJVM(name string) string { return path.Join("/tmp", h.name, name) }

// openOwnFolder opens a folder, and checks that it is pooltop's own. If pooltop is root, the JVM's user
// could otherwise swap in a folder of links, and be given the files that they lead to.
func openOwnFolder(parent *os.Root, name string) (*os.File, error) {
	folder, err := parent.OpenFile(name, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	info, err := folder.Stat()
	if err == nil && (int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() || info.Mode().Perm() != 0o700) {
		err = &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	if err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return folder, nil
}
