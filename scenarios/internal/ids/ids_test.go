package ids_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pooltop/pooltop/scenarios/internal/ids"
)

func write(t *testing.T, text string) ids.File {
	t.Helper()
	file := ids.File{Folder: t.TempDir(), Name: "ids.txt"}
	if err := os.WriteFile(filepath.Join(file.Folder, file.Name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestATitleIsAFirstLineThatAloneHasNoDigit(t *testing.T) {
	for text, want := range map[string]string{
		"Product ID\n1\n2\n":                  "Product ID",
		"\xff\xfeI\x00D\x00\n\x001\x00\n\x00": "ID", // UTF-16
		"1\n2\n3\n":                           "",
		"apple\npear\nplum\n":                 "",
		"Product ID\n":                        "",
	} {
		if got, found := write(t, text).Title(); got != want || found != (want != "") {
			t.Errorf("the title of %q is %q, want %q", text, got, want)
		}
	}
}

func TestOnlyARegularFileInTheFolderCanBeRead(t *testing.T) {
	folder := write(t, "1\n").Folder
	outside := write(t, "1\n")
	elsewhere := filepath.Join(outside.Folder, outside.Name)
	for name, readable := range map[string]bool{
		"ids.txt": true, "missing.txt": false, ".": false, elsewhere: false,
		filepath.Join("..", filepath.Base(outside.Folder), outside.Name): false,
	} {
		if err := (ids.File{Folder: folder, Name: name}).Check(); (err == nil) != readable {
			t.Errorf("%s gives %v", name, err)
		}
	}
}
