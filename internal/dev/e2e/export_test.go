//go:build unix

package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestAKeyExportsWhatIsShownAndCopiesTheTicket(t *testing.T) {
	t.Parallel()
	dump, _ := filepath.Abs("../../../testdata/dumps/locks-jdk17-jstack.txt")
	cmd := exec.Command(binary, "dump", dump)
	cmd.Dir = t.TempDir()
	s := startInTerminal(t, cmd)
	s.sees(`q quit`)
	s.press("xticket.md\r")
	s.sees(`Wrote ticket.md`)
	ticket, err := os.ReadFile(filepath.Join(cmd.Dir, "ticket.md"))
	copied := bytes.Contains(s.raw, []byte(ansi.SetSystemClipboard(string(ticket))))
	if !bytes.Contains(ticket, []byte("deadlock")) || !copied {
		t.Errorf("%v; the clipboard did not get\n%s", err, ticket)
	}
	s.press("q")
	s.exitsRestored(0)
}

func TestAnExportShowsItsProgressAndCtrlCLeavesNoFile(t *testing.T) {
	t.Parallel()
	cmd := exec.Command(binary, "export", "shop", "--duration", "10h", "-o", "shop.html")
	cmd.Dir = t.TempDir()
	s := startInTerminal(t, cmd)
	s.sees(`░ \d+%; Ctrl-C stops`)
	s.press("\x03")
	s.sees(`nothing was written`)
	s.exitsRestored(2)
	if files, _ := os.ReadDir(cmd.Dir); len(files) > 0 {
		t.Errorf("it left %v", files)
	}
}
