package hotspot

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func procPath(pid int, name string) string { return fmt.Sprintf("/proc/%d/%s", pid, name) }

// A status has the fields of each line of /proc/PID/status.
type status map[string][]string

func statusOf(pid int) (status, error) {
	text, err := os.ReadFile(procPath(pid, "status"))
	s := status{}
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(line, ":")
		s[key] = strings.Fields(value)
	}
	return s, err
}

// field counts from the end if i is negative. It is empty if there is none.
func (s status) field(key string, i int) string {
	if i < 0 {
		i += len(s[key])
	}
	if i < 0 || i >= len(s[key]) {
		return ""
	}
	return s[key][i]
}

// effective returns the Uid or Gid that the process acts as, or -1.
func (s status) effective(key string) int {
	id, err := strconv.Atoi(s.field(key, 1))
	if err != nil {
		return -1
	}
	return id
}

// isStopped is true after SIGSTOP, or at a debugger's breakpoint.
func (s status) isStopped() bool { return strings.EqualFold(s.field("State", 0), "T") }

// runsJVM matches a mapping of the library as code, which a program that only reads it has not.
var runsJVM = regexp.MustCompile(`(?m)^\S+ r-xp .*/libjvm\.so( \(deleted\))?$`)

// runsOpenJ9 matches OpenJ9's own library. That JVM has a libjvm.so too, but another attach protocol.
var runsOpenJ9 = regexp.MustCompile(`(?m)/libj9vm[^/\n]*\.so( \(deleted\))?$`)

// isListed reports whether a process is a HotSpot JVM, or a java of this user's whose maps are hidden.
func isListed(pid int) bool {
	maps, err := os.ReadFile(procPath(pid, "maps"))
	if errors.Is(err, fs.ErrPermission) {
		s, _ := statusOf(pid) // or it has just ended
		return s.effective("Uid") == os.Geteuid() && s.field("Name", 0) == "java"
	}
	return runsJVM.Match(maps) && !runsOpenJ9.Match(maps)
}

// wordsOf returns a process's cmdline or environ.
func wordsOf(pid int, name string) []string {
	text, _ := os.ReadFile(procPath(pid, name)) // or it has none
	return strings.Split(string(text), "\x00")
}

// List returns the JVMs that this user may look at.
func List() (found []JVM, _ error) {
	entries, err := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name()) // 0 is no process
		if isListed(pid) {
			found = append(found, describe(pid))
		}
	}
	slices.SortFunc(found, func(a, b JVM) int { return a.PID - b.PID })
	return found, err
}

// takeAValue are the launcher's options whose value is the next word.
var takeAValue = strings.Fields(`-cp -classpath --class-path -p --module-path --upgrade-module-path --add-modules --add-opens
	--add-exports --add-reads --patch-module --limit-modules --enable-native-access --source`)

func describe(pid int) JVM {
	s, _ := statusOf(pid) // or it has just ended
	jvm, words := JVM{PID: pid, User: s.field("Uid", 1)}, wordsOf(pid, "cmdline")
	if account, err := user.LookupId(jvm.User); err == nil {
		jvm.User = account.Username
	}
	for i := 1; i < len(words) && jvm.Program == ""; i++ {
		if slices.Contains(takeAValue, words[i]) {
			i++
		} else if !strings.HasPrefix(words[i], "-") && !strings.HasPrefix(words[i], "@") {
			jvm.Program = words[i]
		}
	}
	jvm.Program = filepath.Base(cmp.Or(jvm.Program, words[0]))
	return jvm
}
