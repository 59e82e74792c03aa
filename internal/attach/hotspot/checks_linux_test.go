package hotspot

import (
	"os"
	"strings"
	"testing"
)

func TestTheProgramIsTheFirstWordThatIsNoOption(t *testing.T) {
	for commandLine, want := range map[string]string{
		"java -Xmx1g -cp lib/a.jar shop.Main --password=x": "shop.Main",
		"java @options -jar /srv/shop.jar":                 "shop.jar",
		"/usr/bin/java -version":                           "java",
	} {
		if got := programOf(strings.Fields(commandLine)); got != want {
			t.Errorf("%s runs %q, want %q", commandLine, got, want)
		}
	}
}

func TestSIGQUITMustBeCaughtAndNotIgnored(t *testing.T) {
	tests := []struct {
		caught, ignored string
		want            bool
	}{
		{"0004", "0000", true},
		{"fffb", "0000", false},
		{"0004", "0004", false},
		{"0004", "", false},
	}
	for _, test := range tests {
		s := status{"SigCgt": {test.caught}, "SigIgn": {test.ignored}}
		if got := s.handlesSIGQUIT(); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestAProcessThatIsNoJVMMayNotBeSignalled(t *testing.T) {
	if err := checkSignal(os.Getpid()); err == nil || !strings.Contains(err.Error(), "is not a JVM") {
		t.Errorf("this test's own process gets the error %v", err)
	}
}

func TestASocketThatOthersCouldUseIsRefused(t *testing.T) {
	jvm, _ := fakeJVM(t, "0\n2")
	if err := os.Chmod(".java_pid1", 0o660); err != nil {
		t.Fatal(err)
	}
	if err := jvm.Ping(t.Context()); err == nil || !strings.Contains(err.Error(), "own user's alone") {
		t.Errorf("got the error %v", err)
	}
}
