package source_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/javaconf/source"
)

// environment has the profile "on", and the properties size, pool.size and pool.inner.size.
type environment struct{}

func (e environment) Resolve(text, typeName string) source.Value {
	key, fallback, _ := strings.Cut(strings.Trim(text, "${}"), ":")
	if v := e.Property(key, typeName); v.Kind != source.Null {
		return v
	}
	if n, err := strconv.Atoi(fallback); err == nil {
		return source.Value{Kind: source.Integer, N: float64(n)}
	}
	return source.Value{}
}

func (environment) Property(key, typeName string) source.Value {
	n := map[string]int{"size": 7, "pool.size": 8, "pool.inner.size": 9}[key]
	switch {
	case n == 0:
		return source.Value{Kind: source.Null}
	case typeName == "String":
		return source.Value{Kind: source.Text, Text: strconv.Itoa(n)}
	default:
		return source.Value{Kind: source.Integer, N: float64(n)}
	}
}

func (environment) HasProfile(expression string) bool { return expression == "on" }

var options = source.Options{
	Names:       []string{"Pool", "PoolBuilder", "Guard"},
	Immutable:   []string{"PoolBuilder"},
	Environment: environment{},
	CPUs:        4,
}

// write writes some files with one extension, and returns their paths.
func write(tb testing.TB, extension string, contents ...string) []string {
	tb.Helper()
	folder := tb.TempDir()
	var paths []string
	for i, content := range contents {
		paths = append(paths, filepath.Join(folder, fmt.Sprint("F", i, extension)))
		if err := os.WriteFile(paths[i], []byte(content), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	return paths
}

// sizes describes each pool by what its setSize is given: a number, ? if that is unknown, or else unset or escaped.
func sizes(program *source.Program) string {
	var all []string
	for _, o := range program.Objects {
		switch call := o.Last("setSize"); {
		case !o.Complete || o.IsForeign():
		case call == nil && o.Escaped:
			all = append(all, "escaped")
		case call == nil:
			all = append(all, "unset")
		case call.Uncertain || !call.Arg(0).IsNumber() && call.Arg(0).Kind != source.Time:
			all = append(all, "?")
		default:
			all = append(all, fmt.Sprint(call.Arg(0).N))
		}
	}
	return strings.Join(all, " ")
}

func TestJavaExpressions(t *testing.T) {
	const others = `package lib;
		public class Sizes { public static final int BASE = 10, TWICE = BASE * 2; public static int changing = 1;
			public interface Inner { long DEEP = TWICE + 1L; } static int half(int n) { return n / 2; } }
		@ConfigurationProperties(prefix = Props.PREFIX) @Data class Props { static final String PREFIX = "pool";
			private int size = 1; private int unset = 3; private Part inner = new Part(); record Part(int size) {} }`
	for expression, want := range map[string]string{
		"1_000L": "1000", "0x10": "16", "010": "8", "7 / 2": "3", "(int) (7 / 2.0 * 3)": "10", "1 + 2 * -3": "-5",
		"1 << 4": "16", "8 >> 1": "?", "1 / 0": "?", "2 > 1 ? 5 : 6": "5", "other() ? 5 : 6": "?",
		"Math.max(2, Runtime.getRuntime().availableProcessors())": "4",
		"Duration.ofSeconds(2)":                                   "2000",
		"java.time.Duration.ofMinutes(1).toMillis()":              "60000",
		"(int) TimeUnit.SECONDS.toMillis(3)":                      "3000",
		"Duration.of(2, ChronoUnit.HOURS).getSeconds()":           "7200",
		"Sizes.TWICE":          "20",
		"lib.Sizes.Inner.DEEP": "21", "BASE": "10", "Sizes.half(OWN)": "3",
		"Sizes.changing": "?",
		"Elsewhere.SIZE": "?", "CYCLE": "?", "injected": "7",
		"defaulted": "5", "bySetter": "7", "byConstructor": "7",
		"shared": "7", "mutable": "?", "steady": "2", "props.getSize()": "8",
		"props.getUnset()": "3", "props.getInner().size()": "9",
		`env.getProperty("size", Integer.class, 1)`: "7", `Integer.parseInt(env.getProperty("none", "4"))`: "4",
	} {
		code := `import lib.*; import static lib.Sizes.BASE; import org.springframework.core.env.Environment;
			class A {
				static final int OWN = 6, CYCLE = A.CYCLE + 1;
				@Value("${size}") int injected; @Value("${none:5}") private Integer defaulted = 1;
				private int bySetter, mutable = 2, steady = 2; private final int byConstructor;
				@Autowired Props props; @Autowired Environment env;
				A(@Value("${size}") int n) { this.byConstructor = n; }
				@Value("${size}") void setBySetter(int n) { bySetter = n; }
				public static int shared; @Value("${size}") void setShared(int n) { A.shared = n; }
				void change() { mutable++; }
				@Bean Pool pool() { Pool p = new Pool(); p.setSize(` + expression + `); return p; }
			}`
		if got := sizes(source.Read(write(t, ".java", code, others), options)); got != want {
			t.Errorf("%s is %s, want %s", expression, got, want)
		}
	}
}

func TestJavaFlow(t *testing.T) {
	const bean = "@Bean Pool pool() { Pool p = new Pool(); %s return p; }"
	for _, test := range []struct{ members, want string }{
		{fmt.Sprintf(bean, ""), "unset"},
		{fmt.Sprintf(bean, `// p.setSize(1);`+"\n"+`/* p.setSize(2); */ String s = "p.setSize(3); \" }", c = '"';`),
			"unset"},
		{fmt.Sprintf(bean, "String s = \"\"\"\n p.setSize(3); \" }\"\"\"; p.setSize(1); p.setSize(2);"), "2"},
		{fmt.Sprintf(bean, "try { p.setSize(1); } catch (E e) { log(e); }"), "1"},
		{fmt.Sprintf(bean, "if (x) { p.setSize(1); } else p.setSize(2);"), "?"},
		{fmt.Sprintf(bean, "if (1 > 2) { p.setSize(1); } else p.setSize(2);"), "2"},
		{fmt.Sprintf(bean, "int n = 1; for (int m : all) n += m; p.setSize(n);"), "?"},
		{fmt.Sprintf(bean, "int n = 1; switch (x) { case 1: n = 2; } p.setSize(n);"), "?"},
		{fmt.Sprintf(bean, "size.ifPresent(n -> p.setSize(n));"), "?"},
		{fmt.Sprintf(bean, "mapper.from(size).to(p::setSize);"), "?"},
		{fmt.Sprintf(bean, "customizers.forEach(c -> c.customize(p));"), "escaped"},
		{fmt.Sprintf(bean, "tune(p, 3);") + "void tune(Pool q, int n) { q.setSize(n); }", "3"},
		{fmt.Sprintf(bean, "") + "@Autowired Pool injected; void resize(int n) { injected.setSize(n); }", "?"},
		{`@Profile("off") ` + fmt.Sprintf(bean, ""), ""},
		{`@Profile({"off", "on"}) ` + fmt.Sprintf(bean, ""), "unset"},
		{`@ConditionalOnProperty(prefix = "pool", name = "size", havingValue = "1") ` + fmt.Sprintf(bean, ""), ""},
		{`@ConditionalOnProperty(name = "none", matchIfMissing = true) ` + fmt.Sprintf(bean, ""), "unset"},
		{`@Bean Pool a() { return make(1); } Pool make(int n) { var p = new Pool(); p.setSize(n); return p; }
			@Bean Pool b() { return make(2); }`, "1 2"},
		{"public static Pool make() { return new Pool(); }", "escaped"},
		{"@Bean Pool pool() { return new Pool() {{ setSize(4); }}; }", "4"},
		{"@Bean Pool pool() { return new Own(); } class Own extends Pool { Own() { setSize(1); } }", "escaped"},
		{"@Bean Pool pool() { return new Own(); } class Own extends Pool { void log() {} }", "unset"},
		{"static Pool p; static { p = new Pool(); p.setSize(5); }", "5"},
		{"@Bean Pool pool(PoolBuilder b) { b.setSize(1); return b.build(); }", "unset"},
		{"@Bean Pool pool(PoolBuilder b) { b = b.setSize(1); return b.build(); }", "1"},
		{"Pool pool(PoolBuilder b) { b.build().use(); }", "escaped"},
		{"@Bean Pool pool() { return pool(); } int f() { return f() + f(); }", ""},
	} {
		if got := sizes(source.Read(write(t, ".java", "class A {"+test.members+"}"), options)); got != test.want {
			t.Errorf("%s\n got %s, want %s", test.members, got, test.want)
		}
	}
}

func TestKotlin(t *testing.T) {
	const others = `package lib
		const val TOP = 3
		object Sizes { const val BASE = 10 }
		@ConfigurationProperties("pool")
		data class Props(val size: Int = 1, var unset: Int = 2)`
	for _, test := range []struct{ members, want string }{
		{"@Bean fun p() = Pool().apply { size = Sizes.BASE + TOP * OWN }", "16"},
		{"@Bean fun p(): Pool {\nval p = Pool()\np.size = n\nreturn p\n}", "7"},
		{"@Bean fun p() = Pool()\n.also { it.setSize(props.size +\nprops.unset) }", "10"},
		{"@Bean fun p(): Pool {\nval p = Pool()\nwith(p) { size = 5.seconds.toJavaDuration() }\nreturn p\n}", "5000"},
		{"@Bean fun p() = make(b = 2)\nfun make(a: Int = 9, b: Int) = Pool().apply { size = a - b }", "7"},
		{"val p by lazy { Pool().apply { size = maxOf(1, 2) } }", "2"},
		{"@Bean fun p() = Pool().apply { if (x) size = 1 else size = 2 }", "?"},
		{"@Bean fun p() = Pool().apply { size = if (x) 1 else 2 }", "?"},
		{"@Bean fun p() = Pool().apply { x?.let { size = it } }", "?"},
		{"@Bean fun p() = Pool().apply { Tuner.tune(this) }", "escaped"},
		{"@Bean fun p() = Pool().withLimits()\nfun Pool.withLimits() = apply { size = 1 }", "1"},
		{"@Bean fun p() = Pool().apply { /* /* */ size = 1 */ log(\"${f(\"}\")} size = 2\") }", "unset"},
	} {
		code := `import lib.*
			class A(@param:Value("\${size}") private val n: Int, val props: Props) : Base() {
				` + test.members + `
				companion object { private const val OWN = 2 }
			}`
		if got := sizes(source.Read(write(t, ".kt", code, others), options)); got != test.want {
			t.Errorf("%s\n got %s, want %s", test.members, got, test.want)
		}
	}
}

func TestLinesSurviveEveryWayOfSavingAFile(t *testing.T) {
	const code = "class A { /* one\ntwo */\nPool p =\nnew Pool(); }"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(code, ""), "\x00") + "\x00"
	for _, content := range []string{
		code, "\uFEFF" + code, strings.ReplaceAll(code, "\n", "\r\n"), strings.ReplaceAll(code, "\n", "\r"), utf16,
		strings.ReplaceAll(code, " ", "\u00a0"),
	} {
		objects := source.Read(write(t, ".java", content), options).Objects
		if len(objects) != 1 || objects[0].Origin().At.Line != 4 || objects[0].Name != "A.p" {
			t.Errorf("%q: got %v, want A.p at line 4", content, objects)
		}
	}
}

func TestAFileThatCannotBeReadIsNamed(t *testing.T) {
	paths := append(write(t, ".java", strings.Repeat(" ", 4<<20+1), "class A {}"), "missing.java")
	if program := source.Read(paths, options); program.Files != 1 || len(program.Unread) != 2 {
		t.Errorf("read %d files, and passed over %q", program.Files, program.Unread)
	}
}

// Each of these would overflow the stack, or take minutes, if the reader's work were not bounded.
func TestRepetitiveCodeEnds(t *testing.T) {
	for _, piece := range []string{
		"(", "{", "<", "-", "a.", "(int) ", "if (a) ", "x -> ", "class B {", "@A(", `"${`, "a ? ", "a = ", "f().",
		"new Pool(", "try ", "a + ", "f(p); ", "else if (a) {} ", "p.apply {",
	} {
		for _, extension := range []string{".java", ".kt"} {
			code := "class A { Pool p = new Pool();\n init { " + strings.Repeat(piece, 10_000)
			if program := source.Read(write(t, extension, code), options); !program.Mentions("Pool") {
				t.Errorf("%q hid what came before it", piece)
			}
		}
	}
}

// BenchmarkRead compares reading 5,000 files, of which every one makes a pool, with only loading them.
func BenchmarkRead(b *testing.B) {
	var contents []string
	for i := range 5000 {
		methods := strings.Repeat(`/** Finds it. */ public List<Item> find(String name, int limit) {
			if (name == null) { throw new IllegalArgumentException("no name"); }
			return items.stream().filter(item -> item.name().equals(name)).limit(limit).toList(); }
			`, 20)
		contents = append(contents, fmt.Sprintf("package p; class C%d { Pool p = new Pool(); %s }", i, methods))
	}
	paths := write(b, ".java", contents...)
	b.Run("source", func(b *testing.B) {
		for b.Loop() {
			source.Read(paths, options)
		}
	})
	b.Run("os.ReadFile", func(b *testing.B) {
		for b.Loop() {
			for _, path := range paths {
				if _, err := os.ReadFile(path); err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}

func TestAnotherLanguageIsUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "Pay.groovy")
	if err := os.WriteFile(path, []byte("class Pay {}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if program := source.Read([]string{path}, source.Options{}); program.Files != 0 || len(program.Unread) != 1 {
		t.Errorf("read %d files, and passed over %q", program.Files, program.Unread)
	}
}
