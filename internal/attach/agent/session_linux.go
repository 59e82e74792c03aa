package agent

import (
	"crypto/rand"
	"errors"
	"os"
	"path"

	"golang.org/x/sys/unix"
)

// A session is a folder of a home, with two named pipes. The folder is needed only until the agent has opened them.
type session struct {
	home home
	name string
	// requests and replies are pooltop's ends of the pipes.
	requests, replies *os.File
	// standIn is a writer of replies, without which that pipe would read as closed until the agent had opened it.
	standIn *os.File
}

// newSession makes the folder under another name first, so that a listener never sees half a session.
func newSession(home home) (*session, error) {
	id := rand.Text()
	s := &session{home: home, name: "session-" + id}
	draft := path.Join(home.name, "draft-"+id)
	if err := home.Tmp.Mkdir(draft, 0o700); err != nil {
		return nil, err
	}
	err := s.makePipes(draft)
	if err == nil {
		err = home.Tmp.Rename(draft, path.Join(home.name, s.name))
	}
	if err != nil {
		for _, file := range []*os.File{s.requests, s.replies, s.standIn} {
			_ = file.Close() // it may be nil
		}
		return nil, errors.Join(err, home.Tmp.RemoveAll(draft))
	}
	return s, nil
}

func (s *session) makePipes(folderName string) error {
	folder, err := openOwnFolder(s.home.Tmp, folderName)
	if err != nil {
		return err
	}
	defer folder.Close()
	s.requests, err = s.makePipe(folder, "requests")
	if err != nil {
		return err
	}
	s.standIn, err = s.makePipe(folder, "replies")
	if err != nil {
		return err
	}
	s.replies, err = openPipe(folder, "replies", unix.O_RDONLY)
	if err != nil {
		return err
	}
	return folder.Chown(s.home.UID, s.home.GID)
}

// makePipe makes a pipe of the JVM's user, and opens both its ends, which does not block.
func (s *session) makePipe(folder *os.File, name string) (*os.File, error) {
	if err := unix.Mkfifoat(int(folder.Fd()), name, 0o600); err != nil {
		return nil, os.NewSyscallError("mkfifo", err)
	}
	if err := unix.Fchownat(int(folder.Fd()), name, s.home.UID, s.home.GID, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return nil, os.NewSyscallError("chown", err)
	}
	return openPipe(folder, name, unix.O_RDWR)
}

func openPipe(folder *os.File, name string, mode int) (*os.File, error) {
	descriptor, err := unix.Openat(int(folder.Fd()), name, mode|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("open", err)
	}
	return os.NewFile(uintptr(descriptor), name), nil
}

// expectNoMoreAgents lets replies read as closed, unless an agent has that pipe open.
func (s *session) expectNoMoreAgents() { _ = s.standIn.Close() } // nothing was written to it

// remove removes the folder, if the agent has not. The pipes stay open.
func (s *session) remove() {
	s.expectNoMoreAgents()
	_ = s.home.Tmp.RemoveAll(path.Join(s.home.name, s.name)) // what is left is in a private folder, and does no harm
}
