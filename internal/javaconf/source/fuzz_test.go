package source

import (
	"strings"
	"testing"
)

type emptyEnvironment struct{}

func (emptyEnvironment) Resolve(string, string) Value  { return Value{} }
func (emptyEnvironment) Property(string, string) Value { return Value{Kind: Null} }
func (emptyEnvironment) HasProfile(string) bool        { return true }

// FuzzSource holds the tokens to the text, and then follows whatever code they make.
func FuzzSource(f *testing.F) {
	f.Add(`package a; import static b.C.*; @Profile({"a"}) class A extends B<C> { static final int N = 0x1 << 2, M;
		@Value("${a:1}") long n; A(int m) { this.n = m; } @Bean("b") Pool p(Pool.Builder b) { var p = new Pool() {{
		setA(N > 1 ? (int) 1.5f : -n); }}; if (a) p.setB(x -> { return '\''; }); else f(p::set); /* c */
		return p; } }`, false)
	f.Add(`@ConfigurationProperties("a") class A(val n: Int = 1) : B() { companion object { const val N = 1 }
		@Guard(name = ["a"]) fun p(a: Int = N) = Pool().apply { size = "${f("}")}".toInt() ?: 5.seconds }
		val q by lazy { object : Pool() { init { with(this) { a = """x""" } } } } /* /* */ */ }`, true)
	f.Fuzz(func(t *testing.T, text string, kotlin bool) {
		rest := text
		tokens := tokenize(text, kotlin, nil)
		for i, token := range tokens {
			var found bool
			if _, rest, found = strings.Cut(rest, token.text); !found || token.text == "" {
				t.Fatalf("token %d, %q, does not follow the last in the text", i, token.text)
			}
			if int(token.last) < i || int(token.last) >= len(tokens) || int(token.line) > 1+strings.Count(text, "\n") {
				t.Fatalf("token %d is out of range: %+v", i, token)
			}
		}
		r := newReader(Options{Names: []string{"Pool", "Guard"}, Environment: emptyEnvironment{}})
		r.addFile(map[bool]string{false: "A.java", true: "A.kt"}[kotlin], []byte(text))
		for _, o := range r.finish().Objects {
			if len(o.Calls) == 0 {
				t.Fatalf("nothing made %+v", o)
			}
		}
	})
}
