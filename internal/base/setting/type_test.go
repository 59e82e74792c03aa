package setting_test

import (
	"testing"

	"github.com/pooltop/pooltop/internal/base/setting"
)

// reformat returns a function that gives what a type makes of a text: the value formatted, or the error.
func reformat[T any](valueType *setting.Type[T]) func(string) string {
	return func(text string) string {
		value, err := valueType.Parse(text)
		if err != nil {
			return "error: " + err.Error()
		}
		return valueType.Format(value)
	}
}

func TestEachTypeReadsItsValuesAndExplainsTheRest(t *testing.T) {
	for _, test := range []struct {
		read       func(string) string
		text, want string
	}{
		{reformat(setting.Text), " a b ", "a b"},
		{reformat(setting.Flag), "Yes", "true"},
		{reformat(setting.Flag), "off", "false"},
		{reformat(setting.Flag), "1", `error: expected true or false, found "1"`},
		{reformat(setting.Integer), "-1_000", "-1000"},
		{reformat(setting.Integer), "99999999999999999999", `error: "99999999999999999999" is too large`},
		{reformat(setting.Count), "0", "0"},
		{reformat(setting.Count), "-1", "error: must be at least 0, found -1"},
		{reformat(setting.Count), "unbounded", `error: expected a whole number, found "unbounded"`},
		{reformat(setting.PositiveCount), "0", "error: must be at least 1, found 0"},
		{reformat(setting.Limit), "Unbounded", "unbounded"},
		{reformat(setting.Limit), "7", "7"},
		{reformat(setting.Time), "1500 MS", "1.5s"},
		{reformat(setting.Time), "0", "0s"},
		{reformat(setting.Time), "forever", "forever"},
		{reformat(setting.Time), "5", "error: 5 needs a unit, such as 5ms or 5s"},
		{reformat(setting.Time), "-1s", "error: must not be negative"},
		{reformat(setting.FiniteTime), "forever", `error: expected a time such as 250ms, 1.5s or 2m, found "forever"`},
		{reformat(setting.Share), "100 %", "100%"},
		{reformat(setting.Share), "0", "0%"},
		{reformat(setting.Share), "100.5%", "error: 100.5% is more than 100%"},
		{reformat(setting.Share), "0.5", "error: 0.5 needs a unit, such as 50% if it is a fraction, or 0.5%"},
		{reformat(setting.Share), "50", "error: 50 needs a unit, such as 50%"},
		{reformat(setting.Share), "NaN%", `error: expected a share such as 5%, found "NaN%"`},
		{reformat(setting.Rate), "2.5/M", "2.5/m"},
		{reformat(setting.Rate), "0", "0/s"},
		{reformat(setting.Rate), "-1/s", "error: must not be negative"},
		{reformat(setting.Rate), "1/d", `error: expected a rate such as 50/s or 300/m, found "1/d"`},
		{reformat(setting.Choice("a", "b")), "B", "b"},
		{reformat(setting.Choice("a", "b")), "c", `error: "c" is unknown; expected one of a, b`},
	} {
		if got := test.read(test.text); got != test.want {
			t.Errorf("%q gives %s, want %s", test.text, got, test.want)
		}
	}
}

func TestABadValueLeavesItsVariableAlone(t *testing.T) {
	core := 3
	field := setting.Bind("core", setting.Count, &core, "")
	if err := field.Set("-1"); err == nil || core != 3 {
		t.Errorf("the error is %v, and core is %d", err, core)
	}
}

func TestRedactHidesTheSecretsOfAURL(t *testing.T) {
	for text, want := range map[string]string{
		"http://user:secret@host/path": "http://xxxxx@host/path",
		"http://host/path?key=secret":  "http://host/path?xxxxx",
		"http://user:se?cret@host":     "http://xxxxx",
		"http://host/path":             "http://host/path",
		"who@example.com":              "who@example.com",
	} {
		if got := setting.Redact(text); got != want {
			t.Errorf("%s is shown as %s, want %s", text, got, want)
		}
	}
}
