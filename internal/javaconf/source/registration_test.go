package source_test

import (
	"testing"

	"github.com/pooltop/pooltop/internal/javaconf/source"
)

func TestABeanIsUndecidedUnlessTheCodeRegistersItsClass(t *testing.T) {
	const class = "class A { @Bean Pool pool() { return new Pool(); } }"
	const kotlinClass = "class A { @Bean fun pool(): Pool = Pool() }"
	for _, test := range []struct {
		extension, code, other string
		undecided              bool
	}{
		{".java", "@Configuration " + class, "", false},
		{".java", "@OurStereotype " + class, "", false},
		{".java", "@Configuration class Outer { static " + class + "}", "", false},
		{".java", class, "@Import(A.class) class B {}", false},
		{".java", class, "@Configuration class B extends A {}", false},
		{".kt", kotlinClass, "@FeignClient(configuration = [A::class]) interface B", false},
		{".java", "// @Configuration\n" + class, "", true},
		{".java", "@Slf4j @EnableAsync " + class, "// @Import(A.class)\nclass B {}", true},
		{".kt", kotlinClass, "", true},
	} {
		objects := source.Read(write(t, test.extension, test.code, test.other), options).Objects
		if len(objects) != 1 || objects[0].Undecided != test.undecided {
			t.Errorf("%+v gives %+v", test, objects)
		}
	}
}
