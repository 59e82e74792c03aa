package agent

import (
	"io/fs"
	"os"
	"testing"

	"github.com/pooltop/pooltop/internal/attach/hotspot"
)

func ownFiles(t *testing.T) hotspot.Files {
	t.Helper()
	tmp, err := os.OpenRoot(t.TempDir())
	must(t, err)
	t.Cleanup(func() { tmp.Close() })
	return hotspot.Files{Tmp: tmp, UID: os.Geteuid(), GID: os.Getegid()}
}

func TestNoOtherUserHasARightToTheJarOrThePipes(t *testing.T) {
	home, err := makeHome(ownFiles(t))
	must(t, err)
	session, err := newSession(home)
	must(t, err)
	defer newClient(session.requests, session.replies).close()
	defer session.remove()
	count := 0
	must(t, fs.WalkDir(home.Tmp.FS(), home.name, func(path string, entry fs.DirEntry, err error) error {
		must(t, err)
		info, err := entry.Info()
		must(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		count++
		return nil
	}))
	if count != 5 {
		t.Errorf("found %d files, want two folders, two pipes and a jar", count)
	}
}

func TestAHomeIsUsedOnlyIfItIsTheJVMsAlone(t *testing.T) {
	files := ownFiles(t)
	home, err := makeHome(files)
	must(t, err)
	want := func(what string, files hotspot.Files, want bool) {
		t.Helper()
		if _, found := findHome(files, jarName()); found != want {
			t.Errorf("%s: found is %t", what, found)
		}
	}
	want("the home of a JVM that was killed", files, false)
	files.Open = []string{home.pathInJVM(jarName())}
	want("its own home", files, true)

	otherUsers := files
	otherUsers.UID++
	want("a home of another user's", otherUsers, false)
	must(t, files.Tmp.Chmod(home.name, 0o777))
	want("a home that anyone can write in", files, false)
}
