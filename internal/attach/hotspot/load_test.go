package hotspot

import (
	"errors"
	"strings"
	"testing"
)

func TestTheReplyToALoadIsReadBeyondItsStatus(t *testing.T) {
	const forbidden = "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM."
	for _, c := range []struct {
		reply
		reason    string
		notLoaded bool
	}{
		{reply{"0", "0\n"}, "", false},
		{reply{"0", "return code: 0\n"}, "", false},
		{reply{"0", "100\n"}, "cannot read", true},
		{reply{"0", "return code: 102\n"}, "could not start", false},
		{reply{"-1", forbidden}, "-javaagent", true},
		{reply{"0", forbidden}, "-javaagent", true},
		{reply{"-1", "java.lang.module.FindException: Module java.instrument not found"}, "lacks the module", true},
		{reply{"0", ""}, "answered with status", false},
	} {
		err := c.loadError()
		_, notLoaded := errors.AsType[*NotLoadedError](err)
		if (err == nil) != (c.reason == "") || notLoaded != c.notLoaded ||
			err != nil && !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%q gave %#v, want %q", c.reply, err, c.reason)
		}
	}
}
