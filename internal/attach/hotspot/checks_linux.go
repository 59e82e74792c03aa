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

// checkJVM is what it takes to talk to a process.
func checkJVM(pid int, s status) error {
	maps, err := os.ReadFile(procPath(pid, "maps"))
	uid, gid := s.effective("Uid"), s.effective("Gid")
	own := os.Geteuid() == uid && os.Getegid() == gid
	errOtherUser := fmt.Errorf("it is another user's; run pooltop as user %d, in group %d", uid, gid)
	switch hidden := errors.Is(err, fs.ErrPermission); {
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

// checkSignal is what it takes to be sure that SIGQUIT will reach the JVM's own handler.
// That a process catches it proves little: a Go program does, and exits.
func checkSignal(pid int) error {
	s, err := statusOf(pid)
	if err != nil {
		return err
	}
	if err := checkJVM(pid, s); err != nil {
		return err
	}
	const bit = 1 << (syscall.SIGQUIT - 1)
	caught, errCaught := strconv.ParseUint(s.field("SigCgt", 0), 16, 64)
	ignored, errIgnored := strconv.ParseUint(s.field("SigIgn", 0), 16, 64)
	_, notGo := buildinfo.ReadFile(procPath(pid, "exe"))
	switch {
	case hasOption(pid, "-XX:+DisableAttachMechanism"):
		return errors.New("it was started with -XX:+DisableAttachMechanism")
	case hasOption(pid, "-Xrs") || hasOption(pid, "-XX:+ReduceSignalUsage"):
		return errors.New("it was started with -Xrs and its attach socket is gone, so SIGQUIT would kill it")
	case errCaught != nil || errIgnored != nil || caught&bit == 0 || ignored&bit != 0:
		return errors.New("it does not handle SIGQUIT: it is still starting, or was told not to")
	case notGo == nil:
		return errors.New("it is a Go program with a JVM inside, and SIGQUIT would end it")
	default:
		return nil
	}
}

func hasOption(pid int, option string) bool {
	words := wordsOf(pid, "cmdline")
	for _, variable := range wordsOf(pid, "environ") {
		if name, value, _ := strings.Cut(variable, "="); name == "JAVA_TOOL_OPTIONS" || name == "JDK_JAVA_OPTIONS" || name == "_JAVA_OPTIONS" {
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
