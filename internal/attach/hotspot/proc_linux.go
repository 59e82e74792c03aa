package hotspot

import (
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
	"time"

	psprocess "github.com/shirou/gopsutil/v3/process"

	"github.com/pooltop/pooltop/engine/watch"
)

func procPath(pid int, name string) string { return fmt.Sprintf("/proc/%d/%s", pid, name) }

// A status has the fields of each line of /proc/PID/status.
type status map[string][]string

func readStatus(pid int) (status, error) {
	text, err := os.ReadFile(procPath(pid, "status"))
	s := status{}
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(line, ":")
		s[key] = strings.Fields(value)
	}
	return s, err
}

// field returns a field of a line, counting from 0, or nothing if there is no such field.
func (s status) field(key string, i int) string {
	if i < 0 || i >= len(s[key]) {
		return ""
	}
	return s[key][i]
}

func (s status) lastField(key string) string { return s.field(key, len(s[key])-1) }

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

// runsJVM matches a mapping of the library as code, which a program that only reads the file lacks.
var runsJVM = regexp.MustCompile(`(?m)^\S+ r-xp .*/libjvm\.so( \(deleted\))?$`)

// runsOpenJ9 matches OpenJ9's own library. That JVM has a libjvm.so too, but another attach protocol.
var runsOpenJ9 = regexp.MustCompile(`(?m)/libj9vm[^/\n]*\.so( \(deleted\))?$`)

// shouldList reports whether a process is a HotSpot JVM, or a java of this user's whose maps are hidden.
func shouldList(pid int) bool {
	maps, err := os.ReadFile(procPath(pid, "maps"))
	if errors.Is(err, fs.ErrPermission) {
		s, _ := readStatus(pid) // a process that has just ended has an empty status
		return s.effective("Uid") == os.Geteuid() && s.field("Name", 0) == "java"
	}
	return runsJVM.Match(maps) && !runsOpenJ9.Match(maps)
}

// readWords returns the words of a process's cmdline or environ.
func readWords(pid int, name string) []string {
	text, _ := os.ReadFile(procPath(pid, name)) // a process that is hidden or gone has no words
	return strings.Split(string(text), "\x00")
}

// List returns the JVMs that this user may look at.
func List() (found []JVM, _ error) {
	entries, err := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name()) // any other file gets 0, which is no process
		if shouldList(pid) {
			found = append(found, describe(pid))
		}
	}
	slices.SortFunc(found, func(a, b JVM) int { return a.PID - b.PID })
	return found, err
}

// optionsWithValue are the launcher's options whose value is the next word.
var optionsWithValue = []string{
	"-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path", "--add-modules",
	"--add-opens", "--add-exports", "--add-reads", "--patch-module", "--limit-modules",
	"--enable-native-access", "--source",
}

func describe(pid int) JVM {
	s, _ := readStatus(pid) // a process that has just ended has an empty status
	jvm := JVM{PID: pid, User: s.field("Uid", 1), Program: programOf(readWords(pid, "cmdline"))}
	if account, err := user.LookupId(jvm.User); err == nil {
		jvm.User = account.Username
	}
	if started, err := (&psprocess.Process{Pid: int32(pid)}).CreateTime(); err == nil {
		jvm.AgeMillis = watch.Known(max(time.Now().UnixMilli()-started, 0))
	}
	return jvm
}

// programOf returns the main class or the jar of a java command line or, failing those, the launcher.
func programOf(commandLine []string) string {
	for i := 1; i < len(commandLine); i++ {
		word := commandLine[i]
		switch {
		case slices.Contains(optionsWithValue, word):
			i++
		case strings.HasPrefix(word, "--module="):
			return filepath.Base(strings.TrimPrefix(word, "--module="))
		case word != "" && !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "@"):
			return filepath.Base(word)
		}
	}
	return filepath.Base(commandLine[0])
}
