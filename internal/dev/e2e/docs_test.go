//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/dev/slowtest"
)

var (
	codeBlock = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```\n(\n```text\n(.*?)```)?")
	namedFile = regexp.MustCompile(`^# (\S+\.ya?ml)\n`)
	command   = regexp.MustCompile(`^(\w+=\S+ )?pooltop\b`)
	// needsMore are those that would wait for a user, or need another process or the user's own dump. Only their flags
	// are tried.
	needsMore = regexp.MustCompile(`pooltop (attach|set|dump|host)|--watch|--listen|http://`)
	// readsSample are those that read a sample in docs. They only print, so they run at the top of the checkout.
	readsSample = regexp.MustCompile(`^pooltop (dump|doctor) docs/`)
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
)

// standIn hurries a run, and takes exit 1 for an answer: a cured outage fails its expectations.
const standIn = `pooltop() {
	case "$1" in run | "") set -- "$@" --clock virtual ;; esac
	"$BINARY" "$@" $ONLY_FLAGS
	[ $? -le 1 ]
}
`

func pages(t *testing.T) map[string]string {
	t.Helper()
	files, _ := filepath.Glob("../../../docs/*.md")
	texts := map[string]string{}
	for _, file := range append(files, "../../../README.md", "../../../CONTRIBUTING.md") {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		texts[file] = string(text)
	}
	return texts
}

func TestTheCommandsOfTheDocsRunAndPrintWhatIsShown(t *testing.T) {
	slowtest.Skip(t)
	ran := 0
	for page, text := range pages(t) {
		folder := t.TempDir()
		const application = "hystrix.threadpool.default.coreSize: 5\nfeign.hystrix.enabled: true\n"
		write(t, filepath.Join(folder, "application.yml"), application)
		for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
			language, body, shown, printed := block[1], block[2], block[4], ""
			if name := namedFile.FindStringSubmatch(body); name != nil {
				write(t, filepath.Join(folder, name[1]), body)
			}
			for line := range strings.Lines(strings.ReplaceAll(body, "\\\n", "")) {
				if language == "sh" && command.MatchString(line) {
					printed += runFromDocs(t, folder, line)
					ran++
				}
			}
			words := func(s string) string { return strings.Join(strings.Fields(s), " ") }
			if !strings.Contains(words(printed), words(shown)) {
				t.Errorf("%s shows\n%sbut it prints\n%s", page, shown, printed)
			}
		}
	}
	if ran < 20 {
		t.Errorf("only %d commands were found", ran)
	}
}

func runFromDocs(t *testing.T, folder, line string) string {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "sh", "-c", standIn+strings.TrimSuffix(strings.TrimSpace(line), "&"))
	shell.Dir, shell.Env = folder, append(os.Environ(), "BINARY="+binary)
	switch {
	case readsSample.MatchString(line):
		shell.Dir = "../../.."
	case needsMore.MatchString(line):
		shell.Env = append(shell.Env, "ONLY_FLAGS=--help")
	}
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Errorf("%s%v: %.1000s", line, err, output)
	}
	return string(output)
}

// notInAnchors is the punctuation of a heading that its anchor leaves out.
var notInAnchors = regexp.MustCompile(`['.]`)

func TestTheLinksOfTheDocsLeadSomewhere(t *testing.T) {
	for page, text := range pages(t) {
		for _, found := range link.FindAllStringSubmatch(text, -1) {
			target := page
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			there, err := os.ReadFile(target)
			there = notInAnchors.ReplaceAll(there, nil)
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(found[2], "-", `\W+`) + `$`)
			if err != nil || found[2] != "" && !heading.Match(there) {
				t.Errorf("%s: %s leads nowhere", page, found[0])
			}
		}
	}
}
