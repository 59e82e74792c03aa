package frameworks

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/source"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// clients are those that a guard or an executor may call: Feign's, Ribbon's, and the HTTP clients in code.
type clients struct {
	// named has a client for each name that the files give.
	named []*javaconf.Client
	// byName and byService hold the first of Feign's and Ribbon's named clients for each normalised name, and for each
	// result of serviceOf.
	byName, byService map[string]*javaconf.Client
	// unnamed stands for a client of any other name. It is nil if neither Feign nor Ribbon is in use.
	unnamed *javaconf.Client
	// hasDefaultBlock is true if the files have keys for every client, which unnamed takes its values from.
	hasDefaultBlock bool
	// hasUnnamed is true if some client is likely to have no block of its own.
	hasUnnamed bool
	// zuul is true if the application has Zuul, which makes commands and reads Ribbon's keys itself.
	// onlyZuul is true if, besides, there is no sign of Feign.
	zuul, onlyZuul bool
	// inCode are the HTTP clients that the code makes.
	inCode codeClients
}

// likelyUnnamed returns the unnamed client, or nil if the files seem to name every client.
func (c clients) likelyUnnamed() *javaconf.Client {
	if c.hasUnnamed {
		return c.unnamed
	}
	return nil
}

// forService returns the client of the service that the name of a command, a pool or an instance suggests, or nil.
func (c clients) forService(name string) *javaconf.Client { return c.byService[serviceOf(name)] }

// called returns the client that has a name, apart from case and separators, or nil.
func (c clients) called(name string) *javaconf.Client { return c.byName[spring.Normalise(name)] }

var roleSuffix = regexp.MustCompile(`(feign|client|service|api)+$`)

// serviceOf returns what the names of a client and of its interface tend to share: shelf, for both shelf-service and
// ShelfClient#count().
func serviceOf(name string) string {
	name, _, _ = strings.Cut(name, "#")
	return roleSuffix.ReplaceAllString(spring.Normalise(name), "")
}

// readClients reads the clients of Feign and Ribbon. As in LoadBalancerFeignClient, Ribbon times a client only if
// Feign has no block for that client.
func readClients(cfg *config) clients {
	hasFeign := usesFeign(cfg)
	all := clients{zuul: usesZuul(cfg)}
	all.onlyZuul = all.zuul && !hasFeign
	if all.onlyZuul || !hasFeign && !cfg.keys.uses(ribbon) {
		return all
	}
	cfg.report.assume("Calls are blocking socket reads on platform threads, which no interrupt ends.")
	feignKeys := firstFeignKeys(cfg.keys)
	defaults := feignDefaultsName(cfg)
	ribbonNames := cfg.keys.blockNames(ribbon)
	isDefaults := func(name string) bool { return name == defaults }
	feignNames := slices.DeleteFunc(cfg.keys.blockNames(feignClient), isDefaults)
	usesRibbon := goesThroughRibbon(cfg)
	var bypassRibbon []string
	if usesRibbon && feignKeys[defaults] == nil {
		bypassRibbon = cfg.code.feignDeclarations.namesWithURL()
	}
	for _, name := range defaultFirst(slices.Concat(feignNames, bypassRibbon), ribbonNames) {
		feignKey := cmp.Or(feignKeys[name], feignKeys[defaults])
		var client *javaconf.Client
		if feignKey == nil && usesRibbon && !slices.Contains(bypassRibbon, name) {
			client = readRibbon(cfg, name)
		} else {
			client = readFeign(cfg, name, feignKey, all.zuul)
		}
		client.At = cfg.code.feignDeclarations.placeOf(name)
		if name == defaultName {
			all.unnamed = client
		} else {
			all.named = append(all.named, client)
		}
	}
	all.byName, all.byService = map[string]*javaconf.Client{}, map[string]*javaconf.Client{}
	for _, client := range slices.Backward(all.named) {
		all.byName[spring.Normalise(client.Name)] = client
		all.byService[serviceOf(client.Name)] = client
	}
	all.hasDefaultBlock = feignKeys[defaults] != nil || slices.Contains(ribbonNames, defaultName)
	all.hasUnnamed = all.leaveOut(cfg.code.feignDeclarations)
	return all
}

// leaveOut reports whether the named clients are likely not to be all. The code tells, if it declares any clients.
// A block of defaults suggests that there are more, and that those which other modules declare are in use.
func (c clients) leaveOut(declared feignDeclarations) bool {
	if len(declared) == 0 || len(c.named) == 0 {
		return c.hasDefaultBlock || len(c.named) == 0
	}
	return slices.ContainsFunc(declared, func(d feignDeclaration) bool {
		hasBlock := c.called(d.name) != nil || c.called(d.service) != nil
		return !hasBlock && (c.hasDefaultBlock || d.isOwn && d.name != "")
	})
}

// goesThroughRibbon reports whether Ribbon times the clients for which Feign has no block. A client with a url
// bypasses Ribbon, a bean of Request.Options replaces Ribbon's timeouts, and a key can switch Ribbon off.
func goesThroughRibbon(cfg *config) bool {
	declared := cfg.code.feignDeclarations
	hasNoURL := func(d feignDeclaration) bool { return !d.hasURL }
	if declared != nil && !slices.ContainsFunc(declared, hasNoURL) || cfg.code.bean(feignOptionsTypes...) != nil {
		return false
	}
	if strings.EqualFold(cfg.env.Text("spring.cloud.loadbalancer.ribbon.enabled"), "false") {
		return false
	}
	return cfg.keys.uses(ribbon) || cfg.presence(ribbon) == build.Yes
}

// calledBy returns the clients that annotated code is seen to call: those made in code, and Feign's.
func (c clients) calledBy(cfg *config, a *source.Annotation) []*javaconf.Client {
	var called []*javaconf.Client
	for _, o := range a.Uses {
		if client := c.inCode.byObject[o]; client != nil {
			called = append(called, client)
		}
	}
	for _, class := range append([]string{a.Class}, a.UsesClasses...) {
		name, isFeign := cfg.code.feignClients[class]
		if client := cmp.Or(c.called(name), c.unnamed); isFeign && client != nil {
			called = append(called, client)
		}
	}
	return called
}
