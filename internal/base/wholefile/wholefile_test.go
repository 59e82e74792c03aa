package wholefile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/base/wholefile"
)

func TestAFileIsReplacedOnlyIfThatIsAskedFor(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a")
	for _, c := range []struct {
		data, want string
		overwrite  bool
		err        error
	}{{"first", "first", false, nil}, {"second", "first", false, fs.ErrExist}, {"third", "third", true, nil}} {
		err := wholefile.Write(path, []byte(c.data), c.overwrite)
		got, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(folder); !errors.Is(err, c.err) || string(got) != c.want || len(files) != 1 {
			t.Errorf("writing %s gave %v, and left %s among %v", c.data, err, got, files)
		}
	}
}

func TestAnErrorNamesTheUsersPath(t *testing.T) {
	folder := t.TempDir()
	for _, path := range []string{folder, filepath.Join(folder, "missing", "a")} {
		if err := wholefile.Write(path, nil, true); err == nil || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("%s gave %v", path, err)
		}
	}
}
