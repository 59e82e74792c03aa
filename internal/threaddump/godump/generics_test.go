package godump

import "testing"

func TestAGenericFunctionIsNamedAsInText(t *testing.T) {
	for function, want := range map[string]string{
		"p.(*Pool[go.shape.[]uint8]).Acquire": "p.(*Pool[...]).Acquire",
		"main.work":                           "main.work",
		"]main[":                              "]main[",
	} {
		if got := withoutTypeArguments(function); got != want {
			t.Errorf("%s: got %s, want %s", function, got, want)
		}
	}
}
