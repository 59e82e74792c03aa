package frameworks

import (
	"slices"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A feignDeclaration is an interface with @FeignClient.
type feignDeclaration struct {
	class string
	at    javaconf.Place
	// name is that of the client's block of Feign's keys, and service that of its block of Ribbon's. Either is "" if it
	// cannot be worked out.
	name, service string
	// hasURL is true if the client may have a fixed url, and so bypasses Ribbon.
	hasURL bool
	// isOwn is false for an interface of another module, which may be there for other applications.
	isOwn bool
}

type feignDeclarations []feignDeclaration

// readFeignDeclarations is given the application's own folder.
func readFeignDeclarations(c *code, folder string) feignDeclarations {
	var all feignDeclarations
	for _, a := range c.annotations("FeignClient") {
		d := feignDeclaration{class: a.Class, at: a.At, isOwn: spring.Contains(folder, a.At.File)}
		d.name, _ = c.text(a.Named("contextId", "", "value", "name"))
		d.service, _ = c.text(a.Named("", "value", "name"))
		url, known := c.text(a.Named("url"))
		d.hasURL = !known || url != ""
		all = append(all, d)
	}
	return all
}

// called returns the declarations of the client that has a name, apart from case and separators.
func (all feignDeclarations) called(name string) feignDeclarations {
	isName := sameAs(name)
	return slices.DeleteFunc(slices.Clone(all), func(d feignDeclaration) bool { return !isName(d.name) })
}

// placeOf returns the line that declares a client, if the code has that client. The client named default stands for
// any client, and takes the first.
func (all feignDeclarations) placeOf(name string) javaconf.Place {
	if name != defaultName {
		all = all.called(name)
	}
	if len(all) == 0 {
		return javaconf.Place{}
	}
	return all[0].at
}

// namesWithURL returns the names of the application's own clients that have a fixed url.
func (all feignDeclarations) namesWithURL() []string {
	var names []string
	for _, d := range all {
		if d.hasURL && d.isOwn && d.name != "" {
			names = append(names, d.name)
		}
	}
	return names
}
