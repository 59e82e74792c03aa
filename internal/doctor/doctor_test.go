package doctor_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pooltop/pooltop/internal/doctor"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// examine checks the folder that an archive holds.
func examine(t *testing.T, archive string) (*doctor.Report, error) {
	t.Helper()
	folder := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(archive)), folder); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	return new(doctor.Doctor).Examine(t.Context(), []string{"."})
}

// Each file in testdata begins with the rows that must be in force, and then every finding.
func TestCases(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txtar")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive, _ := os.ReadFile(file)
			report, err := examine(t, string(archive))
			if err != nil {
				t.Fatal(err)
			}
			var rows, found, wanted []string
			for _, row := range report.Effective {
				rows = append(rows, fmt.Sprintln(row.Subject, row.Field, row.Value, filepath.ToSlash(row.From)))
			}
			for _, f := range report.Findings {
				found = append(found, strings.TrimSpace(fmt.Sprintln("!", f.Severity, f.ID, f.Subject, f.At))+"\n")
			}
			for line := range strings.Lines(string(txtar.Parse(archive).Comment)) {
				switch {
				case line[0] == '!':
					wanted = append(wanted, line)
				case line[0] != '#' && line != "\n" && !slices.Contains(rows, line):
					t.Errorf("no row %samong\n%s", line, strings.Join(rows, ""))
				}
			}
			slices.Sort(found)
			if !slices.Equal(found, slices.Sorted(slices.Values(wanted))) {
				t.Errorf("found\n%s\nwant\n%s", strings.Join(found, ""), strings.Join(wanted, ""))
			}
			if text, _ := json.Marshal(report); strings.Contains(string(text), "s3cret") {
				t.Errorf("a password is in %s", text)
			}
		})
	}
}

func TestAFileAsItIsReallySavedReadsAsACleanOne(t *testing.T) {
	files := map[string]string{
		"application.yml":        "# Größe 线程\nhystrix:\n  threadpool.default:\n    coreSize: 7\n",
		"application.properties": "# Größe 线程\n\n\nhystrix.threadpool.default.coreSize=7\n",
		".env":                   "# Größe 线程\n\n\nHYSTRIX_THREADPOOL_DEFAULT_CORESIZE=7\n",
	}
	for name, clean := range files {
		for how, saved := range map[string]string{
			"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
			"CR":              strings.ReplaceAll(clean, "\n", "\r"),
			"BOM":             "\uFEFF" + clean,
			"trailing spaces": strings.ReplaceAll(clean, "\n", "  \n"),
			"blank lines":     clean + "\n\n",
		} {
			report, err := examine(t, "-- "+name+" --\n"+saved)
			subject := javaconf.Subject{Kind: "hystrix.pool", Name: "default"}
			want := javaconf.Row{Subject: subject, Field: "core", Value: 7.0, From: name + ":4"}
			want.At = javaconf.Place{File: name, Line: 4}
			if err != nil || !slices.Contains(report.Effective, want) || len(report.Findings) > 0 {
				t.Errorf("%s with %s: %+v, %v", name, how, report, err)
			}
		}
	}
}

func TestWhatTheFrameworkWouldMisreadIsAFinding(t *testing.T) {
	for archive, want := range map[string]string{
		"-- application.properties --\n\uFEFFserver.tomcat.threads.max=5\n": "byte-order mark",
		"-- application.properties --\n\xFF\xFEa\x00=\x001\x00\n\x00":       "UTF-16",
		"-- application.properties --\nserver.tomcat.threads.max=5 # few\n": "comment",
		"-- application.yml --\n# Gr\xF6\xDFe\nserver.port: 1\n":            "not UTF-8",
	} {
		report, err := examine(t, archive)
		if err != nil || report.Healthy() || !strings.Contains(fmt.Sprint(report.Findings), want) {
			t.Errorf("%q: %+v, %v", archive, report, err)
		}
	}
}

func TestAFileThatCannotBeReadIsRefusedWithItsLineAndNoValue(t *testing.T) {
	const beans = `<beans xmlns="http://www.springframework.org/schema/beans">`
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8))
	}
	const (
		yml     = "-- application.yml --\n"
		xml     = "-- b.xml --\n"
		doctype = `<!DOCTYPE beans [<!ENTITY e SYSTEM "file:///etc/hostname">]>` + "\n"
	)
	for _, test := range []struct{ archive, want string }{
		{yml + "a: 1\npassword: *s3cret\n", "application.yml:2: this is not valid YAML"},
		{yml + "a:\n\tb: 1\n", "application.yml:2: this is not valid YAML"},
		{yml + "a:\n\tb: 1\n", "line 2 is indented with a tab"},
		{yml + "```yaml\na: 1\n```\n", "line 1 is a Markdown fence"},
		{yml + bomb, "limit of 200000 keys"},
		{yml + "a: &a {b: *a}\n", "application.yml:1: limit of 64 levels"},
		{yml + strings.Repeat("#", 4<<20), "application.yml: limit of 4194304 bytes"},
		{xml + doctype + beans + "&e;", "b.xml:2: an & begins an entity"},
		{xml + beans + "\n<bean value=\"a&s3cret\"/>", "b.xml:2: an & begins an entity"},
		{"-- notes.txt --\n", "found no application.yml"},
	} {
		_, err := examine(t, test.archive)
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%.60q: got %v, want %s", test.archive, err, test.want)
		}
	}
}
