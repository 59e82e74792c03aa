package scenarios_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/scenarios"
)

// withIDs loads a scenario whose loader reads a file, from a folder that has ids.txt.
func withIDs(t *testing.T, file, ids string) (*scenarios.Scenario, error) {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "own")
	for _, err := range []error{
		os.MkdirAll(filepath.Join(folder, "folder"), 0o700),
		os.WriteFile(filepath.Join(folder, "ids.txt"), []byte(ids), 0o600),
		os.WriteFile(filepath.Join(folder, "..", "outside.txt"), nil, 0o600),
		os.Symlink("../outside.txt", filepath.Join(folder, "link.txt")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return scenarios.Parse(filepath.Join(folder, "s.yaml"), []byte(`
loaders: {l: {file: `+file+`, page: 2, chunk: 1}}
loads: {main: {at: 0s, do: [populate: l]}}
expect: {loaders.l.status: done, loaders.l.items_consumed: 3}`))
}

func TestAFileOfIDsAsPeopleSaveIt(t *testing.T) {
	for name, ids := range map[string]string{
		"clean":                   "a1\nb2\nc3\n",
		"CRLF, a mark and blanks": "\ufeffa1\r\n\r\n b2 \r\nc3",
		"a comment":               "# product ids\na1\nb2\nc3\n",
		"UTF-16":                  "\xff\xfe1\x00\r\x00\n\x002\x00\r\x00\n\x003\x00",
	} {
		t.Run(name, func(t *testing.T) {
			s, err := withIDs(t, "ids.txt", ids)
			if err != nil || len(s.Warnings()) > 0 {
				t.Fatal(err, s)
			}
			check(t, s, virtual)
		})
	}
}

func TestAFirstLineThatLooksLikeATitleIsAWarning(t *testing.T) {
	s, _ := withIDs(t, "ids.txt", "Product ID\n1\n2\n3\n")
	if got := s.Warnings().Lines(); len(got) != 1 || !strings.Contains(got[0], `ids.txt begins with "Product ID"`) {
		t.Errorf("the warnings are %q", got)
	}
}

func TestAFileMustBeARegularOneUnderTheScenariosFolder(t *testing.T) {
	for file, want := range map[string]string{
		"../outside.txt": "stays under the scenario's folder",
		"/ids.txt":       "stays under the scenario's folder",
		"link.txt":       "link.txt: path escapes",
		"folder":         "not a regular file",
		"missing.txt":    "missing.txt: ",
	} {
		_, err := withIDs(t, file, "")
		message := fmt.Sprint(err)
		if !strings.Contains(message, "s.yaml:2: loader l: file: ") || !strings.Contains(message, want) {
			t.Errorf("%s gives %v, want %s", file, err, want)
		}
	}
}
