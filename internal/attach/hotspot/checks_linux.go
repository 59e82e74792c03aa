package hotspot

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

var (
	errStopped = errors.New("it is stopped")
	errOpenJ9  = errors.New("it is an OpenJ9 JVM, on which SIGQUIT writes a javacore; attach to its Actuator's URL")
	// The kernel hides a process from its own user if it has a capability that the reader lacks.
	errPrivileged = errors.New("it has privileges that pooltop lacks, such as ambient capabilities, " +
		"so the kernel hides whether it is a JVM; run pooltop as root with CAP_SYS_PTRACE, " +
		"or have jcmd PID VM.version open its attach socket")
)

// checkJVM returns an error unless a process is a running HotSpot JVM that this user may talk to.
func checkJVM(pid int, s status) error {
	maps, err := os.ReadFile(procPath(pid, "maps"))
	uid, gid := s.effective("Uid"), s.effective("Gid")
	own := os.Geteuid() == uid && os.Getegid() == gid
	errOtherUser := fmt.Errorf("it is another user's; run pooltop as user %d, in group %d", uid, gid)
	hidden := errors.Is(err, fs.ErrPermission)
	switch {
	case hidden && own:
		return errPrivileged
	case hidden:
		return errOtherUser
	case err != nil:
		return err
	case runsOpenJ9.Match(maps):
		return errOpenJ9
	case !runsJVM.Match(maps):
		return fmt.Errorf("%s is not a JVM: it has not loaded libjvm.so", s.field("Name", 0))
	case !own && os.Geteuid() != 0:
		return errOtherUser
	case s.isStopped():
		return errStopped
	default:
		return nil
	}
}

// checkSignal returns an error unless SIGQUIT is sure to reach the JVM's own handler.
// That a process catches the signal proves little: a Go program does, and exits.
func checkSignal(pid int) error {
	s, err := readStatus(pid)
	if err != nil {
		return err
	}
	if err := checkJVM(pid, s); err != nil {
		return err
	}
	switch {
	case hasOption(pid, "-XX:+DisableAttachMechanism"):
		return errors.New("it was started with -XX:+DisableAttachMechanism")
	case hasOption(pid, "-Xrs") || hasOption(pid, "-XX:+ReduceSignalUsage"):
		return errors.New("it was started with -Xrs and its attach socket is gone, so SIGQUIT would kill it")
	case !s.handlesSIGQUIT():
		return errors.New("it does not handle SIGQUIT: it is still starting, or was told not to")
	case isGoProgram(pid):
		return errors.New("it is a Go program with a JVM inside, and SIGQUIT would end it")
	default:
		return nil
	}
}

// handlesSIGQUIT reports whether the process catches the signal, and does not ignore it.
func (s status) handlesSIGQUIT() bool {
	const bit = 1 << (syscall.SIGQUIT - 1)
	caught, caughtErr := strconv.ParseUint(s.field("SigCgt", 0), 16, 64)
	ignored, ignoredErr := strconv.ParseUint(s.field("SigIgn", 0), 16, 64)
	return caughtErr == nil && ignoredErr == nil && caught&bit != 0 && ignored&bit == 0
}

func isGoProgram(pid int) bool {
	_, err := buildinfo.ReadFile(procPath(pid, "exe"))
	return err == nil
}

// optionVariables are the environment variables from which a JVM takes options.
var optionVariables = []string{"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}

// hasOption reports whether a JVM was given an option, on its command line or in its environment.
func hasOption(pid int, option string) bool {
	words := readWords(pid, "cmdline")
	for _, variable := range readWords(pid, "environ") {
		name, value, _ := strings.Cut(variable, "=")
		if slices.Contains(optionVariables, name) {
			words = append(words, strings.Fields(value)...)
		}
	}
	return slices.Contains(words, option)
}

// checkSocket refuses a file that anyone but the JVM could have made, or could use.
func checkSocket(file *os.File, uid int) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	owner := int(info.Sys().(*syscall.Stat_t).Uid)
	if info.Mode().Type() != fs.ModeSocket || owner != uid || info.Mode().Perm()&0o077 != 0 {
		return fmt.Errorf("its %s is not a socket of its own user's alone", info.Name())
	}
	return nil
}
